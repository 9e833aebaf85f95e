//! The prefilter on the GPU. All its buffers are made at the start, and all lobes share its dispatches.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, Buffer, CommandEncoder};

use super::lists::{WALKED_FACE, lists};
use super::tree::{Node, TOP_ACROSS, start_of};
use super::{Filtering, Lobe, SourceTexels, TILE};
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{Binding, Kernel, Monoid, Reduce, Shader};
use crate::{Error, Result};

pub(crate) const FLOOR: &str = "kernels/prefilter/floor";

/// Where a file's results go.
pub(crate) const TO_TILES: &str = "kernels/prefilter/to_tiles";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LobeTiles {
    pub size: u32,
    pub alpha: f32,
    /// One over its integral.
    pub scale: f32,
    pub squares_across: u32,
    /// Those of all lobes are counted together.
    pub first_tile: u32,
    pub first_walk: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TreeShape {
    pub source: SourceTexels,
    pub leaves_across: u32,
    pub lobe_count: u32,
    pub padding: [u32; 2],
}

/// Record the tree, and then its tiles.
pub(crate) struct Convolver {
    reduce: Arc<Reduce>,
    convolve: Arc<Kernel>,
    of_leaves: Arc<Kernel>,
    merge: Arc<Kernel>,
    leaves_across: u32,
    pub tile_count: u32,
    shape: Buffer,
    lobes: Buffer,
    lists: Buffer,
    /// The cells across each level above the leaves, from the bottom up.
    levels: Vec<(u32, Buffer)>,
    floor: Buffer,
    nodes: Buffer,
}

impl Convolver {
    /// `sink` declares `store_result`, with its resources in group 1.
    pub fn new(
        workshop: &Workshop,
        filtering: &Filtering,
        sink: Wgsl,
        sink_layout: &wgpu::BindGroupLayout,
    ) -> Result<Self> {
        let &Filtering { leaves_across, source, .. } = filtering;
        let (mut tile_count, mut walk_count) = (0, 0);
        let lobes = Vec::from_iter(filtering.lobes.iter().map(|&lobe| {
            let (Lobe { size, alpha }, first_tile, first_walk) = (lobe, tile_count, walk_count);
            tile_count += lobe.tile_count();
            walk_count += lobe.walked_squares().count() as u32;
            let (scale, squares_across) = ((1.0 / lobe.integral()) as f32, lobe.squares_across());
            LobeTiles { size, alpha, scale, squares_across, first_tile, first_walk }
        }));
        let shape =
            TreeShape { leaves_across, source, lobe_count: lobes.len() as u32, padding: [0; 2] };
        let levels =
            (1..).map(|level| leaves_across >> level).take_while(|&across| across >= TOP_ACROSS);
        let reduce = || {
            let monoid = Monoid::of(Wgsl::file(FLOOR))?.commutative();
            Ok::<_, Error>(Reduce::new(&workshop.context, &monoid))
        };
        let [convolve, of_leaves, merge] = shaders(sink);
        Ok(Self {
            reduce: workshop.keep(&Wgsl::file(FLOOR), reduce)?,
            convolve: workshop.kernel_over(convolve, &[sink_layout]),
            of_leaves: workshop.kernel(of_leaves),
            merge: workshop.kernel(merge),
            leaves_across,
            tile_count,
            shape: workshop.constants("tree", &[shape]),
            lobes: workshop.constants("lobes", &lobes),
            lists: workshop.constants("walks", &lists(filtering)),
            levels: levels.map(|across| (across, workshop.constants("level", &[across]))).collect(),
            floor: workshop.storage("floor", 16),
            nodes: workshop
                .storage("nodes", (start_of(2 * leaves_across) * size_of::<Node>()) as u64),
        })
    }

    /// Each leaf is RGB times a weight, and that weight.
    pub fn record_tree(
        &self,
        workshop: &Workshop,
        encoder: &mut CommandEncoder,
        leaves: &Buffer,
    ) -> Result<()> {
        let Self { shape, floor, nodes, .. } = self;
        let grid = |across: u32| [across.div_ceil(8), (6 * across).div_ceil(8)];
        let count = 6 * self.leaves_across.pow(2);
        self.reduce.record(encoder, leaves.slice(..), floor.slice(..), count)?;
        Ok(workshop.context.in_pass(encoder, "shbake tree", |pass| {
            let buffers = [shape, floor, leaves, nodes];
            workshop.dispatch_in(pass, &self.of_leaves, &buffers, grid(self.leaves_across))?;
            self.levels.iter().try_for_each(|(across, level)| {
                workshop.dispatch_in(pass, &self.merge, &[level, nodes], grid(*across))
            })
        })?)
    }

    /// At most 65,535 tiles.
    pub fn record(
        &self,
        workshop: &Workshop,
        encoder: &mut CommandEncoder,
        tiles: Range<u32>,
        sink: &BindGroup,
    ) -> Result<()> {
        let (context, first_tile) = (&workshop.context, workshop.context.uniform(&tiles.start));
        let [shape, floor, lobes, nodes, lists] =
            [&self.shape, &self.floor, &self.lobes, &self.nodes, &self.lists].map(Binding::whole);
        Ok(context.in_pass(encoder, self.convolve.label(), |pass| {
            let buffers = [&shape, &first_tile, &floor, &lobes, &nodes, &lists];
            self.convolve.set(context, pass, &buffers)?;
            pass.set_bind_group(1, sink, &[]);
            pass.dispatch_workgroups(tiles.len() as u32, 1, 1);
            Ok(())
        })?)
    }
}

pub(crate) fn shaders(sink: Wgsl) -> [Shader; 3] {
    let file = |path| Wgsl::file(path).set("TILE", TILE).set("TOP_ACROSS", TOP_ACROSS);
    [
        Shader::new(
            "shbake prefilter",
            file("kernels/prefilter/convolve").set("WALKED_FACE", WALKED_FACE).give("sink", sink),
            &[Uniform, Uniform, Read, Read, Read, Read],
        ),
        Shader::new(
            "shbake leaves",
            file("kernels/prefilter/leaves"),
            &[Uniform, Read, Read, ReadWrite],
        ),
        Shader::new("shbake merge", file("kernels/prefilter/merge"), &[Uniform, ReadWrite]),
    ]
}
