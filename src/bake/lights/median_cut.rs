//! Debevec's median cut, for any number of lights.
//!
//! A region that is owed n lights is cut across its longer side where ⌊n/2⌋/n of its light lies on
//! one side. A cell cannot be cut, so it counts for one light's worth at most. What a sun holds
//! beyond that is thus passed on to the whole map, and no lights crowd into the dim cells beside it.

use glam::{DVec2, UVec2};

use crate::Result;
use crate::kernels::distributions::WHOLE_SHARE;
use crate::kernels::profiles::{CellRect, Cut, Profiler};
use crate::sphere::Mapping;

/// Cells that lie together on the sphere.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub cells: CellRect,
    /// In texels of the map: the top left corner, the size, and the side of a cell.
    pub corner: UVec2,
    pub size: UVec2,
    pub cell_side: u32,
}

impl Patch {
    /// The part from `first` to `end` cells along an axis.
    fn slice(mut self, axis: usize, first: u32, end: u32) -> Self {
        self.cells.corner[axis] += first;
        self.cells.size[axis] = end - first;
        self.corner[axis] += first * self.cell_side;
        self.size[axis] = self.size[axis].min(end * self.cell_side) - first * self.cell_side;
        self
    }

    pub fn centre(&self) -> DVec2 {
        self.corner.as_dvec2() + self.size.as_dvec2() / 2.0
    }

    /// The axis that spans the wider angle, of those with more than one cell.
    fn longer_axis(&self, mapping: &Mapping) -> usize {
        let length = |axis: usize| {
            let along = [-0.4, -0.2, 0.0, 0.2, 0.4].map(|step| {
                mapping
                    .direction_at(self.centre() + DVec2::AXES[axis] * self.size.as_dvec2() * step)
            });
            along.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>()
        };
        match self.cells.size {
            [1, _] => 1,
            [_, 1] => 0,
            _ => usize::from(length(1) > 1.000_001 * length(0)),
        }
    }
}

/// Each cell's integer share of the cutting, from its light. Only a cell of `None` gets 0.
pub(super) fn shares(light: &[Option<f32>], lights: u32) -> Vec<u32> {
    let mut lit: Vec<f32> = light.iter().flatten().copied().collect();
    let heavy = (lights as usize).min(lit.len()).saturating_sub(1);
    if !lit.is_empty() {
        lit.select_nth_unstable_by(heavy, |a, b| b.total_cmp(a));
        lit[..heavy].sort_unstable_by(|a, b| b.total_cmp(a));
    }
    // Going up from the dimmest of the heavy cells, until one is more than a light's worth.
    let mut uncapped: f64 = lit[heavy..].iter().copied().map(f64::from).sum();
    let mut capped = heavy;
    while capped > 0 && f64::from(lit[capped - 1]) * (heavy + 1 - capped) as f64 <= uncapped {
        capped -= 1;
        uncapped += f64::from(lit[capped]);
    }
    let worth = (uncapped / (heavy + 1 - capped) as f64).max(f64::MIN_POSITIVE);
    let scale = f64::from(WHOLE_SHARE) / (heavy + 1) as f64;
    let share = |light: f32| (((f64::from(light) / worth).min(1.0) * scale) as u32).max(1);
    light.iter().map(|light| light.map_or(0, share)).collect()
}

/// The patches of each light. Neighbours in `roots` should be neighbours on the sphere, and each
/// must have a lit cell. There are fewer than `lights` only if there are fewer lit cells.
pub(super) fn cut(
    roots: &[Patch],
    lights: u32,
    mapping: &Mapping,
    profiles: &Profiler<'_>,
) -> Result<Vec<Vec<Patch>>> {
    let (mut regions, mut level) = (Vec::new(), Vec::new());
    if roots.is_empty() {
        return Ok(regions);
    }
    let cuts: Vec<_> = roots.iter().map(|root| Cut { cells: root.cells, axis: 0 }).collect();
    let totals: Vec<_> =
        each(&cuts, &profiles(&cuts)?).map(|steps| steps[steps.len() - 1]).collect();
    let lit = totals.iter().map(|[_, lit]| lit).sum();
    share_among(roots, &totals, lights.min(lit), &mut regions, &mut level);

    while !level.is_empty() {
        let cut = |(patch, _): &(Patch, u32)| Cut {
            cells: patch.cells,
            axis: patch.longer_axis(mapping),
        };
        let cuts: Vec<_> = level.iter().map(cut).collect();
        let (profiles, patches) = (profiles(&cuts)?, std::mem::take(&mut level));
        for (((patch, lights), Cut { axis, .. }), steps) in
            patches.into_iter().zip(&cuts).zip(each(&cuts, &profiles))
        {
            let (at, near) = divide(steps, lights);
            let parts = match near {
                // All its light is in one line of cells, which the next level cuts the other way.
                0 => vec![(patch.slice(*axis, at, at + 1), lights)],
                _ => vec![
                    (patch.slice(*axis, 0, at), near),
                    (patch.slice(*axis, at, steps.len() as u32), lights - near),
                ],
            };
            for (part, lights) in parts {
                if lights == 1 { regions.push(vec![part]) } else { level.push((part, lights)) }
            }
        }
    }
    Ok(regions)
}

/// Each cut's part of a level's profiles.
fn each<'a>(cuts: &'a [Cut], mut rest: &'a [[u32; 2]]) -> impl Iterator<Item = &'a [[u32; 2]]> {
    cuts.iter().filter_map(move |cut| rest.split_off(..cut.cells.size[cut.axis] as usize))
}

/// Cuts between whole patches until one light, or one patch, is left.
fn share_among(
    patches: &[Patch],
    totals: &[[u32; 2]],
    lights: u32,
    regions: &mut Vec<Vec<Patch>>,
    level: &mut Vec<(Patch, u32)>,
) {
    match (patches, lights) {
        (_, 1) => regions.push(patches.to_vec()),
        (&[patch], _) => level.push((patch, lights)),
        _ => {
            let steps = totals.iter().scan([0, 0], |sum, [share, lit]| {
                *sum = [sum[0] + share, sum[1] + lit];
                Some(*sum)
            });
            let (at, near) = divide(&steps.collect::<Vec<_>>(), lights);
            let at = at as usize;
            share_among(&patches[..at], &totals[..at], near, regions, level);
            share_among(&patches[at..], &totals[at..], lights - near, regions, level);
        }
    }
}

/// How many steps of a profile go to the near side, and how many of two or more lights. Both sides
/// get a light, and a lit cell for each of theirs. Where one step has all the lit cells, the result
/// is that step and no lights.
fn divide(steps: &[[u32; 2]], lights: u32) -> (u32, u32) {
    let [whole, lit] = steps[steps.len() - 1];
    let first = steps.partition_point(|step| step[1] == 0);
    let last = steps.partition_point(|step| step[1] < lit);
    let wanted = u64::from(whole) * u64::from(lights / 2) / u64::from(lights);
    let Some(best) = (first..last).min_by_key(|&i| u64::from(steps[i][0]).abs_diff(wanted)) else {
        return (first as u32, 0);
    };
    let [near_share, near_lit] = steps[best];
    let near = (f64::from(lights) * f64::from(near_share) / f64::from(whole)).round() as u32;
    let fewest = lights.saturating_sub(lit - near_lit).max(1);
    (best as u32 + 1, near.clamp(fewest, near_lit.min(lights - 1)))
}
