//! The upload ring: decoding threads copy their bands straight into mapped buffers, and whoever
//! fills one submits it. Texels keep their stored format.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::device::device_error;
use super::job::{Job, Mapping};
use crate::Result;
use crate::texels::{Band, SampleFormat, Texels};

/// As in `shaders/common/texels.wgsl`.
pub(crate) const TILE_ROWS: u32 = 8;

const STAGE_BYTES: u64 = 4 << 20;

/// A thread waits for the GPU instead of taking more memory once this many buffers are with it.
const MOST_IN_FLIGHT: usize = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tile {
    /// In quads of one plane.
    pub offset: u32,
    pub first_row: u32,
    pub rows: u32,
}

/// How a map's rows lie in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    format: SampleFormat,
    width: u32,
    height: u32,
}

impl Packing {
    pub fn of(texels: &dyn Texels) -> Self {
        let (width, height) = texels.size();
        Self { format: texels.format(), width, height }
    }

    pub fn quad_bytes(self) -> u64 {
        4 * self.format.sample_bytes() as u64
    }

    fn plane_bytes(self) -> u64 {
        u64::from(self.width.div_ceil(4)) * self.quad_bytes()
    }

    fn bytes(self, rows: u32) -> u64 {
        // A mapped range starts at a multiple of 8.
        (u64::from(rows) * self.format.planes() as u64 * self.plane_bytes()).next_multiple_of(8)
    }

    pub fn total_bytes(self) -> u64 {
        self.bytes(1) * u64::from(self.height)
    }

    /// The size of the ring's buffers: no upload is larger.
    pub fn stage_bytes(self) -> u64 {
        STAGE_BYTES.min(self.total_bytes()).max(self.bytes(TILE_ROWS))
    }
}

/// A filled buffer of the ring, ready to be copied from.
pub(super) struct Upload<'a> {
    pub buffer: &'a wgpu::Buffer,
    pub bytes: u64,
    pub tiles: &'a [Tile],
}

/// Submits a copy out of an upload, and returns that submission.
type Consumer<'a> = dyn Fn(Upload<'_>) -> Result<wgpu::SubmissionIndex> + Sync + 'a;

/// Streams clean texels through the ring. `consume` is called from the decoding threads.
pub(super) fn upload(job: &Job<'_>, texels: &dyn Texels, consume: &Consumer<'_>) -> Result<()> {
    let ring = Ring { job, packing: Packing::of(texels), consume, stages: Mutex::default() };
    texels.stream(&|band| band.split(TILE_ROWS).try_for_each(|tile| ring.push(&tile)))?;
    let open = std::mem::take(&mut ring.stages().open);
    for stage in open {
        ring.flush(&stage)?;
    }
    Ok(())
}

struct Ring<'a> {
    job: &'a Job<'a>,
    packing: Packing,
    consume: &'a Consumer<'a>,
    stages: Mutex<Stages>,
}

/// The buffers that no thread is writing to.
#[derive(Default)]
struct Stages {
    open: Vec<Stage>,
    in_flight: VecDeque<(wgpu::Buffer, Mapping)>,
}

struct Stage {
    buffer: wgpu::Buffer,
    used: u64,
    tiles: Vec<Tile>,
}

impl Ring<'_> {
    fn stages(&self) -> MutexGuard<'_, Stages> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn push(&self, band: &Band<'_>) -> Result<()> {
        let mut stage = self.take_stage()?;
        self.write(&mut stage, band)?;
        let has_room = stage.used + self.packing.bytes(TILE_ROWS) <= stage.buffer.size();
        if has_room && stage.tiles.len() < usize::from(u16::MAX) {
            self.stages().open.push(stage);
        } else {
            let submission = self.flush(&stage)?;
            let mapping = self.job.start_mapping(&stage.buffer, wgpu::MapMode::Write, submission);
            self.stages().in_flight.push_back((stage.buffer, mapping));
        }
        Ok(())
    }

    /// A mapped buffer with room for a tile.
    fn take_stage(&self) -> Result<Stage> {
        let mut stages = self.stages();
        if let Some(stage) = stages.open.pop() {
            return Ok(stage);
        }
        let oldest = if stages.in_flight.len() >= MOST_IN_FLIGHT {
            stages.in_flight.pop_front()
        } else {
            None
        };
        drop(stages);
        let buffer = match oldest {
            Some((buffer, mapping)) => self.job.finish_mapping(mapping).map(|()| buffer)?,
            None => self.job.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("upload ring"),
                size: self.packing.stage_bytes(),
                usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            }),
        };
        self.job.check()?;
        Ok(Stage { buffer, used: 0, tiles: Vec::new() })
    }

    fn write(&self, stage: &mut Stage, band: &Band<'_>) -> Result<()> {
        let (start, bytes) = (stage.used, self.packing.bytes(band.rows));
        let mut mapped =
            stage.buffer.get_mapped_range_mut(start..start + bytes).map_err(device_error)?;
        let plane_bytes = self.packing.plane_bytes() as usize;
        let planes =
            band.row_range().flat_map(|y| (0..band.format().planes()).map(move |plane| (y, plane)));
        for (number, (y, plane)) in planes.enumerate() {
            let run = band.indices(plane, y, 0..band.width);
            let size = band.format().sample_bytes();
            let source = &band.samples.bytes()[run.start * size..run.end * size];
            let at = number * plane_bytes;
            mapped.slice(at..at + source.len()).copy_from_slice(source);
            mapped.slice(at + source.len()..at + plane_bytes).fill(0);
        }
        let offset = (start / self.packing.quad_bytes()) as u32;
        stage.tiles.push(Tile { offset, first_row: band.first_row, rows: band.rows });
        stage.used += bytes;
        Ok(())
    }

    fn flush(&self, stage: &Stage) -> Result<wgpu::SubmissionIndex> {
        stage.buffer.unmap();
        (self.consume)(Upload { buffer: &stage.buffer, bytes: stage.used, tiles: &stage.tiles })
    }
}
