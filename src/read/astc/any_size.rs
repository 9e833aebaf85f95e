//! ASTC of every block size, through the `basisu` crate. Texels come row by row.

use basisu::astc::decode::{decode_block_hdr16, decode_block_ldr8};
use basisu::astc::unpack::unpack_block;

pub(crate) const MOST_TEXELS: usize = 12 * 12;

/// `None` for a block that is HDR or breaks the format's rules.
pub(crate) fn codes(
    block: &[u8; 16],
    (width, height): (u32, u32),
) -> Option<[[u8; 4]; MOST_TEXELS]> {
    let mut texels = [[0; 4]; MOST_TEXELS];
    decode_block_ldr8(&unpack_block(block, width, height)?, width, height, true, &mut texels)?;
    Some(texels)
}

/// Those of a block that breaks the format's rules are NaN.
pub(crate) fn halves(block: &[u8; 16], (width, height): (u32, u32)) -> [[u16; 4]; MOST_TEXELS] {
    let mut texels = [[0; 4]; MOST_TEXELS];
    unpack_block(block, width, height)
        .and_then(|block| decode_block_hdr16(&block, width, height, &mut texels))
        .map_or([[half::f16::NAN.to_bits(); 4]; MOST_TEXELS], |()| texels)
}
