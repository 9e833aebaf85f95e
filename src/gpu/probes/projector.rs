//! Records the projection of a texture's probes.

use wgpu::{BufferSlice, CommandEncoder};

use super::shaders::{self, Conversion, Job};
use super::source::Located;
use super::{PROBE_SIZE, Source};
use crate::gpu::primitives::{Binding, Context, Kernel, PrimitiveError, Scratch, begin_pass};
use crate::write::Convention;
use crate::{Layout, Result};

/// A workgroup takes at least this many texels of each face, which pays for its reduction.
const LEAST_TILE: u32 = 1024;
/// Enough to fill a large GPU with one probe, and few enough for one workgroup to join.
const MOST_TILES: u32 = 512;
const ROW_SIZE: u32 = 16;

/// Projects textures to three bands of spherical harmonics. It needs only the default limits and no
/// optional features, and compiles its pipelines when they are first needed.
#[derive(Debug)]
pub struct Projector {
    context: Context,
    texture_layout: wgpu::BindGroupLayout,
    cubes: Kernel,
    panoramas: Kernel,
    join_tiles: Kernel,
    partials: Scratch,
}

impl Projector {
    /// A projector on the context's device.
    pub fn new(context: &Context) -> Self {
        let texture = wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { filterable: false },
                view_dimension: wgpu::TextureViewDimension::D2Array,
                multisampled: false,
            },
            count: None,
        };
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[texture] };
        let texture_layout = context.device().create_bind_group_layout(&descriptor);
        let operations = context.workgroup_operations(&shaders::nine_colours());
        let [cubes, panoramas, join_tiles] = shaders::shaders(&operations)
            .map(|shader| Kernel::new(context, shader, &[&texture_layout]));
        let partials = Scratch::default();
        Self { context: context.clone(), texture_layout, cubes, panoramas, join_tiles, partials }
    }

    /// Records the projection of each probe of `source` to one [`ProbeRows`](super::ProbeRows) of
    /// `output`, which needs `STORAGE` usage and may start at any multiple of 16 bytes. The rows
    /// are those of [`Convention::coefficients`].
    ///
    /// Nothing is submitted or read back, and a call that was made before creates no buffer. One
    /// encoder may hold any number of calls.
    ///
    /// # Errors
    /// If the texture does not fit the source, or `output` is short, misaligned or not for storage.
    /// Nothing is recorded then.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        source: &Source<'_>,
        output: BufferSlice<'_>,
        convention: impl Into<Convention>,
    ) -> Result<()> {
        let context = &self.context;
        let Some(Located { view, job, layout, grey }) = source.locate()? else { return Ok(()) };
        let bytes = u64::from(job.probes) * PROBE_SIZE;
        let (output, first_row) = Binding::elements(context, "output", output, ROW_SIZE, bytes)?;
        let tiles = (job.width * job.height).div_ceil(LEAST_TILE).min(MOST_TILES);
        let groups = u64::from(tiles) * u64::from(job.probes);
        let grid_limit = u64::from(context.limits().max_compute_workgroups_per_dimension);
        PrimitiveError::check_limit("workgroups", groups, grid_limit.pow(2).min(1 << 31))?;
        let partial_size = size_of::<[[f32; 3]; 9]>() as u64;
        let partials =
            self.partials.reserve(context, partial_size * if tiles > 1 { groups } else { 1 })?;
        let buffers = [
            &context.uniform(&Job { tiles, first_row, ..job }),
            &context.uniform(&Conversion::new(convention.into().matrix(layout), grey)),
            &partials,
            &output,
        ];
        let texture = context.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.texture_layout,
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&view),
            }],
        });

        let mut pass = begin_pass(encoder, "shbake probes");
        pass.set_bind_group(1, &texture, &[]);
        let projecting = if layout == Layout::Panorama { &self.panoramas } else { &self.cubes };
        let joining = (tiles > 1).then_some((&self.join_tiles, job.probes));
        for (kernel, groups) in [(projecting, groups as u32)].into_iter().chain(joining) {
            kernel.set(context, &mut pass, &buffers)?;
            let [x, y] = context.grid(groups);
            pass.dispatch_workgroups(x, y, 1);
        }
        Ok(())
    }
}
