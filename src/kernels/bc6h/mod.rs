//! Compresses to unsigned BC6H, and keeps the light.
//!
//! Every block gets a quick fit of one line and of its most promising pairs of lines. Only the few
//! that this serves badly, and those that hold a sun, get a search.

mod block;
mod fit;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod judge;
mod moments;
mod partitions;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use self::block::{CodedBlock, level_of};
use self::fit::Fits;
use self::judge::Judge;
use self::moments::Levels;
use self::partitions::{Partition, RANKED, rank};
use crate::simd::vectorized;

const QUICK_PARTITIONS: usize = 2;
const ROUNDS: u32 = 3;

/// The search also fits with each channel raised to these shares of its texel's strongest.
const FLOORS: [f32; 16 / RANKED] = [0.0, 1.0 / 64.0, 1.0 / 8.0, 1.0];
/// A sun at a line's end moves in steps of up to 3%. One or two indices in, the far end trims it.
const STRETCHES: [f32; RANKED] = [0.0, 4.0 / 60.0, 9.0 / 55.0, 13.0 / 51.0];

/// A block whose light is off by more has its ends moved.
const LIGHT_OFF: f32 = 0.02;
/// A block gets a search if a texel is off by this share of its strongest channel,
const TEXEL_OFF: f32 = 0.6;
/// or if its error is this share of the strip's light.
const STRIP_LIGHT_OFF: f32 = 2e-4;

/// Faces up to this size have so few blocks that all have their ends and indices moved,
const MOVED_SIZE: u32 = 128;
/// and up to this one, that all get a search.
const SEARCHED_SIZE: u32 = 32;

/// With this share of the strip's light, it is worth a worse index for one of its texels.
const SUN_SHARE: f32 = 0.01;

/// What a block's errors are weighed against. A strip is all that is known when it is encoded.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    /// The sum of the strip's strongest channel.
    light: f32,
    /// What nobody sees beside that, or else a half float's smallest step.
    unseen: f32,
    size: u32,
}

impl Surroundings {
    /// From the ∫ dω of the strongest channel, over a strip of a cube of this size.
    pub fn new(light: f32, size: u32) -> Self {
        let level = light * (1.5 / std::f32::consts::PI);
        let unseen = (level / 4096.0).max(1.0 / 16_777_216.0);
        Self { light: level.max(unseen) * (size * size).max(16) as f32, unseen, size }
    }
}

/// Encodes up to four rows of a square face, whose values are from 0 to 65504. A face smaller than a
/// block repeats its last texels.
pub(crate) fn encode_rows(
    rows: &[[f32; 3]],
    size: usize,
    around: Surroundings,
    blocks: &mut [[u8; 16]],
) {
    let last_row = rows.len() / size - 1;
    let texel = |block: usize, i: usize| {
        rows[(i / 4).min(last_row) * size + (4 * block + i % 4).min(size - 1)]
    };
    for (first, blocks) in (0..).step_by(16).zip(blocks.chunks_mut(16)) {
        let (mut levels, mut by_block) = ([[[0.0; 16]; 3]; 16], [[[0.0; 16]; 3]; 16]);
        for lane in 0..blocks.len() {
            for i in 0..16 {
                for (channel, value) in texel(first + lane, i).into_iter().enumerate() {
                    (levels[i][channel][lane], by_block[lane][channel][i]) = (value, value);
                }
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
    let (judge, flaws) = vectorized!(simd => {
        let judge = Judge::new(simd, texels, around);
        let flaws = judge.flaws(simd, &block);
        (judge, flaws)
    });
    if flaws.texel > TEXEL_OFF
        || flaws.light * judge.share > STRIP_LIGHT_OFF
        || around.size <= SEARCHED_SIZE
    {
        return search(&judge, block);
    }
    if around.size <= MOVED_SIZE {
        judge.move_ends(&mut block);
        judge.choose_indices(&mut block);
    }
    if flaws.light > LIGHT_OFF || around.size <= MOVED_SIZE {
        judge.move_ends(&mut block);
    }
    block
}

/// Here the lanes all hold one block: each floor, with each stretch and then with each partition.
fn search(judge: &Judge, mut best: CodedBlock) -> CodedBlock {
    let highest = judge.texels.map(|channel| channel.into_iter().fold(0.0, f32::max));
    let mut levels = [[[0.0; 16]; 3]; 16];
    for (at, lanes) in levels.as_flattened_mut().iter_mut().enumerate() {
        let (texel, channel) = (at / 3, at % 3);
        let floor =
            |lane: usize| (judge.peaks[texel] * FLOORS[lane / RANKED]).min(highest[channel]);
        *lanes = std::array::from_fn(|lane| judge.texels[channel][texel].max(floor(lane)));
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
    let mut cost = judge.move_ends(&mut best);
    for lane in (0..16).filter(|&lane| lane < RANKED || differs(lane)) {
        for mut block in [one.block(lane), two.block(lane)] {
            judge.choose_indices(&mut block);
            if judge.share > SUN_SHARE {
                judge.move_indices(&mut block);
            }
            let own = judge.move_ends(&mut block);
            if own < cost {
                (best, cost) = (block, own);
            }
        }
    }
    best
}
