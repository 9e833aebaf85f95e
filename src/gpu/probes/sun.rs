//! Records the search for a texture's sun.

use wgpu::{BufferSlice, CommandEncoder};

use super::{PROBE_SIZE, ProbeRows, ROW_SIZE, Source};
use crate::engine::Convention;
use crate::gpu::Workshop;
use crate::gpu::primitives::{Binding, Context};
use crate::gpu::texture::LocatedProbes;
use crate::kernels::project::gpu::TextureProjection;
use crate::kernels::sun::gpu::SunKernels;
use crate::{Light, Result};

/// The bytes of a `ShbakeSky` in [`wgsl::SHADE`](crate::wgsl::SHADE). They read back as two [`ProbeRows`]: the
/// harmonics of all but the sun, and then the rows that [`SunFinder::light`] takes.
pub const SKY_SIZE: u64 = 2 * PROBE_SIZE;

/// Finds the sun of a texture by the rules of `--extract-sun`, without leaving the device. It needs only the
/// default limits and no optional features, and compiles its pipelines when they are first needed.
#[derive(Debug)]
pub struct SunFinder {
    context: Context,
    projection: TextureProjection,
    kernels: SunKernels,
}

impl SunFinder {
    /// A finder on the context's device.
    ///
    /// # Errors
    /// If the device cannot run its shaders.
    pub fn new(context: &Context) -> Result<Self> {
        let kernels = SunKernels::new(&Workshop::for_callers(context))?;
        Ok(Self { context: context.clone(), projection: TextureProjection::new(context), kernels })
    }

    /// Records the search in a source of one probe, which leaves [`SKY_SIZE`] bytes in `output`. That needs
    /// `STORAGE` usage, and may start at any multiple of 16 bytes. The harmonics and the sun's direction are
    /// in the convention's axes.
    ///
    /// Nothing is submitted or read back, and a call that was made before creates no buffer.
    ///
    /// # Errors
    /// As [`Projector::record`](super::Projector::record), and if the source is not one probe.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        source: &Source<'_>,
        output: BufferSlice<'_>,
        convention: impl Into<Convention>,
    ) -> Result<()> {
        let (Self { context, projection, kernels }, convention) = (self, convention.into());
        let whole = LocatedProbes { hole: None, ..source.locate_one()? };
        let (layout, harmonics) = (whole.layout, Binding::whole(&kernels.harmonics));
        let (rows, first_row) = Binding::elements(context, "output", output, ROW_SIZE, SKY_SIZE)?;
        projection.record(
            encoder,
            &whole,
            Convention::default().matrix(layout),
            (&harmonics, 0),
        )?;
        kernels.record(
            encoder,
            &whole,
            convention.axes(layout).matrix(),
            (&rows, first_row + 9),
        )?;
        let rest = LocatedProbes { hole: Some(kernels.hole.clone()), ..whole };
        Ok(projection.record(encoder, &rest, convention.matrix(layout), (&rows, first_row))?)
    }

    /// The sun in the second half of an output that was read back, if one was found.
    pub fn light(rows: &ProbeRows) -> Option<Light> {
        let [[x, y, z, radius], [r, g, b, found], ..] = *rows;
        let light = Light::new([x, y, z], [r, g, b]);
        (found != 0.0).then_some(Light { angular_radius_degrees: radius.to_degrees(), ..light })
    }

    pub(super) fn hole(&self) -> &wgpu::Buffer {
        &self.kernels.hole
    }
}
