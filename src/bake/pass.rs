//! One reading of a map, which feeds all the kernels that make images of it.
//!
//! On the CPU each band goes to all of them in turn. On the GPU it goes up once and stays there.

use glam::{DMat3, DVec3};

use super::run::Run;
use crate::kernels::Processor;
use crate::kernels::pack::{FloatImage, Order, Tally};
use crate::kernels::prefilter::{self, Filtering};
use crate::kernels::project::project;
use crate::kernels::resample::{Plan, Plans, Resampler, Smoothed, Smoothing};
use crate::sphere::Mapping;
use crate::texels::{Tapped, Texels};
use crate::{Result, Setting};

/// Clean texels, whose directions d move to `turn`·d in all images.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    on: Processor<'a>,
    plans: &'a Plans,
    texels: &'a dyn Texels,
    pub source: &'a Mapping,
    pub turn: DMat3,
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

    /// Over an image that the job has made itself.
    pub fn over(run: &'a Run<'_>, texels: &'a dyn Texels, source: &'a Mapping) -> Self {
        Self { source, ..Self::new(run, texels, DMat3::IDENTITY) }
    }

    /// Over such an image, once the job has ended.
    pub fn alone(
        on: Processor<'a>,
        plans: &'a Plans,
        texels: &'a dyn Texels,
        source: &'a Mapping,
        turn: DMat3,
    ) -> Self {
        Self { on, plans, texels, source, turn }
    }

    pub fn floats(self, image: Mapping, setting: Setting) -> Result<Vec<[f32; 3]>> {
        Ok(self.make(Wanted { floats: &[(image, setting)], ..Wanted::default() })?.floats.remove(0))
    }

    /// As [`Self::floats`], but an enlarged map keeps its blocks.
    pub fn floats_by_area(self, image: Mapping, setting: Setting) -> Result<Vec<[f32; 3]>> {
        let image = FloatImage::new(image, setting)?;
        self.read(None, &[(image.order(), None)], None)?;
        Ok(image.into_texels())
    }

    pub fn stream(self, order: Order<'_>) -> Result<Tally> {
        Ok(self.make(Wanted { streamed: Some(order), ..Wanted::default() })?.tally)
    }

    pub fn make(self, Wanted { bands, floats, filtering, streamed }: Wanted<'_>) -> Result<Made> {
        let smoothing = |image: &Mapping| Smoothing::between(self.source, image);
        let images = floats
            .iter()
            .map(|&(image, setting)| FloatImage::new(image, setting))
            .collect::<Result<Vec<_>>>()?;

        // The CPU's prefilter starts from a cube of floats. One that was smoothed would blur the lobes.
        let on_cpu = filtering.filter(|_| !self.on.is_gpu());
        let shared = on_cpu.and_then(|filtering| {
            floats
                .iter()
                .position(|(image, _)| *image == filtering.leaves() && smoothing(image).is_none())
        });
        let own = on_cpu
            .filter(|_| shared.is_none())
            .map(|filtering| FloatImage::new(filtering.leaves(), Setting::Size))
            .transpose()?;
        let wanted = images.iter().map(FloatImage::order).chain(streamed);
        let leaves = own.iter().map(|image| (image.order(), None));
        let orders =
            Vec::from_iter(leaves.chain(wanted.map(|order| (order, smoothing(&order.image)))));
        let mut made = self.read(bands, &orders, filtering)?;
        made.floats = images.into_iter().map(FloatImage::into_texels).collect();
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
        orders: &[(Order<'_>, Option<Smoothing>)],
        filtering: Option<&Filtering>,
    ) -> Result<Made> {
        if bands.is_none() && orders.is_empty() && filtering.is_none() {
            return Ok(Made::default());
        }
        #[cfg(feature = "gpu")]
        if let Some(driver) = self.on.gpu {
            return self.read_on_gpu(driver, bands, orders, filtering);
        }
        let sharp = orders.iter().filter(|(_, smoothing)| smoothing.is_none());
        let mut made = self.read_on_cpu(bands, &Vec::from_iter(sharp.map(|&(order, _)| order)))?;
        for (number, &(order, smoothing)) in (1..).zip(orders) {
            let Some(smoothing) = smoothing else { continue };
            let fine = Smoothed::new(self.texels, smoothing, order.setting)?;
            let tally = Pass { texels: &fine, source: &smoothing.fine, ..self }
                .read_on_cpu(None, &[order])?
                .tally;
            made.tally = if number == orders.len() { tally } else { made.tally };
        }
        Ok(made)
    }

    fn read_on_cpu(self, bands: Option<usize>, orders: &[Order<'_>]) -> Result<Made> {
        let (on, mut made) = (self.on, Made::default());
        let plans = orders
            .iter()
            .map(|order| self.plan(self.source, &order.image, order.setting))
            .collect::<Result<Vec<_>>>()?;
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
            None if orders.is_empty() => {}
            None => tapped.stream(&|_| Ok(()))?,
        }
        for resampler in resamplers {
            made.tally = resampler.finish()?;
        }
        Ok(made)
    }

    #[cfg(feature = "gpu")]
    fn read_on_gpu(
        self,
        driver: &crate::gpu::Driver<'_>,
        bands: Option<usize>,
        orders: &[(Order<'_>, Option<Smoothing>)],
        filtering: Option<&Filtering>,
    ) -> Result<Made> {
        use crate::kernels::feed::Feed;
        use crate::kernels::pack::{Strips, pack_on_gpu};
        use crate::kernels::project::project_resident;
        use crate::kernels::resample::gpu::ChunkResampler;

        let (on, mut made) = (self.on, Made::default());
        let map = Feed { on, driver, mapping: self.source }.resident(self.texels)?;
        let resample = |resampler: &ChunkResampler<'_>, chunk| {
            let lists = resampler.lists(chunk);
            driver.submit("resample", |encoder| resampler.record(encoder, &lists))
        };
        if let Some(bands) = bands {
            made.coefficients = project_resident(driver, &map, self.source, bands)?;
        }
        if let Some(filtering) = filtering {
            let leaves = filtering.leaves();
            let plan = self.plan(self.source, &leaves, Setting::Size)?;
            let resampler = ChunkResampler::new(driver.workshop, &map, None, &plan, &leaves);
            let sums = resample(&resampler, 0..Strips::of(&leaves).count())?;
            made.filtered = prefilter::on_gpu(on, driver, &sums, filtering)?;
        }
        for (order, smoothing) in orders {
            let source = smoothing.as_ref().map_or(self.source, |smoothing| &smoothing.fine);
            let plan = self.plan(source, &order.image, order.setting)?;
            let resampler =
                ChunkResampler::new(driver.workshop, &map, smoothing.as_ref(), &plan, &order.image);
            made.tally = pack_on_gpu(on, driver, *order, |chunk| resample(&resampler, chunk))?;
        }
        Ok(made)
    }

    fn plan(
        self,
        source: &Mapping,
        image: &Mapping,
        setting: Setting,
    ) -> Result<std::sync::Arc<Plan>> {
        self.plans.get(self.on, source, self.turn, image, setting)
    }
}
