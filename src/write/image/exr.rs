//! OpenEXR scan lines with ZIP compression, which every reader takes. Blocks are compressed on all
//! threads of the current pool.

use std::io::Cursor;

use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::prelude::{Compression, LayerAttributes, Text, Vec2};
use half::f16;
use rayon::prelude::*;

use crate::{Error, ErrorKind, Result};

const COMPRESSION: Compression = Compression::ZIP16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Becomes `Float` where the texels are too bright or too dim for halves.
    Half,
    Float,
}

pub(crate) fn encode(width: u32, texels: &[[f32; 3]], precision: Precision) -> Result<Vec<u8>> {
    let is_half = precision == Precision::Half && fit_halves(texels);
    let sample_type = if is_half { SampleType::F16 } else { SampleType::F32 };
    let (width, height) = (width as usize, texels.len() / width as usize);
    let channels = ["B", "G", "R"].map(|name| ChannelDescription::named(name, sample_type));
    let headers = [Header::new(Text::default(), (width, height), channels.into_iter().collect())
        .with_encoding(COMPRESSION, BlockDescription::ScanLines, LineOrder::Increasing)
        .with_attributes(LayerAttributes::default())];

    let rows = COMPRESSION.scan_lines_per_block();
    let compress = |(block, texels): (usize, &[[f32; 3]])| {
        let index = BlockIndex {
            layer: 0,
            pixel_position: Vec2(0, block * rows),
            pixel_size: Vec2(width, texels.len() / width),
            level: Vec2(0, 0),
        };
        UncompressedBlock { index, data: planes(texels, width, is_half) }
            .compress_to_chunk(&headers)
    };
    let write = || -> exr::error::Result<Vec<u8>> {
        let blocks = texels.par_chunks(rows * width).enumerate();
        let chunks = blocks.map(compress).collect::<exr::error::Result<Vec<_>>>()?;
        let mut file = Cursor::new(Vec::new());
        exr::block::write(&mut file, headers.iter().cloned().collect(), true, |_, writer| {
            chunks.into_iter().enumerate().try_for_each(|(i, chunk)| writer.write_chunk(i, chunk))
        })?;
        Ok(file.into_inner())
    };
    write().map_err(|error| Error::new(ErrorKind::Io, format!("cannot make the EXR: {error}")))
}

/// Below 2⁻¹⁴ a half loses a digit with every halving. A few such texels are noise in the shadows,
/// but they must be neither much of the picture nor much of its light.
fn fit_halves(texels: &[[f32; 3]]) -> bool {
    const SMALLEST_STEP: f64 = 1.0 / (1 << 24) as f64;
    let tally = |texels: &[[f32; 3]]| {
        texels.iter().fold((0.0f32, 0.0, 0), |(most, light, coarse), &[r, g, b]| {
            let peak = r.max(g).max(b);
            let is_coarse = f64::from(peak) < 256.0 * SMALLEST_STEP
                && [r, g, b].iter().any(|&value| f16::from_f32(value).to_f32() != value);
            (most.max(peak), light + f64::from(peak), coarse + usize::from(is_coarse))
        })
    };
    let parts: Vec<_> = texels.par_chunks(1 << 16).map(tally).collect();
    let light: f64 = parts.iter().map(|part| part.1).sum();
    let coarse: usize = parts.iter().map(|part| part.2).sum();
    parts.iter().all(|part| part.0 <= f16::MAX.to_f32())
        && coarse <= texels.len() / 100
        && coarse as f64 * SMALLEST_STEP <= 1e-3 * light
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
