//! Where each texel of the target lies among the cells. Both devices follow the same plan.
//!
//! A tile is halved until its parts are [`CubicPatch`]es. The few texels that are left, along seams and
//! around poles, are traced in float64 and listed with the area that they cover of each cell.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec2, DVec3, UVec2};
use rayon::prelude::*;

use super::chart::{Atlas, octant_signs};
use super::coverage::Coverage;
use super::grid::Grid;
use super::outline::Outliner;
use super::patch::{CubicPatch, Net};
use crate::kernels::pack::Strips;
use crate::memory::room_for;
use crate::sphere::{Mapping, Projection};
use crate::{Cancellation, Result, Setting};

/// A smaller patch would take longer to fit than its texels take to trace.
const SMALLEST_PATCH: u32 = 4;

/// It bounds the work of a thread on the GPU.
const LONGEST_RUN: usize = 64;

pub(crate) struct Plan {
    pub(super) grid: Grid,
    /// Row after row.
    pub(super) tiles: Vec<TilePlan>,
    #[cfg(feature = "gpu")]
    pub(super) on_devices: super::gpu::KeptLists,
}

#[derive(Default)]
pub(super) struct TilePlan {
    pub patches: Vec<CubicPatch>,
    pub traced: Vec<TracedTexel>,
    pub runs: Vec<CellRun>,
    pub areas: Vec<f32>,
}

/// As in `shaders/kernels/resample/traced.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TracedTexel {
    /// With y counted within the strip.
    pub place: [u32; 2],
    pub first_run: u32,
    pub run_count: u32,
}

/// Some cells of a row, and where their areas are listed. As in `shaders/kernels/resample/runs.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CellRun {
    pub first_cell: [u32; 2],
    pub first_area: u32,
    pub count: u32,
}

impl Plan {
    /// For a source whose directions d move to `turn`·d.
    pub(super) fn new(
        grid: Grid,
        turn: DMat3,
        target: &Mapping,
        setting: Setting,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let (atlas, strips) = (Atlas::new(&grid), Strips::of(target));
        let outliner = Outliner::new(target, turn.transpose(), &atlas);
        let count = (strips.count() * strips.tiles_across()) as usize;
        room_for(count * (size_of::<TilePlan>() + size_of::<CubicPatch>()), setting)?;
        let tile = |planner: &mut Planner<'_>, number: usize| {
            cancellation.check()?;
            let (columns, rows) = strips.tile(number as u32);
            planner.top = rows.start;
            planner.add(
                UVec2::new(columns.start, 0),
                UVec2::new(columns.len() as u32, rows.len() as u32),
            );
            let mut tile = std::mem::take(&mut planner.tile);
            tile.patches.shrink_to_fit();
            room_for(4 * tile.areas.capacity() + 16 * tile.runs.capacity(), setting).map(|()| tile)
        };
        let tiles = (0..count)
            .into_par_iter()
            .with_max_len(8)
            .map_init(|| Planner::new(&grid, &outliner), tile);
        let tiles = tiles.collect::<Result<_>>()?;
        Ok(Self {
            grid,
            tiles,
            #[cfg(feature = "gpu")]
            on_devices: Default::default(),
        })
    }
}

impl TilePlan {
    /// The rows of cells that it reads, some of them several times.
    pub fn cell_rows(&self) -> impl Iterator<Item = u32> {
        let of_patch =
            |patch: &CubicPatch| patch.first_cell[1]..patch.first_cell[1] + patch.cells[1];
        self.patches.iter().flat_map(of_patch).chain(self.runs.iter().map(|run| run.first_cell[1]))
    }

    fn add_runs(&mut self, first: UVec2, areas: &[f64]) {
        for (x, areas) in (first.x..).step_by(LONGEST_RUN).zip(areas.chunks(LONGEST_RUN)) {
            let (first_area, count) = (self.areas.len() as u32, areas.len() as u32);
            self.runs.push(CellRun { first_cell: [x, first.y], first_area, count });
            self.areas.extend(areas.iter().map(|&area| area as f32));
        }
    }
}

