//! Projection of a map to spherical harmonics.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::DVec3;

use crate::Result;
use crate::sh::{MAX_BANDS, basis};
use crate::simd::LANES;
use crate::simd::vectorized;
use crate::sphere::Geometry;
use crate::sphere::RUN;
use crate::sphere::{Mapping, PanoramaWeights, Projection};
use crate::texels::map_bands;
use crate::texels::{Band, Texels};

/// The `bands²` coefficients of clean texels, in the map's own primaries.
pub(super) fn project(texels: &dyn Texels, mapping: &Mapping, bands: usize) -> Result<Vec<DVec3>> {
    let total = |partials: Vec<Vec<DVec3>>| -> Vec<DVec3> {
        (0..bands * bands).map(|i| partials.iter().map(|partial| partial[i]).sum()).collect()
    };
    if mapping.projection != Projection::Panorama {
        return map_bands(
            texels,
            |band| vectorized!(simd => directions(simd, &band, mapping, bands)),
        )
        .map(total);
    }
    // Moments are taken two orders at a time, so the tables come in fours.
    let weights = PanoramaWeights::new(mapping.width, mapping.height, bands.max(3));
    let pitch = (mapping.width as usize).next_multiple_of(LANES);
    let mut columns = weights.columns(pitch);
    columns.resize(columns.len().next_multiple_of(4 * pitch), 0.0);
    let partials = map_bands(
        texels,
        |band| vectorized!(simd => panorama(simd, &band, &weights, &columns, bands)),
    )?;
    Ok(PanoramaWeights::to_world(&total(partials)))
}

#[inline(always)]
fn panorama<S: Simd>(
    simd: S,
    band: &Band<'_>,
    weights: &PanoramaWeights,
    columns: &[f32],
    bands: usize,
) -> Vec<DVec3> {
    let pitch = (band.width as usize).next_multiple_of(LANES);
    let mut values = [0.0; RUN];
    let mut coefficients = vec![DVec3::ZERO; bands * bands];
    for y in band.row_range() {
        let mut moments = [[0.0; 3]; 2 * MAX_BANDS + 1];
        for x in (0..band.width as usize).step_by(RUN) {
            for channel in 0..3 {
                let values = padded_run(band, channel, x, y, &mut values);
                for (group, tables) in columns.chunks_exact(4 * pitch).enumerate() {
                    let tables = [0, 1, 2, 3].map(|table| &tables[table * pitch + x..]);
                    let (sum, dots) = sum_and_dots(simd, values, tables);
                    if group == 0 {
                        moments[0][channel] += f64::from(sum);
                    }
                    for (moment, dot) in moments[1 + 4 * group..].iter_mut().zip(dots) {
                        moment[channel] += f64::from(dot);
                    }
                }
            }
        }
        for (i, (coefficient, weight)) in coefficients.iter_mut().zip(weights.row(y)).enumerate() {
            *coefficient += DVec3::from(moments[PanoramaWeights::moment_of(i)]) * weight;
        }
    }
    coefficients
}

/// Any other layout: the basis at each texel's centre, by the recurrence of [`basis::evaluate`]
/// with the solid angle folded into its start.
#[inline(always)]
fn directions<S: Simd>(simd: S, band: &Band<'_>, mapping: &Mapping, bands: usize) -> Vec<DVec3> {
    let recurrence = &*basis::RECURRENCE;
    let mut geometry = Geometry::new();
    let mut runs = [[0.0; RUN]; 8];
    let [red, green, blue, re, im, legendre, before, term] = &mut runs;
    let mut coefficients = vec![DVec3::ZERO; bands * bands];
    for y in band.row_range() {
        for x in (0..band.width as usize).step_by(RUN) {
            let rgb = [
                padded_run(band, 0, x, y, red),
                padded_run(band, 1, x, y, green),
                padded_run(band, 2, x, y, blue),
            ];
            let count = rgb[0].len().min(RUN);
            geometry.fill(mapping, x as u32, y, count.min(band.width as usize - x));
            re[..count].copy_from_slice(&geometry.solid_angle[..count]);
            im[..count].fill(0.0);
            for m in 0..bands {
                legendre[..count].fill(recurrence[m][m].0 as f32);
                before[..count].fill(0.0);
                for (l, steps) in recurrence[..bands].iter().enumerate().skip(m) {
                    if l > m {
                        let (a, b) = (steps[m].0 as f32, steps[m].1 as f32);
                        for i in 0..count {
                            (legendre[i], before[i]) =
                                (a * geometry.z[i] * legendre[i] - b * before[i], legendre[i]);
                        }
                    }
                    let sides = [(m as isize, &*re), (-(m as isize), &*im)];
                    for &(order, azimuth) in &sides[..if m == 0 { 1 } else { 2 }] {
                        for i in 0..count {
                            term[i] = legendre[i] * azimuth[i];
                        }
                        let (_, dots) = sum_and_dots(simd, &term[..count], rgb);
                        coefficients[basis::index(l, order)] += DVec3::from(dots.map(f64::from));
                    }
                }
                for i in 0..count {
                    let (dx, dy) = (geometry.x[i], geometry.y[i]);
                    (re[i], im[i]) = (re[i] * dx - im[i] * dy, re[i] * dy + im[i] * dx);
                }
            }
        }
    }
    coefficients
}

/// One channel of the run that starts at column `x`, with zeros up to a whole number of vectors.
#[inline(always)]
fn padded_run<'a>(
    band: &Band<'_>,
    channel: usize,
    x: usize,
    y: u32,
    values: &'a mut [f32; RUN],
) -> &'a [f32] {
    let count = RUN.min(band.width as usize - x);
    let values = &mut values[..count.next_multiple_of(LANES)];
    band.widen(channel, x as u32, y, &mut values[..count]);
    values[count..].fill(0.0);
    values
}

/// Σ values, and Σ values·table for each table.
#[inline(always)]
fn sum_and_dots<S: Simd, const N: usize>(
    simd: S,
    values: &[f32],
    tables: [&[f32]; N],
) -> (f32, [f32; N]) {
    let values = values.as_chunks::<LANES>().0;
    let tables = tables.map(|table| &table.as_chunks::<LANES>().0[..values.len()]);
    let mut sum = f32x16::splat(simd, 0.0);
    let mut dots = [sum; N];
    for (i, value) in values.iter().enumerate() {
        let value = f32x16::load_array_ref(simd, value);
        sum += value;
        for (dot, table) in dots.iter_mut().zip(tables) {
            *dot += value * f32x16::load_array_ref(simd, &table[i]);
        }
    }
    let mut totals = [0.0; N];
    for (total, dot) in totals.iter_mut().zip(dots) {
        *total = add_lanes(dot.to_array());
    }
    (add_lanes(sum.to_array()), totals)
}

/// A tree in a fixed order, which the library's own horizontal sum does not promise.
#[inline(always)]
fn add_lanes(mut lanes: [f32; LANES]) -> f32 {
    for half in [8, 4, 2, 1] {
        for i in 0..half {
            lanes[i] += lanes[i + half];
        }
    }
    lanes[0]
}
