//! Records the projection of a texture's probes.

use wgpu::{BufferSlice, CommandEncoder};

use super::{PROBE_SIZE, ROW_SIZE, Source};
use crate::Result;
use crate::engine::Convention;
use crate::gpu::primitives::{Binding, Context};
use crate::kernels::project::gpu::TextureProjection;

/// Projects textures to three bands of spherical harmonics. It needs only the default limits and no
/// optional features, and compiles its pipelines when they are first needed.
#[derive(Debug)]
pub struct Projector {
    context: Context,
    kernel: TextureProjection,
}

impl Projector {
    /// A projector on the context's device.
    pub fn new(context: &Context) -> Self {
        Self { context: context.clone(), kernel: TextureProjection::new(context) }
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
        let Some(probes) = source.locate()? else { return Ok(()) };
        let bytes = u64::from(probes.count) * PROBE_SIZE;
        let (rows, first_row) =
            Binding::elements(&self.context, "output", output, ROW_SIZE, bytes)?;
        let weights = convention.into().matrix(probes.layout);
        Ok(self.kernel.record(encoder, &probes, weights, (&rows, first_row))?)
    }
}
