//! Packing on the CPU: tiles come in any order, and a strip leaves with its last one.

use std::f32::consts::PI;
use std::sync::Mutex;

use fearless_simd::prelude::*;
use glam::{DVec3, Vec3};

use super::judge::Surroundings;
use super::{Order, Packing, Strips, TILE_SIDE, Tally, light_of_rows};
use crate::Result;
use crate::color::{LUMINANCE, within_gamut};
use crate::kernels::{Processor, astc, bc6h};
use crate::locks::lock;
use crate::memory::zeroed_result;
use crate::simd::vectorized;
use crate::sphere::{Projection, cube};

const SIDE: usize = TILE_SIDE as usize;

type Plane = [[f32; SIDE]; SIDE];

/// Red, green and blue.
pub(crate) struct FloatTile([Plane; 3]);

impl FloatTile {
    pub const BLACK: Self = Self([[[0.0; SIDE]; SIDE]; 3]);

    /// x counts in the image, and y in the strip.
    #[inline(always)]
    pub fn set(&mut self, [x, y]: [u32; 2], rgb: [f32; 3]) {
        for (plane, value) in self.0.iter_mut().zip(rgb) {
            plane[y as usize % SIDE][x as usize % SIDE] = value;
        }
    }

    /// What an earlier tile has left beyond this one's size becomes black.
    fn trim(&mut self, columns: usize, rows: usize) {
        for (y, row) in self.0.iter_mut().flat_map(|plane| plane.iter_mut().enumerate()) {
            row[if y < rows { columns } else { 0 }..].fill(0.0);
        }
    }

    #[inline(always)]
    fn change(&mut self, mut change: impl FnMut(usize, DVec3) -> DVec3) {
        let [r, g, b] = self.0.each_mut().map(|plane| plane.as_flattened_mut());
        for i in 0..SIDE * SIDE {
            let changed = change(i, DVec3::new(r[i].into(), g[i].into(), b[i].into()));
            [r[i], g[i], b[i]] = [changed.x as f32, changed.y as f32, changed.z as f32];
        }
    }

    /// The sign is the top bit, so negative values are above infinity here.
    #[inline(always)]
    fn highest_bits(&self, mask: u32) -> u32 {
        self.0
            .as_flattened()
            .as_flattened()
            .iter()
            .fold(0, |highest, value| highest.max(value.to_bits() & mask))
    }

    #[inline(always)]
    fn light(&self, areas: &Plane) -> [f32; 3] {
        let mut light = [0.0; 3];
        for (light, plane) in light.iter_mut().zip(&self.0) {
            let mut sums = [0.0; SIDE];
            for (row, areas) in plane.iter().zip(areas) {
                (0..SIDE).for_each(|x| sums[x] += row[x] * areas[x]);
            }
            *light = sums.iter().sum();
        }
        light
    }
}

#[derive(Default)]
struct OpenStrip {
    bytes: Vec<u8>,
    /// With their numbers.
    tiles: Vec<(u32, Tally)>,
    total: Tally,
}

pub(crate) struct Packer<'a> {
    on: Processor<'a>,
    pub order: Order<'a>,
    strips: Strips,
    open: Vec<Mutex<OpenStrip>>,
    /// Memory that has been used is faster to fill than new memory.
    spare: Mutex<Vec<Vec<u8>>>,
}

impl<'a> Packer<'a> {
    pub fn new(on: Processor<'a>, order: Order<'a>) -> Self {
        let strips = Strips::of(&order.image);
        let open = (0..strips.count()).map(|_| Mutex::default()).collect();
        Self { on, order, strips, open, spare: Mutex::default() }
    }

    pub fn put(&self, number: u32, tile: &mut FloatTile) -> Result<()> {
        let (Order { packing, setting, .. }, (columns, rows)) =
            (self.order, self.strips.tile(number));
        self.on.advance((columns.len() * rows.len()) as u64 * Order::cost(packing))?;
        if columns.len() * rows.len() < SIDE * SIDE {
            tile.trim(columns.len(), rows.len());
        }
        let mut packed = [[0; 3 * SIDE]; SIDE];
        let tally =
            vectorized!(simd => self.pack(simd, tile, [columns.start, rows.start], &mut packed));

        let texel = if packing.has_blocks() { Packing::Rgba16F } else { packing }.bytes(1, 1);
        let (strip, pitch) =
            (number / self.strips.tiles_across(), texel * self.strips.width as usize);
        let mut open = lock(&self.open[strip as usize]);
        if open.bytes.is_empty() {
            let spare = lock(&self.spare).pop();
            open.bytes = spare.map_or_else(|| zeroed_result((pitch * SIDE) as u64, setting), Ok)?;
        }
        for (row, packed) in open.bytes.chunks_exact_mut(pitch).zip(&packed[..rows.len()]) {
            let row = &mut row[texel * columns.start as usize..texel * columns.end as usize];
            row.copy_from_slice(&bytemuck::cast_slice(packed)[..row.len()]);
        }
        open.tiles.push((number, tally));
        if open.tiles.len() == self.strips.tiles_across() as usize {
            let OpenStrip { bytes, mut tiles, .. } = std::mem::take(&mut *open);
            tiles.sort_unstable_by_key(|&(number, _)| number);
            open.total = Tally::total(&Vec::from_iter(tiles.into_iter().map(|(_, tally)| tally)));
            self.send(strip, &bytes[..pitch * rows.len()], &mut open.total)?;
            lock(&self.spare).push(bytes);
        }
        Ok(())
    }

