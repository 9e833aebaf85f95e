//! From one panorama to another that is not turned. Rows and columns can then be filtered on their
//! own, which is exact and needs no more of the source than a band.

use std::f64::consts::PI;
use std::ops::Range;

use glam::Vec3;

use super::black_image;
use crate::Result;
use crate::simd::vectorized;
use crate::sphere::Mapping;
use crate::texels::map_bands;
use crate::texels::{Band, Texels};

pub(super) fn resize(
    texels: &dyn Texels,
    source: &Mapping,
    target: &Mapping,
) -> Result<Vec<[f32; 3]>> {
    let mut image = black_image(target.texel_count())?;
    let columns = shares(source.width, target.width, |u| u);
    let rows = shares(source.height, target.height, |v| -libm::cos(PI * v));
    let bands = map_bands(texels, |band| vectorized!(_ => filter(&band, &rows, &columns)))?;
    for (y, part) in bands.into_iter().flatten() {
        let row = &mut image[y * columns.len()..][..columns.len()];
        for (sum, part) in row.as_flattened_mut().iter_mut().zip(part.as_flattened()) {
            *sum += part;
        }
    }
    Ok(image)
}

/// The source's rows or columns under one of the target's, and the share of it that each fills.
struct Shares {
    sources: Range<u32>,
    shares: Vec<f32>,
}

/// `area` is the area up to a position from 0 to 1.
fn shares(from: u32, to: u32, area: impl Fn(f64) -> f64) -> Vec<Shares> {
    let (from, to) = (u64::from(from), u64::from(to));
    // In units of 1/(from·to), every edge is a whole number.
    let between = |start: u64, end: u64| {
        area(end as f64 / (from * to) as f64) - area(start as f64 / (from * to) as f64)
    };
    let under = |index: u64| {
        let (start, end) = (index * from, (index + 1) * from);
        let share =
            |i: u64| between(start.max(i * to), end.min((i + 1) * to)) / between(start, end);
        let sources = start / to..end.div_ceil(to);
        Shares {
            shares: sources.clone().map(|i| share(i) as f32).collect(),
            sources: sources.start as u32..sources.end as u32,
        }
    };
    (0..to).map(under).collect()
}

/// What a band adds to each row of the target that it touches.
#[inline(always)]
fn filter(band: &Band<'_>, rows: &[Shares], columns: &[Shares]) -> Vec<(usize, Vec<[f32; 3]>)> {
    let Range { start, end } = band.row_range();
    let touched = rows.partition_point(|row| row.sources.end <= start)
        ..rows.partition_point(|row| row.sources.start < end);
    let mut values = vec![0.0; band.width as usize];
    let mut sums = [(); 3].map(|()| values.clone());
    let mut parts = Vec::new();
    for y in touched {
        let sources = rows[y].sources.clone().zip(&rows[y].shares);
        for (channel, sums) in sums.iter_mut().enumerate() {
            sums.fill(0.0);
            for (source, share) in sources.clone().filter(|(y, _)| (start..end).contains(y)) {
                band.widen(channel, 0, source, &mut values);
                sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum += value * share);
            }
        }
        let mean = |column: &Shares| {
            let under = column.sources.start as usize..column.sources.end as usize;
            let [red, green, blue] = [0, 1, 2].map(|channel| &sums[channel][under.clone()]);
            let texels = red.iter().zip(green).zip(blue).zip(&column.shares);
            texels
                .map(|(((&r, &g), &b), share)| Vec3::new(r, g, b) * share)
                .sum::<Vec3>()
                .to_array()
        };
        parts.push((y, columns.iter().map(mean).collect()));
    }
    parts
}
