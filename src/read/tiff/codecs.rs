//! The compressions that the `tiff` crate lacks, and the predictors that go with them.

use std::io::Read;

use weezl::{BitOrder, LzwStatus};

use super::log_luv;
use crate::read::rows::zeroed;
use crate::read::source::FileBytes;
use crate::{Error, Result};

const LZW: u16 = 5;
pub(super) const SGI_LOG: u16 = 34676;
pub(super) const ZSTANDARD: u16 = 50000;

#[derive(Clone, Copy)]
pub(super) enum Codec {
    /// From before TIFF 6: its codes are packed from the lowest bit, and widen one code later.
    OldLzw,
    LogLuv,
    Zstandard,
}

impl Codec {
    /// `start` is the first bytes of the first strip or tile.
    pub fn of(compression: u16, start: &[u8]) -> Option<Self> {
        match (compression, start) {
            (LZW, [0, second, ..]) if second & 1 == 1 => Some(Self::OldLzw),
            (SGI_LOG, _) => Some(Self::LogLuv),
            (ZSTANDARD, _) => Some(Self::Zstandard),
            _ => None,
        }
    }
}

pub(super) struct ChunkDecoder {
    pub codec: Codec,
    /// The offset and the length of each strip or tile.
    pub chunks: Vec<(u64, u64)>,
    /// The texels in a stored row, with a tile's padding.
    pub width: usize,
    /// The samples that a texel has in one chunk.
    pub channels: usize,
    pub sample_bytes: usize,
    pub predictor: u16,
    pub big_endian: bool,
}

impl ChunkDecoder {
    /// Decodes so many of a chunk's columns and rows, in this machine's byte order.
    pub fn decode(
        &self,
        source: &FileBytes,
        index: usize,
        (columns, rows): (u32, u32),
        texels: &mut [u8],
    ) -> Result<()> {
        let &(offset, len) = self.chunks.get(index).ok_or_else(Error::truncated)?;
        let mut buffer = Vec::new();
        let mut stored = source.bytes_at(offset, len as usize, &mut buffer)?;
        let texel_bytes = self.channels * self.sample_bytes;
        let stride = self.width * texel_bytes;
        let mut padded = zeroed(stride * rows as usize)?;
        match self.codec {
            Codec::OldLzw => old_lzw(stored, &mut padded)?,
            Codec::Zstandard => zrip::FrameDecoder::new(stored)
                .read_exact(&mut padded)
                .map_err(|error| Error::damaged("the Zstandard data is damaged", error))?,
            Codec::LogLuv => (padded.chunks_exact_mut(stride))
                .try_for_each(|row| log_luv::decode_row(&mut stored, row))?,
        }
        let lines = texels.chunks_exact_mut(columns as usize * texel_bytes);
        for (row, line) in padded.chunks_exact_mut(stride).zip(lines) {
            if !matches!(self.codec, Codec::LogLuv) {
                self.restore(row);
            }
            line.copy_from_slice(&row[..line.len()]);
        }
        Ok(())
    }

    /// Undoes the predictor and the file's byte order.
    fn restore(&self, row: &mut [u8]) {
        const DIFFERENCES: u16 = 2;
        const FLOAT_PLANES: u16 = 3;
        let size = self.sample_bytes;
        let reverse = |row: &mut [u8]| row.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        if self.predictor == FLOAT_PLANES {
            // A row is the differences of a plane for each byte of its samples, the highest first.
            add_up(row, 1, self.channels);
            let planes = row.to_vec();
            for (byte, plane) in planes.chunks_exact(row.len() / size).rev().enumerate() {
                row.chunks_exact_mut(size).zip(plane).for_each(|(to, &from)| to[byte] = from);
            }
        } else if self.big_endian {
            reverse(row);
        }
        if self.predictor == DIFFERENCES {
            add_up(row, size, self.channels);
        }
        if cfg!(target_endian = "big") {
            reverse(row);
        }
    }
}

/// Adds to each little-endian integer of `size` bytes the one that is `step` before it.
fn add_up(row: &mut [u8], size: usize, step: usize) {
    for start in (step * size..row.len()).step_by(size) {
        let mut sum = 0;
        for at in start..start + size {
            sum = (sum >> 8) + u16::from(row[at]) + u16::from(row[at - step * size]);
            row[at] = sum as u8;
        }
    }
}

fn old_lzw(mut stored: &[u8], mut rest: &mut [u8]) -> Result<()> {
    let mut decoder = weezl::decode::Decoder::new(BitOrder::Lsb, 8);
    while !rest.is_empty() {
        let step = decoder.decode_bytes(stored, rest);
        (stored, rest) = (&stored[step.consumed_in..], &mut rest[step.consumed_out..]);
        if !matches!(step.status, Ok(LzwStatus::Ok)) && !rest.is_empty() {
            return Err(Error::corrupt("the LZW data is truncated or damaged"));
        }
    }
    Ok(())
}
