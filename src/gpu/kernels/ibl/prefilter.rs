//! Convolves a tree of light with lobes.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::convolution::{Lobe, OPENING, ROOTS_ACROSS, TILE, Tree};
use crate::gpu::Job;
use crate::gpu::primitives::{Access, Shader};

/// A submission weighs about half a billion cells, which no GPU's watchdog notices.
const TILES_AT_ONCE: u32 = 2048;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pass {
    pub size: u32,
    pub alpha: f32,
    pub leaves_across: u32,
    pub first_tile: u32,
}

/// A cube for each lobe.
pub(crate) fn prefilter(job: &Job<'_>, tree: &Tree, lobes: &[Lobe]) -> Result<Vec<Vec<[f32; 3]>>> {
    let kernel = job.kernel(shader());
    let (nodes, leaves_across) = (job.constants("tree", &tree.nodes), tree.leaves_across);
    let cube = |&lobe @ Lobe { size, alpha }: &Lobe| {
        let mut tiles = Vec::new();
        for first_tile in (0..lobe.tile_count()).step_by(TILES_AT_ONCE as usize) {
            let count = TILES_AT_ONCE.min(lobe.tile_count() - first_tile);
            let texels = count * TILE * TILE;
            let pass = job.constants("pass", &[Pass { size, alpha, leaves_across, first_tile }]);
            let results = job.storage("filtered", 12 * u64::from(texels));
            job.submit("prefilter", |encoder| {
                job.dispatch(encoder, &kernel, &[&pass, &nodes, &results], [count, 1])
            })?;
            tiles.extend(job.read::<[f32; 3]>(&results, texels as usize)?);
        }
        Ok(lobe.untile(&tiles))
    };
    lobes.iter().map(cube).collect()
}

pub(super) fn shader() -> Shader {
    Shader {
        label: "shbake prefilter",
        source: format!(
            "const TILE = {TILE}u;\nconst ROOTS_ACROSS = {ROOTS_ACROSS}u;\nconst OPENING = {OPENING:?}f;\n{}",
            wgsl!("kernels/prefilter")
        ),
        buffers: &[Access::Uniform, Access::Read, Access::ReadWrite],
        built_in: true,
    }
}
