//! Ignores alpha, and refuses the map if that could have changed its light.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Decode, PACKINGS, planes};
use crate::locks::{into_inner, lock};
use crate::simd::vectorized;
use crate::sphere::Mapping;
use crate::texels::{Band, SampleFormat, Samples, Sink, Texels};
use crate::{Error, Result, Setting, message};

/// Alpha that moves the light by this share under some meaning needs that meaning named.
const NOTABLE: f64 = 0.01;

/// BC7 and other lossy coders turn opaque into as little as this.
const OPAQUE: usize = 253;

/// No real light has an RGBE exponent past this, which stands for 2³².
const LARGEST_EXPONENT: usize = 160;

/// Under even alpha only the rough amount of light matters, so one texel in this many is read.
const STEP: usize = 8;

/// For each alpha from 0 to 255, the solid angle of its texels and their light.
type AlphaHistogram = [[f64; 2]; 256];

pub(super) struct Watched<'a> {
    texels: Box<dyn Texels + 'a>,
    mapping: Mapping,
    is_cleared: AtomicBool,
}

impl<'a> Watched<'a> {
    pub fn new(texels: Box<dyn Texels + 'a>, mapping: Mapping) -> Self {
        Self { texels, mapping, is_cleared: AtomicBool::new(false) }
    }
}

impl Texels for Watched<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Float
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let pass_on = |band: Band<'_>| {
            sink(Band { samples: Samples::from_bytes(self.format(), band.samples.bytes()), ..band })
        };
        if self.is_cleared.load(Ordering::Relaxed) {
            return self.texels.stream(&pass_on);
        }
        let total = Mutex::new([[0.0; 2]; 256]);
        self.texels.stream(&|band| {
            let own = vectorized!(_ => histogram(&band, &self.mapping));
            let mut total = lock(&total);
            let sums = total.as_flattened_mut().iter_mut().zip(own.as_flattened());
            sums.for_each(|(sum, part)| *sum += part);
            drop(total);
            pass_on(band)
        })?;
        let total = into_inner(total);
        let meanings =
            [Decode::OverBlack, Decode::Rgbm(1.0), Decode::Rgbd, Decode::Rgbe, Decode::Rgbp];
        if meanings.into_iter().any(|decode| moves_the_light(&total, decode)) {
            return Err(Error::ambiguous(message!(
                "its alpha varies, which can mean several things; pass ",
                Setting::Decode.to(PACKINGS),
                " for packed HDR, ",
                Setting::Decode.to(["over-black"]),
                " if what is transparent gives no light, or ",
                Setting::Decode.to(["opaque"]),
                " to ignore it"
            )));
        }
        self.is_cleared.store(true, Ordering::Relaxed);
        Ok(())
    }
}

#[inline(always)]
fn histogram(band: &Band<'_>, mapping: &Mapping) -> AlphaHistogram {
    let mut histogram = [[0.0; 2]; 256];
    let bin = |alpha: f32| usize::from((255.0 * alpha + 0.5) as u8);
    for y in band.row_range() {
        let row = planes(band, y);
        for (columns, solid_angle) in mapping.stretches(y) {
            let [red, green, blue, alpha] =
                row.map(|plane| &plane[columns.start as usize..columns.end as usize]);
            let light = |x: usize| red[x] + green[x] + blue[x];
            let mut add = |bin: usize, count: usize, mean: f32| {
                let area = count as f64 * solid_angle;
                histogram[bin][0] += area;
                histogram[bin][1] += area * f64::from(mean);
            };
            // Floats that are not negative order as their bits do.
            let bits = bytemuck::cast_slice::<f32, u32>(alpha).iter();
            let (least, most) = bits.fold((u32::MAX, 0), |(l, m), &a| (l.min(a), m.max(a)));
            let [least, most] = [least, most].map(|bits| bin(f32::from_bits(bits)).min(OPAQUE));
            if least == most && alpha.len() >= 4 * STEP {
                let sum: f32 = (0..alpha.len()).step_by(STEP).map(light).sum();
                add(least, alpha.len(), sum / alpha.len().div_ceil(STEP) as f32);
            } else {
                (0..alpha.len()).for_each(|x| add(bin(alpha[x]).min(OPAQUE), 1, light(x)));
            }
        }
    }
    histogram
}

/// Compares the light with what it would be if every texel had the alpha that most light has.
fn moves_the_light(histogram: &AlphaHistogram, decode: Decode) -> bool {
    let gain = |bin: usize| {
        let bin = match decode {
            Decode::Rgbe => bin.min(LARGEST_EXPONENT),
            _ if bin == OPAQUE => 255,
            _ => bin,
        };
        f64::from(decode.gain(bin as f32 / 255.0))
    };
    // Two meanings take the stored codes as linear, and those are about the light's square root.
    let is_linear = matches!(decode, Decode::Rgbm(_) | Decode::Rgbe);
    let weights =
        histogram.map(|[area, light]| if is_linear { (area * light).sqrt() } else { light });
    let usual = (0..256).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).map_or(1.0, gain);
    let sum =
        |of: &dyn Fn(f64) -> f64| (0..256).map(|bin| weights[bin] * of(gain(bin))).sum::<f64>();
    sum(&|gain| (gain - usual).abs()) > NOTABLE * sum(&|gain| gain.max(usual))
}
