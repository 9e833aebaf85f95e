//! Streams interleaved rows: from where they lie in a file, or from a decoder that gives them in turn.

use std::sync::Arc;

use super::{BandBuffer, Unpacker, bands, zeroed};
use crate::Result;
use crate::read::source::FileBytes;
use crate::texels::{SampleFormat, Sink, Texels, in_parallel};

type RowScratch = (Vec<u8>, BandBuffer);

/// Images of one size at known places in a source, read as one column.
pub(crate) struct Stored<'a> {
    pub source: Arc<FileBytes<'a>>,
    pub offsets: Vec<u64>,
    /// The size of one image.
    pub size: (u32, u32),
    /// The bytes from one stored row to the next.
    pub stride: usize,
    pub unpacker: Unpacker,
}

impl Texels for Stored<'_> {
    fn size(&self) -> (u32, u32) {
        (self.size.0, self.size.1 * self.offsets.len() as u32)
    }

    fn format(&self) -> SampleFormat {
        self.unpacker.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let Self { size: (width, height), stride, .. } = *self;
        let encoding = self.unpacker.encoding;
        let mut jobs = self.offsets.iter().zip(0..).flat_map(|(&offset, image)| {
            bands(height, encoding.band_rows(width)).map(move |band| (offset, image, band))
        });
        in_parallel(
            |_| Ok(jobs.next()),
            |(offset, image, (first, rows)): (u64, u32, _), (bytes, buffer): &mut RowScratch| {
                let offset = offset + encoding.stored_rows(first) as u64 * stride as u64;
                let len = (encoding.stored_rows(rows) - 1) * stride + encoding.row_bytes(width);
                let bytes = self.source.bytes_at(offset, len, bytes)?;
                let first = image * height + first;
                sink(self.unpacker.unpack(bytes, stride, first, (width, rows), buffer))
            },
        )
    }
}

/// An image whose decoder gives it only whole. It is held while it is streamed.
pub(crate) struct Whole<F> {
    pub size: (u32, u32),
    pub unpacker: Unpacker,
    /// Fills the rows, which have no padding.
    pub decode: F,
}

impl<F: Fn(&mut [u8]) -> Result<()> + Send + Sync> Texels for Whole<F> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        self.unpacker.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let (size, unpacker) = (self.size, self.unpacker.clone());
        let mut image = zeroed(unpacker.encoding.image_bytes(size) as usize)?;
        (self.decode)(&mut image)?;
        let source = Arc::new(FileBytes::Memory(image.into()));
        let stride = unpacker.encoding.row_bytes(size.0);
        Stored { source, offsets: vec![0], size, stride, unpacker }.stream(sink)
    }
}

/// Streams a column of `images` images whose rows, without padding, `fill` gives in order.
pub(crate) fn stream_in_order(
    unpacker: &Unpacker,
    (width, height): (u32, u32),
    images: u32,
    mut fill: impl FnMut(&mut [u8]) -> Result<()> + Send,
    sink: &Sink<'_>,
) -> Result<()> {
    let stride = unpacker.encoding.row_bytes(width);
    let mut jobs = (0..images).flat_map(|image| {
        bands(height, unpacker.encoding.band_rows(width))
            .map(move |(first, rows)| (image * height + first, rows))
    });
    in_parallel(
        |(bytes, _): &mut RowScratch| {
            let Some((first, rows)) = jobs.next() else { return Ok(None) };
            bytes.resize(unpacker.encoding.stored_rows(rows) * stride, 0);
            fill(bytes)?;
            Ok(Some((first, rows)))
        },
        |(first, rows), (bytes, buffer)| {
            sink(unpacker.unpack(bytes, stride, first, (width, rows), buffer))
        },
    )
}
