//! Brings probes to the host a frame or two later, without waiting for the GPU.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard};

use wgpu::{Buffer, BufferSlice, BufferUsages, CommandEncoder};

use super::{PROBE_SIZE, ProbeRows};
use crate::gpu::queue::{self, DeviceFault};
use crate::locks::lock;
use crate::{Error, ErrorKind, Result};

/// Each copy is followed by one of so many numbers, to prove that it has run. On Metal, work that
/// timed out looks finished, and would leave an earlier copy's probes or zeros.
const TICKETS: u32 = 251;

/// Copies probes to the host. It keeps one staging buffer for each copy that was ever in flight at
/// once, and clones share them.
#[derive(Clone, Debug)]
pub struct Readback {
    device: wgpu::Device,
    queue: Option<wgpu::Queue>,
    idle: Arc<Mutex<Vec<Buffer>>>,
    /// The numbers from 1 up, and how many have been handed out.
    tickets: Arc<(Buffer, AtomicU32)>,
}

/// Probes on their way to the host.
#[derive(Debug)]
#[must_use]
pub struct PendingProbes {
    readback: Readback,
    staging: Buffer,
    size: u64,
    ticket: u32,
    /// The lock lets an engine keep this in state that its threads share.
    mapped: Mutex<Receiver<Result<(), wgpu::BufferAsyncError>>>,
}

impl Readback {
    /// A read-back from this device.
    pub fn new(device: &wgpu::Device) -> Self {
        let tickets = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("shbake tickets"),
            size: 4 * u64::from(TICKETS),
            usage: BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        });
        // A lost device maps nothing, which `try_take` then reports.
        if let Ok(mut numbers) = tickets.get_mapped_range_mut(..) {
            numbers.copy_from_slice(bytemuck::cast_slice(&Vec::from_iter(1..=TICKETS)));
        }
        tickets.unmap();
        Self {
            device: device.clone(),
            queue: None,
            idle: Arc::default(),
            tickets: Arc::new((tickets, 0.into())),
        }
    }

    /// Polls with empty submissions to this queue. Use it in a program that aborts on a panic:
    /// wgpu's own poll panics if it is the first to find the device lost, which is otherwise caught.
    #[must_use]
    pub fn polling_through(self, queue: &wgpu::Queue) -> Self {
        Self { queue: Some(queue.clone()), ..self }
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
        let staging = self.staging(size + 4);
        encoder.copy_buffer_to_buffer(probes.buffer(), probes.offset(), &staging, 0, size);
        let (tickets, handed_out) = &*self.tickets;
        let index = handed_out.fetch_add(1, Ordering::Relaxed) % TICKETS;
        encoder.copy_buffer_to_buffer(tickets, 4 * u64::from(index), &staging, size, 4);
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, ..size + 4, move |result| {
            sender.send(result).ok();
        });
        Ok(PendingProbes {
            readback: self.clone(),
            staging,
            size,
            ticket: index + 1,
            mapped: mapped.into(),
        })
    }

    /// Takes the smallest idle buffer that will do. If none will, a new one replaces one of them.
    fn staging(&self, size: u64) -> Buffer {
        let mut idle = self.idle();
        idle.sort_by_key(Buffer::size);
        if let Some(index) = idle.iter().position(|buffer| buffer.size() >= size) {
            return idle.remove(index);
        }
        idle.pop();
        queue::staging(&self.device, size)
    }

    fn poll(&self) -> Result<(), DeviceFault> {
        let device = &self.device;
        queue::check_alive(device)?;
        match &self.queue {
            Some(queue) => queue::poll(device, queue),
            None => match catch_unwind(AssertUnwindSafe(|| device.poll(wgpu::PollType::Poll))) {
                Ok(polled) => polled.map(drop).map_err(DeviceFault::reported),
                // Any other panic comes from one of the program's own callbacks.
                Err(panic) => queue::check_alive(device).map(|()| std::panic::resume_unwind(panic)),
            },
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Buffer>> {
        lock(&self.idle)
    }
}

impl PendingProbes {
    /// The probes if they have arrived, and `None` until then. It polls the device and never waits.
    ///
    /// # Errors
    /// If the device failed, the encoder was dropped unsubmitted, or the probes were taken before.
    pub fn try_take(&mut self) -> Result<Option<Vec<ProbeRows>>> {
        self.readback.poll().map_err(failed)?;
        match lock(&self.mapped).try_recv() {
            Ok(mapped) => mapped.map_err(DeviceFault::reported).map_err(failed)?,
            Err(TryRecvError::Empty) => return Ok(None),
            Err(TryRecvError::Disconnected) => {
                return Err(Error::invalid(
                    "these probes were taken already, or their encoder was never submitted",
                ));
            }
        }
        let mapped = self.staging.get_mapped_range(..self.size + 4);
        let bytes = mapped.map_err(DeviceFault::reported).map_err(failed)?;
        let (probes, ticket) = bytes.split_at(self.size as usize);
        let probes =
            (ticket == self.ticket.to_le_bytes()).then(|| bytemuck::pod_collect_to_vec(probes));
        drop(bytes);
        self.staging.unmap();
        self.readback.idle().push(self.staging.clone());
        probes.map(Some).ok_or_else(|| failed(DeviceFault::Unfinished))
    }
}

fn failed(fault: DeviceFault) -> Error {
    let error = Error::new(ErrorKind::Device, format!("the probes cannot be read back: {fault}"));
    match fault {
        DeviceFault::Reported(cause) => error.caused_by(cause),
        _ => error,
    }
}
