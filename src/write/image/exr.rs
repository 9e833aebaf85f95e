//! OpenEXR scan lines with ZIP compression, which every reader takes. Blocks are compressed on all
//! threads of the current pool.

use std::io::Cursor;

use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::prelude::{Compression, LayerAttributes, Text, Vec2};
use half::f16;
use rayon::prelude::*;

use crate::{Error, ErrorKind, Result};

/// Those of ZIP.
pub(super) const BLOCK_ROWS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Becomes `Float` where the texels are too bright or too dim for halves.
    Half,
    Float,
}

pub(crate) fn encode(width: u32, texels: &[[f32; 3]], precision: Precision) -> Result<Vec<u8>> {
    let blocks = || texels.par_chunks(BLOCK_ROWS * width as usize);
    let is_half = precision == Precision::Half
        && HalfFit::holds(&blocks().map(HalfFit::of).collect::<Vec<_>>());
    let file = ExrFile::new(width, (texels.len() / width as usize) as u32, is_half);
    let mut pieces = blocks()
        .enumerate()
        .map(|(block, texels)| file.chunk(block, texels))
        .collect::<Result<Vec<_>>>()?;
    pieces.insert(0, file.start(&Vec::from_iter(pieces.iter().map(Vec::len))));
    Ok(pieces.concat())
}

pub(super) struct ExrFile {
    header: [Header; 1],
    pub is_half: bool,
}

impl ExrFile {
    pub fn new(width: u32, height: u32, is_half: bool) -> Self {
        let sample_type = if is_half { SampleType::F16 } else { SampleType::F32 };
        let channels = ["B", "G", "R"].map(|name| ChannelDescription::named(name, sample_type));
        let header = Header::new(
            Text::default(),
            (width as usize, height as usize),
            channels.into_iter().collect(),
        )
        .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing)
        .with_attributes(LayerAttributes::default());
        Self { header: [header], is_half }
    }

    /// The header, and the table of where chunks of these lengths start.
    pub fn start(&self, lengths: &[usize]) -> Vec<u8> {
        // The crate writes a header and an empty table only on its way to a whole file.
        let mut start = Cursor::new(Vec::new());
        let headers = self.header.iter().cloned().collect();
        exr::block::write(&mut start, headers, true, |_, _| Err(exr::error::Error::Aborted)).ok();
        let mut start = start.into_inner();
        let (mut next, table) = (start.len(), start.len() - 8 * lengths.len());
        for (entry, length) in start[table..].as_chunks_mut().0.iter_mut().zip(lengths) {
            (*entry, next) = ((next as u64).to_le_bytes(), next + length);
        }
        start
    }

    pub fn chunk(&self, block: usize, texels: &[[f32; 3]]) -> Result<Vec<u8>> {
        let (width, mut bytes) = (self.header[0].layer_size.0, Vec::new());
        let index = BlockIndex {
            layer: 0,
            pixel_position: Vec2(0, block * BLOCK_ROWS),
            pixel_size: Vec2(width, texels.len() / width),
            level: Vec2(0, 0),
        };
        let chunk = UncompressedBlock { index, data: planes(texels, width, self.is_half) }
            .compress_to_chunk(&self.header);
        let written = chunk.and_then(|chunk| chunk.write(&mut bytes, 1));
        written
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot make the EXR: {error}")))?;
        Ok(bytes)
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

/// Each row's B, G and R in turn, in the machine's byte order, as the `exr` crate takes them.
fn planes(texels: &[[f32; 3]], width: usize, is_half: bool) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size_of_val(texels));
    for row in texels.chunks_exact(width) {
        for channel in [2, 1, 0] {
            let values = row.iter().map(|texel| texel[channel]);
            if is_half {
                bytes.extend(values.flat_map(|value| f16::from_f32(value).to_ne_bytes()));
            } else {
                bytes.extend(values.flat_map(f32::to_ne_bytes));
            }
        }
    }
    bytes
}
