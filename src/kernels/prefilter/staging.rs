//! The cubes for a caller's textures, packed in a buffer from which they are copied.
//!
//! A copy serves formats that no shader may store to, and asks no usage of a texture but `COPY_DST`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, BindGroupLayout, Buffer, CommandEncoder};

use crate::Result;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{Kernel, PrimitiveError, Shader};
use crate::kernels::pack::Packing;

/// All mips of the largest cube, and the diffuse one.
const MOST_CUBES: usize = 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StagedCubes {
    pub gain: f32,
    pub largest: f32,
    pub padding: [u32; 2],
    pub cubes: [[u32; 4]; MOST_CUBES],
}

pub(crate) struct Staging {
    pub layout: BindGroupLayout,
    pub group: BindGroup,
    of_mirror: Arc<Kernel>,
    mirror_size: Buffer,
    /// Each one's size, and its place in `words`.
    cubes: Vec<(u32, wgpu::TexelCopyBufferLayout)>,
    words: Buffer,
}

impl Staging {
    /// The first of the sizes is the mirror's, and the others are those of the lobes.
    pub fn new(
        workshop: &Workshop,
        sizes: &[u32],
        packing: Packing,
        texel_bytes: u32,
        gain: f32,
    ) -> Result<Self> {
        let mut staged = StagedCubes { gain, largest: packing.largest(), ..Zeroable::zeroed() };
        let (mut cubes, mut offset) = (Vec::new(), 0);
        for (&size, place) in sizes.iter().zip(&mut staged.cubes) {
            let row = (size * texel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
            *place = [(offset / 4) as u32, row / 4, 0, 0];
            let (bytes_per_row, rows_per_image) = (Some(row), Some(size));
            cubes.push((
                size,
                wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image },
            ));
            offset += 6 * u64::from(size) * u64::from(row);
        }
        let most = workshop.largest_binding();
        PrimitiveError::check_limit("bytes in a storage binding", offset, most)?;
        let (layout, words) = (
            workshop.context.buffer_layout(&[Uniform, ReadWrite]),
            workshop.storage("staged cubes", offset),
        );
        Ok(Self {
            group: workshop.bind(&layout, &[&workshop.constants("staging", &[staged]), &words]),
            of_mirror: workshop.kernel_over(mirror_shader(packing), &[&layout]),
            mirror_size: workshop.constants("size", &sizes[..1]),
            layout,
            cubes,
            words,
        })
    }

    /// From a resampled cube of the mirror's size.
    pub fn record_mirror(
        &self,
        workshop: &Workshop,
        encoder: &mut CommandEncoder,
        sums: &Buffer,
    ) -> Result<()> {
        let (size, kernel) = (self.cubes[0].0, &self.of_mirror);
        Ok(workshop.context.in_pass(encoder, kernel.label(), |pass| {
            pass.set_bind_group(1, &self.group, &[]);
            workshop.dispatch_in(
                pass,
                kernel,
                &[&self.mirror_size, sums],
                [size / 16, 6 * size / 8],
            )
        })?)
    }

    /// Takes a place for each cube.
    pub fn record_copies<'a>(
        &self,
        encoder: &mut CommandEncoder,
        places: impl Iterator<Item = wgpu::TexelCopyTextureInfo<'a>>,
    ) {
        for (&(size, layout), place) in self.cubes.iter().zip(places) {
            let staged = wgpu::TexelCopyBufferInfo { buffer: &self.words, layout };
            let extent = wgpu::Extent3d { width: size, height: size, depth_or_array_layers: 6 };
            encoder.copy_buffer_to_texture(staged, place, extent);
        }
    }
}

fn file(path: &'static str, packing: Packing) -> Wgsl {
    Wgsl::file(path).set("PACKING", packing).set("MOST_CUBES", MOST_CUBES as u32)
}

/// For the convolution.
pub(crate) fn sink(packing: Packing) -> Wgsl {
    file("kernels/prefilter/to_staging", packing)
}

pub(crate) fn mirror_shader(packing: Packing) -> Shader {
    Shader::new("shbake mirror", file("kernels/prefilter/mirror", packing), &[Uniform, Read])
}
