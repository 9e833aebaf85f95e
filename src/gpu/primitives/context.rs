//! A device, and the choice between subgroups and shared memory that is made once for it.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;

use super::binding::Binding;
use super::uniforms::Uniforms;
use super::workgroup::{Target, WORKGROUP_SIZE};
use super::{Kernel, Monoid, PrimitiveError, Result, count, self_check};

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
pub struct Context(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    limits: wgpu::Limits,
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
    /// If the device's limits do not allow workgroups of 256.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        Self::with_options(device, queue, ContextOptions::default())
    }

    /// As [`Context::new`], with other settings.
    pub fn with_options(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        options: ContextOptions,
    ) -> Result<Self> {
        let limits = device.limits();
        let threads =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        PrimitiveError::check_limit(
            "threads in a workgroup",
            WORKGROUP_SIZE.into(),
            threads.into(),
        )?;
        let on_path = |path, subgroup_size| {
            Self(Arc::new(Shared {
                device: device.clone(),
                queue: queue.clone(),
                limits: limits.clone(),
                options,
                path,
                subgroup_size,
                uniforms: Uniforms::default(),
                planner: Kernel::on_device(device, count::plan_shader(), &[]),
            }))
        };
        let report = (options.subgroups && device.features().contains(wgpu::Features::SUBGROUP))
            .then(|| self_check::run(&on_path(WorkgroupPath::Subgroups, None)))
            .flatten();
        let path = match report {
            Some(report) if report.passed => WorkgroupPath::Subgroups,
            _ => WorkgroupPath::SharedMemory,
        };
        Ok(on_path(path, report.map(|report| report.subgroup_size)))
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// The path that was chosen.
    pub fn path(&self) -> WorkgroupPath {
        self.0.path
    }

    /// The subgroup size that the self-check read, whether or not it then passed. There is none
    /// where subgroups are absent or turned off.
    pub fn subgroup_size(&self) -> Option<u32> {
        self.0.subgroup_size
    }

    pub(crate) fn limits(&self) -> &wgpu::Limits {
        &self.0.limits
    }

    /// WGSL for the monoid and for `shaders/common/workgroup*.wgsl` on this context's path.
    pub(crate) fn workgroup_operations(&self, monoid: &Monoid) -> String {
        self.target().operations(monoid)
    }

    /// A uniform that holds `value` for good, so that later calls cannot change what an encoder
    /// has recorded. Equal values share their memory.
    pub(crate) fn uniform(&self, value: &impl Pod) -> Binding {
        self.0.uniforms.holding(self, bytemuck::bytes_of(value))
    }

    /// A 2D grid of at least `groups` workgroups. Those with `thread.group >= groups` must return.
    pub(crate) fn grid(&self, groups: u32) -> [u32; 2] {
        let rows = groups.div_ceil(self.limits().max_compute_workgroups_per_dimension).max(1);
        [groups.div_ceil(rows), rows]
    }

    pub(super) fn options(&self) -> ContextOptions {
        self.0.options
    }

    pub(super) fn planner(&self) -> &Kernel {
        &self.0.planner
    }

    pub(super) fn target(&self) -> Target {
        Target {
            path: self.path(),
            memory: self.limits().max_compute_workgroup_storage_size,
            force_fallback: self.options().force_fallback,
        }
    }

    /// Runs `create`, and returns the error that wgpu would otherwise panic with.
    pub(super) fn catching<T>(&self, create: impl FnOnce() -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [memory, internal, validation] = [OutOfMemory, Internal, Validation]
            .map(|filter| self.device().push_error_scope(filter));
        let created = create();
        let errors = [validation, internal, memory].map(|scope| pollster::block_on(scope.pop()));
        match errors.into_iter().flatten().next() {
            None => Ok(created),
            Some(error) => Err(PrimitiveError::Device(error.to_string())),
        }
    }
}
