//! Fits the lines of one block to its levels by least squares, with a lane for each texel.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Mat3, Vec3};

use super::block::{AstcBlock, DUAL, FREE, SCHEMES, SPLITS, Split};
use crate::read::astc::hdr_modes::{FieldMeaning, HDR_MODES, HIGHEST_LEVEL, HdrLine};
use crate::simd::{rgb, round};

pub(super) type Channels<S> = [f32x16<S>; 3];

pub(super) const ROUNDS: u32 = 2;

/// A block, and the sum of its levels' squared errors. Its lines start `stretch` longer at their bright ends
/// than their texels, and each round after the first fits them to the last one's indices.
#[inline(always)]
pub(super) fn fit<S: Simd>(
    levels: &Channels<S>,
    scheme: usize,
    split: Split,
    stretch: f32,
) -> (AstcBlock, f32) {
    let (simd, mut block) = (levels[0].simd, AstcBlock { scheme, split, ..Default::default() });
    let second = block.on_second(simd).select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
    let members = [-second + 1.0, second];
    let (mut means, mut ends) = ([Vec3::ZERO; 2], [[Vec3::ZERO; 2]; 2]);
    for line in 0..block.line_count() {
        means[line] = sums(levels, members[line]) / members[line].reduce_sum();
        let around = rgb!(c => (levels[c] - means[line][c]) * members[line]);
        let axis = if scheme == FREE { main_axis(&around) } else { Vec3::splat(0.577_350_26) };
        let along = dot(&around, axis);
        let (dark, bright) = (along.reduce_min(), along.reduce_max());
        ends[line] = [dark, bright + (bright - dark) * stretch].map(|at| means[line] + axis * at);
    }

    let mut best = (block, f32::INFINITY);
    for _ in 0..if stretch > 0.0 { 1 } else { ROUNDS } {
        for (line, &ends) in ends[..block.line_count()].iter().enumerate() {
            block.lines[line] = quantise(ends, scheme);
        }
        let [darks, spans] = block.texel_lines(simd);
        let from_dark = rgb!(c => levels[c] - darks[c]);
        let along = lane_dot(&from_dark, &spans) / lane_dot(&spans, &spans).max(1e-3);
        let nearest = &SCHEMES[scheme].nearest;
        block.indices =
            round(along.max(0.0).min(1.0) * 128.0).to_array().map(|at| nearest[at as usize]);
        let [weights, ..] = block.weights(simd);
        let errors = rgb!(c => from_dark[c] - spans[c] * weights);
        let error = lane_dot(&errors, &errors).reduce_sum();
        best = if error < best.1 { (block, error) } else { best };

        // The regression of each channel on the weights, at 0 and at 1.
        for line in 0..block.line_count() {
            let middle = (weights * members[line]).reduce_sum() / members[line].reduce_sum();
            let around = (weights - middle) * members[line];
            let variance = (around * around).reduce_sum();
            let products = sums(&rgb!(c => levels[c] - means[line][c]), around);
            let slope = if variance > 1e-4 { products / variance } else { Vec3::ZERO };
            let slope = if scheme == FREE { slope } else { Vec3::splat(slope.element_sum() / 3.0) };
            ends[line] = [-middle, 1.0 - middle].map(|at| means[line] + slope * at);
        }
    }
    best
}

/// The split that best parts the texels at `share` of the way along their main axis. With `by_hue`, that is
/// the axis of what is left without their brightness.
#[inline(always)]
pub(super) fn split_of<S: Simd>(levels: &Channels<S>, by_hue: bool, share: f32) -> Split {
    let around = centred(levels, by_hue);
    let along = dot(&around, main_axis(&around));
    let border = along.reduce_min() * (1.0 - share) + along.reduce_max() * share;
    let wanted = along.simd_gt(border).to_bitmask() as u16;
    let misses =
        |split: &Split| (split.mask ^ wanted).count_ones().min((!split.mask ^ wanted).count_ones());
    // The fewest misses, and of those the first.
    let entries = SPLITS.iter().zip(0..).map(|(split, number)| misses(split) << 16 | number);
    SPLITS[entries.fold(u32::MAX, u32::min) as usize % (1 << 16)]
}

