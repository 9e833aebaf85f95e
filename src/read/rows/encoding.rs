//! The ways that files store a texel.

use std::fmt;

use crate::texels::SampleFormat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    U8,
    U16,
    Half,
    Float,
}

impl Scalar {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::Half => 2,
            Self::Float => 4,
        }
    }
}

/// A GPU's compression of 4 × 4 texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BlockFormat {
    Bc1,
    Bc2,
    Bc3,
    Bc6hUnsigned,
    Bc6hSigned,
    Bc7,
    AstcHdr,
}

impl BlockFormat {
    fn has_halves(self) -> bool {
        matches!(self, Self::Bc6hUnsigned | Self::Bc6hSigned | Self::AstcHdr)
    }

    pub fn bytes(self) -> usize {
        if self == Self::Bc1 { 8 } else { 16 }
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
        if matches!(self, Self::Channels { scalar: Scalar::U16, .. }) { u16::MAX } else { 255 }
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
            Self::R11G11B10 | Self::Rgb9E5 => width as usize * 4,
            Self::Blocks(block) => width.div_ceil(4) as usize * block.bytes(),
        }
    }

    /// The number of stored rows that hold so many rows of texels.
    pub fn stored_rows(self, height: u32) -> usize {
        (if matches!(self, Self::Blocks(_)) { height.div_ceil(4) } else { height }) as usize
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
            Self::R11G11B10 => "R11G11B10",
            Self::Rgb9E5 => "RGB9E5",
            Self::Blocks(BlockFormat::Bc1) => "BC1",
            Self::Blocks(BlockFormat::Bc2) => "BC2",
            Self::Blocks(BlockFormat::Bc3) => "BC3",
            Self::Blocks(BlockFormat::Bc6hUnsigned) => "BC6H",
            Self::Blocks(BlockFormat::Bc6hSigned) => "signed BC6H",
            Self::Blocks(BlockFormat::Bc7) => "BC7",
            Self::Blocks(BlockFormat::AstcHdr) => "HDR ASTC",
        })
    }
}
