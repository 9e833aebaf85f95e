//! Resampling on the GPU, a chunk of strips at a time.
//!
//! A texel is linear in the source, so each slab of the map adds its own share to the texel's sums.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::grid::{Grid, LEAST_WEIGHT};
use super::patch::CubicPatch;
use super::plan::{CellRun, TilePlan, TracedTexel};
use super::{Plan, Smoothing};
use crate::Result;
use crate::gpu::assembler::Wgsl;
use crate::gpu::batch::Batch;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::Shader;
use crate::gpu::{ResidentMap, Workshop};
use crate::kernels::pack::{Strips, TILE_SIDE};
use crate::locks::lock;
use crate::sphere::{Mapping, Projection};

/// Lists are dispatched in rows of so many workgroups.
const GRID_WIDTH: u32 = 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CellGrid {
    pub width: u32,
    pub face_height: u32,
    pub rows_in_face: u32,
    pub block: u32,
    pub split: u32,
    pub overhang: u32,
    pub texel_area: f32,
    pub weight_per_steradian: f32,
    pub slab: u32,
    pub target_width: u32,
    pub smooth_size: [u32; 2],
    pub smooth_rows: u32,
    pub smooth_split: u32,
    pub smooth_overhang: u32,
    pub smooth_texel_area: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FineRow {
    pub slab: u32,
    pub tile: u32,
    pub row_in_tile: u32,
    pub first_column: u32,
    pub last_column: u32,
    /// 0 where texels have weights of their own.
    pub weight: f32,
    pub bend: f32,
}

pub(crate) struct ChunkResampler<'a> {
    workshop: &'a Workshop,
    plan: &'a Plan,
    strips: Strips,
    smooths: bool,
    rows: Buffer,
    /// Each with its `CellGrid`.
    slabs: Vec<(Batch<'a>, Buffer)>,
}

impl<'a> ChunkResampler<'a> {
    /// With `smoothing`, the plan starts from its fine texels.
    pub fn new(
        workshop: &'a Workshop,
        map: &'a ResidentMap,
        smoothing: Option<&Smoothing>,
        plan: &'a Plan,
        target: &Mapping,
    ) -> Self {
        let (grid, batches) = (&plan.grid, map.batches(workshop));
        let rows = workshop.constants("rows", &row_table(grid, smoothing, &batches));
        let smooth = smoothing.map_or(grid.source, |smoothing| smoothing.fine);
        let uniform = |slab| CellGrid {
            width: grid.fine.width,
            face_height: grid.fine.face_height(),
            rows_in_face: grid.rows_in_face(),
            block: grid.block,
            split: grid.split,
            overhang: grid.overhang,
            texel_area: grid.fine.texel_area as f32,
            weight_per_steradian: grid.weight_per_steradian() as f32,
            slab,
            target_width: target.width,
            smooth_size: [smooth.width, smooth.face_height()],
            smooth_rows: grid.fine.height,
            smooth_split: smoothing.map_or(1, |smoothing| smoothing.split),
            smooth_overhang: smoothing.map_or(0, |smoothing| smoothing.overhang),
            smooth_texel_area: smooth.texel_area as f32,
        };
        let slabs =
            batches.into_iter().zip((0..).map(|slab| workshop.constants("grid", &[uniform(slab)])));
        Self {
            workshop,
            plan,
            strips: Strips::of(target),
            smooths: smoothing.is_some(),
            rows,
            slabs: slabs.collect(),
        }
    }

    /// The plan of some strips. It goes up once, and serves every map of a batch.
    pub fn lists(&self, chunk: Range<u32>) -> Arc<ChunkLists> {
        let (workshop, strips) = (self.workshop, self.strips);
        let key = (workshop.context.device().clone(), chunk.clone());
        if let Some((_, lists)) =
            lock(&self.plan.on_devices).iter().find(|(known, _)| *known == key)
        {
            return lists.clone();
        }
        let tiles = &self.plan.tiles[(chunk.start * strips.tiles_across()) as usize..];
        let (mut list, mut lists) = (TilePlan::default(), Vec::new());
        for (number, tile) in (0..chunk.len() as u32 * strips.tiles_across()).zip(tiles) {
            append(&mut list, tile, number / strips.tiles_across() * strips.tallest());
            let TilePlan { patches, runs, areas, .. } = &list;
            let bytes =
                size_of_val(&areas[..]).max(size_of_val(&runs[..])).max(size_of_val(&patches[..]));
            if bytes as u64 > workshop.largest_binding() / 2 {
                lists.push(List::upload(workshop, &std::mem::take(&mut list)));
            }
        }
        lists.push(List::upload(workshop, &list));
        let lists = Arc::new(ChunkLists { strips: chunk.len() as u32, lists });
        let mut kept = lock(&self.plan.on_devices);
        kept.retain(|((device, known), _)| *device == key.0 && *known != key.1);
        kept.push((key, lists.clone()));
        lists
    }

    /// Returns each texel's RGB times a weight, and that weight. Every strip has the room of a whole one.
    pub fn record(&self, encoder: &mut CommandEncoder, chunk: &ChunkLists) -> Result<Buffer> {
        let sums = self.workshop.storage("sums", 16 * u64::from(self.strips.room() * chunk.strips));
        chunk
            .lists
            .iter()
            .try_for_each(|list| self.record_list(encoder, list, &sums))
            .map(|()| sums)
    }

    fn record_list(&self, encoder: &mut CommandEncoder, list: &List, sums: &Buffer) -> Result<()> {
        let (workshop, [of_patches, of_runs, of_traced]) =
            (self.workshop, shaders(self.plan.grid.fine.projection, self.smooths));
        let in_rows = |groups: u32| [GRID_WIDTH.min(groups), groups.div_ceil(GRID_WIDTH)];
        let count = |buffer: &Buffer, size: usize| (buffer.size() / size as u64) as u32;
        let mut for_each_slab = |shader: Shader, own: &[&Buffer], grid: [u32; 3]| {
            let kernel = workshop.kernel(shader);
            self.slabs.iter().try_for_each(|(batch, uniform)| {
                let buffers = batch.buffers_and(&[&[uniform, &self.rows], own].concat());
                workshop.dispatch(encoder, &kernel, &buffers, grid)
            })
        };
        if let Some(patches) = &list.patches {
            let [x, y] = in_rows(count(patches, size_of::<CubicPatch>()));
            for_each_slab(of_patches, &[patches, sums], [(TILE_SIDE / 8).pow(2), x, y])?;
        }
        let Some([traced, runs, areas]) = &list.traced else { return Ok(()) };
        let run_count = count(runs, size_of::<CellRun>());
        let run_sums = workshop.storage("run sums", 16 * u64::from(run_count));
        let [x, y] = in_rows(run_count.div_ceil(64));
        for_each_slab(of_runs, &[runs, areas, &run_sums], [x, y, 1])?;
        let width = workshop.constants("width", &[self.strips.width]);
        let grid = in_rows(count(traced, size_of::<TracedTexel>()).div_ceil(64));
        workshop.dispatch(
            encoder,
            &workshop.kernel(of_traced),
            &[&width, traced, &run_sums, sums],
            grid,
        )
    }
}

/// What a plan keeps of itself on a device, by the strips that it is for.
pub(super) type KeptLists = Mutex<Vec<((wgpu::Device, Range<u32>), Arc<ChunkLists>)>>;

pub(crate) struct ChunkLists {
    strips: u32,
    /// Each fits the device's bindings.
    lists: Vec<List>,
}

struct List {
    patches: Option<Buffer>,
    /// The texels, their runs, and the areas of those.
    traced: Option<[Buffer; 3]>,
}

impl List {
    fn upload(workshop: &Workshop, TilePlan { patches, traced, runs, areas }: &TilePlan) -> Self {
        Self {
            patches: (!patches.is_empty()).then(|| workshop.constants("patches", patches)),
            traced: (!traced.is_empty()).then(|| {
                [
                    workshop.constants("traced", traced),
                    workshop.constants("runs", runs),
                    workshop.constants("areas", areas),
                ]
            }),
        }
    }
}

/// Adds a tile whose strip starts at the row `top` of the chunk.
fn append(list: &mut TilePlan, tile: &TilePlan, top: u32) {
    let (runs, areas, lower) =
        (list.runs.len() as u32, list.areas.len() as u32, |[x, y]: [u32; 2]| [x, top + y]);
    list.patches.extend(
        tile.patches.iter().map(|patch| CubicPatch { corner: lower(patch.corner), ..*patch }),
    );
    list.traced.extend(tile.traced.iter().map(|texel| TracedTexel {
        place: lower(texel.place),
        first_run: runs + texel.first_run,
        ..*texel
    }));
    list.runs
        .extend(tile.runs.iter().map(|run| CellRun { first_area: areas + run.first_area, ..*run }));
    list.areas.extend(&tile.areas);
}

/// One for each fine row of the grid, and then one for each row of a smoothed map.
fn row_table(grid: &Grid, smoothing: Option<&Smoothing>, batches: &[Batch<'_>]) -> Vec<FineRow> {
    let in_span = |mapping: &Mapping, y: u32| {
        let span = mapping.span(y);
        FineRow {
            tile: y,
            first_column: span.start,
            last_column: span.end - 1,
            ..FineRow::zeroed()
        }
    };
    let source = smoothing.map_or(&grid.source, |smoothing| &smoothing.source);
    let mut stored = vec![FineRow::zeroed(); source.height as usize];
    for (slab, batch) in (0..).zip(batches) {
        for (tile, place) in (0..).zip(batch.tiles) {
            for (row_in_tile, y) in (0..place.rows).zip(place.first_row..) {
                stored[y as usize] = FineRow { slab, tile, row_in_tile, ..in_span(source, y) };
            }
        }
    }
    let mut rows = Vec::new();
    for y in 0..grid.source.height {
        let row = if smoothing.is_some() { in_span(&grid.source, y) } else { stored[y as usize] };
        rows.extend((grid.first_fine_row(y)..grid.first_fine_row(y + 1)).map(|fine| FineRow {
            weight: grid.row_weight(fine).unwrap_or(0.0),
            bend: grid.bends.get((fine / grid.block) as usize).copied().unwrap_or(0.0),
            ..row
        }));
    }
    if let Some(smoothing @ Smoothing { fine, .. }) = smoothing {
        rows.extend((0..fine.height).map(|y| FineRow {
            weight: if fine.projection == Projection::Panorama {
                fine.solid_angle(0, y) as f32
            } else {
                0.0
            },
            ..stored[smoothing.coarse_row(y) as usize]
        }));
    }
    rows
}

pub(crate) fn shaders(source: Projection, smooths: bool) -> [Shader; 3] {
    let file = |path| {
        let wgsl = Wgsl::file(path)
            .set("PROJECTION", source)
            .set("TEXEL_GROUP", 0u32)
            .set("SMOOTHS", smooths)
            .set("LEAST_WEIGHT", LEAST_WEIGHT);
        wgsl.set("GRID_WIDTH", GRID_WIDTH).set("IS_PANORAMA", source == Projection::Panorama)
    };
    [
        Shader::new(
            "shbake patches",
            file("kernels/resample/patches"),
            &[Uniform, Read, Read, Uniform, Read, Read, ReadWrite],
        ),
        Shader::new(
            "shbake runs",
            file("kernels/resample/runs"),
            &[Uniform, Read, Read, Uniform, Read, Read, Read, ReadWrite],
        ),
        Shader::new(
            "shbake traced",
            Wgsl::file("kernels/resample/traced").set("GRID_WIDTH", GRID_WIDTH),
            &[Uniform, Read, Read, ReadWrite],
        ),
    ]
}

#[test]
fn structs_have_one_layout_in_rust_and_wgsl() {
    use crate::gpu::checks::assert_layout;
    let [patches, runs, traced] = shaders(Projection::Cube, false).map(|shader| shader.wgsl);
    assert_layout!(&patches, CubicPatch { x, y, corner, size, first_cell, cells });
    assert_layout!(
        &patches,
        FineRow { slab, tile, row_in_tile, first_column, last_column, weight, bend }
    );
    assert_layout!(
        &patches,
        CellGrid {
            width,
            face_height,
            rows_in_face,
            block,
            split,
            overhang,
            texel_area,
            weight_per_steradian,
            slab,
            target_width,
            smooth_size,
            smooth_rows,
            smooth_split,
            smooth_overhang,
            smooth_texel_area
        }
    );
    assert_layout!(&runs, CellRun { first_cell, first_area, count });
    assert_layout!(&traced, TracedTexel { place, first_run, run_count });
}
