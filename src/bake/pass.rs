//! One reading of a map, which feeds all the kernels that make images of it.
//!
//! On the CPU each band goes to all of them in turn. On the GPU it goes up once and stays there.

use glam::{DMat3, DVec3};

use super::run::Run;
use crate::kernels::Processor;
use crate::kernels::pack::{FloatImage, Order, Tally};
use crate::kernels::prefilter::{self, Filtering};
use crate::kernels::project::project;
use crate::kernels::resample::{Plan, Plans, Resampler, Smoothed};
use crate::sphere::Mapping;
use crate::texels::{Tapped, Texels};
use crate::{Result, Setting};

/// Clean texels, whose directions d move to `turn`·d in all images.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    on: Processor<'a>,
    plans: &'a Plans,
    texels: &'a dyn Texels,
    source: &'a Mapping,
    turn: DMat3,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Wanted<'a> {
    /// Of the harmonics, which are not turned.
    pub bands: Option<usize>,
    /// Images that are collected as floats, each with the setting that it grows with.
    pub floats: &'a [(Mapping, Setting)],
    pub filtering: Option<&'a Filtering>,
    /// An image that leaves in strips.
    pub streamed: Option<Order<'a>>,
}

/// In the map's own primaries.
#[derive(Default)]
pub(super) struct Made {
    pub coefficients: Vec<DVec3>,
    pub floats: Vec<Vec<[f32; 3]>>,
    /// A cube for each lobe.
    pub filtered: Vec<Vec<[f32; 3]>>,
    /// Of the streamed image.
    pub tally: Tally,
}

impl<'a> Pass<'a> {
    pub fn new(run: &'a Run<'_>, texels: &'a dyn Texels, turn: DMat3) -> Self {
        Self { on: run.processor, plans: run.plans, texels, source: &run.environment.mapping, turn }
    }

    pub fn floats(self, image: Mapping, setting: Setting) -> Result<Vec<[f32; 3]>> {
        Ok(self.make(Wanted { floats: &[(image, setting)], ..Wanted::default() })?.floats.remove(0))
    }

    /// As [`Self::floats`], but an enlarged map keeps its blocks.
    pub fn floats_by_area(self, image: Mapping, setting: Setting) -> Result<Vec<[f32; 3]>> {
        let image = FloatImage::new(image, setting)?;
        self.read(None, &[image.order()], None)?;
        Ok(image.into_texels())
    }

    pub fn stream(self, order: Order<'_>) -> Result<Tally> {
        Ok(self.make(Wanted { streamed: Some(order), ..Wanted::default() })?.tally)
    }

    pub fn make(self, Wanted { bands, floats, filtering, streamed }: Wanted<'_>) -> Result<Made> {
        let is_smoothed = |image: &Mapping| Smoothed::split_for(self.source, image).is_some();
        let mut images = floats
            .iter()
            .map(|&(image, setting)| FloatImage::new(image, setting))
            .collect::<Result<Vec<_>>>()?;
        let all = images.iter().map(FloatImage::order).chain(streamed);
        let (smoothed, mut sharp): (Vec<_>, Vec<_>) =
            all.partition(|order| is_smoothed(&order.image));

        // The CPU's prefilter starts from a cube of floats. One that was smoothed would blur the lobes.
        let on_cpu = filtering.filter(|_| !self.on.is_gpu());
        let shared = on_cpu.and_then(|filtering| {
            floats.iter().position(|(image, _)| *image == filtering.leaves() && !is_smoothed(image))
        });
        let own = on_cpu
            .filter(|_| shared.is_none())
            .map(|filtering| FloatImage::new(filtering.leaves(), Setting::Size))
            .transpose()?;
        sharp.splice(..0, own.iter().map(FloatImage::order));
        let mut made = self.read(bands, &sharp, filtering)?;
        for order in smoothed {
            let smooth = Smoothed::new(self.texels, self.source, &order.image, order.setting)?;
            let tally = Pass { texels: &smooth, source: &smooth.fine, ..self }
                .read(None, &[order], None)?
                .tally;
            made.tally = if order.colors.is_some() { tally } else { made.tally };
        }
        made.floats = images.drain(..).map(FloatImage::into_texels).collect();
        if let Some(filtering) = on_cpu {
            let own = own.map(FloatImage::into_texels).unwrap_or_default();
            made.filtered =
                prefilter::on_cpu(self.on, shared.map_or(&own, |at| &made.floats[at]), filtering)?;
        }
        Ok(Made { tally: made.tally.check()?, ..made })
    }

    /// The tally is that of the last order. Only a GPU filters here.
    fn read(
        self,
        bands: Option<usize>,
        orders: &[Order<'_>],
        filtering: Option<&Filtering>,
    ) -> Result<Made> {
        let (on, mut made) = (self.on, Made::default());
        if bands.is_none() && orders.is_empty() && filtering.is_none() {
            return Ok(made);
        }
        let plans = orders
            .iter()
            .map(|order| self.plan(&order.image, order.setting))
            .collect::<Result<Vec<_>>>()?;
        #[cfg(feature = "gpu")]
        if let Some(driver) = on.gpu {
            return self.read_on_gpu(driver, bands, orders.iter().copied().zip(&plans), filtering);
        }
        let resamplers = Vec::from_iter(
            plans.iter().zip(orders).map(|(plan, &order)| Resampler::new(on, plan, order)),
        );
        let tapped = Tapped {
            source: self.texels,
            tap: &|band| {
                resamplers.iter().try_for_each(|resampler| resampler.take(&band))?;
                resamplers.iter().try_for_each(Resampler::catch_up)
            },
        };
        match bands {
            Some(bands) => made.coefficients = project(on, &tapped, self.source, bands)?,
            None => tapped.stream(&|_| Ok(()))?,
        }
        for resampler in resamplers {
            made.tally = resampler.finish()?;
        }
        Ok(made)
    }

    #[cfg(feature = "gpu")]
    fn read_on_gpu<'b>(
        self,
        driver: &crate::gpu::Driver<'_>,
        bands: Option<usize>,
        orders: impl Iterator<Item = (Order<'b>, &'b std::sync::Arc<Plan>)>,
        filtering: Option<&Filtering>,
    ) -> Result<Made> {
        use crate::kernels::pack::{Strips, pack_on_gpu};
        use crate::kernels::project::project_resident;
        use crate::kernels::resample::gpu::ChunkResampler;

        let (on, mut made) = (self.on, Made::default());
        let map = driver.keep(self.texels, self.source)?;
        if let Some(bands) = bands {
            made.coefficients = project_resident(driver, &map, self.source, bands)?;
        }
        if let Some(filtering) = filtering {
            let (leaves, plan) =
                (filtering.leaves(), self.plan(&filtering.leaves(), Setting::Size)?);
            let resampler = ChunkResampler::new(driver.workshop, &map, &plan, &leaves);
            let sums = driver.submit("resample", |encoder| {
                resampler.record(encoder, 0..Strips::of(&leaves).count())
            })?;
            made.filtered = prefilter::on_gpu(on, driver, &sums, filtering)?;
        }
        for (order, plan) in orders {
            let resampler = ChunkResampler::new(driver.workshop, &map, plan, &order.image);
            made.tally =
                pack_on_gpu(on, driver, order, |encoder, chunk| resampler.record(encoder, chunk))?;
        }
        Ok(made)
    }

    fn plan(self, image: &Mapping, setting: Setting) -> Result<std::sync::Arc<Plan>> {
        self.plans.get(self.on, self.source, self.turn, image, setting)
    }
}
