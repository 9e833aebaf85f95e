//! Compute pipelines that are compiled when first used.

use std::sync::OnceLock;

use super::{Access, Binding, Context, PrimitiveError};
use crate::gpu::assembler::Wgsl;
use crate::gpu::queue::catching;

/// Of all kinds together, in any one kernel of this crate.
pub(crate) const MOST_BUFFERS: u32 = 16;

/// WGSL with one entry point, and the buffers that it declares in group 0, from binding 0 up.
#[derive(Clone, Debug)]
pub(crate) struct Shader {
    pub label: &'static str,
    pub wgsl: Wgsl,
    pub buffers: &'static [Access],
    /// Whether it runs without naga's checks.
    pub is_trusted: bool,
}

impl Shader {
    /// The crate's own WGSL is trusted: it stays in bounds, ends its loops and never divides by
    /// zero, whatever a caller's buffers hold.
    pub fn new(label: &'static str, wgsl: Wgsl, buffers: &'static [Access]) -> Self {
        Self { label, is_trusted: wgsl.is_built_in(), wgsl, buffers }
    }
}

/// A shader with its layout. Workgroup memory does not start out zeroed.
#[derive(Debug)]
pub(crate) struct Kernel {
    shader: Shader,
    layouts: Vec<wgpu::BindGroupLayout>,
    pipeline: OnceLock<Result<wgpu::ComputePipeline, PrimitiveError>>,
}

impl Kernel {
    /// `further_groups` are the layouts of the bind groups from 1 up.
    pub fn new(
        context: &Context,
        shader: Shader,
        further_groups: &[&wgpu::BindGroupLayout],
    ) -> Self {
        Self::on_device(context.device(), shader, further_groups)
    }

    pub(super) fn on_device(
        device: &wgpu::Device,
        shader: Shader,
        further_groups: &[&wgpu::BindGroupLayout],
    ) -> Self {
        let mut layouts = vec![buffer_layout(device, shader.buffers)];
        layouts.extend(further_groups.iter().copied().cloned());
        Self { shader, layouts, pipeline: OnceLock::new() }
    }

    pub fn label(&self) -> &'static str {
        self.shader.label
    }

    pub fn pipeline(&self, context: &Context) -> Result<&wgpu::ComputePipeline, PrimitiveError> {
        let compile = || {
            let compiled = catching(context.device(), || self.compile(context));
            compiled.map_err(|fault| PrimitiveError::Shader(fault.to_string()))
        };
        self.pipeline.get_or_init(compile).as_ref().map_err(Clone::clone)
    }

    /// Sets the pipeline, and `buffers` as group 0.
    pub fn set(
        &self,
        context: &Context,
        pass: &mut wgpu::ComputePass<'_>,
        buffers: &[&Binding],
    ) -> Result<(), PrimitiveError> {
        pass.set_pipeline(self.pipeline(context)?);
        pass.set_bind_group(0, &context.bind_buffers(&self.layouts[0], buffers), &[]);
        Ok(())
    }

    fn compile(&self, context: &Context) -> wgpu::ComputePipeline {
        let (device, label) = (context.device(), Some(self.shader.label));
        let wgsl = self.shader.wgsl.clone().uniforms_in_storage(avoids_uniforms(device));
        let source = wgpu::ShaderSource::Wgsl(wgsl.assemble().into());
        let checked = !self.shader.is_trusted || context.options().runtime_checks;
        // SAFETY: the checks are off only for a shader that keeps the promise of `Shader::new`.
        let module = unsafe {
            device.create_shader_module_trusted(
                wgpu::ShaderModuleDescriptor { label, source },
                wgpu::ShaderRuntimeChecks::all(checked),
            )
        };
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &self.layouts.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}

impl Context {
    /// Records one compute pass.
    pub(crate) fn in_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        label: &str,
        record: impl FnOnce(&mut wgpu::ComputePass<'_>) -> Result<(), PrimitiveError>,
    ) -> Result<(), PrimitiveError> {
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        record(&mut pass)?;
        self.proof().map_or(Ok(()), |proof| proof.stamp(self, &mut pass))
    }

    /// The layout of a group of buffers, from binding 0 up.
    pub(crate) fn buffer_layout(&self, buffers: &[Access]) -> wgpu::BindGroupLayout {
        buffer_layout(self.device(), buffers)
    }

    /// The layout of a caller's texture at binding 0, and of some buffers after it.
    pub(crate) fn texture_layout(&self, buffers: &[Access]) -> wgpu::BindGroupLayout {
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        layout_of(self.device(), [texture].into_iter().chain(buffer_types(self.device(), buffers)))
    }

    pub(crate) fn bind_buffers(
        &self,
        layout: &wgpu::BindGroupLayout,
        buffers: &[&Binding],
    ) -> wgpu::BindGroup {
        self.bind(layout, buffers.iter().map(|buffer| buffer.resource()))
    }

    pub(crate) fn bind_texture(
        &self,
        layout: &wgpu::BindGroupLayout,
        view: &wgpu::TextureView,
        buffers: &[&Binding],
    ) -> wgpu::BindGroup {
        let buffers = buffers.iter().map(|buffer| buffer.resource());
        self.bind(layout, [wgpu::BindingResource::TextureView(view)].into_iter().chain(buffers))
    }

    fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl Iterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = Vec::from_iter((0..).zip(resources).map(entry));
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device().create_bind_group(&descriptor)
    }
}

/// Lavapipe 22 compiles a shader anew at each dispatch, to inline its uniforms, and never frees those
/// copies. It leaves storage buffers alone.
fn avoids_uniforms(device: &wgpu::Device) -> bool {
    device.adapter_info().device_type == wgpu::DeviceType::Cpu
        && device.limits().max_storage_buffers_per_shader_stage >= MOST_BUFFERS
}

fn buffer_layout(device: &wgpu::Device, buffers: &[Access]) -> wgpu::BindGroupLayout {
    layout_of(device, buffer_types(device, buffers))
}

fn buffer_types(
    device: &wgpu::Device,
    buffers: &[Access],
) -> impl Iterator<Item = wgpu::BindingType> {
    let has_uniforms = !avoids_uniforms(device);
    buffers.iter().map(move |access| wgpu::BindingType::Buffer {
        ty: match access {
            Access::Uniform if has_uniforms => wgpu::BufferBindingType::Uniform,
            Access::Uniform | Access::Read => wgpu::BufferBindingType::Storage { read_only: true },
            Access::ReadWrite => wgpu::BufferBindingType::Storage { read_only: false },
        },
        has_dynamic_offset: false,
        min_binding_size: None,
    })
}

fn layout_of(
    device: &wgpu::Device,
    types: impl Iterator<Item = wgpu::BindingType>,
) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = Vec::from_iter((0..).zip(types).map(entry));
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
    device.create_bind_group_layout(&descriptor)
}
