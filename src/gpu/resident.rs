//! A map that stays on the device in its stored format, in slabs of rows that each fit a binding.
//!
//! A tile's place follows from its first row, so that no sum depends on the order of arrival.

use wgpu::{Buffer, CommandEncoder};

use super::Workshop;
use super::batch::{Batch, MapShape, TILE_ROWS, Tile};
use crate::sphere::Mapping;
use crate::texels::SampleFormat;

/// Byte offsets stay well within 32 bits.
const LARGEST_SLAB: u64 = 256 << 20;

/// A kernel may start a workgroup for each tile.
const MOST_ROWS: u32 = 1 << 15;

pub(crate) struct ResidentMap {
    shape: Buffer,
    sample_bytes: u64,
    row_bytes: u64,
    /// From one row's place to the next.
    row_pitch: u64,
    slab_rows: u32,
    slabs: Vec<(Buffer, Vec<Tile>)>,
}

impl ResidentMap {
    pub fn new(workshop: &Workshop, mapping: &Mapping, format: SampleFormat) -> Self {
        let sample_bytes = format.sample_bytes() as u64;
        let row_bytes = u64::from(mapping.width) * format.planes() as u64 * sample_bytes;
        let row_pitch = row_bytes.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        // A slab's last tile may reach past its share of the rows.
        let room = (workshop.largest_binding().min(LARGEST_SLAB) / row_pitch) as u32;
        let slab_rows = room.saturating_sub(TILE_ROWS).clamp(1, MOST_ROWS);
        let slab = |top: u32| {
            (
                workshop.storage(
                    "map",
                    row_pitch * u64::from((slab_rows + TILE_ROWS).min(mapping.height - top)),
                ),
                Vec::new(),
            )
        };
        let slabs = (0..mapping.height).step_by(slab_rows as usize).map(slab).collect();
        Self {
            shape: workshop.constants("map", &[MapShape::new(mapping, format)]),
            sample_bytes,
            row_bytes,
            row_pitch,
            slab_rows,
            slabs,
        }
    }

    /// Records the copies of some tiles out of a buffer.
    pub fn add(&mut self, encoder: &mut CommandEncoder, samples: &Buffer, tiles: &[Tile]) {
        for tile in tiles {
            let (slab, kept) = &mut self.slabs[(tile.first_row / self.slab_rows) as usize];
            let place = u64::from(tile.first_row % self.slab_rows) * self.row_pitch;
            let start = u64::from(tile.offset) * self.sample_bytes;
            let bytes = (u64::from(tile.rows) * self.row_bytes)
                .next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
            encoder.copy_buffer_to_buffer(samples, start, slab, place, bytes);
            kept.push(Tile { offset: (place / self.sample_bytes) as u32, ..*tile });
        }
    }

    /// Each slab that has any tiles.
    pub fn batches<'a>(&'a self, workshop: &Workshop) -> Vec<Batch<'a>> {
        let slabs = self.slabs.iter().filter(|(_, tiles)| !tiles.is_empty());
        slabs.map(|(samples, tiles)| Batch::new(workshop, &self.shape, samples, tiles)).collect()
    }
}