/// Two panoramas with the same poles, where a texel is a rectangle of cells, but for whole turns.
#[derive(Clone, Copy)]
struct Stretch {
    scale: DVec2,
    offset: DVec2,
}

impl Stretch {
    fn between(
        grid: &Grid,
        Outliner { target, to_source, atlas, .. }: &Outliner<'_>,
    ) -> Option<Self> {
        let up = to_source.y_axis;
        let are_panoramas =
            [grid.fine, **target].iter().all(|map| map.projection == Projection::Panorama);
        (are_panoramas && up.with_y(0.0).length() < 1e-12).then(|| {
            let size = DVec2::new(target.width.into(), target.height.into());
            let scale =
                grid.extent() / size * DVec2::new(up.y * to_source.determinant(), up.y).signum();
            // A panorama has +X in its middle.
            let middle = atlas.project(atlas.chart_of(to_source.x_axis), to_source.x_axis);
            Self { scale, offset: middle - scale * size / 2.0 }
        })
    }
}

/// One thread's work on a tile.
struct Planner<'a> {
    grid: &'a Grid,
    outliner: &'a Outliner<'a>,
    stretch: Option<Stretch>,
    /// The first row of the strip.
    top: u32,
    tile: TilePlan,
    coverage: Coverage,
    outline: Vec<DVec3>,
    polygon: Vec<DVec2>,
}

impl<'a> Planner<'a> {
    fn new(grid: &'a Grid, outliner: &'a Outliner<'a>) -> Self {
        Self {
            grid,
            outliner,
            stretch: Stretch::between(grid, outliner),
            top: 0,
            tile: TilePlan::default(),
            coverage: Coverage::new(grid.columns(), grid.row_count()),
            outline: Vec::new(),
            polygon: Vec::new(),
        }
    }

