//! The selection on the CPU.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::MOST_SELECTED;
use super::Ranked;
use crate::Result;
use crate::simd::vectorized;
use crate::sphere::RUN;
use crate::texels::Meter;
use crate::texels::map_bands;
use crate::texels::{Band, Texels};
use crate::texels::{FloatRun, runs};

pub(super) fn select(
    texels: &dyn Texels,
    meter: &Meter,
    ranges: &[[u32; 2]],
) -> Result<Option<Vec<Ranked>>> {
    let count = AtomicU64::new(0);
    let too_many = || count.load(Ordering::Relaxed) > MOST_SELECTED.into();
    let found = map_bands(texels, |band| {
        let kept =
            if too_many() { Vec::new() } else { vectorized!(_ => compact(&band, meter, ranges)) };
        count.fetch_add(kept.len() as u64, Ordering::Relaxed);
        kept
    })?;
    if too_many() {
        return Ok(None);
    }
    let mut found = found.concat();
    found.par_sort_unstable_by_key(|kept| u64::from(!kept.key) << 32 | u64::from(kept.position));
    let (mut weight, mut light) = (0, 0.0);
    let scanned = found.into_iter().map(|Selected { key, position, solid_angle }| {
        weight += u64::from(meter.weight_of(solid_angle));
        light += f64::from(f32::from_bits(key) * solid_angle);
        Ranked { key, position, weight_so_far: weight, light_so_far: light as f32 }
    });
    Ok(Some(scanned.collect()))
}

#[derive(Clone, Copy)]
struct Selected {
    key: u32,
    position: u32,
    solid_angle: f32,
}

#[inline(always)]
fn compact(band: &Band<'_>, meter: &Meter, ranges: &[[u32; 2]]) -> Vec<Selected> {
    let (mut run, mut kept) = (FloatRun::new(), Vec::new());
    for y in band.row_range() {
        for columns in runs(meter.mapping.span(y)) {
            run.place(columns, y);
            run.load(meter, band);
            let mut hits = [0u32; RUN];
            for &[first, last] in ranges {
                for (hit, luminance) in hits.iter_mut().zip(&run.luminance[..run.count()]) {
                    *hit |= u32::from(luminance.to_bits().wrapping_sub(first) <= last - first);
                }
            }
            let any = |hits: &[u32]| hits.iter().fold(0, |any, hit| any | hit) != 0;
            if !any(&hits) {
                continue;
            }
            run.find_solid_angles(meter);
            for (group, hits) in hits.as_chunks::<16>().0.iter().enumerate() {
                let mut mask = (0..16).fold(0, |mask, lane| mask | hits[lane] << lane);
                while mask != 0 {
                    let i = 16 * group + mask.trailing_zeros() as usize;
                    mask &= mask - 1;
                    kept.push(Selected {
                        key: run.luminance[i].to_bits(),
                        position: y * band.width + run.x + i as u32,
                        solid_angle: run.geometry.solid_angle[i],
                    });
                }
            }
        }
    }
    kept
}
