//! Runs one job on a device: it submits what kernels record, feeds them a map, and reads back.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use bytemuck::Pod;
use wgpu::{Buffer, CommandEncoder};

use super::batch::{Batch, MapShape};
use super::primitives::Proof;
use super::queue::{self, DeviceFault};
use super::timing::Stopwatch;
use super::upload::upload;
use super::{ResidentMap, Workshop};
use crate::locks::{into_inner, lock};
use crate::sphere::Mapping;
use crate::texels::Texels;
use crate::{Cancellation, ErrorKind, Result};

pub(crate) struct Driver<'a> {
    pub workshop: &'a Workshop,
    /// The job's map, once it has gone up to stay.
    pub resident: OnceLock<Arc<ResidentMap>>,
    cancellation: &'a Cancellation,
    stopwatch: Option<Stopwatch>,
}

/// Bytes on their way down, and the tally that has to follow them.
pub(crate) struct Reading {
    staging: Buffer,
    expected: u32,
}

/// The GPU's own time for each step, in the order of first use.
pub(crate) type StepTimes = Vec<(&'static str, Duration)>;

impl Driver<'_> {
    /// Runs a job. A failure of the device is its result, whatever the job itself returned.
    pub fn run<T>(
        workshop: &Workshop,
        cancellation: &Cancellation,
        timed: bool,
        job: impl FnOnce(&Driver<'_>) -> Result<T>,
    ) -> Result<(T, StepTimes)> {
        let device = workshop.context.device();
        let driver = Driver {
            workshop,
            resident: OnceLock::new(),
            cancellation,
            stopwatch: Stopwatch::on(device).filter(|_| timed),
        };
        let outcome = queue::catching(device, || {
            Ok::<_, crate::Error>((job(&driver)?, driver.step_times()?))
        });
        let outcome = outcome.unwrap_or_else(|fault| Err(fault.into()));
        match outcome {
            Err(error) if error.kind() == ErrorKind::Device => {
                workshop.has_failed.store(true, Ordering::Relaxed);
                // A loss makes all that follows it look like some other fault.
                Err(queue::check_alive(device).err().map_or(error, Into::into))
            }
            outcome => outcome,
        }
    }

    /// Submits what `record` records. Its time on the GPU is added to that of `step`.
    pub fn submit<T>(
        &self,
        step: &'static str,
        record: impl FnOnce(&mut CommandEncoder) -> Result<T>,
    ) -> Result<T> {
        let mut recorded = None;
        let record =
            |encoder: &mut CommandEncoder| record(encoder).map(|value| recorded = Some(value));
        let timed = |encoder: &mut CommandEncoder| match &self.stopwatch {
            Some(stopwatch) => stopwatch.time(encoder, step, record),
            None => record(encoder),
        };
        self.submit_with_proof(timed, None)?;
        Ok(recorded.expect("it was just recorded"))
    }

    /// Decodes clean texels, and leaves them on the device.
    pub fn keep(&self, texels: &dyn Texels, mapping: &Mapping) -> Result<ResidentMap> {
        let map = Mutex::new(ResidentMap::new(self.workshop, mapping, texels.format()));
        upload(self.workshop, texels, &|stage, _, tiles| {
            self.submit("upload", |encoder| {
                lock(&map).add(encoder, stage, tiles);
                Ok(())
            })
        })?;
        Ok(into_inner(map))
    }

    /// Decodes clean texels, and submits what `record` records for each batch of them. The device
    /// holds one batch at a time.
    pub fn stream(
        &self,
        step: &'static str,
        texels: &dyn Texels,
        mapping: &Mapping,
        record: impl Fn(&mut CommandEncoder, &Batch<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let workshop = self.workshop;
        let map = workshop.constants("map", &[MapShape::new(mapping, texels.format())]);
        let resident = Mutex::new(None);
        upload(workshop, texels, &|stage, bytes, tiles| {
            let mut resident = lock(&resident);
            let samples =
                &*resident.get_or_insert_with(|| workshop.storage("texels", stage.size()));
            self.submit("upload", |encoder| {
                encoder.copy_buffer_to_buffer(stage, 0, samples, 0, bytes);
                Ok(())
            })?;
            let batch = Batch::new(workshop, &map, samples, tiles);
            self.submit(step, |encoder| record(encoder, &batch))
        })
    }

    /// The first `count` values of a buffer, once all earlier submissions have proved to be done.
    pub fn read<T: Pod>(&self, buffer: &Buffer, count: usize) -> Result<Vec<T>> {
        self.read_joined(&[(buffer, count)])
    }

    /// As [`Self::read`], for several buffers one after another.
    pub fn read_joined<T: Pod>(&self, parts: &[(&Buffer, usize)]) -> Result<Vec<T>> {
        let parts = Vec::from_iter(
            parts.iter().map(|&(buffer, count)| (buffer, (count * size_of::<T>()) as u64)),
        );
        self.finish_reading(self.start_reading(&parts)?, bytemuck::pod_collect_to_vec)
    }

    /// Submits the copies of the first so many bytes of each buffer. More can be submitted meanwhile.
    pub fn start_reading(&self, parts: &[(&Buffer, u64)]) -> Result<Reading> {
        let size: u64 = parts.iter().map(|(_, bytes)| bytes).sum();
        let staging =
            queue::staging(self.workshop.context.device(), size + size_of::<u32>() as u64);
        let copy = |encoder: &mut CommandEncoder| {
            let mut offset = 0;
            for &(buffer, bytes) in parts {
                encoder.copy_buffer_to_buffer(buffer, 0, &staging, offset, bytes);
                offset += bytes;
            }
            Ok(())
        };
        let expected = self.submit_with_proof(copy, Some(staging.slice(size..)))?;
        Ok(Reading { staging, expected })
    }

    /// Waits for the bytes, and hands them to `take` where they lie.
    pub fn finish_reading<T>(
        &self,
        Reading { staging, expected }: Reading,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let context = &self.workshop.context;
        let taken = queue::read(context.device(), context.queue(), staging, |bytes| {
            let (values, tally) = bytes.split_at(bytes.len() - size_of::<u32>());
            (tally == expected.to_le_bytes()).then(|| take(values))
        })?;
        Ok(taken.ok_or(DeviceFault::Unfinished)?)
    }

    /// Returns the tally that is copied to `tally`, if all has gone well.
    fn submit_with_proof(
        &self,
        record: impl FnOnce(&mut CommandEncoder) -> Result<()>,
        tally: Option<wgpu::BufferSlice<'_>>,
    ) -> Result<u32> {
        self.cancellation.check()?;
        let context = &self.workshop.context;
        Proof::vouch_for(context, |proof| {
            queue::submit(context.device(), context.queue(), |encoder| {
                record(encoder)?;
                Ok(proof.close(context, encoder, tally)?)
            })
        })
    }

    fn step_times(&self) -> Result<StepTimes> {
        let Some(stopwatch) = &self.stopwatch else { return Ok(Vec::new()) };
        let mut resolved = None;
        let resolve = |encoder: &mut CommandEncoder| {
            resolved = Some(stopwatch.resolve(encoder));
            Ok(())
        };
        self.submit_with_proof(resolve, None)?;
        let (ticks, count) = resolved.expect("it was just recorded");
        Ok(stopwatch.totals(&self.read(&ticks, count)?, self.workshop.context.queue()))
    }
}
