//! What the errors of a compressed block cost in light, and so how much care the block gets.
//!
//! BC6H and ASTC store logarithms. A fit of those keeps a block's geometric mean, and so loses light. It also
//! takes a channel at 0 for dozens of stops away, and spoils the other channels to reach it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use crate::simd::{rgb, round};

/// A channel's error is relative to the channel itself plus this share of its texel's strongest.
const DIM_CHANNEL: f32 = 1.0 / 64.0;

/// A share of the strip's light costs as much as the same error in this many texels.
const STRIP_LIGHT_WEIGHT: f32 = 1e5;

/// This share of a block's light costs nothing, or smooth gradients would be roughened to keep it.
const SPARED_LIGHT: f32 = 0.003;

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

/// A search also fits with each channel raised to these shares of its texel's strongest.
pub(crate) const FLOORS: [f32; 4] = [0.0, 1.0 / 64.0, 1.0 / 8.0, 1.0];

pub(crate) const MOST_MOVES: u32 = 32;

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
        let unseen = (level / 1024.0).max(1.0 / 16_777_216.0);
        Self { light: level.max(unseen) * (size * size).max(16) as f32, unseen, size }
    }
}

/// What a block needs after its quick fit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Care {
    None,
    MovedEnds,
    /// Its ends are moved, its indices chosen anew, and its ends moved again.
    MovedEndsAndIndices,
    Search,
}

/// Of one block, with a lane for each texel.
pub(crate) struct Judge {
    pub texels: [[f32; 16]; 3],
    /// Each texel's strongest channel.
    peaks: [f32; 16],
    /// What is added to both sides of a ratio.
    floors: [f32; 16],
    light: [f32; 3],
    /// One over the light of the strongest channel.
    per_light: f32,
    /// Of the strip's light.
    share: f32,
    unseen: f32,
    size: u32,
    light_weight: f32,
}

impl Judge {
    /// A share of the block's own light costs as much as the same error in `light_weight` texels.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        texels: [[f32; 16]; 3],
        around: Surroundings,
        light_weight: f32,
    ) -> Self {
        let [r, g, b] = rgb!(c => f32x16::load_array(simd, texels[c]));
        let unseen = around.unseen;
        let (peaks, light) = (r.max(g).max(b), [r.reduce_sum(), g.reduce_sum(), b.reduce_sum()]);
        let strongest = light[0].max(light[1]).max(light[2]);
        Self {
            texels,
            peaks: peaks.to_array(),
            floors: (peaks * DIM_CHANNEL + unseen).to_array(),
            light,
            per_light: 1.0 / (strongest + 16.0 * unseen),
            share: strongest / around.light,
            unseen,
            size: around.size,
            light_weight,
        }
    }

    pub fn holds_sun(&self) -> bool {
        self.share > SUN_SHARE
    }

    /// The texels, with each channel raised to a share of the strongest, but not past its own highest.
    #[inline(always)]
    pub fn raised<S: Simd>(&self, simd: S, floor: f32) -> [f32x16<S>; 3] {
        let least = f32x16::load_array(simd, self.peaks) * floor;
        let texels = rgb!(c => f32x16::load_array(simd, self.texels[c]));
        rgb!(c => texels[c].max(least.min(texels[c].reduce_max())))
    }

    #[inline(always)]
    pub fn care<S: Simd>(&self, decoded: [f32x16<S>; 3]) -> Care {
        let simd = decoded[0].simd;
        let (mut light, mut off) = (0.0f32, f32x16::splat(simd, 0.0));
        for (decoded, texels) in decoded.into_iter().zip(self.texels) {
            let errors = decoded - f32x16::load_array(simd, texels);
            (light, off) = (light.max(errors.reduce_sum().abs()), off.max(errors.abs()));
        }
        let peaks = f32x16::load_array(simd, self.peaks) + f32x16::load_array(simd, self.floors);
        let (light, texel) = (light * self.per_light, (off / peaks).reduce_max());
        if texel > TEXEL_OFF || light * self.share > STRIP_LIGHT_OFF || self.size <= SEARCHED_SIZE {
            Care::Search
        } else if self.size <= MOVED_SIZE {
            Care::MovedEndsAndIndices
        } else if light > LIGHT_OFF {
            Care::MovedEnds
        } else {
            Care::None
        }
    }

    /// About the square of each ratio's logarithm, but steeper, and steepest for a speck.
    #[inline(always)]
    pub fn texel_costs<S: Simd>(&self, decoded: f32x16<S>, channel: usize) -> f32x16<S> {
        let [wanted, peaks, floors] = rgb!(c => f32x16::load_array(decoded.simd, [self.texels[channel], self.peaks, self.floors][c]));
        let speck = (decoded - peaks * 2.0 - self.unseen * 0.5).max(0.0) * 32.0;
        let squares = (decoded - wanted) * (decoded - wanted) + speck * speck;
        squares / ((decoded + floors) * (wanted + floors))
    }

    #[inline(always)]
    pub fn cost<S: Simd>(&self, decoded: f32x16<S>, channel: usize) -> f32 {
        let lost = (decoded.reduce_sum() - self.light[channel]).abs() * self.per_light;
        let lost = (lost - SPARED_LIGHT).max(0.0);
        let weight = self.light_weight + STRIP_LIGHT_WEIGHT * self.share * self.share;
        self.texel_costs(decoded, channel).reduce_sum() + weight * lost * lost
    }
}

