//! Fills NaN and infinite texels from their neighbours.
//!
//! Each takes the nearest good texel to its left, to its right, above and below, weighed by one
//! over the distance. That is exact for a gradient, whatever the hole's size. A row is whole in its
//! band, so only what lies above and below has to be gathered beforehand.

use std::sync::Mutex;

use glam::{DVec3, Vec3};

use super::{Band, Census, Texels};
use crate::locks::{into_inner, lock};
use crate::sphere::Mapping;
use crate::{Error, ErrorKind, Result, Setting, message};

/// The largest half float, where a light that is too bright for one becomes +∞.
pub(super) const HALF_LIMIT: f32 = 65504.0;

/// +∞ beside a channel this bright belongs to a light that overflowed.
const VERY_BRIGHT: f32 = 4096.0;

/// The most texels that are held, at 20 bytes each.
const MOST_HELD: usize = 1 << 23;

/// A texel's column and row, and its channels as stored.
type Held = ((u32, u32), [f32; 3]);

pub(crate) struct Holes {
    mapping: Mapping,
    /// The good texels that touch a bad one, column by column.
    rim: Vec<Held>,
    /// The texels with +∞ in a channel, in the same order.
    infinite: Vec<Held>,
    /// For each of those, whether it is part of a light that overflowed.
    overflowed: Vec<bool>,
    /// Roughly ∫ RGB dω over the good texels, and their solid angle.
    light: (DVec3, f64),
}

impl Holes {
    /// Reads the map once more. All bad texels will be filled, until [`Self::keep_lights`].
    pub fn survey(stored: &dyn Texels, mapping: Mapping, census: &Census) -> Result<Self> {
        let (rim, infinite, overflowed) = Default::default();
        let holes = Self { mapping, rim, infinite, overflowed, light: Default::default() };
        let found = Mutex::new((holes, Vec::new()));
        stored.stream(&|band| {
            let (rim, infinite) = edges(&band, &mapping, census);
            let light = rough_light(&band, &mapping);
            let (holes, lights) = &mut *lock(&found);
            holes.rim.extend(rim);
            holes.infinite.extend(infinite);
            lights.push((band.first_row, light));
            if holes.rim.len() + holes.infinite.len() <= MOST_HELD {
                return Ok(());
            }
            let message = message!("too many texels are NaN or infinite to fill them from their neighbours; repair the map, or pass ", Setting::BadTexels.to(["limit"]));
            Err(Error::new(ErrorKind::TooLarge, message))
        })?;
        let (mut holes, mut lights) = into_inner(found);
        holes.rim.sort_unstable_by_key(|&(place, _)| place);
        holes.infinite.sort_unstable_by_key(|&(place, _)| place);
        holes.overflowed = vec![false; holes.infinite.len()];
        lights.sort_unstable_by_key(|&(first_row, _)| first_row);
        for (_, (light, area)) in lights {
            holes.light = (holes.light.0 + light, holes.light.1 + area);
        }
        Ok(holes)
    }

