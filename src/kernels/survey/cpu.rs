//! The survey on the CPU, with a histogram for each thread.

use std::sync::Mutex;

use super::Bins;
use super::Survey;
use crate::Result;
use crate::locks::lock;
use crate::simd::vectorized;
use crate::sphere::RUN;
use crate::texels::Meter;
use crate::texels::map_bands;
use crate::texels::{Band, Texels};
use crate::texels::{FloatRun, runs};

/// The bins, and one more for the texels that are in none.
type Histogram = [u64; Bins::COUNT + 1];

#[derive(Clone, Copy)]
struct Tally {
    least: u32,
    /// Less one, so that black wraps round to the greatest.
    least_lit: u32,
    /// A key and its position.
    brightest: Option<(u32, u32)>,
    light: f64,
}

impl Tally {
    const EMPTY: Self = Self { least: u32::MAX, least_lit: u32::MAX, brightest: None, light: 0.0 };

    fn is_outshone_by(&self, key: u32) -> bool {
        self.brightest.is_none_or(|(most, _)| key > most)
    }

    fn then(self, later: Self) -> Self {
        Self {
            least: self.least.min(later.least),
            least_lit: self.least_lit.min(later.least_lit),
            brightest: later
                .brightest
                .filter(|&(key, _)| self.is_outshone_by(key))
                .or(self.brightest),
            light: self.light + later.light,
        }
    }
}

pub(super) fn survey(texels: &dyn Texels, meter: &Meter, bins: Bins) -> Result<Survey> {
    let idle = Mutex::new(Vec::<Box<Histogram>>::new());
    let idle_histograms = || lock(&idle);
    let tallies = map_bands(texels, |band| {
        let mut histogram = idle_histograms().pop().unwrap_or_else(bytemuck::zeroed_box);
        let tally = vectorized!(_ => tally(&band, meter, bins, &mut histogram));
        idle_histograms().push(histogram);
        tally
    })?;
    let total = tallies.into_iter().fold(Tally::EMPTY, Tally::then);
    let histograms = idle_histograms();
    let cumulative = (0..Bins::COUNT).scan(0, |below, bin| {
        *below += histograms.iter().map(|histogram| histogram[bin]).sum::<u64>();
        Some(*below)
    });
    let (most, brightest) = total.brightest.unwrap_or_default();
    Ok(Survey {
        least: f32::from_bits(total.least),
        least_lit: total.least_lit.checked_add(1).map(f32::from_bits),
        most: f32::from_bits(most),
        brightest,
        light: total.light,
        cumulative: cumulative.collect(),
    })
}

#[inline(always)]
fn tally(band: &Band<'_>, meter: &Meter, bins: Bins, histogram: &mut Histogram) -> Tally {
    let (mut run, mut total) = (FloatRun::new(), Tally::EMPTY);
    let mut places = [0; RUN];
    for y in band.row_range() {
        for columns in runs(meter.mapping.span(y)) {
            run.place(columns, y);
            run.load(meter, band);
            run.find_solid_angles(meter);
            total.light += run.light();

            let keys: &[u32] = bytemuck::cast_slice(&run.luminance[..run.count()]);
            let (mut least, mut least_lit, mut most) = (total.least, total.least_lit, 0);
            for (&key, place) in keys.iter().zip(&mut places) {
                least = least.min(key);
                least_lit = least_lit.min(key.wrapping_sub(1));
                most = most.max(key);
                *place = (key.wrapping_sub(bins.first_key) >> bins.shift).min(Bins::COUNT as u32);
            }
            (total.least, total.least_lit) = (least, least_lit);
            if total.is_outshone_by(most) {
                let first = keys.iter().position(|&key| key == most).unwrap_or_default();
                total.brightest = Some((most, y * band.width + run.x + first as u32));
            }

            let (places, solid_angles) = (&places[..keys.len()], &run.geometry.solid_angle);
            if meter.rows.is_empty() {
                for (&place, &solid_angle) in places.iter().zip(solid_angles) {
                    histogram[place as usize] += u64::from(meter.weight_of(solid_angle));
                }
            } else {
                let weight = u64::from(meter.weight_of(solid_angles[0]));
                for &place in places {
                    histogram[place as usize] += weight;
                }
            }
        }
    }
    total
}
