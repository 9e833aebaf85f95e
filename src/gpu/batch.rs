//! A map's texels as kernels bind them, a batch at a time. `shaders/common/texels.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::Workshop;
use crate::sphere::Mapping;
use crate::texels::SampleFormat;

pub(crate) const TILE_ROWS: u32 = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MapShape {
    pub width: u32,
    pub height: u32,
    pub sample_bytes: u32,
    pub texel_area: f32,
}

impl MapShape {
    pub fn new(mapping: &Mapping, format: SampleFormat) -> Self {
        let Mapping { width, height, texel_area, .. } = *mapping;
        Self {
            width,
            height,
            sample_bytes: format.sample_bytes() as u32,
            texel_area: texel_area as f32,
        }
    }
}

/// Up to [`TILE_ROWS`] whole rows of one band.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tile {
    /// In samples.
    pub offset: u32,
    pub first_row: u32,
    pub rows: u32,
}

/// Some tiles of a map, in no particular order.
pub(crate) struct Batch<'a> {
    map: &'a Buffer,
    pub table: Buffer,
    pub samples: &'a Buffer,
    pub tiles: &'a [Tile],
}

impl<'a> Batch<'a> {
    pub fn new(
        workshop: &Workshop,
        map: &'a Buffer,
        samples: &'a Buffer,
        tiles: &'a [Tile],
    ) -> Self {
        Self { map, table: workshop.constants("tiles", tiles), samples, tiles }
    }

    /// In parts of at most so many tiles.
    pub fn split(&self, workshop: &Workshop, tiles: u32) -> impl Iterator<Item = Self> {
        self.tiles
            .chunks(tiles as usize)
            .map(|tiles| Self::new(workshop, self.map, self.samples, tiles))
    }

    pub fn tile_count(&self) -> u32 {
        self.tiles.len() as u32
    }

    /// The three buffers that the shader declares (uniform, read, read), then a kernel's own.
    pub fn buffers_and(&'a self, own: &[&'a Buffer]) -> Vec<&'a Buffer> {
        [&[self.map, &self.table, self.samples], own].concat()
    }
}