    fn add(&mut self, corner: UVec2, size: UVec2) {
        let patch = match self.stretch {
            Some(stretch) => self.stretched_patch(stretch, corner, size),
            None => self.patch(corner, size),
        };
        if let Some(patch) = patch {
            return self.tile.patches.push(patch);
        }
        let side = size.max_element().next_power_of_two() / 2;
        if side < SMALLEST_PATCH {
            return self.trace(corner.x..corner.x + size.x, corner.y..corner.y + size.y);
        }
        for part in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|part| part * side) {
            if part.cmplt(size).all() {
                self.add(corner + part, (size - part).min(UVec2::splat(side)));
            }
        }
    }

    /// Of the chart. A panorama's last row is left out if it is cut short, as patches take rows to be whole.
    fn bounds(&self, chart: usize) -> [DVec2; 2] {
        let (extent, face) =
            (self.grid.extent(), f64::from(chart as u32 * self.grid.rows_in_face()));
        match self.grid.fine.projection {
            Projection::Cube => [DVec2::Y * face, DVec2::Y * face + extent],
            Projection::Panorama => [DVec2::ZERO, extent.with_y(extent.y.floor())],
            _ => [DVec2::ZERO, extent],
        }
    }

    fn stretched(&self, Stretch { scale, offset }: Stretch, point: DVec2) -> DVec2 {
        (point + DVec2::Y * f64::from(self.top)) * scale + offset
    }

    fn stretched_patch(&self, stretch: Stretch, corner: UVec2, size: UVec2) -> Option<CubicPatch> {
        let unwrapped =
            |at: DVec2| self.stretched(stretch, corner.as_dvec2() + at * size.as_dvec2());
        let around = self.grid.extent().x;
        let turns = DVec2::X * (unwrapped(DVec2::splat(0.5)).x / around).floor() * around;
        let exact = |at| unwrapped(at) - turns;
        CubicPatch::fit(corner, size, &net(exact), self.bounds(0), exact)
    }

    fn patch(&self, corner: UVec2, size: UVec2) -> Option<CubicPatch> {
        let (Outliner { atlas, target, to_source, .. }, source) =
            (self.outliner, self.grid.fine.projection);
        if self.outliner.least_steps > 1 && !self.grid.is_even {
            return None;
        }
        let direction =
            |at: DVec2| self.outliner.direction(self.top, corner.as_dvec2() + at * size.as_dvec2());
        let (directions, centre) = (net(direction), direction(DVec2::splat(0.5)));
        let all = directions.as_flattened();
        // An edge that is straight in a patch has to be so for a traced neighbour too.
        let step = |(from, to): (usize, usize), texels: u32| {
            all[from].distance_squared(all[to]) * 9.0 / f64::from(texels * texels)
        };
        let steps =
            (0..12).map(|i| step((i + i / 3, i + i / 3 + 1), size.x).max(step((i, i + 4), size.y)));
        let reach = all.iter().map(|&d| self.outliner.reach(d)).fold(f64::INFINITY, f64::min);
        let is_in_one_octant = |frame: DMat3| {
            let signs = octant_signs((frame * centre).cmplt(DVec3::ZERO).bitmask() as usize);
            all.iter().all(|&d| (frame * d * signs).min_element() > -1e-12)
        };
        let has_fold = source == Projection::Octahedral && !is_in_one_octant(DMat3::IDENTITY)
            || target.projection == Projection::Octahedral
                && !is_in_one_octant(to_source.transpose());
        if has_fold || steps.fold(0.0, f64::max) >= reach {
            return None;
        }

        // A point on a seam belongs on the centre's side of it.
        let chart = atlas.chart_of(centre);
        let project = |d: DVec3| match source {
            Projection::Cube | Projection::Octahedral => atlas.project(chart, d),
            _ => atlas.project(atlas.chart_of(d + centre * 1e-9), d),
        };
        let points = directions.map(|row| row.map(project));
        CubicPatch::fit(corner, size, &points, self.bounds(chart), |at| project(direction(at)))
    }

    fn trace(&mut self, columns: Range<u32>, rows: Range<u32>) {
        for y in rows {
            let row = self.top + y;
            let corners_at = |x: u32| [0, 1].map(|side| self.outliner.corner(x, row, side));
            let mut left = corners_at(columns.start);
            for x in columns.clone() {
                let (right, first_run) = (corners_at(x + 1), self.tile.runs.len());
                let ends = self.stretch.map(|stretch| {
                    [0, 1].map(|end| self.stretched(stretch, (UVec2::new(x, y) + end).as_dvec2()))
                });
                let (atlas, around) = (self.outliner.atlas, self.grid.extent().x);
                let mut draw = |polygon: &mut [DVec2]| {
                    polygon.iter_mut().for_each(|point| *point = self.grid.by_area(*point));
                    self.coverage.draw(polygon, |first, areas| self.tile.add_runs(first, areas));
                };
                match ends {
                    Some(ends) => {
                        wrapped(ends, around).for_each(|mut rectangle| draw(&mut rectangle))
                    }
                    None => {
                        let corners = [&left[0], &right[0], &right[1], &left[1]];
                        self.outliner.trace(x, row, corners, &mut self.outline, |outline| {
                            atlas.flatten(outline, &mut self.polygon, &mut draw)
                        });
                    }
                }
                // At a pole, a texel can be too thin for its area to show in float64.
                if self.tile.runs.len() == first_run {
                    let point = atlas.project(atlas.chart_of(left[0].direction), left[0].direction);
                    self.tile.add_runs(self.coverage.cell_at(point), &[1.0]);
                }
                let (first_run, run_count) =
                    (first_run as u32, (self.tile.runs.len() - first_run) as u32);
                self.tile.traced.push(TracedTexel { place: [x, y], first_run, run_count });
                left = right;
            }
        }
    }
}

fn net<T>(at: impl Fn(DVec2) -> T) -> Net<T> {
    [0.0, 1.0, 2.0, 3.0].map(|v| [0.0, 1.0, 2.0, 3.0].map(|u| at(DVec2::new(u, v) / 3.0)))
}

/// The parts of a rectangle on either side of a panorama's seam.
fn wrapped([from, to]: [DVec2; 2], around: f64) -> impl Iterator<Item = [DVec2; 4]> {
    [-around, 0.0, around].into_iter().filter_map(move |turn| {
        let [a, b] = [from, to].map(|end| end.with_x((end.x + turn).clamp(0.0, around)));
        ((a.x - b.x).abs() > 1e-9).then(|| [a, a.with_x(b.x), b, b.with_x(a.x)])
    })
}