/// A block whose ends are each channel's extremes, and which has no indices yet. The channel that changes
/// the hue most is apart.
#[inline(always)]
pub(super) fn dual<S: Simd>(levels: &Channels<S>) -> AstcBlock {
    let ends =
        [rgb!(c => levels[c].reduce_min()), rgb!(c => levels[c].reduce_max())].map(Vec3::from);
    let apart = main_axis(&centred(levels, true)).abs().max_position();
    AstcBlock { scheme: DUAL, apart, lines: [quantise(ends, FREE); 2], ..Default::default() }
}

#[inline(always)]
fn centred<S: Simd>(levels: &Channels<S>, by_hue: bool) -> Channels<S> {
    let grey = (levels[0] + levels[1] + levels[2]) * if by_hue { 1.0 / 3.0 } else { 0.0 };
    rgb!(c => levels[c] - grey - (levels[c] - grey).reduce_sum() * (1.0 / 16.0))
}

/// The nearest ends among a scheme's modes.
#[inline(always)]
fn quantise(ends: [Vec3; 2], scheme: usize) -> HdrLine {
    let mut ends = ends.map(|end| end.clamp(Vec3::ZERO, Vec3::splat(HIGHEST_LEVEL as f32)));
    if ends[0].max_element() > ends[1].max_element() {
        ends.swap(0, 1);
    }
    let (strongest, mut best) = (ends[1].max_position(), (HdrLine::default(), f32::INFINITY));
    for number in SCHEMES[scheme].modes.clone() {
        let mode = &HDR_MODES[number];
        let strongest = if mode.meaning == FieldMeaning::Differences { strongest } else { 0 };
        let [dark, bright] = ends.map(|end| {
            let mut end = end.to_array();
            end.swap(0, strongest);
            Vec3::from(end)
        });
        let steps = mode.steps.as_vec3();
        let per_step = steps.recip();
        let code = |field: usize, levels: Vec3| {
            let nearest = levels * per_step + 12_582_912.0 - 12_582_912.0;
            nearest.max(mode.least[field].as_vec3()).min(mode.most[field].as_vec3())
        };
        // Each field makes up for the rounding of those before it.
        let mut first = code(0, bright);
        let mut top = first * steps;
        if mode.meaning == FieldMeaning::Differences {
            first = code(0, top.x - bright).with_x(first.x);
            top = top.x - (first * steps).with_x(0.0);
        }
        let (second, bottom) = match mode.meaning {
            FieldMeaning::BothEnds => (code(1, dark), code(1, dark) * steps),
            _ => {
                let drop = top - dark;
                let shared = code(
                    1,
                    if scheme == FREE { drop } else { Vec3::splat(drop.element_sum() / 3.0) },
                )
                .x;
                let further = code(1, drop - shared * steps.x).with_x(0.0);
                (further.with_x(shared), top - (further + shared) * steps)
            }
        };
        let error = top.distance_squared(bright) + bottom.distance_squared(dark);
        if error < best.1 {
            best = (
                HdrLine {
                    mode: number,
                    strongest,
                    fields: [first, second].map(|it| it.as_ivec3()),
                },
                error,
            );
        }
        // A wider mode rounds by more than this.
        if best.1 < steps.x * steps.x {
            break;
        }
    }
    best.0
}

/// A unit vector toward the brighter side. Powers of the covariance turn its largest column that way.
#[inline(always)]
fn main_axis<S: Simd>(around: &Channels<S>) -> Vec3 {
    let [r, g, b] = rgb!(c => sums(around, around[c]));
    let diagonal = Vec3::new(r.x, g.y, b.z);
    let covariance = Mat3::from_cols(r, g, b) * (1.0 / (diagonal.element_sum() + 1e-6));
    let axis = (0..4).fold(covariance.col(diagonal.max_position()), |axis, _| covariance * axis);
    let axis = axis / axis.length().max(1e-10);
    if axis.element_sum() < 0.0 { -axis } else { axis }
}

#[inline(always)]
fn sums<S: Simd>(values: &Channels<S>, weights: f32x16<S>) -> Vec3 {
    rgb!(c => (values[c] * weights).reduce_sum()).into()
}

#[inline(always)]
fn dot<S: Simd>(values: &Channels<S>, axis: Vec3) -> f32x16<S> {
    values[0] * axis.x + values[1] * axis.y + values[2] * axis.z
}

#[inline(always)]
fn lane_dot<S: Simd>(a: &Channels<S>, b: &Channels<S>) -> f32x16<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