    /// Once every tile has been put.
    pub fn tally(&self) -> Tally {
        Tally::total(&Vec::from_iter(self.open.iter().map(|strip| lock(strip).total)))
    }

    #[inline(always)]
    fn pack<S: Simd>(
        &self,
        simd: S,
        tile: &mut FloatTile,
        corner: [u32; 2],
        packed: &mut [[u32; 3 * SIDE]; SIDE],
    ) -> Tally {
        let (Order { colors, gain, packing, .. }, mut tally) = (self.order, Tally::default());
        if let Some(colors) = colors {
            let areas = self.areas(corner);
            if colors != glam::DMat3::IDENTITY {
                tile.change(|_, rgb| colors * rgb);
            }
            tally.peak = tile.highest_bits(u32::MAX);
            if !f32::from_bits(tally.peak).is_sign_positive() {
                tally.peak = tile.highest_bits(u32::MAX >> 1);
                tile.change(|i, rgb| {
                    tally.debt -= LUMINANCE.dot(rgb).min(0.0) as f32 * areas.as_flattened()[i];
                    within_gamut(rgb)
                });
                tally.peak = if tally.peak().is_finite() {
                    tile.highest_bits(u32::MAX >> 1)
                } else {
                    tally.peak
                };
            }
            tally.light = tile.light(&areas);
            tally.kept = tally.light;
            let largest = f64::from(packing.largest());
            if gain != 1.0 || f64::from(tally.peak()) > largest {
                tile.change(|_, rgb| {
                    (rgb * gain.min(largest / rgb.max_element().abs())).min(DVec3::splat(largest))
                });
                tally.kept = tile.light(&areas);
            }
            tally.stored = tally.kept;
        }
        let [r, g, b] = &tile.0;
        for (y, packed) in packed.iter_mut().enumerate().take(self.strips.face_height as usize) {
            packing.pack(simd, [&r[y], &g[y], &b[y]], packed);
        }
        tally
    }

    /// The solid angles of a tile's texels.
    #[inline(always)]
    fn areas(&self, [left, top]: [u32; 2]) -> Plane {
        let image = &self.order.image;
        let mut areas = [[4.0 * PI / image.texel_count() as f32; SIDE]; SIDE];
        for (y, row) in (top % self.strips.face_height..self.strips.face_height).zip(&mut areas) {
            match image.projection {
                Projection::Cube => {
                    for (x, area) in (left..).zip(row) {
                        *area *= cube::relative_area(x, y, image.width) * (6.0 / PI);
                    }
                }
                Projection::Panorama => {
                    // Bhaskara's sine, which is good to 2%.
                    let v = (y as f32 + 0.5) / image.height as f32;
                    *row = [row[0] * 8.0 * PI * v * (1.0 - v) / (5.0 - 4.0 * v * (1.0 - v)); SIDE];
                }
                _ => {}
            }
        }
        areas
    }

    fn send(&self, strip: u32, bytes: &[u8], tally: &mut Tally) -> Result<()> {
        let (Order { packing, sink, .. }, rows) = (self.order, self.strips.rows(strip));
        let (size, mut blocks) = (self.strips.width as usize, Vec::new());
        if packing.has_blocks() {
            let around = Surroundings::new(Vec3::from(tally.kept).max_element(), size as u32);
            let encode_rows =
                if packing == Packing::Astc { astc::encode_rows } else { bc6h::encode_rows };
            blocks.resize(packing.bytes(size, rows.len()), 0);
            for (halves, blocks) in
                bytes.chunks(8 * 4 * size).zip(blocks.chunks_mut(packing.bytes(size, 4)))
            {
                let texels = Packing::Rgba16F.unpack(halves, size, halves.len() / 8);
                encode_rows(&texels, size, around, blocks.as_chunks_mut().0);
            }
        }
        let bytes = if packing.has_blocks() { &blocks } else { bytes };
        if packing.is_coarse() {
            let light = |(y, bytes): (u32, &[u8])| {
                light_of_rows(
                    &packing.unpack(bytes, size, size * (rows.end - y).min(4) as usize),
                    y,
                    size as u32,
                )
            };
            let parts = rows.clone().step_by(4).zip(bytes.chunks(packing.bytes(size, 4)));
            tally.stored = parts.map(light).sum::<DVec3>().as_vec3().into();
        }
        sink.put(strip, bytes)
    }
}
