//! Exact percentiles by solid angle. The scanned histogram gives the bin, and only that bin's
//! texels are compacted and sorted. Where even those are too many, as under a flat sky, a second
//! histogram with one bin for each key takes the sort's place.

use crate::Result;
use crate::bake::run::Run;
use crate::kernels::select::{Ranked, select};
use crate::kernels::survey::{self, Bins, Survey};
use crate::texels::{Meter, Texels};

/// The first and the last key of the bin that holds a percentile.
pub(super) fn keys_of(survey: &Survey, percent: f32) -> [u32; 2] {
    Bins::ALL.keys(locate(survey, percent).0)
}

/// The bin, and how much of its weight may be brighter than the percentile.
fn locate(survey: &Survey, percent: f32) -> (usize, u64) {
    let total = survey.cumulative[Bins::COUNT - 1];
    let rank = ((f64::from(percent) / 100.0 * total as f64).ceil() as u64).min(total).max(1);
    let bin = survey.cumulative.partition_point(|&weight| weight < rank).min(Bins::COUNT - 1);
    (bin, survey.cumulative[bin].saturating_sub(rank))
}

/// The least luminance that at least `percent` of the sphere does not exceed. `selected`, where an
/// earlier pass made one, is a selection that includes [`keys_of`] the percentile.
pub(super) fn luminance_at(
    run: &Run<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    survey: &Survey,
    percent: f32,
    selected: Option<&[Ranked]>,
) -> Result<f32> {
    let (bin, brighter) = locate(survey, percent);
    let keys @ [first, last] = Bins::ALL.keys(bin);
    let own = match selected {
        Some(_) => None,
        None => select(run.processor, texels, meter, &[keys])?,
    };
    let key = if let Some(ranked) = selected.or(own.as_deref()) {
        let (before, rest) = ranked.split_at(ranked.partition_point(|texel| texel.key > last));
        let in_bin = &rest[..rest.partition_point(|texel| texel.key >= first)];
        let brighter = brighter + before.last().map_or(0, |texel| texel.weight_so_far);
        let found = in_bin.get(in_bin.partition_point(|texel| texel.weight_so_far <= brighter));
        found.or(in_bin.last()).map_or(first, |texel| texel.key)
    } else {
        let bins = Bins { first_key: first, shift: 0 };
        let finer = survey::survey(run.processor, texels, meter, bins)?.cumulative;
        let rank = finer[(last - first) as usize].saturating_sub(brighter).max(1);
        (first + finer.partition_point(|&weight| weight < rank) as u32).min(last)
    };
    Ok(f32::from_bits(key))
}
