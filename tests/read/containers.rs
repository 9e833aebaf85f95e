//! DDS, KTX 1 and KTX2 files, put together from their specifications.

use block_compression::{BC6HSettings, CompressionVariant};
use half::f16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Texel {
    Srgb8,
    Half,
    Float,
    R11G11B10,
    Rgb9E5,
    Bc6h,
    SignedBc6h,
}

pub fn srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn half_bits(value: f32) -> u32 {
    f16::from_f32(value).to_bits().into()
}

impl Texel {
    pub const ALL: [Self; 7] = [
        Self::Srgb8,
        Self::Half,
        Self::Float,
        Self::R11G11B10,
        Self::Rgb9E5,
        Self::Bc6h,
        Self::SignedBc6h,
    ];

    /// DXGI's number, Vulkan's, and OpenGL's type, format and internal format.
    fn codes(self) -> (u32, u32, [u32; 3]) {
        match self {
            Self::Srgb8 => (29, 43, [0x1401, 0x1908, 0x8c43]),
            Self::Half => (10, 97, [0x140b, 0x1908, 0x881a]),
            Self::Float => (2, 109, [0x1406, 0x1908, 0x8814]),
            Self::R11G11B10 => (26, 122, [0x8c3b, 0x1907, 0x8c3a]),
            Self::Rgb9E5 => (67, 123, [0x8c3e, 0x1907, 0x8c3d]),
            Self::Bc6h => (95, 143, [0, 0, 0x8e8f]),
            Self::SignedBc6h => (96, 144, [0, 0, 0x8e8e]),
        }
    }

    fn word_bytes(self) -> usize {
        match self {
            Self::Srgb8 | Self::Bc6h | Self::SignedBc6h => 1,
            Self::Half => 2,
            _ => 4,
        }
    }

    /// Alpha is a quarter, which must change nothing.
    pub fn pack(self, width: u32, texels: &[[f32; 3]]) -> Vec<u8> {
        let rgba = texels.iter().flat_map(|&[r, g, b]| [r, g, b, 0.25]);
        let words =
            |word: fn([f32; 3]) -> u32| texels.iter().flat_map(move |&t| word(t).to_le_bytes());
        match self {
            Self::Srgb8 => rgba.map(|value| (srgb(value) * 255.0).round() as u8).collect(),
            Self::Half => rgba.flat_map(|value| f16::from_f32(value).to_le_bytes()).collect(),
            Self::Float => rgba.flat_map(f32::to_le_bytes).collect(),
            Self::R11G11B10 => words(|rgb| {
                let [r, g, b] = rgb.map(half_bits);
                (r + 8) >> 4 | (g + 8) >> 4 << 11 | (b + 16) >> 5 << 22
            })
            .collect(),
            Self::Rgb9E5 => words(|rgb| {
                let peak = rgb.into_iter().fold(1e-4, f32::max);
                let exponent = (peak * 1.002).log2().floor() + 16.0;
                let [r, g, b] = rgb.map(|value| (value / (exponent - 24.0).exp2()).round() as u32);
                r | g << 9 | b << 18 | (exponent as u32) << 27
            })
            .collect(),
            Self::Bc6h => {
                let (halves, height) =
                    (Vec::from_iter(rgba.map(f16::from_f32)), texels.len() as u32 / width);
                let variant = CompressionVariant::BC6H(BC6HSettings::very_fast());
                let mut blocks = vec![0; texels.len()];
                block_compression::encode::compress_rgba16(
                    variant,
                    &halves,
                    &mut blocks,
                    width,
                    height,
                    4 * width,
                );
                blocks
            }
            Self::SignedBc6h => {
                let width = width as usize;
                let block = |rows: &[[f32; 3]], left: usize| {
                    let sum = |c: usize| {
                        (0..16).map(|i| rows[i / 4 * width + left + i % 4][c]).sum::<f32>()
                    };
                    flat_signed_block([0, 1, 2].map(|c| sum(c) / 16.0))
                };
                let row = |rows| (0..width).step_by(4).flat_map(move |left| block(rows, left));
                texels.chunks(4 * width).flat_map(row).collect()
            }
        }
    }

    fn image_bytes(self, width: u32, height: u32) -> usize {
        (match self {
            Self::Bc6h | Self::SignedBc6h => width.div_ceil(4) * height.div_ceil(4) * 16,
            Self::Half => width * height * 8,
            Self::Float => width * height * 16,
            _ => width * height * 4,
        }) as usize
    }
}

/// BC6H's last mode has one colour of 16 bits a channel, whose top six bits are stored in reverse.
fn flat_signed_block(rgb: [f32; 3]) -> [u8; 16] {
    let mut block = 0b01111_u128;
    for (channel, value) in rgb.into_iter().enumerate() {
        let code =
            ((half_bits(value.abs()) * 32).div_ceil(31) as i16 * value.signum() as i16) as u16;
        block |= u128::from(code & 0x3ff) << (5 + 10 * channel);
        block |= u128::from(code.reverse_bits() & 0x3f) << (39 + 10 * channel);
    }
    block.to_le_bytes()
}

