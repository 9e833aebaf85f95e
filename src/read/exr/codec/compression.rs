//! OpenEXR's compressions, and what is known of a block before it is decoded.

use super::{Block, BlockResult, Fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    None,
    Rle,
    Zips,
    Zip,
    Piz,
    Pxr24,
    B44,
    B44a,
    Dwaa,
    Dwab,
    Zstd,
}

impl Compression {
    /// The compression that a header's number stands for.
    pub fn from_number(number: u8) -> BlockResult<Self> {
        let unsupported = |name: &str| Err(Fault::Unsupported(format!("{name} compression")));
        Ok(match number {
            0 => Self::None,
            1 => Self::Rle,
            2 => Self::Zips,
            3 => Self::Zip,
            4 => Self::Piz,
            5 => Self::Pxr24,
            6 => Self::B44,
            7 => Self::B44a,
            8 => Self::Dwaa,
            9 => Self::Dwab,
            10 => return unsupported("HTJ2K256"),
            11 => return unsupported("HTJ2K32"),
            12 => return unsupported("LJ2K"),
            13 => Self::Zstd,
            _ => return unsupported(&format!("the unknown type {number} of")),
        })
    }

    pub fn name(self) -> String {
        match self {
            Self::None => "uncompressed".to_owned(),
            _ => format!("{self:?}").to_uppercase(),
        }
    }

    /// The height of a block of scan lines.
    pub fn rows(self) -> usize {
        match self {
            Self::None | Self::Rle | Self::Zips | Self::Zstd => 1,
            Self::Zip | Self::Pxr24 => 16,
            Self::Piz | Self::B44 | Self::B44a | Self::Dwaa => 32,
            Self::Dwab => 256,
        }
    }

    /// No fewer bytes than these can hold the block, which bounds the memory that a file can claim.
    pub fn least_bytes(self, block: &Block<'_>) -> u64 {
        const DEFLATE: u64 = 1032;
        const RUN: u64 = 64;
        let best_ratio = match self {
            Self::None => 1,
            Self::Rle => RUN,
            Self::Zips | Self::Zip => DEFLATE,
            // A run of 255 words takes 9 bits.
            Self::Piz => 454,
            Self::Pxr24 => DEFLATE * 4 / 3,
            // 16 equal halves take 3 bytes.
            Self::B44 | Self::B44a => 11,
            Self::Dwaa | Self::Dwab => RUN * DEFLATE,
            // A run of 128 KiB takes 4 bytes.
            Self::Zstd => 32768,
        };
        block.bytes() / best_ratio
    }
}
