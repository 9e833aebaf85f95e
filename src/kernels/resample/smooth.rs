//! A map that is split into finer texels, so that it shows no blocks when it is enlarged.
//!
//! Each fine texel has a mirror image across the nearest side of its coarse one, another across the
//! nearest top or bottom, and a third across both. It trades light with these three, by the weights of
//! bilinear interpolation. What one gives the other gets, even where their areas differ, as toward a
//! pole. So light is kept, but for about 1% of a texel on a disc's rim. A constant map stays constant,
//! and nothing overshoots.

use glam::Vec3;
use rayon::prelude::*;

use crate::memory::room_for;
use crate::sphere::cube::{self, FACES, Face};
use crate::sphere::{Mapping, Projection};
use crate::texels::{Band, SampleFormat, Samples, Sink, Texels, in_parallel, to_floats};
use crate::{Result, Setting};

/// Steps of a 32nd of the source's no longer show.
const FINEST_SPLIT: u32 = 32;

const BAND_ROWS: u32 = 8;

/// From this size up, a cube's relative areas are good to 10⁻⁴.
const LARGE_FACE: u32 = 256;

type Spot = (u32, u32);

/// How a map is split for a target that enlarges it.
#[derive(Clone, Copy)]
pub(crate) struct Smoothing {
    pub source: Mapping,
    pub fine: Mapping,
    /// An even number of fine texels across a coarse one.
    pub split: u32,
    /// OpenEXR's cube has only half of each outer texel.
    pub overhang: u32,
}

impl Smoothing {
    /// `None` for less than twice the detail, where a mean by area is smooth enough.
    pub fn between(&source: &Mapping, target: &Mapping) -> Option<Self> {
        let (from, to) = (source.texels_around_horizon(), target.texels_around_horizon());
        (to >= 2 * from && target.texel_count() > source.texel_count()).then(|| {
            let split = to.div_ceil(from).next_multiple_of(2).min(FINEST_SPLIT);
            let (fine, overhang) = source.split(split);
            Self { source, fine, split, overhang }
        })
    }

    /// The row of the source that a fine one lies in.
    pub fn coarse_row(&self, y: u32) -> u32 {
        let (face, y) = (y / self.fine.face_height(), y % self.fine.face_height());
        face * self.source.face_height() + (y + self.overhang) / self.split
    }

    /// Along one axis of a face: where the mirror image is, which may be off the face, and its weight.
    fn mirror(&self, at: u32) -> (i64, f32) {
        let within = (at + self.overhang) % self.split;
        let (toward, from_side) =
            if 2 * within < self.split { (-1, within) } else { (1, self.split - 1 - within) };
        (
            i64::from(at) + toward * i64::from(2 * from_side + 1),
            0.5 - (from_side as f32 + 0.5) / self.split as f32,
        )
    }

    /// The texel that a place on a face, or just off it, is. Nothing lies past a rim or a
    /// cube's corner, nor past a pole where no column is opposite another.
    fn locate(&self, face: u32, x: i64, y: i64) -> Option<Spot> {
        let (width, height) = (i64::from(self.fine.width), i64::from(self.fine.face_height()));
        let folded = |at: i64| if at < 0 { -1 - at } else { 2 * height - 1 - at };
        let (x, y) = match (self.fine.projection, (0..width).contains(&x), (0..height).contains(&y))
        {
            (_, true, true) => (x, y + i64::from(face) * height),
            (Projection::Panorama, false, true) => (x.rem_euclid(width), y),
            (Projection::Panorama, _, false) if self.source.width.is_multiple_of(2) => {
                ((x + width / 2).rem_euclid(width), folded(y))
            }
            (Projection::Octahedral, false, true) => (folded(x), height - 1 - y),
            (Projection::Octahedral, true, false) => (width - 1 - x, folded(y)),
            (Projection::Octahedral, false, false) => (x.rem_euclid(width), y.rem_euclid(height)),
            (Projection::Cube, false, true) | (Projection::Cube, true, false) => {
                let Face { normal, right, down } = FACES[face as usize];
                let [s, t] = [x, y].map(|at| (2 * at + 1) as f64 / width as f64 - 1.0);
                let over_edge = s.abs().max(t.abs()) - 1.0;
                return Some(self.fine.texel_at(
                    normal * (1.0 - over_edge)
                        + right * s.clamp(-1.0, 1.0)
                        + down * t.clamp(-1.0, 1.0),
                ));
            }
            _ => return None,
        };
        self.fine.span(y as u32).contains(&(x as u32)).then_some((x as u32, y as u32))
    }
}

