//! A map with its luminance clamped, its suns painted out or its ground replaced.
//!
//! On the CPU this happens on the decoding threads, and on a GPU in `kernels/edit`, so that no other
//! kernel has to know of it.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{Ground, Hole};
use crate::Result;
use crate::locks::lock;
use crate::simd::vectorized;
use crate::texels::Meter;
use crate::texels::{Band, SampleFormat, Samples, Sink, Supply, Texels};
use crate::texels::{FloatRun, runs};

/// Without a limit, a hole or a ground, the source passes through untouched.
pub(crate) struct Edited<'a> {
    pub source: &'a dyn Texels,
    pub meter: &'a Meter,
    pub limit: Option<f32>,
    pub holes: Vec<Hole>,
    pub ground: Option<Ground>,
    /// For each band's first row, its light before the clamp and after.
    light: Mutex<BTreeMap<u32, [f64; 2]>>,
}

impl<'a> Edited<'a> {
    /// The holes are painted first, in their order, and the clamp follows.
    pub fn new(
        source: &'a dyn Texels,
        meter: &'a Meter,
        holes: Vec<Hole>,
        limit: Option<f32>,
    ) -> Self {
        Self { source, meter, limit, holes, ground: None, light: Mutex::default() }
    }

    /// The ground is painted last.
    pub fn with_ground(self, ground: Option<Ground>) -> Self {
        Self { ground, ..self }
    }

    /// Takes the whole map's light before the clamp and after, from a device that did the edits.
    #[cfg(feature = "gpu")]
    pub fn set_light(&self, light: [f64; 2]) {
        *lock(&self.light) = BTreeMap::from([(0, light)]);
    }

    /// The share of the light that the clamp took from the last whole stream.
    pub fn removed_share(&self) -> f64 {
        let light = lock(&self.light);
        let [before, after] = [0, 1].map(|i| light.values().map(|band| band[i]).sum::<f64>());
        if before > 0.0 { (1.0 - after / before).max(0.0) } else { 0.0 }
    }

    fn changes_nothing(&self) -> bool {
        self.limit.is_none() && self.holes.is_empty() && self.ground.is_none()
    }

    /// Edits a band into packed floats, and returns its light before the clamp and after.
    #[inline(always)]
    fn edit(&self, band: &Band<'_>, floats: &mut [f32]) -> [f64; 2] {
        let (width, mut run, mut light) = (band.width as usize, FloatRun::new(), [0.0; 2]);
        for (y, row) in band.row_range().zip(floats.chunks_exact_mut(3 * width)) {
            let holes = || self.holes.iter().filter(|hole| hole.cone.may_touch(self.meter, y));
            let ground = self.ground.filter(|ground| ground.may_touch(self.meter, y));
            if self.limit.is_none() && holes().next().is_none() && ground.is_none() {
                for (channel, plane) in row.chunks_exact_mut(width).enumerate() {
                    band.widen(channel, 0, y, plane);
                }
                continue;
            }
            let span = self.meter.mapping.span(y);
            if span.len() < width {
                row.fill(0.0);
            }
            for columns in runs(span) {
                run.place(columns, y);
                run.load(self.meter, band);
                for hole in holes() {
                    hole.paint(&mut run, self.meter);
                }
                if let Some(limit) = self.limit {
                    run.find_solid_angles(self.meter);
                    light[0] += run.light();
                    clamp(&mut run, limit);
                    light[1] += run.light();
                }
                if let Some(ground) = &ground {
                    ground.paint(&mut run, self.meter);
                }
                for (plane, values) in row.chunks_exact_mut(width).zip(&run.rgb) {
                    plane[run.x as usize..][..run.count()].copy_from_slice(&values[..run.count()]);
                }
            }
        }
        light
    }
}

/// Scales all three channels alike, which keeps the hue. A texel without luminance becomes black,
/// as the negative ring that a sharpening filter leaves would outweigh what remains of its sun.
#[inline(always)]
fn clamp(run: &mut FloatRun, limit: f32) {
    for i in 0..run.count() {
        let unclamped = f32::from(run.luminance[i] > 0.0);
        let scale = if run.luminance[i] > limit { limit / run.luminance[i] } else { unclamped };
        run.luminance[i] *= scale;
        for channel in 0..3 {
            run.rgb[channel][i] *= scale;
        }
    }
}

impl Texels for Edited<'_> {
    fn size(&self) -> (u32, u32) {
        self.source.size()
    }

    fn format(&self) -> SampleFormat {
        if self.changes_nothing() { self.source.format() } else { SampleFormat::Float }
    }

    fn supply(&self) -> Supply<'_> {
        if self.changes_nothing() { self.source.supply() } else { Supply::Edited(self) }
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        if self.changes_nothing() {
            return self.source.stream(sink);
        }
        let idle = Mutex::new(Vec::<Vec<f32>>::new());
        let idle_buffers = || lock(&idle);
        self.source.stream(&|band| {
            let mut floats = idle_buffers().pop().unwrap_or_default();
            floats.resize(3 * band.width as usize * band.rows as usize, 0.0);
            let light = vectorized!(_ => self.edit(&band, &mut floats));
            lock(&self.light).insert(band.first_row, light);
            sink(Band::packed(band.first_row, band.width, Samples::Float(&floats)))?;
            idle_buffers().push(floats);
            Ok(())
        })
    }
}
