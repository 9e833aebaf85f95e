//! What a kernel has of a device: buffers and pipelines, but no way to submit or to wait.

use std::any::Any;
use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages};

use super::assembler::Wgsl;
use super::primitives::{
    Access, Binding, Context, Fusion, Kernel, PrimitiveError, Shader, WorkgroupPath,
};
use super::queue::catching;
use super::upload::IdleStages;
use crate::locks::lock;
use crate::{Adapter, Result};

/// A baker keeps one between its jobs.
pub(crate) struct Workshop {
    /// In a baker's workshop, all that is recorded with it proves that it has run.
    pub context: Context,
    pub adapter: Adapter,
    /// Kernels and primitives, by their type and their WGSL.
    kept: Mutex<HashMap<(std::any::TypeId, Wgsl), Arc<dyn Any + Send + Sync>>>,
    pub(super) idle_stages: IdleStages,
    /// Set once a job has found the device failing. Nothing that was made on it is trusted then.
    pub has_failed: AtomicBool,
}

/// A kernel that runs inside a primitive.
pub(crate) struct Fused<P> {
    layout: wgpu::BindGroupLayout,
    pub primitive: P,
}

impl<P> Fused<P> {
    pub fn bind(&self, workshop: &Workshop, buffers: &[&Buffer]) -> wgpu::BindGroup {
        workshop.bind(&self.layout, buffers)
    }
}

impl Workshop {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self::for_callers(&catching(context.device(), || context.proving())?))
    }

    /// For work that goes into a caller's encoder, and that nobody here waits for.
    pub fn for_callers(context: &Context) -> Self {
        let info = context.device().adapter_info();
        let adapter = Adapter {
            name: info.name,
            api: info.backend.to_str(),
            software: info.device_type == wgpu::DeviceType::Cpu,
            subgroup_size: context
                .subgroup_size()
                .filter(|_| context.path() == WorkgroupPath::Subgroups),
        };
        Self {
            context: context.clone(),
            adapter,
            kept: Mutex::default(),
            idle_stages: IdleStages::default(),
            has_failed: false.into(),
        }
    }

    /// A buffer of zeros for kernels to work in, which can also be a uniform, and be copied.
    pub fn storage(&self, label: &str, size: u64) -> Buffer {
        let copies = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | copies;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.context.device().create_buffer(&descriptor)
    }

    pub fn largest_binding(&self) -> u64 {
        let limits = self.context.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
    }

    /// A table, or parameters.
    pub fn constants<T: Pod>(&self, label: &str, values: &[T]) -> Buffer {
        let buffer = self.storage(label, size_of_val(values) as u64);
        self.context.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    /// A group of whole buffers.
    pub fn bind(&self, layout: &wgpu::BindGroupLayout, buffers: &[&Buffer]) -> wgpu::BindGroup {
        let bindings = Vec::from_iter(buffers.iter().copied().map(Binding::whole));
        self.context.bind_buffers(layout, &Vec::from_iter(&bindings))
    }

    /// Records a pass of one dispatch, with whole buffers bound to group 0 from binding 0 up.
    pub fn dispatch<const DIMENSIONS: usize>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        kernel: &Kernel,
        buffers: &[&Buffer],
        grid: [u32; DIMENSIONS],
    ) -> Result<()> {
        let record =
            |pass: &mut wgpu::ComputePass<'_>| self.dispatch_in(pass, kernel, buffers, grid);
        Ok(self.context.in_pass(encoder, kernel.label(), record)?)
    }

    /// The same among others in a pass.
    pub fn dispatch_in<const DIMENSIONS: usize>(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        kernel: &Kernel,
        buffers: &[&Buffer],
        grid: [u32; DIMENSIONS],
    ) -> Result<(), PrimitiveError> {
        let [x, y, z] = std::array::from_fn(|axis| grid.get(axis).copied().unwrap_or(1));
        let bindings = Vec::from_iter(buffers.iter().copied().map(Binding::whole));
        kernel.set(&self.context, pass, &Vec::from_iter(&bindings))?;
        pass.dispatch_workgroups(x, y, z);
        Ok(())
    }

    /// The kernel of a shader. It is compiled on first use, and kept.
    pub fn kernel(&self, shader: Shader) -> Arc<Kernel> {
        self.kernel_over(shader, &[])
    }

    /// The same for one that has further groups.
    pub fn kernel_over(&self, shader: Shader, groups: &[&wgpu::BindGroupLayout]) -> Arc<Kernel> {
        let new = || Ok::<_, Infallible>(Kernel::new(&self.context, shader.clone(), groups));
        let Ok(kernel) = self.keep(&shader.wgsl, new);
        kernel
    }

    /// The primitive that `make` fuses some WGSL into, whose `buffers` are group 1. It is kept.
    pub fn fused<P: Any + Send + Sync>(
        &self,
        wgsl: Wgsl,
        buffers: &[Access],
        make: impl FnOnce(&Context, &Fusion) -> Result<P, PrimitiveError>,
    ) -> Result<Arc<Fused<P>>> {
        self.keep(&wgsl, || {
            let layout = self.context.buffer_layout(buffers);
            Ok(Fused {
                primitive: make(&self.context, &Fusion::of(wgsl.clone(), &layout))?,
                layout,
            })
        })
    }

    /// What `make` gave when its type was first asked for with this WGSL, so that pipelines are
    /// compiled only once.
    pub fn keep<T: Any + Send + Sync, E>(
        &self,
        wgsl: &Wgsl,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let key = (std::any::TypeId::of::<T>(), wgsl.clone());
        let mut kept = lock(&self.kept);
        if let Some(found) = kept.get(&key).and_then(|found| found.clone().downcast().ok()) {
            return Ok(found);
        }
        let made = Arc::new(make()?);
        kept.insert(key, made.clone());
        Ok(made)
    }
}
