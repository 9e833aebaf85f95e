//! Notices faces that are swapped, turned or mirrored, from the texels along the cube's edges.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;

use super::FACE_NAMES;
use crate::sphere::cube::FACES;
use crate::texels::{Band, SampleFormat, Sink, Texels};
use crate::{Result, Warning, WarningKind};

/// Each edge is averaged over this many stretches, which evens out noise and fine detail.
const STRETCHES: usize = 16;
/// A seam is broken when the mean step across it, in ln(radiance), passes
/// `MARGIN + FACTOR ·` the mean step between the two lines of texels beside it.
const MARGIN: f64 = 0.08;
const FACTOR: f64 = 4.0;

/// The two outermost lines of texels along the left, right, top and bottom of each face.
pub(crate) struct Seams {
    size: usize,
    /// By face, side, depth and place along the side.
    lines: Mutex<Vec<[f32; 3]>>,
}

impl Seams {
    /// Wraps a column of faces so that streaming it records the edges, unless it is too small to tell.
    pub fn watch<'a>(texels: Box<dyn Texels + 'a>) -> (Box<dyn Texels + 'a>, Option<Arc<Self>>) {
        let size = texels.size().0 as usize;
        if size < STRETCHES {
            return (texels, None);
        }
        let seams = Arc::new(Self { size, lines: Mutex::new(vec![[0.0; 3]; 6 * 4 * 2 * size]) });
        (Box::new(Watched { texels, seams: seams.clone() }), Some(seams))
    }

    fn lines(&self) -> MutexGuard<'_, Vec<[f32; 3]>> {
        self.lines.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn line_start(&self, face: usize, side: usize, depth: usize) -> usize {
        ((face * 4 + side) * 2 + depth) * self.size
    }

    fn record(&self, band: &Band<'_>) {
        let mut lines = self.lines();
        for row in band.row_range() {
            let (face, y) = (row as usize / self.size, row as usize % self.size);
            let texel = |x: usize| band.texel(x as u32, row);
            for depth in 0..2 {
                for (side, at) in [depth, self.size - 1 - depth].into_iter().enumerate() {
                    lines[self.line_start(face, side, depth) + y] = texel(at);
                    if y == at {
                        let start = self.line_start(face, 2 + side, depth);
                        (0..self.size).for_each(|x| lines[start + x] = texel(x));
                    }
                }
            }
        }
    }

    pub fn warning(&self) -> Option<Warning> {
        let lines = self.lines();
        let mean = |texels: &[[f32; 3]]| {
            let usable = |value: f32| if value.is_finite() { value.max(0.0).into() } else { 0.0 };
            let sum: DVec3 = texels.iter().map(|texel| DVec3::from(texel.map(usable))).sum();
            sum / texels.len() as f64
        };
        // Steps among texels much darker than the rest are noise.
        let floor = 0.05 * mean(&lines).max_element() + f64::MIN_POSITIVE;
        let profile = |face, side, depth| -> [DVec3; STRETCHES] {
            let line = &lines[self.line_start(face, side, depth)..][..self.size];
            let bound = |i| (i * self.size + STRETCHES / 2) / STRETCHES;
            std::array::from_fn(|i| (mean(&line[bound(i)..bound(i + 1)]) + floor).map(libm::log))
        };
        let step = |a: [DVec3; STRETCHES], b: [DVec3; STRETCHES]| {
            let steps = a.iter().zip(b).map(|(a, b)| (*a - b).abs().max_element());
            steps.sum::<f64>() / STRETCHES as f64
        };

        let mut broken = Vec::new();
        for (a, b) in (0..6).flat_map(|a| (a + 1..6).map(move |b| (a, b))) {
            let (Some((side_a, along_a)), Some((side_b, along_b))) = (side(a, b), side(b, a))
            else {
                continue;
            };
            let (edge_a, mut edge_b) = (profile(a, side_a, 0), profile(b, side_b, 0));
            let beside =
                step(edge_a, profile(a, side_a, 1)).max(step(edge_b, profile(b, side_b, 1)));
            if along_a != along_b {
                edge_b.reverse();
            }
            if step(edge_a, edge_b) > MARGIN + FACTOR * beside {
                broken.push(format!("{}/{}", FACE_NAMES[a], FACE_NAMES[b]));
            }
        }
        // One misplaced face breaks up to four seams, while one alone may be an edge in the scene.
        (broken.len() >= 2).then(|| {
            let message = format!(
                "the faces do not meet at {} of the cube's 12 seams ({}); check that none is swapped, turned or mirrored",
                broken.len(),
                broken.join(", ")
            );
            Warning::new(WarningKind::Seams, message)
        })
    }
}

/// The side of a face that touches a neighbour, and the direction in which its texels run.
fn side(face: usize, neighbour: usize) -> Option<(usize, DVec3)> {
    let (right, down) = (FACES[face].right, FACES[face].down);
    let side = [-right, right, -down, down].iter().position(|&d| d == FACES[neighbour].normal)?;
    Some((side, if side < 2 { down } else { right }))
}

struct Watched<'a> {
    texels: Box<dyn Texels + 'a>,
    seams: Arc<Seams>,
}

impl Texels for Watched<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.texels.stream(&|band| {
            self.seams.record(&band);
            sink(band)
        })
    }
}
