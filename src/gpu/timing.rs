//! Timestamps around each submission of a job.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::driver::StepTimes;
use crate::Result;
use crate::locks::lock;

/// The submissions that share a set of queries.
const SPANS_IN_SET: usize = 1024;

pub(super) struct Stopwatch {
    device: wgpu::Device,
    spans: Mutex<Spans>,
}

#[derive(Default)]
struct Spans {
    steps: Vec<&'static str>,
    sets: Vec<wgpu::QuerySet>,
}

impl Stopwatch {
    /// `None` on a device without timestamps.
    pub fn on(device: &wgpu::Device) -> Option<Self> {
        let needed =
            wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        device
            .features()
            .contains(needed)
            .then(|| Self { device: device.clone(), spans: Mutex::default() })
    }

    fn spans(&self) -> MutexGuard<'_, Spans> {
        lock(&self.spans)
    }

    pub fn time(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        step: &'static str,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<()> {
        let Spans { steps, sets } = &mut *self.spans();
        if sets.len() * SPANS_IN_SET == steps.len() {
            sets.push(self.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("shbake timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count: 2 * SPANS_IN_SET as u32,
            }));
        }
        let (set, start) =
            (&sets[steps.len() / SPANS_IN_SET], 2 * (steps.len() % SPANS_IN_SET) as u32);
        encoder.write_timestamp(set, start);
        record(encoder)?;
        encoder.write_timestamp(set, start + 1);
        steps.push(step);
        Ok(())
    }

    /// A buffer with the start and the end of each span, and their number.
    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) -> (wgpu::Buffer, usize) {
        let Spans { steps, sets } = &*self.spans();
        let ticks = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("shbake timestamps"),
            size: 16 * steps.len() as u64,
            usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        for (number, (set, steps)) in sets.iter().zip(steps.chunks(SPANS_IN_SET)).enumerate() {
            let offset = (16 * SPANS_IN_SET * number) as u64;
            encoder.resolve_query_set(set, 0..2 * steps.len() as u32, &ticks, offset);
        }
        (ticks, steps.len())
    }

    pub fn totals(&self, ticks: &[[u64; 2]], queue: &wgpu::Queue) -> StepTimes {
        let mut totals = StepTimes::new();
        for (&step, [start, end]) in self.spans().steps.iter().zip(ticks) {
            let nanoseconds =
                end.saturating_sub(*start) as f64 * f64::from(queue.get_timestamp_period());
            let time = Duration::from_nanos(nanoseconds as u64);
            match totals.iter_mut().find(|(name, _)| *name == step) {
                Some((_, total)) => *total += time,
                None => totals.push((step, time)),
            }
        }
        totals
    }
}
