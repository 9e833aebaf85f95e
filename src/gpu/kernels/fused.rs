//! A kernel that runs inside a primitive.

use std::any::Any;
use std::sync::Arc;

use crate::Result;
use crate::gpu::Job;
use crate::gpu::primitives::{Binding, Context, Fusion, PrimitiveError, Shader};

pub(super) struct Fused<P> {
    layout: wgpu::BindGroupLayout,
    pub primitive: P,
}

impl<P: Any + Send + Sync> Fused<P> {
    /// The primitive that `make` fuses the shader into. Here the shader's buffers are group 1.
    pub fn get(
        job: &Job<'_>,
        shader: Shader,
        make: impl FnOnce(&Context, &Fusion) -> Result<P, PrimitiveError>,
    ) -> Result<Arc<Self>> {
        job.keep(&shader.source, || {
            let layout = job.context.buffer_layout(shader.buffers);
            let fusion = Fusion::new(&shader.source, &layout).built_in();
            Ok(Self { primitive: make(&job.context, &fusion)?, layout })
        })
    }

    pub fn bind(&self, job: &Job<'_>, buffers: &[&wgpu::Buffer]) -> wgpu::BindGroup {
        let bindings: Vec<_> = buffers.iter().copied().map(Binding::whole).collect();
        job.context.bind_buffers(&self.layout, &bindings.iter().collect::<Vec<_>>())
    }
}
