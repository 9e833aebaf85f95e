//! OpenEXR scan lines with ZIP compression, which every reader takes.
//!
//! Chunks are made here, as the `exr` crate has one level of deflate, which takes four times as long.

use std::io::Cursor;

use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::prelude::{Compression, LayerAttributes, Text};
use half::f16;
use half::slice::HalfFloatSliceExt;
use miniz_oxide::deflate::compress_to_vec_zlib;
use rayon::prelude::*;

use crate::simd::vectorized;
use crate::write::Pieces;

/// Those of ZIP.
pub(super) const BLOCK_ROWS: usize = 16;

/// From this width up, deflate runs at its fastest level, and files are about 5% larger.
const LARGE: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Becomes `Float` where the texels are too bright or too dim for halves.
    Half,
    Float,
}

pub(crate) fn encode(
    width: u32,
    texels: &[[f32; 3]],
    precision: Precision,
    comment: &str,
) -> Vec<u8> {
    let blocks = || texels.par_chunks(BLOCK_ROWS * width as usize);
    let is_half = precision == Precision::Half
        && HalfFit::holds(&blocks().map(HalfFit::of).collect::<Vec<_>>());
    let file = ExrFile { size: [width as usize, texels.len() / width as usize], is_half };
    let chunks = |(block, texels)| file.chunks(block * BLOCK_ROWS, bytemuck::cast_slice(texels));
    file.joined(blocks().enumerate().map(chunks).collect(), comment).concat()
}

#[derive(Clone, Copy)]
pub(crate) struct ExrFile {
    /// The width and the height.
    pub size: [usize; 2],
    pub is_half: bool,
}

impl ExrFile {
    /// The header, and the table of where chunks of these lengths start.
    pub fn start(self, lengths: &[usize], comment: &str) -> Vec<u8> {
        let sample_type = if self.is_half { SampleType::F16 } else { SampleType::F32 };
        let channels = ["B", "G", "R"].map(|name| ChannelDescription::named(name, sample_type));
        let comments = Text::new_or_none(comment).filter(|_| !comment.is_empty());
        let header = Header::new(
            Text::default(),
            (self.size[0], self.size[1]),
            channels.into_iter().collect(),
        )
        .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing)
        .with_attributes(LayerAttributes { comments, ..LayerAttributes::default() });
        // The crate writes a header and an empty table only on its way to a whole file.
        let (mut start, headers) = (Cursor::new(Vec::new()), [header].into_iter().collect());
        exr::block::write(&mut start, headers, true, |_, _| Err(exr::error::Error::Aborted)).ok();
        let mut start = start.into_inner();
        let (mut next, table) = (start.len(), start.len() - 8 * lengths.len());
        for (entry, length) in start[table..].as_chunks_mut().0.iter_mut().zip(lengths) {
            (*entry, next) = ((next as u64).to_le_bytes(), next + length);
        }
        start
    }

    /// Those of some rows of RGB floats, the first of which starts a block.
    pub fn chunks(self, top: usize, texels: &[u8]) -> Vec<u8> {
        let width = self.size[0];
        let chunk = |(y, texels): (usize, &[[u8; 12]])| {
            let planes = vectorized!(_ => planes(texels, width, self.is_half));
            let deflated = compress_to_vec_zlib(
                &vectorized!(_ => predicted(&planes)),
                if width < LARGE { 4 } else { 1 },
            );
            let data = if deflated.len() < planes.len() { deflated } else { planes };
            [&(y as u32).to_le_bytes()[..], &(data.len() as u32).to_le_bytes(), &data].concat()
        };
        let blocks =
            (top..).step_by(BLOCK_ROWS).zip(texels.as_chunks().0.chunks(BLOCK_ROWS * width));
        Vec::from_iter(blocks.map(chunk)).concat()
    }

    /// The whole file, from all its chunks in order.
    pub fn joined(self, mut pieces: Pieces, comment: &str) -> Pieces {
        let mut lengths = Vec::new();
        for mut rest in pieces.iter().map(Vec::as_slice) {
            while let Some(&[_, _, _, _, length @ ..]) = rest.first_chunk::<8>() {
                let length = 8 + u32::from_le_bytes(length) as usize;
                lengths.push(length);
                rest = &rest[length..];
            }
        }
        pieces.insert(0, self.start(&lengths, comment));
        pieces
    }
}

/// How well halves hold some texels. Below 2⁻¹⁴ a half loses a digit with every halving.
#[derive(Clone, Copy, Default)]
pub(super) struct HalfFit {
    count: usize,
    coarse: usize,
    peak: f32,
    light: f64,
}

impl HalfFit {
    const SMALLEST_STEP: f64 = 1.0 / (1 << 24) as f64;

    pub fn of(texels: &[[f32; 3]]) -> Self {
        let mut fit = Self { count: texels.len(), ..Self::default() };
        for &[r, g, b] in texels {
            let peak = r.max(g).max(b);
            let is_coarse = f64::from(peak) < 256.0 * Self::SMALLEST_STEP
                && [r, g, b].iter().any(|&value| f16::from_f32(value).to_f32() != value);
            (fit.peak, fit.light, fit.coarse) = (
                fit.peak.max(peak),
                fit.light + f64::from(peak),
                fit.coarse + usize::from(is_coarse),
            );
        }
        fit
    }

    /// A few coarse texels are noise in the shadows, but they must be neither much of the picture nor
    /// much of its light.
    pub fn holds(parts: &[Self]) -> bool {
        let light: f64 = parts.iter().map(|part| part.light).sum();
        let coarse: usize = parts.iter().map(|part| part.coarse).sum();
        parts.iter().all(|part| part.peak <= f16::MAX.to_f32())
            && coarse <= parts.iter().map(|part| part.count).sum::<usize>() / 100
            && coarse as f64 * Self::SMALLEST_STEP <= 1e-3 * light
    }
}

/// Each row's B, G and R in turn.
#[inline(always)]
fn planes(texels: &[[u8; 12]], width: usize, is_half: bool) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size_of_val(texels));
    let (mut floats, mut halves) = (vec![0.0; width], vec![f16::ZERO; width]);
    for row in texels.chunks_exact(width) {
        for channel in [2, 1, 0] {
            for (value, texel) in floats.iter_mut().zip(row) {
                *value = f32::from_ne_bytes(texel.as_chunks().0[channel]);
            }
            if is_half {
                halves.convert_from_f32_slice(&floats);
                bytes.extend(halves.iter().flat_map(|value| value.to_le_bytes()));
            } else {
                bytes.extend(floats.iter().flat_map(|value| value.to_le_bytes()));
            }
        }
    }
    bytes
}

/// The even bytes and then the odd ones, each as its difference from the one before, plus 128.
#[inline(always)]
fn predicted(bytes: &[u8]) -> Vec<u8> {
    let (pairs, mut differences) = (bytes.as_chunks::<2>().0, vec![0; bytes.len()]);
    let (even, odd) = differences.split_at_mut(pairs.len());
    (even[0], odd[0]) = (pairs[0][0], pairs[0][1].wrapping_sub(pairs[pairs.len() - 1][0]) ^ 128);
    let steps = pairs[1..].iter().zip(pairs);
    for ((even, odd), (own, before)) in even[1..].iter_mut().zip(&mut odd[1..]).zip(steps) {
        (*even, *odd) =
            (own[0].wrapping_sub(before[0]) ^ 128, own[1].wrapping_sub(before[1]) ^ 128);
    }
    differences
}