    /// Lets a patch of +∞ count as [`HALF_LIMIT`] if it touches very bright texels. Returns how
    /// much the other +∞ texels would add at that value, as a share of the light.
    pub fn keep_lights(&mut self) -> f64 {
        let is_bright = |rgb: &[f32; 3]| rgb.iter().any(|c| (VERY_BRIGHT..=f32::MAX).contains(c));
        let mut pending = Vec::from_iter((0..self.infinite.len()).filter(|&i| {
            let (place, own) = self.infinite[i];
            let mut rim = self.around(place).into_iter().filter_map(|at| find(&self.rim, at));
            is_bright(&own) || rim.any(|index| is_bright(&self.rim[index].1))
        }));
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut self.overflowed[index], true) {
                let around = self.around(self.infinite[index].0);
                pending.extend(around.into_iter().filter_map(|at| find(&self.infinite, at)));
            }
        }
        let [mut stray, mut sure] = [DVec3::ZERO, self.light.0.abs()];
        for (&((x, y), rgb), &overflowed) in self.infinite.iter().zip(&self.overflowed) {
            let rgb = rgb.map(|value| if value == f32::INFINITY { HALF_LIMIT.into() } else { 0.0 });
            let light = DVec3::from(rgb) * self.mapping.solid_angle(x, y);
            *(if overflowed { &mut sure } else { &mut stray }) += light;
        }
        stray.max_element() / sure.max_element().max(f64::MIN_POSITIVE)
    }

    pub fn has_overflowed_light(&self) -> bool {
        self.overflowed.contains(&true)
    }

    /// Gives `put` the column and the channels of each bad texel in a band's row.
    pub(super) fn fill_row(&self, band: &Band<'_>, y: u32, mut put: impl FnMut(u32, [f32; 3])) {
        let span = self.mapping.span(y);
        let is_good = |x: u32| Vec3::from(band.texel(x, y)).is_finite();
        let mut next = span.start;
        while let Some(start) = (next..span.end).find(|&x| !is_good(x)) {
            next = (start..span.end).find(|&x| is_good(x)).unwrap_or(span.end);
            let ends = [start.wrapping_sub(1), next].into_iter().filter(|x| span.contains(x));
            let ends = Vec::from_iter(ends.map(|x| ((x, y), band.texel(x, y))));
            for x in start..next {
                let around = self.between(&ends, (x, y));
                let is_light = find(&self.infinite, (x, y)).is_some_and(|i| self.overflowed[i]);
                let stored = band.texel(x, y);
                let mended = |channel: usize| match stored[channel] {
                    f32::INFINITY if is_light => HALF_LIMIT.max(around[channel] as f32),
                    good if good.is_finite() => good,
                    _ => around[channel] as f32,
                };
                put(x, [0, 1, 2].map(mended));
            }
        }
    }

    /// The mean of a hole's `ends` in the row and of those in the column, or else of the map.
    fn between(&self, ends: &[Held], (x, y): (u32, u32)) -> DVec3 {
        let face = |y: u32| y / self.mapping.face_height();
        let below = self.rim.partition_point(|&(place, _)| place < (x, y));
        let nearest = &self.rim[below.saturating_sub(1)..self.rim.len().min(below + 1)];
        let in_column = nearest.iter().filter(|(at, _)| at.0 == x && face(at.1) == face(y));
        let weigh = |(sum, total): (DVec3, f64), &(at, rgb): &Held| {
            let weight = 1.0 / f64::from(at.0.abs_diff(x) + at.1.abs_diff(y));
            (sum + Vec3::from(rgb).as_dvec3() * weight, total + weight)
        };
        let near = ends.iter().chain(in_column).fold((DVec3::ZERO, 0.0), weigh);
        let (sum, total) = if near.1 > 0.0 { near } else { self.light };
        sum / total.max(f64::MIN_POSITIVE)
    }

    /// Left, right, above and below. Past an edge or a face's end is a place where no texel is.
    fn around(&self, (x, y): (u32, u32)) -> [(u32, u32); 4] {
        let height = self.mapping.face_height();
        let in_face = |row: u32| if row / height == y / height { row } else { u32::MAX };
        [(x.wrapping_sub(1), y), (x + 1, y), (x, in_face(y.wrapping_sub(1))), (x, in_face(y + 1))]
    }
}

fn find(sorted: &[Held], place: (u32, u32)) -> Option<usize> {
    sorted.binary_search_by_key(&place, |&(at, _)| at).ok()
}

/// A band's good texels that touch a bad one, and its texels with +∞.
fn edges(band: &Band<'_>, mapping: &Mapping, census: &Census) -> (Vec<Held>, Vec<Held>) {
    let (mut rim, mut infinite) = (Vec::new(), Vec::new());
    for y in band.row_range() {
        let rows = [y.wrapping_sub(1), y, y + 1];
        if !rows.iter().any(|&y| census.has_bad_in_row(y)) {
            continue;
        }
        let [above, here, below] = rows.map(|y| census.bad_in_row(y));
        for x in mapping.span(y) {
            if here(x) {
                let texel = band.texel(x, y);
                infinite.extend(texel.contains(&f32::INFINITY).then_some(((x, y), texel)));
            } else if above(x) || below(x) || here(x.wrapping_sub(1)) || here(x + 1) {
                rim.push(((x, y), band.texel(x, y)));
            }
        }
    }
    (rim, infinite)
}

fn rough_light(band: &Band<'_>, mapping: &Mapping) -> (DVec3, f64) {
    let (mut light, mut area) = (DVec3::ZERO, 0.0);
    for y in band.row_range() {
        for (columns, solid_angle) in mapping.stretches(y) {
            let texels = columns.map(|x| Vec3::from(band.texel(x, y)));
            for rgb in texels.filter(|rgb| rgb.is_finite()) {
                light += rgb.as_dvec3() * solid_angle;
                area += solid_angle;
            }
        }
    }
    (light, area)
}