/// The fine texels, on the CPU. `shaders/kernels/resample/smooth.wgsl` is the twin.
pub(crate) struct Smoothed {
    smoothing: Smoothing,
    texels: Vec<[f32; 3]>,
    /// Of one face, or of a panorama's one column.
    areas: Vec<f32>,
}

impl Smoothed {
    /// Reads the source.
    pub fn new(texels: &dyn Texels, smoothing: Smoothing, setting: Setting) -> Result<Self> {
        let (texels, fine) = (to_floats(texels, setting)?, smoothing.fine);
        let columns = if fine.projection == Projection::Panorama { 1 } else { fine.width };
        let area = |i: u32| match fine.projection {
            Projection::Cube if columns >= LARGE_FACE => {
                cube::relative_area(i % columns, i / columns, columns)
            }
            _ => fine.solid_angle(i % columns, i / columns) as f32,
        };
        room_for(4 * columns as usize * fine.face_height() as usize, setting)?;
        let areas = (0..columns * fine.face_height()).into_par_iter().map(area).collect();
        Ok(Self { smoothing, texels, areas })
    }

    fn area(&self, (x, y): Spot) -> f32 {
        let Mapping { projection, width, .. } = self.smoothing.fine;
        self.areas
            [if projection == Projection::Panorama { y } else { y % width * width + x } as usize]
    }

    fn coarse_value(&self, (x, y): Spot) -> Vec3 {
        let (Smoothing { source, split, overhang, .. }, y) =
            (&self.smoothing, self.smoothing.coarse_row(y));
        // A disc's round rim reaches into texels that are not part of it.
        let span = source.span(y);
        let x = ((x + overhang) / split).clamp(span.start, span.end - 1);
        self.texels[y as usize * source.width as usize + x as usize].into()
    }

    fn value(&self, spot @ (x, y): Spot) -> Vec3 {
        let (face, y) =
            (y / self.smoothing.fine.face_height(), y % self.smoothing.fine.face_height());
        let ((other_x, across), (other_y, down)) =
            (self.smoothing.mirror(x), self.smoothing.mirror(y));
        let (mut kept, mut taken, area) = (1.0, Vec3::ZERO, self.area(spot));
        for (x, y, weight) in [
            (other_x, y.into(), across * (1.0 - down)),
            (x.into(), other_y, (1.0 - across) * down),
            (other_x, other_y, across * down),
        ] {
            if let Some(other) = self.smoothing.locate(face, x, y) {
                let share = weight * (self.area(other) / area).clamp(0.0, 1.0);
                (kept, taken) = (kept - share, taken + self.coarse_value(other) * share);
            }
        }
        self.coarse_value(spot) * kept + taken
    }
}

impl Texels for Smoothed {
    fn size(&self) -> (u32, u32) {
        (self.smoothing.fine.width, self.smoothing.fine.height)
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Float
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let (width, mut tops) = (
            self.smoothing.fine.width as usize,
            (0..self.smoothing.fine.height).step_by(BAND_ROWS as usize),
        );
        in_parallel(
            |_| Ok(tops.next()),
            |top, samples: &mut Vec<f32>| {
                samples.resize(
                    3 * width * BAND_ROWS.min(self.smoothing.fine.height - top) as usize,
                    0.0,
                );
                for (y, planes) in (top..).zip(samples.chunks_exact_mut(3 * width)) {
                    for x in self.smoothing.fine.span(y) {
                        let value = self.value((x, y));
                        (0..3).for_each(|channel| {
                            planes[channel * width + x as usize] = value[channel]
                        });
                    }
                }
                sink(Band::packed(top, self.smoothing.fine.width, Samples::Float(samples)))
            },
        )
    }
}
