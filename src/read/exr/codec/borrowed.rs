//! The compressions that the `exr` crate decodes for us.

use exr::math::{RoundingMode, Vec2};
use exr::meta::BlockDescription;
use exr::meta::attribute::IntegerBounds;
use exr::meta::attribute::{LevelMode, TileDescription};
use exr::meta::header::Header;

use super::{Block, Fault, Result};

/// Decodes a block into lines.
pub fn decode(
    compression: exr::compression::Compression,
    packed: &[u8],
    block: &Block<'_>,
    lines: &mut [u8],
) -> Result<()> {
    if block.is_subsampled() {
        return Err(Fault::Unsupported(format!("a subsampled channel with {compression}")));
    }
    let size = Vec2(block.width, block.height);
    let mut header = Header::new("".into(), size, block.channels.into());
    header.blocks = BlockDescription::Tiles(TileDescription {
        tile_size: size,
        level_mode: LevelMode::Singular,
        rounding_mode: RoundingMode::Down,
    });
    let bounds = IntegerBounds::from_dimensions(size);
    let decoded = compression
        .decompress_image_section_from_le(&header, packed.to_vec(), bounds, false)
        .map_err(|_| Fault::Damaged("it does not decode"))?;
    lines.copy_from_slice(&decoded);
    Ok(())
}
