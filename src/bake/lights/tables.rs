//! Importance-sampling tables of a map.

use rayon::prelude::*;

use super::Clamped;
use crate::Setting;
use crate::bake::edits::lend_edits;
use crate::bake::harmonics::too_much_light;
use crate::bake::pass::Pass;
use crate::bake::run::Run;
use crate::bake::workload::Workload;
use crate::kernels::distributions::{RowDistributions, distributions};
use crate::sampling::SamplingTables;
use crate::sphere::Mapping;
use crate::texels::Meter;
use crate::write::Axes;
use crate::{Baker, EditRecord, Edits, Environment, Error, Light, Report, Result};

const WIDEST_DEFAULT: u32 = 2048;

/// The least value of a lit cell, beside a brightest of 1. A GPU may take a subnormal for zero.
const FAINTEST: f32 = 1e-30;

/// Which tables to make.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// The columns, which have half as many rows. By default as fine as the map, up to 2048.
    pub width: Option<u32>,
    /// What is done to the map first. The exposure changes no probability.
    pub edits: Edits,
    /// The axes of the directions that the tables give.
    pub axes: Axes,
}

lend_edits!(TableOptions);

impl TableOptions {
    /// Checks the numbers, so that a wrong call is known before a map is decoded.
    pub fn check(&self) -> Result<()> {
        let most = SamplingTables::MOST_COLUMNS;
        match self.width.filter(|width| !(1..=most).contains(width)) {
            Some(width) => Err(Error::invalid(format!(
                "cannot make tables of {width} columns; choose from 1 to {most}"
            ))),
            None => self.edits.check(),
        }
    }
}

/// The result of [`Baker::sampling_tables`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tabulated {
    /// The tables.
    pub tables: SamplingTables,
    /// The extracted sun, which is not part of the tables. It is in shbake's frame.
    pub sun: Option<Light>,
    /// Every light that was taken out, and the steps that were applied.
    pub record: EditRecord,
    /// What the clamp did.
    pub clamped: Option<Clamped>,
    /// Warnings, and what did the work.
    pub report: Report,
}

impl Baker {
    /// Tabulates luminance × solid angle over a panorama's grid, whatever the map's own layout.
    pub fn sampling_tables(
        &self,
        environment: &Environment<'_>,
        options: &TableOptions,
    ) -> Result<Tabulated> {
        let TableOptions { width, edits, axes } = *options;
        let source = &environment.mapping;
        let width = width.unwrap_or(source.texels_around_horizon().min(WIDEST_DEFAULT));
        options.check()?;

        let grid = Mapping::panorama(width, width.div_ceil(2));
        let workload = Workload::reading(&edits).holding(16 * grid.texel_count());
        let ((tables, record, clamped), report) = self.run(environment, workload, |run| {
            let layer = run.only_layer()?;
            let meter = layer.meter();
            let map = edits.apply(run, layer, &meter, 1)?;
            let turn = axes.matrix() * map.grade.turn * environment.pose;
            let image = Pass::new(run, &map.rest, turn).floats_by_area(grid, Setting::Size)?;
            Ok((tabulate(run, &map.tinted_meter(), image, &grid)?, map.record()?, map.clamped()))
        })?;
        Ok(Tabulated { tables, sun: record.suns.first().copied(), record, clamped, report })
    }
}

fn tabulate(
    run: &Run<'_>,
    meter: &Meter,
    image: Vec<[f32; 3]>,
    grid: &Mapping,
) -> Result<SamplingTables> {
    if !image.par_iter().all(|rgb| rgb.iter().all(|value| value.is_finite())) {
        return Err(too_much_light());
    }
    let brightest = image.par_iter().map(|&rgb| meter.luminance_of(rgb)).reduce(|| 0.0, f32::max);
    let relative = |rgb: [f32; 3]| match rgb == [0.0; 3] {
        true => 0.0,
        false => (meter.luminance_of(rgb) / brightest).max(FAINTEST),
    };
    let cells: Vec<f32> = image.into_par_iter().map(relative).collect();
    let RowDistributions { cumulative, sums } = distributions(run.processor, &cells, grid.width)?;

    let is_black = sums.iter().all(|&sum| sum == 0.0);
    let row = |(y, &sum): (u32, &f32)| {
        let area = (grid.solid_angle(0, y) * grid.texel_count() as f64) as f32;
        if is_black { area } else { area * sum }
    };
    let rows: Vec<f32> = (0..).zip(&sums).map(row).collect();
    let marginal = distributions(run.processor, &rows, grid.height)?;
    Ok(SamplingTables::new(marginal.cumulative, cumulative))
}
