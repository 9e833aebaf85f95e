//! One device for all the tests of a program.

use std::env;
use std::sync::LazyLock;

use bytemuck::Pod;
use shbake::gpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use shbake::gpu::wgpu::{self, BufferUsages};

use super::Skip;

pub struct TestGpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl TestGpu {
    /// What a shader makes of `data`, its storage buffer at binding 0. `inputs` follow that.
    pub fn run<T: Pod>(&self, shader: &str, data: &[T], inputs: &[&[u8]], groups: u32) -> Vec<T> {
        let Self { device, queue, .. } = self;
        let source = wgpu::ShaderSource::Wgsl(shader.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let buffer = |contents, usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let data = bytemuck::cast_slice(data);
        let storage = |&contents| buffer(contents, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let bound = Vec::from_iter([&data].into_iter().chain(inputs).map(storage));
        let entries = (0..).zip(&bound).map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        let readback = buffer(data, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(groups, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&bound[0], 0, &readback, 0, readback.size());
        queue.submit([encoder.finish()]);
        readback.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        bytemuck::pod_collect_to_vec(&readback.get_mapped_range(..).unwrap())
    }
}

/// A device with wgpu's default limits, and with subgroups where the adapter has them.
pub fn gpu() -> Result<&'static TestGpu, Skip> {
    static GPU: LazyLock<Option<TestGpu>> = LazyLock::new(|| {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok()?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::SUBGROUP,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).ok()?;
        Some(TestGpu { adapter, device, queue })
    });
    GPU.as_ref().ok_or_else(|| Skip::Missing("a GPU or a software Vulkan driver".into()))
}

/// The subgroup size that the test script set the driver to, if it did.
pub fn expected_subgroup_size() -> Option<u32> {
    env::var("SHBAKE_EXPECT_SUBGROUP_SIZE").ok().map(|size| size.parse().expect("a number"))
}
