//! Records the prefiltering of a texture.

use std::fmt;

use wgpu::CommandEncoder;

use super::{PrefilterOptions, Reflections, Source};
use crate::gpu::Workshop;
use crate::gpu::primitives::Context;
use crate::gpu::queue::catching;
use crate::gpu::texture::LocatedProbes;
use crate::kernels::prefilter::gpu::Convolver;
use crate::kernels::prefilter::staging::{Staging, sink};
use crate::kernels::prefilter::{Filtering, Lobe};
use crate::kernels::resample::Smoothing;
use crate::kernels::resample::gpu::TextureResampler;
use crate::sphere::Mapping;
use crate::{Error, Layout, Result, Setting};

/// Makes GGX mips and a diffuse cube of a texture, with the prefilter of `ibl`. It needs only the default
/// limits and no optional features.
///
/// All its buffers and pipelines are made by [`Prefilter::new`]. One serves any number of sources of one
/// shape, each in its turn.
pub struct Prefilter {
    workshop: Workshop,
    options: PrefilterOptions,
    mips: u32,
    source: ([u32; 2], Layout),
    leaves: TextureResampler,
    /// `None` where the leaves are the mirror's mip too.
    mirror: Option<TextureResampler>,
    convolver: Convolver,
    staging: Staging,
}

impl Prefilter {
    /// A prefilter for sources of the kind and the size of this one, which is one probe.
    ///
    /// # Errors
    /// If an option is out of range, the source does not fit its texture, or the device lacks the memory.
    pub fn new(context: &Context, source: &Source<'_>, options: &PrefilterOptions) -> Result<Self> {
        let probe = source.locate_one()?;
        catching(context.device(), || {
            let prefilter = Self::set_up(Workshop::for_callers(context), &probe, options)?;
            // What is recorded once is compiled, and has its scratch memory.
            let mut unused = context.device().create_command_encoder(&Default::default());
            prefilter.record_tree(&mut unused, &probe)?;
            prefilter.record_tiles(&mut unused, 0, 1).map(|()| prefilter)
        })?
    }

    fn set_up(
        workshop: Workshop,
        probe: &LocatedProbes,
        options: &PrefilterOptions,
    ) -> Result<Self> {
        let (roughnesses, (packing, texel_bytes)) = (options.roughnesses()?, options.packing()?);
        let mips = (0..).map(|mip| options.size >> mip).zip(roughnesses.iter().copied());
        let cubes = Vec::from_iter(mips.chain([(options.diffuse_size, 1.0)]));
        let lobes =
            cubes[1..].iter().map(|&(size, roughness)| Lobe::new(size, roughness)).collect();
        let (source, mirror) = (probe.mapping(), Mapping::cube(options.size));
        let turn = options.convention.sampler_axes(Layout::Cube, probe.layout);
        let filtering = Filtering::new(lobes, options.quality, &source, turn, Setting::Size)
            .with_leaves_of(options.size);
        let resampler = |smoothing: Option<Smoothing>, target| {
            TextureResampler::new(&workshop, &source, smoothing.as_ref(), turn, &target)
        };
        // Leaves that were smoothed would blur the lobes.
        let smoothing = Smoothing::between(&source, &mirror);
        let has_own = smoothing.is_some() || mirror != filtering.leaves();
        let sizes = Vec::from_iter(cubes.iter().map(|&(size, _)| size));
        let staging =
            Staging::new(&workshop, &sizes, packing, texel_bytes, 1.0 / options.intensity)?;
        Ok(Self {
            options: *options,
            mips: roughnesses.len() as u32,
            source: (probe.size, probe.layout),
            leaves: resampler(None, filtering.leaves())?,
            mirror: has_own.then(|| resampler(smoothing, mirror)).transpose()?,
            convolver: Convolver::new(&workshop, &filtering, sink(packing), &staging.layout)?,
            staging,
            workshop,
        })
    }

    /// Textures that fit the options, which shaders can sample.
    pub fn create_reflections(&self) -> Reflections {
        Reflections::create(self.workshop.context.device(), &self.options, self.mips)
    }

    /// Records all the work. Nothing is submitted or read back, and no buffer or texture is created.
    ///
    /// # Errors
    /// If the source has another shape than at first, or the textures do not fit the options. Nothing is
    /// recorded then.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        source: &Source<'_>,
        reflections: &Reflections,
    ) -> Result<()> {
        self.record_part(encoder, source, reflections, 0, 1)
    }

    /// Records one of several parts of the work, to spread it over frames. Record them in order from 0.
    ///
    /// Only the first reads the source, and only the last writes the textures, so no frame shows a mix of two
    /// skies. In between, this prefilter can serve no other source.
    ///
    /// # Errors
    /// As [`Prefilter::record`], and if `part` is not below `parts`.
    pub fn record_part(
        &self,
        encoder: &mut CommandEncoder,
        source: &Source<'_>,
        reflections: &Reflections,
        part: u32,
        parts: u32,
    ) -> Result<()> {
        let probe = source.locate_one()?;
        reflections.check(&self.options, self.mips)?;
        if (probe.size, probe.layout) != self.source {
            let [is, was] = [(probe.size, probe.layout), self.source]
                .map(|([width, height], layout)| format!("{layout} of {width}×{height}"));
            return Err(Error::invalid(format!(
                "this prefilter was made for a {was}, not a {is}; make another with `Prefilter::new`"
            )));
        }
        if part >= parts {
            return Err(Error::invalid(format!(
                "there is no part {part} of {parts}; count from 0"
            )));
        }
        if part == 0 {
            self.record_tree(encoder, &probe)?;
        }
        // The tree is work enough for a part.
        match (part, parts) {
            (_, 1) => self.record_tiles(encoder, 0, 1)?,
            (0, _) => {}
            _ => self.record_tiles(encoder, part - 1, parts - 1)?,
        }
        if part + 1 == parts {
            self.staging.record_copies(encoder, reflections.places());
        }
        Ok(())
    }

    fn record_tree(&self, encoder: &mut CommandEncoder, probe: &LocatedProbes) -> Result<()> {
        let (workshop, texture) = (&self.workshop, probe.bind_sunless(&self.workshop.context));
        for resampler in [&self.leaves].into_iter().chain(&self.mirror) {
            resampler.record(workshop, encoder, &texture)?;
        }
        let mirror = self.mirror.as_ref().unwrap_or(&self.leaves);
        self.staging.record_mirror(workshop, encoder, mirror.sums())?;
        self.convolver.record_tree(workshop, encoder, self.leaves.sums())
    }

    fn record_tiles(&self, encoder: &mut CommandEncoder, share: u32, shares: u32) -> Result<()> {
        let count = u64::from(self.convolver.tile_count);
        let [start, end] =
            [share, share + 1].map(|share| (count * u64::from(share) / u64::from(shares)) as u32);
        self.convolver.record(&self.workshop, encoder, start..end, &self.staging.group)
    }
}

impl fmt::Debug for Prefilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefilter").field("options", &self.options).finish_non_exhaustive()
    }
}
