//! A device, and the choice between subgroups and shared memory that is made once for it.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;

use super::binding::Binding;
use super::uniforms::Uniforms;
use super::workgroup::{DeviceTraits, WORKGROUP_SIZE};
use super::{Kernel, PrimitiveError, Proof, count, self_check};
use crate::gpu::queue::check_alive;

/// How the threads of a workgroup exchange values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WorkgroupPath {
    /// Subgroup operations, with shared memory between subgroups.
    Subgroups,
    /// A tree in shared memory, which works on every device.
    SharedMemory,
}

impl fmt::Display for WorkgroupPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Subgroups => "subgroups",
            Self::SharedMemory => "shared memory",
        })
    }
}

/// Settings of a [`Context`]. The defaults are the fastest.
#[derive(Clone, Copy, Debug)]
pub struct ContextOptions {
    subgroups: bool,
    pub(super) runtime_checks: bool,
    pub(super) force_fallback: bool,
}

impl Default for ContextOptions {
    fn default() -> Self {
        Self { subgroups: true, runtime_checks: false, force_fallback: false }
    }
}

impl ContextOptions {
    /// Whether subgroups may be used. With `false` there is no self-check either.
    #[must_use]
    pub fn subgroups(self, subgroups: bool) -> Self {
        Self { subgroups, ..self }
    }

    /// Keeps wgpu's bounds, loop and division checks in the built-in shaders. A shader that holds
    /// WGSL of yours always has them.
    #[must_use]
    pub fn runtime_checks(self, runtime_checks: bool) -> Self {
        Self { runtime_checks, ..self }
    }

    /// Makes every look-back recompute the two tiles before it, as if they had stalled. The
    /// results are the same, so this is for tests.
    /// For this crate's tests, and no part of the API.
    #[doc(hidden)]
    #[must_use]
    pub fn force_fallback(self, force_fallback: bool) -> Self {
        Self { force_fallback, ..self }
    }
}

/// A device and its queue, with the path that primitives take on it. Clones share everything.
#[derive(Clone, Debug)]
pub struct Context {
    shared: Arc<Shared>,
    proof: Option<Arc<Proof>>,
}

#[derive(Debug)]
struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    limits: wgpu::Limits,
    is_software: bool,
    options: ContextOptions,
    path: WorkgroupPath,
    subgroup_size: Option<u32>,
    uniforms: Uniforms,
    planner: Kernel,
}

impl Context {
    /// Chooses subgroups if the device has `Features::SUBGROUP`, a shader reads a size of 8 or
    /// more, and a self-check passes. The check submits one workgroup and waits for it.
    ///
    /// # Errors
    /// If the device is lost, or its limits do not allow workgroups of 256.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, PrimitiveError> {
        Self::with_options(device, queue, ContextOptions::default())
    }

    /// As [`Context::new`], with other settings.
    pub fn with_options(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        options: ContextOptions,
    ) -> Result<Self, PrimitiveError> {
        let limits = device.limits();
        let threads =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        PrimitiveError::check_limit(
            "threads in a workgroup",
            WORKGROUP_SIZE.into(),
            threads.into(),
        )?;
        let on_path = |path, subgroup_size| {
            let shared = Arc::new(Shared {
                device: device.clone(),
                queue: queue.clone(),
                limits: limits.clone(),
                is_software: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
                options,
                path,
                subgroup_size,
                uniforms: Uniforms::default(),
                planner: Kernel::on_device(device, count::plan_shader(), &[]),
            });
            Self { shared, proof: None }
        };
        let report = (options.subgroups && device.features().contains(wgpu::Features::SUBGROUP))
            .then(|| self_check::run(&on_path(WorkgroupPath::Subgroups, None)))
            .flatten();
        check_alive(device)?;
        let path = match report {
            Some(report) if report.passed => WorkgroupPath::Subgroups,
            _ => WorkgroupPath::SharedMemory,
        };
        Ok(on_path(path, report.map(|report| report.subgroup_size)))
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.shared.device
    }

    /// The queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.shared.queue
    }

    /// The path that was chosen.
    pub fn path(&self) -> WorkgroupPath {
        self.shared.path
    }

    /// The subgroup size that the self-check read, whether or not it then passed. There is none
    /// where subgroups are absent or turned off.
    pub fn subgroup_size(&self) -> Option<u32> {
        self.shared.subgroup_size
    }

    pub(crate) fn limits(&self) -> &wgpu::Limits {
        &self.shared.limits
    }

    /// This context, but each pass that is recorded with it ends in a stamp of its [`Proof`].
    pub(crate) fn proving(&self) -> Self {
        Self { proof: Some(Arc::new(Proof::new(self))), ..self.clone() }
    }

    pub(super) fn proof(&self) -> Option<&Proof> {
        self.proof.as_deref()
    }

    /// A uniform that holds `value` for good, so that later calls cannot change what an encoder
    /// has recorded. Equal values share their memory.
    pub(crate) fn uniform(&self, value: &impl Pod) -> Binding {
        self.shared.uniforms.holding(self, bytemuck::bytes_of(value))
    }

    /// A 2D grid of at least `groups` workgroups. The spare ones must return.
    pub(crate) fn grid(&self, groups: u32) -> [u32; 2] {
        let rows = groups.div_ceil(self.limits().max_compute_workgroups_per_dimension).max(1);
        [groups.div_ceil(rows), rows]
    }

    pub(super) fn options(&self) -> ContextOptions {
        self.shared.options
    }

    pub(super) fn planner(&self) -> &Kernel {
        &self.shared.planner
    }

    pub(crate) fn traits(&self) -> DeviceTraits {
        DeviceTraits {
            path: self.path(),
            memory: self.limits().max_compute_workgroup_storage_size,
            is_brief: self.shared.is_software && self.proof.is_some(),
            force_fallback: self.options().force_fallback,
        }
    }
}
