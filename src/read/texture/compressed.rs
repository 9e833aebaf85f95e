//! A mip level that is one stream of Zstandard or zlib.

use std::io::{self, Read, Seek, SeekFrom};

use flate2::read::ZlibDecoder;
use zrip::FrameDecoder;

use crate::read::picture::MAX_ZSTANDARD_RATIO;
use crate::read::rows::{Unpacker, stream_in_order, zeroed};
use crate::read::source::FileBytes;
use crate::texels::{SampleFormat, Sink, Texels};
use crate::{Error, Result};

pub(super) struct CompressedLevel<'a> {
    source: FileBytes<'a>,
    offset: u64,
    len: u64,
    decoded_len: u64,
    is_zlib: bool,
}

impl<'a> CompressedLevel<'a> {
    pub fn new(
        source: FileBytes<'a>,
        offset: u64,
        len: u64,
        decoded_len: u64,
        is_zlib: bool,
    ) -> Result<Self> {
        if decoded_len / MAX_ZSTANDARD_RATIO > len {
            return Err(Error::truncated());
        }
        Ok(Self { source, offset, len, decoded_len, is_zlib })
    }

    pub fn decode(&self) -> Result<Vec<u8>> {
        let mut decoder = self.decoder()?;
        let mut bytes = zeroed(self.decoded_len as usize)?;
        decoder.read_exact(&mut bytes).map_err(damaged)?;
        finish(decoder)?;
        Ok(bytes)
    }

    /// Streams the level as a column of `images` images.
    pub fn into_texels(
        self,
        size: (u32, u32),
        images: u32,
        unpacker: Unpacker,
    ) -> impl Texels + 'a {
        Streamed { level: self, size, images, unpacker }
    }

    fn decoder(&self) -> Result<Box<dyn Read + Send + '_>> {
        let mut reader = self.source.reader();
        reader.seek(SeekFrom::Start(self.offset)).map_err(Error::reading)?;
        let stream = reader.take(self.len);
        Ok(match self.is_zlib {
            true => Box::new(ZlibDecoder::new(stream)),
            false => Box::new(FrameDecoder::new(stream)),
        })
    }
}

/// Checks that the stream ends here. Reading its end checks its checksum, if it has one.
fn finish(mut stream: impl Read) -> Result<()> {
    match stream.read(&mut [0]).map_err(damaged)? {
        0 => Ok(()),
        _ => Err(damaged(io::Error::other("it is too long"))),
    }
}

fn damaged(cause: io::Error) -> Error {
    Error::damaged("the compressed data is damaged", cause)
}

struct Streamed<'a> {
    level: CompressedLevel<'a>,
    size: (u32, u32),
    images: u32,
    unpacker: Unpacker,
}

impl Texels for Streamed<'_> {
    fn size(&self) -> (u32, u32) {
        (self.size.0, self.size.1 * self.images)
    }

    fn format(&self) -> SampleFormat {
        self.unpacker.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let mut decoder = self.level.decoder()?;
        let fill = |rows: &mut [u8]| decoder.read_exact(rows).map_err(damaged);
        stream_in_order(&self.unpacker, self.size, self.images, fill, sink)?;
        finish(decoder)
    }
}
