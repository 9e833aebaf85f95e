//! The upload ring: decoding threads copy their bands straight into mapped buffers, and whoever
//! fills one hands it on. Texels keep their stored format.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};

use wgpu::{Buffer, BufferUsages};

use super::Workshop;
use super::batch::{TILE_ROWS, Tile};
use super::primitives::Context;
use super::queue::{DeviceFault, PendingMap, catching};
use crate::Result;
use crate::locks::lock;
use crate::texels::{Band, Texels};

const STAGE_BYTES: u64 = 4 << 20;

/// A thread waits for the GPU instead of taking more memory once this many buffers are with it.
const MOST_IN_FLIGHT: usize = 4;

/// So many buffers are kept for the next map, as making one takes longer than filling it.
const MOST_IDLE: usize = 24;

/// Buffers of [`STAGE_BYTES`] that earlier maps have left, the oldest first.
#[derive(Default)]
pub(super) struct IdleStages(Mutex<VecDeque<PendingMap>>);

/// Submits a copy of so many bytes out of a filled buffer, which holds these tiles.
type Consumer<'a> = dyn Fn(&Buffer, u64, &[Tile]) -> Result<()> + Sync + 'a;

/// Streams clean texels through the ring. `consume` is called from the decoding threads.
pub(super) fn upload(
    workshop: &Workshop,
    texels: &dyn Texels,
    consume: &Consumer<'_>,
) -> Result<()> {
    let (context, (width, height), format) = (&workshop.context, texels.size(), texels.format());
    let row_bytes = u64::from(width) * (format.planes() * format.sample_bytes()) as u64;
    let all_bytes = tile_bytes(row_bytes, 1) * u64::from(height);
    let stage_bytes = STAGE_BYTES.min(all_bytes).max(tile_bytes(row_bytes, TILE_ROWS));
    let idle = (stage_bytes == STAGE_BYTES).then_some(&workshop.idle_stages);
    let ring = Ring { context, idle, row_bytes, stage_bytes, consume, stages: Mutex::default() };
    texels.stream(&|band| {
        catching(context.device(), || band.split(TILE_ROWS).try_for_each(|tile| ring.push(&tile)))?
    })?;
    let Stages { open, mut in_flight } = std::mem::take(&mut *ring.stages());
    for stage in open {
        in_flight.push_back(ring.flush(stage)?);
    }
    if let Some(IdleStages(idle)) = idle {
        let mut idle = lock(idle);
        idle.extend(in_flight);
        idle.truncate(MOST_IDLE);
    }
    Ok(())
}

/// A mapped range starts at a multiple of 8.
fn tile_bytes(row_bytes: u64, rows: u32) -> u64 {
    (row_bytes * u64::from(rows)).next_multiple_of(8)
}

struct Ring<'a> {
    context: &'a Context,
    idle: Option<&'a IdleStages>,
    row_bytes: u64,
    stage_bytes: u64,
    consume: &'a Consumer<'a>,
    stages: Mutex<Stages>,
}

/// The buffers that no thread is writing to.
#[derive(Default)]
struct Stages {
    open: Vec<Stage>,
    in_flight: VecDeque<PendingMap>,
}

struct Stage {
    buffer: Buffer,
    used: u64,
    tiles: Vec<Tile>,
}

impl Ring<'_> {
    fn stages(&self) -> MutexGuard<'_, Stages> {
        lock(&self.stages)
    }

    fn push(&self, band: &Band<'_>) -> Result<()> {
        let mut stage = self.take_stage()?;
        self.write(&mut stage, band)?;
        let has_room = stage.used + tile_bytes(self.row_bytes, TILE_ROWS) <= self.stage_bytes;
        // A kernel may start a workgroup for each tile.
        let most_tiles = self.context.limits().max_compute_workgroups_per_dimension as usize;
        if has_room && stage.tiles.len() < most_tiles {
            self.stages().open.push(stage);
        } else {
            let pending = self.flush(stage)?;
            self.stages().in_flight.push_back(pending);
        }
        Ok(())
    }

    /// A mapped buffer with room for a tile.
    fn take_stage(&self) -> Result<Stage> {
        let mut stages = self.stages();
        if let Some(stage) = stages.open.pop() {
            return Ok(stage);
        }
        let is_full = stages.in_flight.len() >= MOST_IN_FLIGHT;
        let oldest = stages.in_flight.pop_front_if(|_| is_full);
        drop(stages);
        let buffer = match oldest.or_else(|| lock(&self.idle?.0).pop_front()) {
            Some(pending) => pending.wait(self.context.device(), self.context.queue())?,
            None => self.context.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some("shbake upload ring"),
                size: self.stage_bytes,
                usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            }),
        };
        Ok(Stage { buffer, used: 0, tiles: Vec::new() })
    }

    fn write(&self, stage: &mut Stage, band: &Band<'_>) -> Result<()> {
        let (start, bytes) = (stage.used, tile_bytes(self.row_bytes, band.rows));
        let mapped = stage.buffer.get_mapped_range_mut(start..start + bytes);
        let mut mapped = mapped.map_err(DeviceFault::reported)?;
        let size = band.format().sample_bytes();
        let planes =
            band.row_range().flat_map(|y| (0..band.format().planes()).map(move |plane| (y, plane)));
        for (number, (y, plane)) in planes.enumerate() {
            let run = band.indices(plane, y, 0..band.width);
            let source = &band.samples.bytes()[run.start * size..run.end * size];
            mapped
                .slice(number * source.len()..(number + 1) * source.len())
                .copy_from_slice(source);
        }
        let offset = (start / size as u64) as u32;
        stage.tiles.push(Tile { offset, first_row: band.first_row, rows: band.rows });
        stage.used += bytes;
        Ok(())
    }

    fn flush(&self, stage: Stage) -> Result<PendingMap> {
        stage.buffer.unmap();
        (self.consume)(&stage.buffer, stage.used, &stage.tiles)?;
        Ok(PendingMap::start(stage.buffer, wgpu::MapMode::Write))
    }
}
