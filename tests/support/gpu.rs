//! One device for all the tests of a program.

use std::env;
use std::sync::LazyLock;

use shbake::gpu::wgpu;

use super::Skip;

pub struct TestGpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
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
