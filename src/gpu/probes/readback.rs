//! Brings probes to the host a frame or two later, without waiting for the GPU.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wgpu::{Buffer, BufferSlice, BufferUsages, CommandEncoder};

use super::{PROBE_SIZE, ProbeRows};
use crate::{Error, ErrorKind, Result};

/// Copies probes to the host. It keeps one staging buffer for each copy that was ever in flight at
/// once, and clones share them.
#[derive(Clone, Debug)]
pub struct Readback {
    device: wgpu::Device,
    idle: Arc<Mutex<Vec<Buffer>>>,
}

/// Probes on their way to the host.
#[derive(Debug)]
#[must_use]
pub struct PendingProbes {
    readback: Readback,
    staging: Buffer,
    size: u64,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    /// A read-back from this device.
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), idle: Arc::default() }
    }

    /// Records a copy of `probes`, which starts on its way when the encoder is submitted.
    ///
    /// # Errors
    /// If the buffer lacks `COPY_SRC` usage, or the slice is not a whole number of probes.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        probes: BufferSlice<'_>,
    ) -> Result<PendingProbes> {
        let size = probes.size();
        if !probes.buffer().usage().contains(BufferUsages::COPY_SRC) {
            return Err(Error::invalid(
                "the probes cannot be copied; create their buffer with BufferUsages::COPY_SRC",
            ));
        }
        if size == 0 || !size.is_multiple_of(PROBE_SIZE) || !probes.offset().is_multiple_of(16) {
            return Err(Error::invalid(format!(
                "{size} bytes from {} are not whole probes; pass a multiple of {PROBE_SIZE} bytes \
                 from a multiple of 16",
                probes.offset()
            )));
        }
        let staging = self.staging(size);
        encoder.copy_buffer_to_buffer(probes.buffer(), probes.offset(), &staging, 0, size);
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, ..size, move |result| {
            sender.send(result).ok();
        });
        Ok(PendingProbes { readback: self.clone(), staging, size, mapped })
    }

    /// Takes the smallest idle buffer that will do. If none will, a new one replaces one of them.
    fn staging(&self, size: u64) -> Buffer {
        let mut idle = self.idle();
        idle.sort_by_key(Buffer::size);
        if let Some(index) = idle.iter().position(|buffer| buffer.size() >= size) {
            return idle.remove(index);
        }
        idle.pop();
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("shbake read-back"),
            size,
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Buffer>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PendingProbes {
    /// The probes if they have arrived, and `None` until then. It polls the device and never waits.
    ///
    /// # Errors
    /// If the device failed, the encoder was dropped unsubmitted, or the probes were taken before.
    pub fn try_take(&mut self) -> Result<Option<Vec<ProbeRows>>> {
        self.readback.device.poll(wgpu::PollType::Poll).map_err(failed)?;
        match self.mapped.try_recv() {
            Ok(mapped) => mapped.map_err(failed)?,
            Err(TryRecvError::Empty) => return Ok(None),
            Err(TryRecvError::Disconnected) => {
                return Err(Error::invalid(
                    "these probes were taken already, or their encoder was never submitted",
                ));
            }
        }
        let bytes = self.staging.get_mapped_range(..self.size).map_err(failed)?;
        let probes = bytemuck::pod_collect_to_vec::<u8, ProbeRows>(&bytes);
        drop(bytes);
        self.staging.unmap();
        self.readback.idle().push(self.staging.clone());
        Ok(Some(probes))
    }
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Device, format!("the probes cannot be read back: {error}"))
}
