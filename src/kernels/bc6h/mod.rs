//! Compresses to unsigned BC6H, and keeps the light.
//!
//! Every block gets a quick fit of one line and of its most promising pairs of lines. Only the few
//! that this serves badly, and those that hold a sun, get a search.

mod block;
mod fit;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod moments;
mod moves;
mod partitions;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use self::block::{CodedBlock, level_of};
use self::fit::Fits;
use self::moments::Levels;
use self::partitions::{Partition, RANKED, rank};
use super::pack::judge::{Care, FLOORS, Judge, Surroundings, block_of};
use crate::simd::{rgb, vectorized};

const QUICK_PARTITIONS: usize = 2;
const ROUNDS: u32 = 3;

/// A sun at a line's end moves in steps of up to 3%. One or two indices in, the far end trims it.
const STRETCHES: [f32; RANKED] = [0.0, 4.0 / 60.0, 9.0 / 55.0, 13.0 / 51.0];

/// As [`Judge::new`] takes it.
const LIGHT_WEIGHT: f32 = 32.0;

/// Encodes up to four rows of a square face, whose values are from 0 to 65504.
pub(crate) fn encode_rows(
    rows: &[[f32; 3]],
    size: usize,
    around: Surroundings,
    blocks: &mut [[u8; 16]],
) {
    for (first, blocks) in (0..).step_by(16).zip(blocks.chunks_mut(16)) {
        let (mut levels, mut by_block) = ([[[0.0; 16]; 3]; 16], [[[0.0; 16]; 3]; 16]);
        for lane in 0..blocks.len() {
            by_block[lane] = block_of(rows, size, first + lane);
            for (at, lanes) in levels.as_flattened_mut().iter_mut().enumerate() {
                lanes[lane] = by_block[lane][at % 3][at / 3];
            }
        }
        to_levels(&mut levels);
        let mut fits = Fits::NONE;
        fits.consider::<1>(&levels, &[Partition::NONE; 16], [0.0; 16], ROUNDS);
        for partitions in &rank(&levels)[..QUICK_PARTITIONS] {
            fits.consider::<2>(&levels, partitions, [0.0; 16], ROUNDS);
        }
        for (lane, bytes) in blocks.iter_mut().enumerate() {
            *bytes = mended(fits.block(lane), by_block[lane], around).to_bytes();
        }
    }
}

fn to_levels(values: &mut Levels) {
    vectorized!(simd => for lanes in values.as_flattened_mut() {
        // A zero may have a sign.
        *lanes = level_of(f32x16::load_array(simd, *lanes).abs()).to_array();
    });
}

fn mended(mut block: CodedBlock, texels: [[f32; 16]; 3], around: Surroundings) -> CodedBlock {
    let (judge, care) = vectorized!(simd => {
        let (judge, weights) = (Judge::new(simd, texels, around, LIGHT_WEIGHT), block.weights(simd));
        let care = judge.care(rgb!(c => block.decode(block.ends[c], weights)));
        (judge, care)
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

/// Here the lanes all hold one block: each floor, with each stretch and then with each partition.
fn search(judge: &Judge, mut best: CodedBlock) -> CodedBlock {
    let raised = FLOORS.map(|floor| {
        vectorized!(simd => {
            let raised = judge.raised(simd, floor);
            rgb!(c => raised[c].to_array())
        })
    });
    let mut levels = [[[0.0; 16]; 3]; 16];
    for (at, lanes) in levels.as_flattened_mut().iter_mut().enumerate() {
        *lanes = std::array::from_fn(|lane| raised[lane / RANKED][at % 3][at / 3]);
    }
    to_levels(&mut levels);
    let (ranked, [mut one, mut two]) = (rank(&levels), [Fits::NONE; 2]);
    one.consider::<1>(
        &levels,
        &[Partition::NONE; 16],
        std::array::from_fn(|lane| STRETCHES[lane % RANKED]),
        1,
    );
    two.consider::<2>(
        &levels,
        &std::array::from_fn(|lane| ranked[lane % RANKED][lane]),
        [0.0; 16],
        ROUNDS,
    );

    let differs =
        |lane: usize| levels.as_flattened().iter().any(|lanes| lanes[lane] != lanes[lane - RANKED]);
    let mut cost = best.move_ends(judge);
    for lane in (0..16).filter(|&lane| lane < RANKED || differs(lane)) {
        for mut block in [one.block(lane), two.block(lane)] {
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
