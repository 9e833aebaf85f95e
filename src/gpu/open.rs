//! Finding an adapter, and opening a device on it.

use wgpu::{Backend, DeviceType, Dx12Compiler, Features};

use super::Workshop;
use super::primitives::{Context, ContextOptions, MOST_BUFFERS};
use super::queue::DeviceFault;
use crate::{Adapter, Error, ErrorKind, Result};

/// Which adapter to open, and how.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AdapterRequest<'a> {
    pub name: Option<&'a str>,
    /// Leaves out the adapters that the CPU would beat.
    pub only_fast: bool,
    pub no_subgroups: bool,
}

/// What decides an adapter's place among the others.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Merits {
    kind: DeviceType,
    backend: Backend,
    /// Direct3D 12 without DXC compiles through FXC, which takes minutes over these shaders.
    needs_fxc: bool,
}

impl Merits {
    fn is_fast(self) -> bool {
        self.kind != DeviceType::Cpu && !self.needs_fxc
    }

    /// The least is the best.
    fn rank(self) -> impl Ord {
        let kind = match self.kind {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        };
        (self.needs_fxc, kind, self.backend == Backend::Dx12)
    }
}

/// Every adapter that opens, the preferred one first, with the way that it would reduce.
pub(crate) fn adapters(no_subgroups: bool) -> Vec<Adapter> {
    let opened =
        ranked().into_iter().filter_map(|(adapter, _)| open_on(&adapter, no_subgroups).ok());
    opened.map(|workshop| workshop.adapter).collect()
}

/// The best adapter that fits the request and opens, or `None` where the machine has no such GPU.
pub(crate) fn open(request: AdapterRequest<'_>) -> Result<Option<Workshop>> {
    let usable = ranked().into_iter().filter(|(_, merits)| merits.is_fast() || !request.only_fast);
    let usable = Vec::from_iter(usable.map(|(adapter, _)| (adapter.get_info().name, adapter)));
    let wanted = request.name.unwrap_or_default();
    let mut first_failure = None;
    for (_, adapter) in
        usable.iter().filter(|(name, _)| name.to_lowercase().contains(&wanted.to_lowercase()))
    {
        match open_on(adapter, request.no_subgroups) {
            Ok(workshop) => return Ok(Some(workshop)),
            Err(error) => drop(first_failure.get_or_insert(error)),
        }
    }
    let names = Vec::from_iter(usable.iter().map(|(name, _)| name));
    match first_failure {
        Some(error) => Err(error),
        None if names.is_empty() => Ok(None),
        None => Err(Error::new(
            ErrorKind::Device,
            format!("no adapter has {wanted:?} in its name; choose from {names:?}"),
        )),
    }
}

fn ranked() -> Vec<(wgpu::Adapter, Merits)> {
    let list = |only: wgpu::Backends, compiler: Dx12Compiler| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        descriptor.backend_options.dx12.shader_compiler = compiler;
        let mut descriptor = descriptor.with_env();
        descriptor.backends &= only;
        let is_fxc = matches!(descriptor.backend_options.dx12.shader_compiler, Dx12Compiler::Fxc);
        let adapters = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(only));
        adapters.into_iter().map(move |adapter| {
            let wgpu::AdapterInfo { device_type: kind, backend, .. } = adapter.get_info();
            (adapter, Merits { kind, backend, needs_fxc: is_fxc && backend == Backend::Dx12 })
        })
    };
    // Asked for DXC by name, Direct3D 12 has no adapters where that is missing.
    let mut adapters =
        Vec::from_iter(list(wgpu::Backends::all(), Dx12Compiler::default_dynamic_dxc()));
    if cfg!(windows) && adapters.iter().all(|(_, merits)| merits.backend != Backend::Dx12) {
        adapters.extend(list(wgpu::Backends::DX12, Dx12Compiler::Fxc));
    }
    adapters.sort_by_key(|(_, merits)| merits.rank());
    adapters
}

fn open_on(adapter: &wgpu::Adapter, no_subgroups: bool) -> Result<Workshop> {
    let useful =
        Features::SUBGROUP | Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
    let most = adapter.limits();
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("shbake"),
        required_features: adapter.features() & useful,
        // The defaults are enough, but larger bindings mean fewer and fuller dispatches.
        required_limits: wgpu::Limits {
            max_buffer_size: most.max_buffer_size,
            max_storage_buffer_binding_size: most.max_storage_buffer_binding_size,
            max_storage_buffers_per_shader_stage: most
                .max_storage_buffers_per_shader_stage
                .min(MOST_BUFFERS),
            ..wgpu::Limits::default().or_worse_values_from(&most)
        },
        // With smaller blocks, a batch spends its time on taking memory and giving it back.
        memory_hints: wgpu::MemoryHints::Manual {
            suballocated_device_memory_block_size: 64 << 20..512 << 20,
        },
        ..Default::default()
    };
    let (device, queue) =
        pollster::block_on(adapter.request_device(&descriptor)).map_err(DeviceFault::reported)?;
    let options = ContextOptions::default().subgroups(!no_subgroups);
    Workshop::new(&Context::with_options(&device, &queue, options)?)
}

#[test]
fn vulkan_comes_before_direct3d_and_fxc_comes_last() {
    let merits = |kind, backend, needs_fxc| Merits { kind, backend, needs_fxc };
    let best_first = [
        merits(DeviceType::DiscreteGpu, Backend::Vulkan, false),
        merits(DeviceType::DiscreteGpu, Backend::Dx12, false),
        merits(DeviceType::IntegratedGpu, Backend::Vulkan, false),
        merits(DeviceType::Cpu, Backend::Vulkan, false),
        merits(DeviceType::DiscreteGpu, Backend::Dx12, true),
    ];
    assert!(best_first.windows(2).all(|pair| pair[0].rank() < pair[1].rank()));
    assert_eq!(best_first.map(Merits::is_fast), [true, true, true, false, false]);
}