/// The largest mips of a texture. Any smaller ones are filled with junk.
#[derive(Clone)]
pub struct Texture {
    pub texel: Texel,
    pub size: (u32, u32),
    pub faces: u32,
    pub mips: u32,
    /// Packed, by layer and then by face.
    pub images: Vec<Vec<u8>>,
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

impl Texture {
    /// `texels` is a column of images.
    pub fn new(texel: Texel, size: (u32, u32), faces: u32, mips: u32, texels: &[[f32; 3]]) -> Self {
        let images =
            texels.chunks((size.0 * size.1) as usize).map(|image| texel.pack(size.0, image));
        Self { texel, size, faces, mips, images: images.collect() }
    }

    fn junk(&self, mip: u32) -> Vec<u8> {
        let [width, height] = [self.size.0, self.size.1].map(|len| (len >> mip).max(1));
        vec![0x63; self.texel.image_bytes(width, height)]
    }

    fn level(&self, mip: u32) -> Vec<u8> {
        if mip == 0 { self.images.concat() } else { self.junk(mip).repeat(self.images.len()) }
    }

    fn layers(&self) -> u32 {
        self.images.len() as u32 / self.faces
    }

    /// KTX counts a texture that is no array as having no layers.
    fn ktx_counts(&self) -> [u32; 6] {
        let layers = if self.layers() > 1 { self.layers() } else { 0 };
        [self.size.0, self.size.1, 0, layers, self.faces, self.mips]
    }

    /// The legacy header knows only the first three kinds of texel.
    pub fn dds(&self, legacy: bool) -> Vec<u8> {
        let pixel_format = match (legacy, self.texel) {
            (false, _) => [32, 4, u32::from_le_bytes(*b"DX10"), 0, 0, 0, 0, 0],
            (_, Texel::Srgb8) => [32, 0x41, 0, 32, 0xff, 0xff00, 0xff_0000, 0xff00_0000],
            (_, texel) => [32, 4, if texel == Texel::Half { 113 } else { 116 }, 0, 0, 0, 0, 0],
        };
        let is_cube = u32::from(self.faces == 6);
        let mut file = b"DDS ".to_vec();
        file.extend(words(&[124, 0x2_1007, self.size.1, self.size.0, 0, 0, self.mips]));
        file.extend([words(&[0; 11]), words(&pixel_format)].concat());
        file.extend(words(&[0x1008, 0xfe00 * is_cube, 0, 0, 0]));
        if !legacy {
            file.extend(words(&[self.texel.codes().0, 3, 4 * is_cube, self.layers(), 0]));
        }
        for image in &self.images {
            file.extend(image);
            file.extend((1..self.mips).flat_map(|mip| self.junk(mip)));
        }
        file
    }

    /// `orientation` is the value of the key `KTXorientation`, of up to 8 bytes.
    pub fn ktx1(&self, big_endian: bool, orientation: &str) -> Vec<u8> {
        let swap = |mut bytes: Vec<u8>, word: usize| {
            bytes.chunks_mut(if big_endian { word } else { 1 }).for_each(<[u8]>::reverse);
            bytes
        };
        let ([gl_type, format, internal], word) = (self.texel.codes().2, self.texel.word_bytes());
        let header = [
            &[0x0403_0201, gl_type, word as u32, format, internal, 0x1908][..],
            &self.ktx_counts(),
            &[28, 24],
        ];
        let mut file =
            [b"\xabKTX 11\xbb\r\n\x1a\n".to_vec(), swap(words(&header.concat()), 4)].concat();
        file.extend(format!("KTXorientation\0{orientation:\0<9}").bytes());
        for level in (0..self.mips).map(|mip| self.level(mip)) {
            let images = if self.layers() == 1 { self.faces } else { 1 };
            file.extend(swap(words(&[level.len() as u32 / images]), 4));
            file.extend(swap(level, word));
        }
        file
    }

    /// `primaries` is the number in the data format descriptor: 1 for Rec.709.
    pub fn ktx2(&self, zstandard: bool, primaries: u32) -> Vec<u8> {
        let descriptor_at = 80 + 24 * self.mips;
        let transfer = if self.texel == Texel::Srgb8 { 2 } else { 1 };
        let mut body = words(&[28, 0, 2 | 24 << 16, 1 | primaries << 8 | transfer << 16, 0, 0, 0]);
        let mut index = Vec::new();
        // The smallest mip comes first in the file, and last in the index.
        for level in (0..self.mips).rev().map(|mip| self.level(mip)) {
            let len = level.len() as u32;
            let fastest = ruzstd::encoding::CompressionLevel::Fastest;
            let stored = if zstandard {
                ruzstd::encoding::compress_to_vec(&level[..], fastest)
            } else {
                level
            };
            let at = (descriptor_at + body.len() as u32).next_multiple_of(16);
            body.resize((at - descriptor_at) as usize, 0);
            index.splice(..0, words(&[at, 0, stored.len() as u32, 0, len, 0]));
            body.extend(stored);
        }
        let format = [self.texel.codes().1, self.texel.word_bytes() as u32];
        let rest = [2 * u32::from(zstandard), descriptor_at, 28, 0, 0, 0, 0, 0, 0];
        let header = words(&[&format[..], &self.ktx_counts(), &rest].concat());
        [b"\xabKTX 20\xbb\r\n\x1a\n".to_vec(), header, index, body].concat()
    }
}
