//! Tables for drawing directions in proportion to a map's light. `shaders/sampling.wgsl` is the twin.

mod file;

use std::f64::consts::{PI, TAU};
use std::fmt;

use glam::{DVec3, Vec3};

/// The steps that a cumulative distribution rises by in all. Each multiple of one is an f32.
pub(crate) const CDF_STEPS: u32 = 1 << 24;

/// A marginal distribution over the rows of a panorama, and a conditional one along each row.
///
/// Each never falls and ends at exactly 1. Within a cell, directions are even in solid angle.
#[derive(Clone, PartialEq)]
pub struct SamplingTables {
    marginal: Vec<f32>,
    conditional: Vec<f32>,
}

impl SamplingTables {
    /// WGSL with `environment_sample` and `environment_pdf`, which do what [`Self::sample`] and
    /// [`Self::pdf`] do. Bind [`Self::to_bytes`] as
    /// `var<storage, read> environment_tables: EnvironmentTables`.
    pub const WGSL: &str = include_str!("../../shaders/sampling.wgsl");

    /// The widest tables.
    pub const MOST_COLUMNS: u32 = 16384;

    pub(crate) fn new(marginal: Vec<f32>, conditional: Vec<f32>) -> Self {
        Self { marginal, conditional }
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        (self.conditional.len() / self.marginal.len()) as u32
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.marginal.len() as u32
    }

    /// For each row from the top, the probability of that row or one above it.
    pub fn marginal(&self) -> &[f32] {
        &self.marginal
    }

    /// Row after row: for each cell, the probability within its row of it or one to its left.
    pub fn conditional(&self) -> &[f32] {
        &self.conditional
    }

    /// A unit vector and its density per steradian, from two numbers in 0..1. The first chooses
    /// the column and the second the row.
    pub fn sample(&self, random: impl Into<[f32; 2]>) -> (Vec3, f32) {
        let [across, down] = random.into();
        let (y, within_row) = search(&self.marginal, down);
        let (x, within_column) = search(self.row(y), across);
        let (top, bottom) = (self.cos_theta(y), self.cos_theta(y + 1));
        let cos_theta = top + (bottom - top) * within_row;
        let sin_theta = ((1.0 - cos_theta) * (1.0 + cos_theta)).sqrt();
        let (sin, cos) =
            libm::sincos(TAU * (x as f64 + within_column) / f64::from(self.width()) - PI);
        (DVec3::new(sin_theta * cos, cos_theta, sin_theta * sin).as_vec3(), self.density(x, y))
    }

    /// The density per steradian with which [`Self::sample`] gives a direction.
    pub fn pdf(&self, direction: impl Into<[f32; 3]>) -> f32 {
        let [(x, _), (y, _)] = self.locate(direction.into());
        self.density(x, y)
    }

    /// The numbers for which [`Self::sample`] gives a direction, unless it never does.
    pub fn invert(&self, direction: impl Into<[f32; 3]>) -> Option<[f32; 2]> {
        let [(x, within_column), (y, within_row)] = self.locate(direction.into());
        let unsearch = |cumulative: &[f32], index: usize, within: f64| {
            let (low, rise) = step(cumulative, index);
            (rise > 0.0).then(|| ((low + rise * within) as f32).min(cumulative[index].next_down()))
        };
        Some([unsearch(self.row(y), x, within_column)?, unsearch(&self.marginal, y, within_row)?])
    }

    fn row(&self, y: usize) -> &[f32] {
        let width = self.width() as usize;
        &self.conditional[y * width..][..width]
    }

    /// At the top of a row.
    fn cos_theta(&self, y: usize) -> f64 {
        libm::cos(PI * y as f64 / f64::from(self.height()))
    }

    fn density(&self, x: usize, y: usize) -> f32 {
        let area = TAU / f64::from(self.width()) * (self.cos_theta(y) - self.cos_theta(y + 1));
        (step(&self.marginal, y).1 * step(self.row(y), x).1 / area) as f32
    }

    /// A direction's column and row, each with how far into it the direction is.
    fn locate(&self, direction: [f32; 3]) -> [(usize, f64); 2] {
        let d = Vec3::from(direction).as_dvec3().normalize_or(DVec3::Y);
        let across = (libm::atan2(d.z, d.x) / TAU + 0.5) * f64::from(self.width());
        let down = libm::atan2(libm::hypot(d.x, d.z), d.y) / PI * f64::from(self.height());
        let x = (across as usize).min(self.width() as usize - 1);
        let y = (down as usize).min(self.marginal.len() - 1);
        let (top, bottom) = (self.cos_theta(y), self.cos_theta(y + 1));
        [(x, across - x as f64), (y, ((d.y - top) / (bottom - top)).clamp(0.0, 1.0))]
    }
}

/// Where an entry's interval starts, and its length.
fn step(cumulative: &[f32], index: usize) -> (f64, f64) {
    let low = index.checked_sub(1).map_or(0.0, |before| f64::from(cumulative[before]));
    (low, f64::from(cumulative[index]) - low)
}

/// The entry whose interval holds `random`, and how far into it that is.
fn search(cumulative: &[f32], random: f32) -> (usize, f64) {
    let random = if random >= 0.0 { random.min(1f32.next_down()) } else { 0.0 };
    let index = cumulative.partition_point(|&entry| entry <= random);
    let (low, rise) = step(cumulative, index);
    // Half a step in, so that a number on an interval's edge does not land on a cell's.
    let half_step = 0.5 / f64::from(CDF_STEPS);
    (index, ((f64::from(random) - low).max(half_step) / rise).min(1.0))
}

impl fmt::Debug for SamplingTables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tables = f.debug_struct("SamplingTables");
        tables.field("width", &self.width()).field("height", &self.height()).finish_non_exhaustive()
    }
}
