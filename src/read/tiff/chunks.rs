//! Streams a TIFF image a row of strips or tiles at a time, with a decoder for each thread.

use std::io::{Read, Seek};

use tiff::decoder::Decoder;

use super::bands::Photometric;
use super::codecs::ChunkDecoder;
use super::{explain, start};
use crate::Result;
use crate::read::rows::{BandBuffer, Unpacker, band_rows, bands, zeroed};
use crate::read::source::FileBytes;
use crate::texels::{SampleFormat, Sink, Texels, in_parallel};

pub(super) struct Chunked<'a> {
    pub source: FileBytes<'a>,
    /// For [`start`].
    pub photometric: Photometric,
    /// For a compression that the crate lacks.
    pub own_decoder: Option<ChunkDecoder>,
    pub size: (u32, u32),
    /// The size of a strip or tile.
    pub chunk_size: (u32, u32),
    /// The number of chunks that share a texel's channels.
    pub planes: usize,
    pub unpacker: Unpacker,
}

impl Chunked<'_> {
    /// Decodes the chunks that start at row `top` into interleaved rows.
    fn read_chunk_row(
        &self,
        decoder: &mut Decoder<impl Read + Seek>,
        top: u32,
        rows: &mut [u8],
    ) -> Result<()> {
        let ((width, height), (chunk_width, chunk_height)) = (self.size, self.chunk_size);
        let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
        let read = |decoder: &mut Decoder<_>, index: usize, columns, texels: &mut [u8]| {
            let size = (columns, chunk_height.min(height - top));
            match &self.own_decoder {
                Some(own) => own.decode(&self.source, index, size, texels),
                None => decoder.read_chunk_bytes(index as u32, texels).map_err(explain),
            }
        };
        if across == 1 && self.planes == 1 {
            return read(decoder, (top / chunk_height) as usize, width, rows);
        }
        let texel_bytes = self.unpacker.encoding.row_bytes(1);
        let stride = width as usize * texel_bytes;
        let unit = texel_bytes / self.planes;
        let mut chunk = Vec::new();
        for plane in 0..self.planes {
            for (column, (left, columns)) in bands(width, chunk_width).enumerate() {
                let chunk_row = plane * down as usize + (top / chunk_height) as usize;
                let index = chunk_row * across as usize + column;
                // Past the first plane, the crate decodes the padding below the last tiles too.
                let len = columns as usize
                    * unit
                    * decoder.chunk_data_dimensions(index as u32).1 as usize;
                if chunk.len() < len {
                    chunk = zeroed(len)?;
                }
                read(decoder, index, columns, &mut chunk)?;
                let lines = chunk.chunks_exact(columns as usize * unit);
                for (row, line) in rows.chunks_exact_mut(stride).zip(lines) {
                    let row = &mut row[left as usize * texel_bytes + plane * unit..];
                    for (to, from) in row.chunks_mut(texel_bytes).zip(line.chunks_exact(unit)) {
                        to[..unit].copy_from_slice(from);
                    }
                }
            }
        }
        Ok(())
    }
}

impl Texels for Chunked<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        self.unpacker.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let ((width, height), chunk_height) = (self.size, self.chunk_size.1);
        let stride = self.unpacker.encoding.row_bytes(width);
        let mut jobs = bands(height, band_rows(width).next_multiple_of(chunk_height));
        in_parallel(
            |_| Ok(jobs.next()),
            |(first, rows), (decoder, bytes, buffer): &mut (Option<_>, Vec<u8>, BandBuffer)| {
                let decoder = match decoder {
                    Some(decoder) => decoder,
                    None => decoder.insert(start(&self.source, self.photometric)?),
                };
                if bytes.len() != rows as usize * stride {
                    *bytes = zeroed(rows as usize * stride)?;
                }
                let chunk_rows = bytes.chunks_mut(chunk_height as usize * stride);
                for (chunk_row, (top, _)) in chunk_rows.zip(bands(rows, chunk_height)) {
                    self.read_chunk_row(decoder, first + top, chunk_row)?;
                }
                bands(rows, band_rows(width)).try_for_each(|(top, rows)| {
                    let bytes = &bytes[top as usize * stride..];
                    sink(self.unpacker.unpack(bytes, stride, first + top, (width, rows), buffer))
                })
            },
        )
    }
}
