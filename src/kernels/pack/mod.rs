//! The last steps of every image and texture: its colours, its range and its texel format.
//!
//! The result leaves in strips, as they are finished, so no large image is ever held as floats.

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
pub(crate) mod judge;
mod packing;
mod strips;
mod tally;

use std::ops::Range;
use std::sync::Mutex;

use glam::DMat3;
use rayon::prelude::*;

pub(crate) use self::cpu::{FloatTile, Packer};
pub(crate) use self::packing::{Packing, to_rgb9e5, to_rgbe};
pub(crate) use self::strips::{Strips, TILE_SIDE};
pub(crate) use self::tally::{Tally, light_of_rows};
use super::Processor;
use crate::locks::{into_inner, lock};
use crate::memory::zeroed_result;
use crate::sphere::Mapping;
use crate::{Result, Setting};

/// Takes each strip's number and its bytes once, from any thread and in any order.
pub(crate) trait StripSink: Sync {
    fn put(&self, strip: u32, bytes: &[u8]) -> Result<()>;
}

/// An image to be made, and where it goes.
#[derive(Clone, Copy)]
pub(crate) struct Order<'a> {
    pub image: Mapping,
    /// The strips that are wanted, where that is not all of them.
    pub part: Option<&'a [Range<u32>]>,
    /// A matrix, after which no channel is left negative. Without one, texels stay as they are.
    pub colors: Option<DMat3>,
    /// A power of two. Texels that then pass the packing's range are scaled down whole, which keeps their hue.
    pub gain: f64,
    pub packing: Packing,
    /// The size that its memory grows with.
    pub setting: Setting,
    pub sink: &'a dyn StripSink,
}

impl Order<'_> {
    pub fn strips(&self) -> Vec<Range<u32>> {
        let all = 0..Strips::of(&self.image).count();
        self.part.map_or_else(|| vec![all], Vec::from)
    }

    /// About the nanoseconds that a core takes to make and store a texel.
    pub fn cost(packing: Packing) -> u64 {
        if packing.has_blocks() { 150 } else { 50 }
    }
}

/// Packs an image that is in memory, and is not negative.
pub(crate) fn pack(on: Processor<'_>, texels: &[[f32; 3]], order: Order<'_>) -> Result<Tally> {
    let strips = Strips::of(&order.image);
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        return pack_on_gpu(on, driver, order, |chunk| {
            Ok(gpu::upload(driver.workshop, texels, strips, chunk))
        });
    }
    let packer = Packer::new(on, order);
    order.strips().into_par_iter().flatten().try_for_each(|strip| {
        let mut tile = FloatTile::BLACK;
        (strip * strips.tiles_across()..(strip + 1) * strips.tiles_across()).try_for_each(
            |number| {
                let (columns, rows) = strips.tile(number);
                for (y, row) in (0..).zip(rows) {
                    let row = &texels[row as usize * strips.width as usize..];
                    columns.clone().for_each(|x| tile.set([x, y], row[x as usize]));
                }
                packer.put(number, &mut tile)
            },
        )
    })?;
    Ok(packer.tally())
}

/// Packs the sums that `make` gives for each chunk of strips. While the device works on one chunk, the
/// threads hand out the one before.
#[cfg(feature = "gpu")]
pub(crate) fn pack_on_gpu(
    on: Processor<'_>,
    driver: &crate::gpu::Driver<'_>,
    order: Order<'_>,
    make: impl Fn(Range<u32>) -> Result<wgpu::Buffer>,
) -> Result<Tally> {
    let (kernel, strips) =
        (gpu::ChunkPacker::new(driver.workshop, &order)?, Strips::of(&order.image));
    let start = |chunk: Range<u32>| {
        let sums = make(chunk.clone())?;
        let [tallies, bytes] =
            driver.submit("pack", |encoder| kernel.record(encoder, &sums, chunk.clone()))?;
        Ok((chunk, driver.start_reading(&[(&tallies, tallies.size()), (&bytes, bytes.size())])?))
    };
    let (mut chunks, mut tallies) = (kernel.chunks(order.strips()), Vec::new());
    let mut next: Option<Result<_>> = chunks.next().map(start);
    while let Some((chunk, reading)) = next.transpose()? {
        next = chunks.next().map(start);
        driver.finish_reading(reading, |bytes| {
            let (own, bytes) = bytes.split_at(chunk.len() * size_of::<Tally>());
            tallies.extend(bytemuck::pod_collect_to_vec::<_, Tally>(own));
            chunk.into_par_iter().zip(bytes.par_chunks(kernel.strip_bytes())).try_for_each(
                |(strip, bytes)| {
                    let (width, rows) = (strips.width as usize, strips.rows(strip).len());
                    on.advance((width * rows) as u64 * Order::cost(order.packing))?;
                    order.sink.put(strip, &bytes[..order.packing.bytes(width, rows)])
                },
            )
        })??;
    }
    Ok(Tally::total(&tallies))
}

/// Collects an image as floats, with its colours as they are.
pub(crate) struct FloatImage {
    image: Mapping,
    setting: Setting,
    texels: Mutex<Vec<[f32; 3]>>,
}

impl FloatImage {
    pub fn new(image: Mapping, setting: Setting) -> Result<Self> {
        Ok(Self {
            image,
            setting,
            texels: Mutex::new(zeroed_result(image.texel_count(), setting)?),
        })
    }

    pub fn order(&self) -> Order<'_> {
        Order {
            image: self.image,
            part: None,
            colors: None,
            gain: 1.0,
            packing: Packing::Float,
            setting: self.setting,
            sink: self,
        }
    }

    pub fn into_texels(self) -> Vec<[f32; 3]> {
        into_inner(self.texels)
    }
}

impl StripSink for FloatImage {
    fn put(&self, strip: u32, bytes: &[u8]) -> Result<()> {
        let first = Strips::of(&self.image).rows(strip).start as usize * self.image.width as usize;
        let mut texels = lock(&self.texels);
        bytemuck::cast_slice_mut(&mut texels[first..])[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}
