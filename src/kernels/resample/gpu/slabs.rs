//! The dispatches that follow a plan over each slab of a source.

use std::sync::Arc;

use wgpu::{BindGroup, Buffer, CommandEncoder, ComputePass};

use super::super::Smoothing;
use super::super::grid::{Grid, LEAST_WEIGHT};
use super::super::patch::CubicPatch;
use super::super::plan::{CellRun, TracedTexel};
use super::lists::{ChunkLists, ChunkSums};
use super::rows::{CellGrid, row_table};
use crate::Result;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::batch::Tile;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{Kernel, Shader};
use crate::kernels::pack::TILE_SIDE;
use crate::sphere::{Mapping, Projection};

/// Lists are dispatched in rows of so many workgroups.
const GRID_WIDTH: u32 = 1024;

/// The parts of a source, each of which is bound as group 1 in its turn.
pub(super) struct Slabs<'a> {
    pub tiles: &'a [&'a [Tile]],
    pub layout: &'a wgpu::BindGroupLayout,
    /// A texture is one slab, which replaces the sums where others add to them.
    pub is_texture: bool,
}

pub(super) struct SlabResampler {
    of_patches: Arc<Kernel>,
    of_runs: Arc<Kernel>,
    of_traced: Arc<Kernel>,
    /// One for each slab.
    grids: Vec<Buffer>,
    rows: Buffer,
    width: Buffer,
}

impl SlabResampler {
    pub fn new(
        workshop: &Workshop,
        Slabs { tiles, layout, is_texture }: Slabs<'_>,
        smoothing: Option<&Smoothing>,
        grid: &Grid,
        target: &Mapping,
    ) -> Self {
        let [patches, runs, traced] =
            shaders(grid.fine.projection, smoothing.is_some(), is_texture);
        let uniform =
            |slab| workshop.constants("grid", &[CellGrid::new(grid, smoothing, target, slab)]);
        Self {
            of_patches: workshop.kernel_over(patches, &[layout]),
            of_runs: workshop.kernel_over(runs, &[layout]),
            of_traced: workshop.kernel(traced),
            grids: (0..tiles.len() as u32).map(uniform).collect(),
            rows: workshop.constants("rows", &row_table(grid, smoothing, tiles)),
            width: workshop.constants("width", &[target.width]),
        }
    }

    pub fn record(
        &self,
        workshop: &Workshop,
        encoder: &mut CommandEncoder,
        slabs: &[BindGroup],
        chunk: &ChunkLists,
        sums: &ChunkSums,
    ) -> Result<()> {
        let in_rows = |groups: u32| [GRID_WIDTH.min(groups), groups.div_ceil(GRID_WIDTH)];
        let count = |buffer: &Buffer, size: usize| (buffer.size() / size as u64) as u32;
        let for_each_slab =
            |pass: &mut ComputePass<'_>, kernel: &Kernel, own: &[&Buffer], size: [u32; 3]| {
                slabs.iter().zip(&self.grids).try_for_each(|(slab, grid)| {
                    pass.set_bind_group(1, slab, &[]);
                    workshop.dispatch_in(pass, kernel, &[&[grid, &self.rows], own].concat(), size)
                })
            };
        Ok(workshop.context.in_pass(encoder, "shbake resample", |pass| {
            for (list, run_sums) in chunk.lists.iter().zip(&sums.runs) {
                if let Some(patches) = &list.patches {
                    let [x, y] = in_rows(count(patches, size_of::<CubicPatch>()));
                    let size = [(TILE_SIDE / 8).pow(2), x, y];
                    for_each_slab(pass, &self.of_patches, &[patches, &sums.texels], size)?;
                }
                if let (Some([traced, runs, areas]), Some(run_sums)) = (&list.traced, run_sums) {
                    let [x, y] = in_rows(count(runs, size_of::<CellRun>()).div_ceil(64));
                    for_each_slab(pass, &self.of_runs, &[runs, areas, run_sums], [x, y, 1])?;
                    let size = in_rows(count(traced, size_of::<TracedTexel>()).div_ceil(64));
                    let buffers = [&self.width, traced, run_sums, &sums.texels];
                    workshop.dispatch_in(pass, &self.of_traced, &buffers, size)?;
                }
            }
            Ok(())
        })?)
    }
}

pub(crate) fn shaders(source: Projection, smooths: bool, is_texture: bool) -> [Shader; 3] {
    let file = |path| {
        let wgsl = Wgsl::file(path)
            .set("PROJECTION", source)
            .set("TEXEL_GROUP", 1u32)
            .set("FROM_TEXTURE", is_texture)
            .set("SMOOTHS", smooths)
            .set("LEAST_WEIGHT", LEAST_WEIGHT);
        wgsl.set("GRID_WIDTH", GRID_WIDTH).set("IS_PANORAMA", source == Projection::Panorama)
    };
    [
        Shader::new(
            "shbake patches",
            file("kernels/resample/patches"),
            &[Uniform, Read, Read, ReadWrite],
        ),
        Shader::new(
            "shbake runs",
            file("kernels/resample/runs"),
            &[Uniform, Read, Read, Read, ReadWrite],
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
    use super::rows::FineRow;
    use crate::gpu::checks::assert_layout;
    let [patches, runs, traced] = shaders(Projection::Cube, false, false).map(|shader| shader.wgsl);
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
