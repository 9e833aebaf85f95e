//! One job's use of a device: buffers, submissions, read-backs and the time that they took.

use std::ops::Deref;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::device::{Gpu, device_error};
use super::primitives::{Binding, Kernel};
use crate::Result;

pub(crate) struct Job<'a> {
    gpu: &'a Gpu,
    /// Two timestamps for each submission, if they are wanted.
    timestamps: Option<Mutex<Vec<(&'static str, wgpu::QuerySet)>>>,
}

/// A buffer that is on its way to being mapped.
pub(super) struct Mapping {
    submission: wgpu::SubmissionIndex,
    done: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Deref for Job<'_> {
    type Target = Gpu;

    fn deref(&self) -> &Gpu {
        self.gpu
    }
}

impl<'a> Job<'a> {
    pub fn new(gpu: &'a Gpu, timed: bool) -> Self {
        let timed = timed
            && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
        Self { gpu, timestamps: timed.then(Mutex::default) }
    }

    /// A buffer of zeros for kernels to work in, which can also be copied to and from.
    pub fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        self.buffer(
            label,
            size,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        )
    }

    /// A table or parameters, to be bound as storage or as a uniform.
    pub fn constants<T: Pod>(&self, label: &str, values: &[T]) -> wgpu::Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let buffer = self.buffer(label, bytes.len() as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// Records one dispatch, with whole buffers bound to group 0 from binding 0 up.
    pub fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        kernel: &Kernel,
        buffers: &[&wgpu::Buffer],
        [x, y]: [u32; 2],
    ) -> Result<()> {
        let bindings: Vec<_> = buffers.iter().copied().map(Binding::whole).collect();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        kernel.set(&self.context, &mut pass, &bindings.iter().collect::<Vec<_>>())?;
        pass.dispatch_workgroups(x, y, 1);
        Ok(())
    }

    /// Records and submits commands. Their time on the GPU is added to that of `step`.
    pub fn submit(
        &self,
        step: &'static str,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<wgpu::SubmissionIndex> {
        let Some(timestamps) = &self.timestamps else { return self.submit_untimed(record) };
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some(step),
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        };
        let queries = self.device.create_query_set(&descriptor);
        let submission = self.submit_untimed(|encoder| {
            encoder.write_timestamp(&queries, 0);
            record(encoder)?;
            encoder.write_timestamp(&queries, 1);
            Ok(())
        })?;
        timestamps.lock().unwrap_or_else(PoisonError::into_inner).push((step, queries));
        Ok(submission)
    }

    fn submit_untimed(
        &self,
        record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
    ) -> Result<wgpu::SubmissionIndex> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let recorded = record(&mut encoder);
        // A failed device makes everything after it look like misuse, so it is reported first.
        self.check().and(recorded)?;
        let submission = self.queue.submit([encoder.finish()]);
        self.check()?;
        submission.ok_or_else(|| device_error("commands were refused"))
    }

    /// The first `count` values of a buffer, once all earlier submissions are done.
    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer, count: usize) -> Result<Vec<T>> {
        let size = (count * size_of::<T>()) as u64;
        if size == 0 {
            return Ok(Vec::new());
        }
        let staging =
            self.buffer("read-back", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let submission = self.submit_untimed(|encoder| {
            encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, size);
            Ok(())
        })?;
        self.finish_mapping(self.start_mapping(&staging, wgpu::MapMode::Read, submission))?;
        let bytes = staging.get_mapped_range(..).map_err(device_error)?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }

    /// `submission` is the last one that uses the buffer.
    pub(super) fn start_mapping(
        &self,
        buffer: &wgpu::Buffer,
        mode: wgpu::MapMode,
        submission: wgpu::SubmissionIndex,
    ) -> Mapping {
        let (sender, done) = mpsc::channel();
        buffer.map_async(mode, .., move |result| drop(sender.send(result)));
        Mapping { submission, done }
    }

    pub(super) fn finish_mapping(&self, mapping: Mapping) -> Result<()> {
        // Another thread's poll may have taken the callback and not called it yet.
        loop {
            self.wait_for(mapping.submission.clone())?;
            match mapping.done.recv_timeout(Duration::from_micros(200)) {
                Ok(mapped) => return mapped.map_err(device_error),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => {
                    return Err(device_error("a buffer was not mapped"));
                }
            }
        }
    }

    /// The total time of each step since the last call, in the order of first use.
    pub fn take_times(&self) -> Result<Vec<(&'static str, Duration)>> {
        const STRIDE: u64 = wgpu::QUERY_RESOLVE_BUFFER_ALIGNMENT;
        let Some(timestamps) = &self.timestamps else { return Ok(Vec::new()) };
        let timestamps =
            std::mem::take(&mut *timestamps.lock().unwrap_or_else(PoisonError::into_inner));
        let size = STRIDE * timestamps.len() as u64;
        let resolved =
            self.buffer("timestamps", size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        self.submit_untimed(|encoder| {
            for (i, (_, queries)) in timestamps.iter().enumerate() {
                encoder.resolve_query_set(queries, 0..2, &resolved, STRIDE * i as u64);
            }
            Ok(())
        })?;
        let ticks = self.read::<[u64; STRIDE as usize / 8]>(&resolved, timestamps.len())?;
        let mut totals: Vec<(&'static str, Duration)> = Vec::new();
        for ((step, _), [start, end, ..]) in timestamps.into_iter().zip(ticks) {
            let nanoseconds =
                end.saturating_sub(start) as f64 * f64::from(self.queue.get_timestamp_period());
            let time = Duration::from_nanos(nanoseconds as u64);
            match totals.iter_mut().find(|(name, _)| *name == step) {
                Some((_, total)) => *total += time,
                None => totals.push((step, time)),
            }
        }
        Ok(totals)
    }
}
