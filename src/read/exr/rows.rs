//! Bands of the data window. A block of scan lines is handed on where its decoder left it; tiles,
//! single lines and mixed sample types are gathered first.

use std::ops::Range;

use exr::math::Vec2;
use exr::meta::attribute::SampleType;
use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};

use super::chroma;
use super::chunks::{self, Chunks, explain};
use super::codec::{Buffer, Decoded};
use crate::Result;
use crate::texels::{Band, SampleFormat, Samples, Sink, in_parallel};

/// Thinner blocks are gathered into bands of this many rows, so that no band is mostly overhead.
const LEAST_ROWS: usize = 16;

pub(super) struct ExrRows<'a> {
    chunks: Chunks<'a>,
    channels: [usize; 3],
    /// The weights of R, G and B in Y, where the channels are luminance and chroma.
    luminance: Option<[f32; 3]>,
    pub format: SampleFormat,
}

#[derive(Default)]
struct BandScratch {
    chunk: chunks::ChunkScratch,
    band: Buffer,
}

impl<'a> ExrRows<'a> {
    pub fn new(chunks: Chunks<'a>, channels: [usize; 3], luminance: Option<[f32; 3]>) -> Self {
        let half = luminance.is_none()
            && channels.iter().all(|&index| chunks.channels[index].sample_type == SampleType::F16);
        let format = if half { SampleFormat::Half } else { SampleFormat::Float };
        Self { chunks, channels, luminance, format }
    }

    /// Streams bands that cover `rows` and may reach past them. Rows count from the window's top.
    pub fn stream(&self, rows: Range<usize>, sink: &Sink<'_>) -> Result<()> {
        let least = if self.luminance.is_some() { chroma::LEAST_ROWS } else { LEAST_ROWS };
        let step = least.next_multiple_of(self.chunks.block_size.y());
        let height = self.chunks.window.size.y();
        let mut tops = (rows.start / step * step..rows.end).step_by(step);
        in_parallel(
            |_| Ok(tops.next()),
            |top, scratch| self.band(top..height.min(top + step), scratch, sink),
        )
    }

    fn band(&self, rows: Range<usize>, scratch: &mut BandScratch, sink: &Sink<'_>) -> Result<()> {
        let Vec2(width, height) = self.chunks.window.size;
        let block_size = self.chunks.block_size;
        let read = match self.luminance {
            Some(_) => {
                rows.start.saturating_sub(chroma::REACH)..height.min(rows.end + chroma::REACH)
            }
            None => rows.clone(),
        };
        let row_bytes = 3 * width * self.format.sample_bytes();
        let BandScratch { chunk, band } = scratch;
        if self.chunks.columns() == 1 && read.len() <= block_size.y() && self.luminance.is_none() {
            let cell = Vec2(0, read.start / block_size.y());
            return self.chunks.decode(cell, self.channels, chunk, |block| {
                if let Some(band) = self.in_place(&block) {
                    return sink(band);
                }
                let band = band.resized(block.height * row_bytes).map_err(explain)?;
                self.gather(&block, 0, block.top..block.top + block.height, band);
                sink(Band::packed(
                    block.top as u32,
                    width as u32,
                    Samples::from_bytes(self.format, band),
                ))
            });
        }
        for row in read.start / block_size.y()..read.end.div_ceil(block_size.y()) {
            for column in 0..self.chunks.columns() {
                self.chunks.decode(Vec2(column, row), self.channels, chunk, |block| {
                    let band = band.resized(read.len() * row_bytes).map_err(explain)?;
                    self.gather(&block, column * block_size.x(), read.clone(), band);
                    Ok(())
                })?;
            }
        }
        let Some(weights) = self.luminance else {
            let samples = Samples::from_bytes(self.format, band.bytes());
            return sink(Band::packed(rows.start as u32, width as u32, samples));
        };
        let sampling = self.channels.map(|index| self.chunks.channels[index].sampling);
        let planes = bytemuck::cast_slice_mut(band.bytes_mut());
        chroma::to_rgb(planes, width, read.start, sampling, weights);
        let band = Band::packed(read.start as u32, width as u32, Samples::Float(planes));
        sink(band.crop(0..width as u32, rows.start as u32..rows.end as u32))
    }

    /// The block as a band, if its planes have the right type, alignment and spacing.
    fn in_place<'b>(&self, block: &Decoded<'b>) -> Option<Band<'b>> {
        let kind =
            if self.format == SampleFormat::Half { SampleType::F16 } else { SampleType::F32 };
        let size = self.format.sample_bytes();
        let [red, green, blue] = block.planes;
        let fits = block.planes.iter().zip(self.channels).all(|(plane, index)| {
            (plane.kind, plane.stride) == (kind, red.stride)
                && (plane.start | plane.stride).is_multiple_of(size)
                && self.chunks.channels[index].sampling == Vec2(1, 1)
        });
        fits.then(|| Band {
            first_row: block.top as u32,
            rows: block.height as u32,
            width: block.width as u32,
            samples: Samples::from_bytes(
                self.format,
                &block.bytes[..block.bytes.len() / size * size],
            ),
            planes: [red.start / size, green.start / size, blue.start / size, 0],
            row_stride: red.stride / size,
        })
    }

    /// Copies what a block has of `rows` into a packed band. Subsampled channels repeat their
    /// samples along a row, and fill the rows below each of their own.
    fn gather(&self, block: &Decoded<'_>, left: usize, rows: Range<usize>, band: &mut [u8]) {
        let size = self.format.sample_bytes();
        let width = self.chunks.window.size.x();
        for (number, (plane, index)) in block.planes.iter().zip(self.channels).enumerate() {
            let Vec2(step_x, step_y) = self.chunks.channels[index].sampling;
            let count = block.width / step_x;
            let stored = block.top.next_multiple_of(step_y)..block.top + block.height;
            for (line, top) in stored.step_by(step_y).enumerate() {
                let from = &block.bytes[plane.start + line * plane.stride..];
                let from = &from[..count * plane.kind.bytes_per_sample()];
                for y in top.max(rows.start)..rows.end.min(top + step_y) {
                    let start = ((y - rows.start) * 3 + number) * width + left;
                    let to = &mut band[start * size..][..block.width * size];
                    convert(from, plane.kind, &mut to[..count * size]);
                    if step_x > 1 {
                        for x in (0..block.width).rev() {
                            to.copy_within(x / step_x * size..(x / step_x + 1) * size, x * size);
                        }
                    }
                }
            }
        }
    }
}

/// Copies samples, as floats unless both sides are halves.
fn convert(from: &[u8], kind: SampleType, to: &mut [u8]) {
    if kind != SampleType::U32 && from.len() == to.len() {
        return to.copy_from_slice(from);
    }
    let to: &mut [f32] = bytemuck::cast_slice_mut(to);
    if kind == SampleType::F16 {
        bytemuck::cast_slice::<u8, u16>(from).reinterpret_cast::<f16>().convert_to_f32_slice(to);
    } else {
        for (to, from) in to.iter_mut().zip(from.as_chunks().0) {
            *to = u32::from_le_bytes(*from) as f32;
        }
    }
}