/// One block of up to four rows of a square face, by channel and texel. A face smaller than a block is
/// tiled, so that each of its texels counts alike in the block's light.
pub(crate) fn block_of(rows: &[[f32; 3]], size: usize, block: usize) -> [[f32; 16]; 3] {
    let (height, mut texels) = (rows.len() / size, [[0.0; 16]; 3]);
    for i in 0..16 {
        let rgb = rows[i / 4 % height * size + (4 * block + i % 4) % size];
        (0..3).for_each(|channel| texels[channel][i] = rgb[channel]);
    }
    texels
}

/// The bits of the half float nearest to a value from 0 to 65504, as a number.
#[inline(always)]
pub(crate) fn half_code<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    let normal =
        value.to_bits().cast_signed().to_float::<f32x16<S>>() * (1.0 / 8192.0) - 112.0 * 1024.0;
    round(value.simd_lt(1.0 / 16384.0).select(value * 16_777_216.0, normal))
}

/// The way back.
#[inline(always)]
pub(crate) fn half_value<S: Simd>(code: f32x16<S>) -> f32x16<S> {
    let bits: u32x16<S> = ((code + 8_388_608.0).to_bits() << 13) + (112 << 23);
    code.simd_lt(1024.0).select(code * (1.0 / 16_777_216.0), f32x16::from_bits(bits))
}

/// Gives a shader that imports `kernels/pack/judge` its constants, but for `LIGHT_WEIGHT`.
#[cfg(feature = "gpu")]
pub(crate) fn with_constants(wgsl: crate::gpu::assembler::Wgsl) -> crate::gpu::assembler::Wgsl {
    wgsl.set("DIM_CHANNEL", DIM_CHANNEL)
        .set("STRIP_LIGHT_WEIGHT", STRIP_LIGHT_WEIGHT)
        .set("SPARED_LIGHT", SPARED_LIGHT)
        .set("MOST_MOVES", MOST_MOVES)
        .set("MOVED_SIZE", MOVED_SIZE)
        .set("SEARCHED_SIZE", SEARCHED_SIZE)
        .set("LIGHT_OFF", LIGHT_OFF)
        .set("TEXEL_OFF", TEXEL_OFF)
        .set("STRIP_LIGHT_OFF", STRIP_LIGHT_OFF)
        .set("SUN_SHARE", SUN_SHARE)
}
