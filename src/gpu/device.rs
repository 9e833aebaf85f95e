//! Finding an adapter, and the device that a baker keeps.

use std::any::Any;
use std::collections::HashMap;
use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::primitives::{Context, ContextOptions, Kernel, Monoid, Reduce, Shader, WorkgroupPath};
use crate::{Adapter, Error, ErrorKind, Result};

/// Which adapter to open, and how.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Request<'a> {
    pub name: Option<&'a str>,
    pub hardware_only: bool,
    pub no_subgroups: bool,
}

pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub context: Context,
    pub adapter: Adapter,
    /// Sums nine RGB values at a time.
    pub sum_sh9: Reduce,
    /// Kernels and primitives, by their source or their name.
    kept: Mutex<HashMap<String, Arc<dyn Any + Send + Sync>>>,
    /// The first thing that went wrong. wgpu reports most failures only through callbacks.
    failure: Arc<OnceLock<String>>,
}

/// Every adapter that shbake can use, the preferred one first, with the way it would reduce.
pub(crate) fn adapters(no_subgroups: bool) -> Vec<Adapter> {
    let opened =
        ranked_adapters().into_iter().filter_map(|adapter| Gpu::on(&adapter, no_subgroups).ok());
    opened.map(|gpu| gpu.adapter).collect()
}

fn ranked_adapters() -> Vec<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    adapters
}

fn is_software(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

pub(crate) fn device_error(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Device,
        format!("the GPU failed: {cause}; try again, or use --device cpu"),
    )
}

impl Gpu {
    /// The best adapter that fits the request, or `None` where the machine has no such GPU.
    pub fn open(request: Request<'_>) -> Result<Option<Self>> {
        let mut adapters = ranked_adapters();
        adapters.retain(|adapter| !(request.hardware_only && is_software(adapter)));
        let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let wanted = request.name.unwrap_or_default();
        match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
            Some(index) => Self::on(&adapters[index], request.no_subgroups).map(Some),
            None if names.is_empty() => Ok(None),
            None => Err(Error::new(
                ErrorKind::Device,
                format!("no adapter has {wanted:?} in its name; choose from {names:?}"),
            )),
        }
    }

    fn on(adapter: &wgpu::Adapter, no_subgroups: bool) -> Result<Self> {
        use wgpu::Features;
        let useful = Features::SUBGROUP
            | Features::TIMESTAMP_QUERY
            | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        let most = adapter.limits();
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("shbake"),
            required_features: adapter.features() & useful,
            // The defaults are enough, but larger bindings mean fewer and fuller dispatches.
            required_limits: wgpu::Limits {
                max_buffer_size: most.max_buffer_size,
                max_storage_buffer_binding_size: most.max_storage_buffer_binding_size,
                ..wgpu::Limits::default().or_worse_values_from(&most)
            },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(device_error)?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            drop(on_error.set(error.to_string()))
        }));
        device.set_device_lost_callback(move |_, _| {
            drop(on_loss.set("the device was lost".to_owned()))
        });

        let options = ContextOptions::default().subgroups(!no_subgroups);
        let context = surviving_loss(|| Context::with_options(&device, &queue, options))?
            .map_err(device_error)?;
        let info = adapter.get_info();
        let adapter = Adapter {
            name: info.name,
            api: info.backend.to_str(),
            software: is_software(adapter),
            subgroup_size: context
                .subgroup_size()
                .filter(|_| context.path() == WorkgroupPath::Subgroups),
        };
        let sum_sh9 = Reduce::new(&context, &Monoid::sum::<[[f32; 3]; 9]>());
        let gpu =
            Self { device, queue, context, adapter, sum_sh9, kept: Mutex::default(), failure };
        gpu.check().map(|()| gpu)
    }

    /// Fails if anything has gone wrong on this device so far.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(device_error(cause)))
    }

    /// Blocks until a submission is done and its buffers are mapped.
    pub fn wait_for(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        let polled = surviving_loss(|| self.device.poll(until));
        self.check()?;
        polled?.map(drop).map_err(device_error)
    }

    /// The kernel of a shader. It is compiled on first use, and kept.
    pub fn kernel(&self, shader: Shader) -> Arc<Kernel> {
        let new = || Ok::<_, Infallible>(Kernel::new(&self.context, shader.clone(), &[]));
        let Ok(kernel) = self.keep(&shader.source, new);
        kernel
    }

    /// What `make` gave when `key` was first asked for, so that pipelines are compiled only once.
    pub fn keep<T: Any + Send + Sync, E>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = kept.get(key).and_then(|found| found.clone().downcast().ok()) {
            return Ok(found);
        }
        let made = Arc::new(make()?);
        kept.insert(key.to_owned(), made.clone());
        Ok(made)
    }
}

/// wgpu has no way to return a loss of the device from `poll`, and unwinds instead.
fn surviving_loss<T>(call: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|_| device_error("the device was lost"))
}
