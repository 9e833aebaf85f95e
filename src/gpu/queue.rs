//! The only code that submits to a queue and waits for it. Whatever the device does, it returns.
//!
//! `Device::poll` panics on a lost device, so waiting is done with empty submissions, which make
//! wgpu look at the device's progress just the same.

use std::fmt;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::{Error, ErrorKind, Setting, message};

/// How a device has failed.
#[derive(Debug)]
pub(crate) enum DeviceFault {
    Lost,
    /// Work was dropped without an error.
    Unfinished,
    Reported(Box<dyn std::error::Error + Send + Sync>),
}

impl DeviceFault {
    pub fn reported(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Reported(Box::new(error))
    }
}

impl fmt::Display for DeviceFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lost => f.write_str("the device was lost"),
            Self::Unfinished => f.write_str("some of its work never finished"),
            Self::Reported(error) => error.fmt(f),
        }
    }
}

impl From<DeviceFault> for Error {
    fn from(fault: DeviceFault) -> Self {
        let cpu = Setting::Device.to(["cpu"]);
        let error = Self::new(
            ErrorKind::Device,
            message!("the GPU failed: {fault}; try again, or use ", cpu),
        );
        match fault {
            DeviceFault::Reported(cause) => error.caused_by(cause),
            _ => error,
        }
    }
}

/// Runs `work`, and returns the error that wgpu would otherwise hand to the device's owner, or
/// panic with. It sees this thread's errors alone.
pub(super) fn catching<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> T,
) -> Result<T, DeviceFault> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let [memory, internal, validation] =
        [OutOfMemory, Internal, Validation].map(|filter| device.push_error_scope(filter));
    let done = work();
    let errors = [validation, internal, memory].map(|scope| pollster::block_on(scope.pop()));
    // What could not be allocated makes each use of it a validation error, so it comes first.
    errors
        .into_iter()
        .rev()
        .flatten()
        .next()
        .map_or(Ok(done), |error| Err(DeviceFault::reported(error)))
}

/// wgpu tells of a loss only through a callback, which belongs to the device's owner. But WebGPU
/// has a lost device report no more errors, so one that lets a mistake pass is lost.
pub(super) fn check_alive(device: &wgpu::Device) -> Result<(), DeviceFault> {
    let useless = wgpu::BufferDescriptor {
        label: None,
        size: 0,
        usage: wgpu::BufferUsages::empty(),
        mapped_at_creation: false,
    };
    catching(device, || drop(device.create_buffer(&useless)))
        .err()
        .map(drop)
        .ok_or(DeviceFault::Lost)
}

/// Submits what `record` records, unless that fails.
pub(super) fn submit<E: From<DeviceFault>>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<(), E>,
) -> Result<(), E> {
    let commands = catching(device, || {
        let mut encoder = device.create_command_encoder(&Default::default());
        record(&mut encoder).map(|()| encoder.finish())
    })??;
    Ok(catching(device, || _ = queue.submit([commands]))?)
}

/// Lets wgpu call the callbacks of all that has finished.
pub(super) fn poll(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), DeviceFault> {
    catching(device, || _ = queue.submit([]))
}

/// A buffer that will be mapped once the submissions that use it are done.
pub(super) struct PendingMap {
    buffer: wgpu::Buffer,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl PendingMap {
    pub fn start(buffer: wgpu::Buffer, mode: wgpu::MapMode) -> Self {
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(mode, .., move |result| drop(sender.send(result)));
        Self { buffer, mapped }
    }

    pub fn wait(
        self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
    ) -> Result<wgpu::Buffer, DeviceFault> {
        let started = Instant::now();
        loop {
            poll(device, queue)?;
            // Pauses grow with the wait, so they add a sixteenth to it, and submissions stay few.
            let pause =
                (started.elapsed() / 16).clamp(Duration::from_micros(10), Duration::from_secs(1));
            let outcome = self.mapped.recv_timeout(pause);
            check_alive(device)?;
            match outcome {
                Ok(mapped) => return mapped.map(|()| self.buffer).map_err(DeviceFault::reported),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(DeviceFault::Unfinished),
            }
        }
    }
}

/// A buffer to copy to and then [`read`].
pub(super) fn staging(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("shbake read-back"),
        size,
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// Waits for the copies to a [`staging`] buffer, and hands its bytes to `take`.
pub(super) fn read<T>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    staging: wgpu::Buffer,
    take: impl FnOnce(&[u8]) -> T,
) -> Result<T, DeviceFault> {
    let staging = PendingMap::start(staging, wgpu::MapMode::Read).wait(device, queue)?;
    let bytes = staging.get_mapped_range(..).map_err(DeviceFault::reported)?;
    Ok(take(&bytes))
}
