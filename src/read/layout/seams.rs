//! Finds the arrangement in which a cube's faces meet, from the texels along their edges.

use std::sync::Mutex;

use glam::DVec3;

use super::net::Net;
use crate::locks::lock;
use crate::sphere::cube::{FACE_NAMES, FACES};
use crate::texels::Band;
use crate::{Warning, WarningKind};

/// Each edge is averaged over this many stretches, which evens out noise and fine detail.
const STRETCHES: u32 = 16;

/// A seam is broken when the mean step across it, in ln(radiance), passes
/// `MARGIN + FACTOR ·` the mean step between the two lines of texels beside it.
const MARGIN: f64 = 0.08;
const FACTOR: f64 = 4.0;

/// One arrangement is clearly better than another if its steps are this many times smaller, and
/// smaller by more than lossy compression leaves at the 12 seams of a flat colour.
const CLEARLY: f64 = 2.0;
const NOISE: f64 = 0.1;

const BOTTOM: usize = 3;

pub(in crate::read) struct Verdict {
    pub(super) net: Net,
    /// Says which arrangement was taken, if it is not the usual one.
    pub note: Option<String>,
    pub warning: Option<Warning>,
}

impl From<Net> for Verdict {
    fn from(net: Net) -> Self {
        Self { net, note: None, warning: None }
    }
}

/// The two outermost lines of texels along the left, right, top and bottom of each cell of a net.
pub(super) struct Rims {
    usual: Net,
    /// By cell, side, depth and place along the side.
    lines: Mutex<Vec<[f32; 3]>>,
}

/// How well an arrangement's faces meet.
struct Fit {
    /// The sum over the seams of the mean step across each.
    steps: f64,
    /// The same for the steps beside them.
    beside: f64,
    broken: Vec<String>,
}

impl Fit {
    /// One misplaced face breaks up to four seams, while one alone may be an edge in the scene.
    fn meets(&self) -> bool {
        self.broken.len() < 2
    }

    fn beats(&self, other: &Self) -> bool {
        // A small face has large steps everywhere, so there only what the seams add to those counts.
        let added = |fit: &Self| (fit.steps - fit.beside).max(0.0);
        CLEARLY * self.steps + NOISE < other.steps
            || CLEARLY * CLEARLY * added(self) + NOISE + other.beside / 4.0 < added(other)
    }
}

impl Rims {
    /// A smaller face has too few texels to tell a seam from the scene.
    pub const SMALLEST_FACE: u32 = 8;

    pub fn new(usual: Net) -> Self {
        let lines = usual.grid.0 * usual.grid.1 * 4 * 2;
        Self { usual, lines: Mutex::new(vec![[0.0; 3]; (lines * usual.face_size) as usize]) }
    }

    pub fn record(&self, band: &Band<'_>) {
        let size = self.usual.face_size;
        let mut lines = lock(&self.lines);
        for y in band.row_range() {
            let is_rim = !(2..size - 2).contains(&(y % size));
            for left in (0..band.width).step_by(size as usize) {
                let ends = [0, 1, size - 2, size - 1];
                for x in ends.into_iter().chain(if is_rim { 2..size - 2 } else { 0..0 }) {
                    lines[self.index((left + x, y))] = band.texel(left + x, y);
                }
            }
        }
    }

    /// Where a texel of the image that lies on a rim is kept.
    fn index(&self, (x, y): (u32, u32)) -> usize {
        let size = self.usual.face_size;
        let (cell, x, y) = (y / size * self.usual.grid.0 + x / size, x % size, y % size);
        let lines = [0, 1, size - 2, size - 1];
        let line_of = |at: u32| (0..4).find(|&line| lines[line as usize] == at);
        let (line, along) = line_of(x).map_or_else(|| (4 + line_of(y).unwrap_or(0), x), |l| (l, y));
        ((cell * 8 + line) * size + along) as usize
    }

    pub fn judge(&self) -> Verdict {
        let lines = lock(&self.lines);
        let usual = self.fit(&lines, &self.usual, None);
        // Many skyboxes have a flat bottom, which meets nothing in any arrangement.
        let rival = self.best_rival(&lines, None).or_else(|| self.best_rival(&lines, Some(BOTTOM)));
        if let Some((net, words)) = rival {
            let note = format!("its faces meet only with {words}, so it is read that way");
            return Verdict { note: Some(note), ..Verdict::from(net) };
        }
        let message = format!(
            "the faces do not meet at {} of the cube's 12 seams ({}); check that none is swapped, turned or mirrored",
            usual.broken.len(),
            usual.broken.join(", ")
        );
        let is_worth_saying = !usual.meets() && self.usual.face_size >= STRETCHES;
        let warning = is_worth_saying.then(|| Warning::new(WarningKind::Seams, message));
        Verdict { warning, ..self.usual.into() }
    }

