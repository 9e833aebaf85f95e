//! Keeps the light of a sun that is too bright for a texel format, by making the sun larger.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3};

use super::Mip;
use crate::memory::room_for;
use crate::sphere::{Mapping, Projection, cube};
use crate::{Result, Setting};

/// The squared chord of 30°. Light that finds no room this near is lost.
const FARTHEST: f64 = 0.268;

/// A cube or a panorama with no channel above `largest`. Each patch of brighter texels keeps its hue, and what it
/// has in excess fills the texels around its centroid, the nearest first.
/// `None` if it is so already.
pub(super) fn within(mip: &Mip, largest: f64, setting: Setting) -> Result<Option<Vec<[f32; 3]>>> {
    if f64::from(mip.peak()) <= largest {
        return Ok(None);
    }
    let is_over = |rgb: &[f32; 3]| rgb.iter().any(|&value| f64::from(value) > largest);
    let count = mip.texels.len();
    room_for(count * (size_of::<[f32; 3]>() + size_of::<usize>()), setting)?;
    let mut image = Spreading {
        mapping: mip.image(),
        texels: mip.texels.clone(),
        largest,
        last_fill: vec![usize::MAX; count],
        // A map that is too bright all over would otherwise be crossed once for every patch.
        visits_left: 4 * count,
    };
    for first in 0..count {
        if is_over(&image.texels[first]) {
            let (excess, centroid) = image.skim(first);
            image.fill(first, excess, centroid);
        }
    }
    Ok(Some(image.texels))
}

struct Spreading {
    mapping: Mapping,
    texels: Vec<[f32; 3]>,
    largest: f64,
    /// For each texel, the first texel of the last patch whose filling reached it.
    last_fill: Vec<usize>,
    visits_left: usize,
}

impl Spreading {
    /// Scales a connected patch down. Returns the light that this took, and where that was.
    fn skim(&mut self, first: usize) -> (DVec3, DVec3) {
        let (mut excess, mut centroid, mut pending) = (DVec3::ZERO, DVec3::ZERO, vec![first]);
        while let Some(index) = pending.pop() {
            let rgb = self.rgb(index);
            if rgb.max_element() > self.largest {
                self.set(index, rgb * (self.largest / rgb.max_element()));
                let taken = (rgb - self.rgb(index)) * self.area(index);
                excess += taken;
                centroid += self.direction(index) * taken.element_sum();
                pending.extend(self.neighbours(index));
            }
        }
        (excess, centroid.normalize_or(self.direction(first)))
    }

    fn fill(&mut self, first: usize, excess: DVec3, centroid: DVec3) {
        let mut nearest = BinaryHeap::from([Reverse((0, first))]);
        let mut left = 1.0;
        self.last_fill[first] = first;
        while let Some(Reverse((_, index))) =
            nearest.pop().filter(|_| left > 0.0 && self.visits_left > 0)
        {
            self.visits_left -= 1;
            let (rgb, whole) = (self.rgb(index), excess / self.area(index));
            let room =
                (0..3).filter(|&c| whole[c] > 0.0).map(|c| (self.largest - rgb[c]) / whole[c]);
            // Another patch, not yet skimmed, has no room.
            let share = room.fold(left, f64::min);
            if share > 0.0 && rgb.max_element() <= self.largest {
                self.set(index, rgb + whole * share);
                left -= share;
            }
            for next in self.neighbours(index) {
                let distance = self.direction(next).distance_squared(centroid);
                if self.last_fill[next] != first && distance <= FARTHEST {
                    self.last_fill[next] = first;
                    nearest.push(Reverse((distance.to_bits(), next)));
                }
            }
        }
    }

    fn rgb(&self, index: usize) -> DVec3 {
        Vec3::from(self.texels[index]).as_dvec3()
    }

    fn set(&mut self, index: usize, rgb: DVec3) {
        self.texels[index] = rgb.min(DVec3::splat(self.largest)).as_vec3().to_array();
    }

    fn place(&self, index: usize) -> (u32, u32) {
        (index as u32 % self.mapping.width, index as u32 / self.mapping.width)
    }

    fn area(&self, index: usize) -> f64 {
        let ((x, y), size) = (self.place(index), self.mapping.width);
        match self.mapping.projection {
            Projection::Panorama => self.mapping.solid_angle(x, y),
            _ => cube::relative_area(x, y % size, size).into(),
        }
    }

    fn direction(&self, index: usize) -> DVec3 {
        let (x, y) = self.place(index);
        self.mapping.direction(x, y)
    }

    /// Across the edges of faces too.
    fn neighbours(&self, index: usize) -> [usize; 4] {
        let ((x, y), size) = (self.place(index), self.mapping.width);
        if self.mapping.projection == Projection::Panorama {
            let (above, below) = (y.saturating_sub(1), (y + 1).min(self.mapping.height - 1));
            let places = [((x + size - 1) % size, y), ((x + 1) % size, y), (x, above), (x, below)];
            return places.map(|(x, y)| (y * size + x) as usize);
        }
        let at = |i: u32, step: f64| (2.0 * (f64::from(i) + step) + 1.0) / f64::from(size) - 1.0;
        [(-0.6, 0.0), (0.6, 0.0), (0.0, -0.6), (0.0, 0.6)].map(|(right, down)| {
            let direction = cube::direction((y / size) as usize, at(x, right), at(y % size, down));
            let (x, y) = self.mapping.texel_at(direction);
            (y * size + x) as usize
        })
    }
}
