//! Compresses to HDR ASTC in blocks of 4 × 4, and keeps the light.
//!
//! As for BC6H, every block gets a quick fit, and those that this serves badly get a search.

mod block;
mod fit;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod moves;

use fearless_simd::prelude::*;
use half::f16;

use self::block::{AstcBlock, DUAL, FREE, SCALED, SPLIT, Split, decode, level_of};
use self::fit::{Channels, dual, fit, split_of};
use super::pack::judge::{Care, FLOORS, Judge, Surroundings, block_of};
use crate::read::astc::FLAT_BLOCK;
use crate::simd::{rgb, vectorized};

/// A fit's scheme. For one line, the second is its stretch. For two, the third says whether they part by hue,
/// and the second where.
type Start = (usize, f32, bool);

/// The quick fit takes the first few. A sun at a line's end moves in steps of up to 19%, and where a stretch
/// puts it an index or two further in, the far end trims it.
const STARTS: [Start; 8] = [
    (FREE, 0.0, false),
    (SCALED, 0.0, false),
    (SPLIT, 0.5, false),
    (SPLIT, 0.5, true),
    (SPLIT, 0.75, false),
    (FREE, 5.0 / 59.0, false),
    (SCALED, 2.0 / 62.0, false),
    (DUAL, 0.0, false),
];
const QUICK_STARTS: usize = 4;

/// The quick fit ends once the squared errors of its levels add up to less. A level is 0.5%.
const GOOD_ENOUGH: f32 = 24.0;

/// As [`Judge::new`] takes it. Coarser fits than BC6H's lose more light, so it weighs more.
const LIGHT_WEIGHT: f32 = 128.0;

/// Encodes up to four rows of a square face, whose values are from 0 to 65504.
pub(crate) fn encode_rows(
    rows: &[[f32; 3]],
    size: usize,
    around: Surroundings,
    blocks: &mut [[u8; 16]],
) {
    for (number, bytes) in blocks.iter_mut().enumerate() {
        let texels = block_of(rows, size, number);
        let is_flat = texels.iter().all(|channel| channel.iter().all(|&value| value == channel[0]));
        *bytes = if is_flat {
            flat(texels.map(|channel| channel[0]))
        } else {
            encode(texels, around).to_bytes()
        };
    }
}

/// A block of one colour holds that exactly. Bits that are all set say nothing of its neighbours.
fn flat(rgb: [f32; 3]) -> [u8; 16] {
    let [r, g, b] = rgb.map(|value| f16::from_f32(value.abs()).to_bits());
    bytemuck::cast(
        [FLAT_BLOCK as u16 | 0xfe00, !0, !0, !0, r, g, b, f16::ONE.to_bits()].map(u16::to_le),
    )
}

fn encode(texels: [[f32; 16]; 3], around: Surroundings) -> AstcBlock {
    let (judge, mut block, care) = vectorized!(simd => {
        let judge = Judge::new(simd, texels, around, LIGHT_WEIGHT);
        let (levels, mut best) = (levels_of(simd, &judge, 0.0), (AstcBlock::default(), f32::INFINITY));
        for &start in &STARTS[..QUICK_STARTS] {
            let own = from_start(&levels, start);
            best = if own.1 < best.1 { own } else { best };
            if best.1 < GOOD_ENOUGH {
                break;
            }
        }
        let care = judge.care(decode(best.0.texel_lines(simd), best.0.weights(simd)));
        (judge, best.0, care)
    });
    if care == Care::Search {
        return search(&judge, block);
    }
    if care == Care::MovedEndsAndIndices {
        block.move_ends(&judge);
        block.choose_indices(&judge);
    }
    if care != Care::None {
        block.move_ends(&judge);
    }
    block
}

/// Each floor with each start.
fn search(judge: &Judge, mut best: AstcBlock) -> AstcBlock {
    let (mut cost, mut last) = (best.move_ends(judge), None);
    for floor in FLOORS {
        let raised =
            vectorized!(simd => judge.raised(simd, floor).map(|channel| channel.to_array()));
        if last.replace(raised) == Some(raised) {
            continue;
        }
        for start in STARTS {
            let (mut block, _) =
                vectorized!(simd => from_start(&levels_of(simd, judge, floor), start));
            block.choose_indices(judge);
            if judge.holds_sun() {
                block.move_indices(judge);
            }
            let own = block.move_ends(judge);
            if own < cost {
                (best, cost) = (block, own);
            }
        }
    }
    best
}

#[inline(always)]
fn levels_of<S: Simd>(simd: S, judge: &Judge, floor: f32) -> Channels<S> {
    let raised = judge.raised(simd, floor);
    rgb!(c => level_of(raised[c]))
}

#[inline(always)]
fn from_start<S: Simd>(levels: &Channels<S>, (scheme, amount, by_hue): Start) -> (AstcBlock, f32) {
    let (split, stretch) = match scheme {
        DUAL => return (dual(levels), f32::INFINITY),
        SPLIT => (split_of(levels, by_hue, amount), 0.0),
        _ => (Split::default(), amount),
    };
    fit(levels, scheme, split, stretch)
}
