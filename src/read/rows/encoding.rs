//! The ways that files store a texel.

use std::fmt;

use crate::texels::SampleFormat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    U8,
    U16,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::Half => 2,
            Self::Float => 4,
            Self::Double => 8,
        }
    }
}

/// A GPU's compression of a few texels, 4 × 4 unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BlockFormat {
    Bc1,
    Bc2,
    Bc3,
    Bc6hUnsigned,
    Bc6hSigned,
    Bc7,
    Etc2,
    /// With alpha of one bit.
    Etc2Cutout,
    Etc2Alpha,
    AstcHdr,
    #[cfg(feature = "basis")]
    Astc {
        size: (u32, u32),
        is_hdr: bool,
    },
}

impl BlockFormat {
    /// ASTC with the block size of this number, in the order that Vulkan and OpenGL share.
    pub fn astc(number: u32, is_hdr: bool) -> Option<Self> {
        const WIDTHS: [u32; 14] = [4, 5, 5, 6, 6, 8, 8, 8, 10, 10, 10, 10, 12, 12];
        const HEIGHTS: [u32; 14] = [4, 4, 5, 5, 6, 5, 6, 8, 5, 6, 8, 10, 10, 12];
        match (*WIDTHS.get(number as usize)?, HEIGHTS[number as usize]) {
            (4, 4) if is_hdr => Some(Self::AstcHdr),
            #[cfg(feature = "basis")]
            size => Some(Self::Astc { size, is_hdr }),
            #[cfg(not(feature = "basis"))]
            _ => None,
        }
    }

    fn has_halves(self) -> bool {
        match self {
            #[cfg(feature = "basis")]
            Self::Astc { is_hdr, .. } => is_hdr,
            _ => matches!(self, Self::Bc6hUnsigned | Self::Bc6hSigned | Self::AstcHdr),
        }
    }

    pub fn bytes(self) -> usize {
        if matches!(self, Self::Bc1 | Self::Etc2 | Self::Etc2Cutout) { 8 } else { 16 }
    }

    /// The width and height of a block.
    pub fn size(self) -> (u32, u32) {
        match self {
            #[cfg(feature = "basis")]
            Self::Astc { size, .. } => size,
            _ => (4, 4),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    /// `count` scalars a texel, of which `rgb` are red, green and blue.
    Channels {
        scalar: Scalar,
        count: usize,
        rgb: [usize; 3],
    },
    R11G11B10,
    Rgb9E5,
    /// Ten bits a colour, with red lowest unless blue is, and two of alpha.
    Rgb10A2 {
        is_bgr: bool,
    },
    Blocks(BlockFormat),
}

impl Encoding {
    /// Grey or RGB, and then any other channels.
    pub const fn rgb(scalar: Scalar, count: usize) -> Self {
        Self::Channels { scalar, count, rgb: if count < 3 { [0; 3] } else { [0, 1, 2] } }
    }

    pub const fn bgr(count: usize) -> Self {
        Self::Channels { scalar: Scalar::U8, count, rgb: [2, 1, 0] }
    }

    /// Whether the values are codes for 0 to 1, to which a curve applies.
    pub fn is_integer(self) -> bool {
        match self {
            Self::Channels { scalar, .. } => matches!(scalar, Scalar::U8 | Scalar::U16),
            Self::R11G11B10 | Self::Rgb9E5 => false,
            Self::Rgb10A2 { .. } => true,
            Self::Blocks(block) => !block.has_halves(),
        }
    }

    /// The place of the channel that follows the colours, if there is one.
    pub fn alpha(self) -> Option<usize> {
        match self {
            Self::Channels { count, rgb, .. } => {
                Some(if rgb == [0; 3] { 1 } else { 3 }).filter(|&next| next < count)
            }
            _ => self.is_integer().then_some(3),
        }
    }

    /// The code for 1 in an integer encoding.
    pub fn largest_code(self) -> u16 {
        match self {
            Self::Channels { scalar: Scalar::U16, .. } => u16::MAX,
            Self::Rgb10A2 { .. } => 1023,
            _ => 255,
        }
    }

    /// The format of the bands that it unpacks to.
    pub fn format(self) -> SampleFormat {
        match self {
            Self::Channels { scalar: Scalar::Half, .. } | Self::R11G11B10 => SampleFormat::Half,
            Self::Blocks(block) if block.has_halves() => SampleFormat::Half,
            _ => SampleFormat::Float,
        }
    }

    /// The length of a stored row, which is a row of texels or of blocks.
    pub fn row_bytes(self, width: u32) -> usize {
        match self {
            Self::Channels { scalar, count, .. } => width as usize * count * scalar.bytes(),
            Self::R11G11B10 | Self::Rgb9E5 | Self::Rgb10A2 { .. } => width as usize * 4,
            Self::Blocks(block) => width.div_ceil(block.size().0) as usize * block.bytes(),
        }
    }

    /// The number of stored rows that hold so many rows of texels.
    pub fn stored_rows(self, height: u32) -> usize {
        height.div_ceil(self.stored_row_height()) as usize
    }

    /// The height of a band, which holds whole stored rows.
    pub fn band_rows(self, width: u32) -> u32 {
        super::band_rows(width).next_multiple_of(self.stored_row_height())
    }

    fn stored_row_height(self) -> u32 {
        if let Self::Blocks(block) = self { block.size().1 } else { 1 }
    }

    /// The length of an image without padding.
    pub fn image_bytes(self, (width, height): (u32, u32)) -> u64 {
        self.row_bytes(width) as u64 * self.stored_rows(height) as u64
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Channels { scalar: Scalar::U8, .. } => "8-bit",
            Self::Channels { scalar: Scalar::U16, .. } => "16-bit",
            Self::Channels { scalar: Scalar::Half, .. } => "half",
            Self::Channels { scalar: Scalar::Float, .. } => "float",
            Self::Channels { scalar: Scalar::Double, .. } => "double",
            Self::Rgb10A2 { .. } => "10-bit",
            Self::R11G11B10 => "R11G11B10",
            Self::Rgb9E5 => "RGB9E5",
            Self::Blocks(BlockFormat::Bc1) => "BC1",
            Self::Blocks(BlockFormat::Bc2) => "BC2",
            Self::Blocks(BlockFormat::Bc3) => "BC3",
            Self::Blocks(BlockFormat::Bc6hUnsigned) => "BC6H",
            Self::Blocks(BlockFormat::Bc6hSigned) => "signed BC6H",
            Self::Blocks(BlockFormat::Bc7) => "BC7",
            Self::Blocks(BlockFormat::AstcHdr) => "HDR ASTC",
            Self::Blocks(BlockFormat::Etc2 | BlockFormat::Etc2Cutout | BlockFormat::Etc2Alpha) => {
                "ETC2"
            }
            #[cfg(feature = "basis")]
            Self::Blocks(BlockFormat::Astc { size: (width, height), is_hdr }) => {
                return write!(f, "{}ASTC {width}×{height}", if *is_hdr { "HDR " } else { "" });
            }
        })
    }
}
