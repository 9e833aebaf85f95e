//! The prefilter on the GPU.

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::{Lobe, OPENING, ROOTS_ACROSS, TILE, Tree};
use crate::Result;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::{Access, Shader};

/// A submission weighs about half a billion cells, which no GPU's watchdog notices.
pub(super) const TILES_AT_ONCE: u32 = 2048;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LobePass {
    pub size: u32,
    pub alpha: f32,
    pub leaves_across: u32,
    pub first_tile: u32,
}

pub(super) struct Convolver<'a> {
    workshop: &'a Workshop,
    leaves_across: u32,
    nodes: Buffer,
    /// The RGB texels of the tiles that were last recorded.
    pub results: Buffer,
}

impl<'a> Convolver<'a> {
    pub fn new(workshop: &'a Workshop, tree: &Tree) -> Self {
        let nodes = workshop.constants("tree", &tree.nodes);
        let results = workshop.storage("filtered", 12 * u64::from(TILES_AT_ONCE * TILE * TILE));
        Self { workshop, leaves_across: tree.leaves_across, nodes, results }
    }

    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        lobe: Lobe,
        first_tile: u32,
        tiles: u32,
    ) -> Result<()> {
        let (&Self { workshop, leaves_across, .. }, Lobe { size, alpha }) = (self, lobe);
        let pass =
            workshop.constants("pass", &[LobePass { size, alpha, leaves_across, first_tile }]);
        workshop.dispatch(
            encoder,
            &workshop.kernel(shader()),
            &[&pass, &self.nodes, &self.results],
            [tiles, 1],
        )
    }
}

pub(crate) fn shader() -> Shader {
    let wgsl = Wgsl::file("kernels/prefilter/convolve")
        .set("TILE", TILE)
        .set("ROOTS_ACROSS", ROOTS_ACROSS)
        .set("OPENING", OPENING);
    Shader::new("shbake prefilter", wgsl, &[Access::Uniform, Access::Read, Access::ReadWrite])
}
