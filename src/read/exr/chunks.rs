//! Finds and decodes the compressed blocks of one part's largest level, in any order.

use exr::math::Vec2;
use exr::meta::attribute::{ChannelDescription, IntegerBounds};

use super::codec::{Block, Buffer, Compression, Decoded, Decoder, Fault};
use super::header::{ExrPart, Header};
use crate::read::picture::checked_size;
use crate::read::source::FileBytes;
use crate::{Error, ErrorKind, Result};

/// A grid of blocks over the data window. Scan lines are a grid of one column.
pub(super) struct Chunks<'a> {
    source: FileBytes<'a>,
    pub compression: Compression,
    pub channels: Vec<ChannelDescription>,
    pub window: IntegerBounds,
    pub block_size: Vec2<usize>,
    tiled: bool,
    /// The number that each chunk starts with, in a file of several parts.
    part_number: Option<i32>,
    /// Row by row from the top, whatever order the file stores the chunks in.
    offsets: Buffer,
}

/// A thread's own memory for decoding.
#[derive(Default)]
pub(super) struct ChunkScratch {
    packed: Buffer,
    decoder: Decoder,
}

impl<'a> Chunks<'a> {
    /// Checks the header's claims against the file, and reads the table of offsets.
    pub fn locate(source: FileBytes<'a>, header: &Header, number: usize) -> Result<Self> {
        let part = &header.parts[number];
        let window = part.data_window;
        let Vec2(width, height) = window.size;
        checked_size(width as u64, height as u64)?;
        if window.validate(None).is_err() || !sampling_fits(part) {
            return Err(Error::corrupt("the data window does not fit its channels"));
        }
        let compression = Compression::from_number(part.compression).map_err(explain)?;
        let block_size = part.tile_size.unwrap_or(Vec2(width, compression.rows())).min(window.size);

        let earlier: u64 = header.parts[..number].iter().map(|p| u64::from(p.chunk_count)).sum();
        let table = header.end + 8 * earlier;
        let count = width.div_ceil(block_size.x()) as u64 * height.div_ceil(block_size.y()) as u64;
        let whole = Block { channels: &part.channels, wanted: [0; 3], top: 0, width, height };
        // Each chunk takes an offset, a position and a length, beside its texels.
        if table + 16 * count + compression.least_bytes(&whole) > source.len() {
            return Err(Error::corrupt(format!(
                "the file is truncated: it is too short for its {width}×{height} texels"
            )));
        }
        let mut offsets = Buffer::default();
        source.read_at(table, offsets.resized(8 * count as usize).map_err(explain)?)?;

        let chunks = Self {
            source,
            compression,
            channels: part.channels.clone(),
            window,
            block_size,
            tiled: part.tile_size.is_some(),
            part_number: header.multipart.then_some(number as i32),
            offsets,
        };
        for offset in (0..count as usize).map(|index| chunks.offset(index)) {
            if offset < table {
                return Err(Error::corrupt("the file is incomplete: its writer never finished it"));
            } else if offset >= chunks.source.len() {
                return Err(Error::truncated());
            }
        }
        Ok(chunks)
    }

    pub fn columns(&self) -> usize {
        self.window.size.x().div_ceil(self.block_size.x())
    }

    /// Decodes the channels `wanted` of the block in a column and row of the grid.
    pub fn decode(
        &self,
        Vec2(column, row): Vec2<usize>,
        wanted: [usize; 3],
        scratch: &mut ChunkScratch,
        mut each: impl FnMut(Decoded<'_>) -> Result<()>,
    ) -> Result<()> {
        let corner = Vec2(column, row) * self.block_size;
        let Vec2(width, height) = self.block_size.min(self.window.size - corner);
        let block = Block { channels: &self.channels, wanted, top: corner.y(), width, height };
        let top = self.window.position.y() + corner.y() as i32;
        let damaged = |fault| match fault {
            Fault::Damaged(cause) => Error::corrupt(format!(
                "the {} block at row {top} is damaged: {cause}",
                self.compression.name()
            )),
            fault => explain(fault),
        };

        let position: &[i32] = if self.tiled { &[column as i32, row as i32, 0, 0] } else { &[top] };
        let expected = self.part_number.iter().chain(position);
        let fields = &mut [0; 6][..=expected.clone().count()];
        let offset = self.offset(row * self.columns() + column);
        self.source.read_at(offset, bytemuck::cast_slice_mut(fields))?;
        let (stated, length) = (&fields[..fields.len() - 1], fields[fields.len() - 1]);
        if !expected.eq(stated) || length < 0 {
            return Err(damaged(Fault::Damaged("it is not where the index says")));
        }
        let start = offset + size_of_val(fields) as u64;
        if start + length as u64 > self.source.len() {
            return Err(Error::truncated());
        }
        let packed = scratch.packed.resized(length as usize).map_err(explain)?;
        self.source.read_at(start, packed)?;
        let mut outcome = Ok(());
        let decoded = scratch.decoder.decode(self.compression, packed, &block, &mut |rows| {
            if outcome.is_ok() {
                outcome = each(rows);
            }
        });
        outcome.and(decoded.map_err(damaged))
    }

    fn offset(&self, index: usize) -> u64 {
        u64::from_le_bytes(self.offsets.bytes().as_chunks().0[index])
    }
}

/// Subsampled channels are for scan lines only, and have to divide the data window.
fn sampling_fits(part: &ExrPart) -> bool {
    let IntegerBounds { position, size } = part.data_window;
    let divides = |step: usize, start: i32, length: usize| {
        step == 1
            || (part.tile_size.is_none()
                && length.is_multiple_of(step)
                && (start.unsigned_abs() as usize).is_multiple_of(step))
    };
    part.channels.iter().all(|ChannelDescription { sampling, .. }| {
        divides(sampling.x(), position.x(), size.x())
            && divides(sampling.y(), position.y(), size.y())
    })
}

pub(super) fn explain(fault: Fault) -> Error {
    const CONVERT: &str =
        "convert the file with `oiiotool IN.exr --scanline --compression zip -o OUT.exr`";
    match fault {
        Fault::Damaged(cause) => Error::corrupt(cause),
        Fault::Unsupported(what) => {
            Error::new(ErrorKind::Unsupported, format!("{what} cannot be read; {CONVERT}"))
        }
        Fault::TooLarge => Error::new(
            ErrorKind::TooLarge,
            format!("a block of texels is too large for the memory available; {CONVERT}"),
        ),
    }
}