    /// The one other arrangement that meets, and clearly better than the usual one.
    fn best_rival(&self, lines: &[[f32; 3]], left_out: Option<usize>) -> Option<(Net, String)> {
        let usual = self.fit(lines, &self.usual, left_out);
        // Nothing can be clearly better than steps that are no larger than those beside them.
        if usual.meets() && usual.steps <= usual.beside + NOISE {
            return None;
        }
        let fit = |(net, words)| (self.fit(lines, &net, left_out), net, words);
        let better = |rivals: Vec<_>| {
            let fits = rivals.into_iter().map(fit);
            Vec::from_iter(fits.filter(|(fit, ..)| fit.meets() && fit.beats(&usual)))
        };
        let mut fits = self.usual.rivals().into_iter().map(better).find(|fits| !fits.is_empty())?;
        fits.sort_by(|a, b| a.0.steps.total_cmp(&b.0.steps));
        let (best, net, words) = fits.remove(0);
        fits.first().is_none_or(|(next, ..)| best.beats(next)).then_some((net, words))
    }

    /// Over the seams that do not touch the face `left_out`.
    fn fit(&self, lines: &[[f32; 3]], net: &Net, left_out: Option<usize>) -> Fit {
        let (size, stretches) = (net.face_size, STRETCHES.min(net.face_size));
        // The mean colour of each stretch of a line.
        let colors = |face: usize, side: usize, depth: u32| {
            let at = if side.is_multiple_of(2) { depth } else { size - 1 - depth };
            let texel = |along: u32| {
                let (x, y) = if side < 2 { (at, along) } else { (along, at) };
                let usable =
                    |value: f32| if value.is_finite() { value.max(0.0).into() } else { 0.0 };
                DVec3::from(lines[self.index(net.stored_position(face, x, y))].map(usable))
            };
            let bound = |i: u32| (i * size + stretches / 2) / stretches;
            let mean = |i| {
                (bound(i)..bound(i + 1)).map(texel).sum::<DVec3>()
                    / f64::from(bound(i + 1) - bound(i))
            };
            Vec::from_iter((0..stretches).map(mean))
        };
        let all = Vec::from_iter((0..48).map(|i| colors(i / 8, i / 2 % 4, i as u32 % 2)));
        // Steps among texels much darker than the rest are noise.
        let mean = all.iter().flatten().sum::<DVec3>() / f64::from(48 * stretches);
        let floor = 0.05 * mean.max_element() + f64::MIN_POSITIVE;
        let profile = |face: usize, side: usize, depth: usize| {
            Vec::from_iter(
                all[face * 8 + side * 2 + depth].iter().map(|c| (c + floor).map(libm::log)),
            )
        };
        let step = |a: &[DVec3], b: &[DVec3]| {
            let steps = a.iter().zip(b).map(|(a, b)| (a - b).abs().max_element());
            steps.sum::<f64>() / f64::from(stretches)
        };

        let mut fit = Fit { steps: 0.0, beside: 0.0, broken: Vec::new() };
        let pairs = (0..6).flat_map(|a| (a + 1..6).map(move |b| (a, b)));
        for (a, b) in pairs.filter(|&(a, b)| left_out != Some(a) && left_out != Some(b)) {
            let (Some((side_a, along_a)), Some((side_b, along_b))) = (side(a, b), side(b, a))
            else {
                continue;
            };
            let (edge_a, mut edge_b) = (profile(a, side_a, 0), profile(b, side_b, 0));
            let beside =
                step(&edge_a, &profile(a, side_a, 1)).max(step(&edge_b, &profile(b, side_b, 1)));
            if along_a != along_b {
                edge_b.reverse();
            }
            let across = step(&edge_a, &edge_b);
            (fit.steps, fit.beside) = (fit.steps + across, fit.beside + beside);
            if across > MARGIN + FACTOR * beside {
                fit.broken.push(format!("{}/{}", FACE_NAMES[a], FACE_NAMES[b]));
            }
        }
        fit
    }
}

/// The side of a face that touches a neighbour, and the direction in which its texels run.
fn side(face: usize, neighbour: usize) -> Option<(usize, DVec3)> {
    let (right, down) = (FACES[face].right, FACES[face].down);
    let side = [-right, right, -down, down].iter().position(|&d| d == FACES[neighbour].normal)?;
    Some((side, if side < 2 { down } else { right }))
}
