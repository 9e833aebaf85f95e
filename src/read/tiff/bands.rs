//! Shows a colour image to the `tiff` crate as one of plain bands.
//!
//! The crate drops an RGB image's extra channels before it undoes the predictor, which garbles the
//! rest, and it refuses LogLuv. It gives plain bands back whole, so one field of the header is
//! changed as it is read.

use std::io::{self, Read, Seek, SeekFrom};

pub(super) const WHITE_IS_ZERO: u64 = 0;
const BLACK_IS_ZERO: u8 = 1;
const RGB: u64 = 2;
pub(super) const LOG_LUV: u64 = 32845;

/// The header's photometric interpretation.
#[derive(Clone, Copy, Default)]
pub(super) struct Photometric {
    pub value: u64,
    /// Where its lowest two bytes are, the lower first.
    pub places: [u64; 2],
}

pub(super) struct AsBands<R> {
    file: R,
    position: u64,
    photometric: Photometric,
}

impl<R> AsBands<R> {
    /// `file` is at its start.
    pub fn new(file: R, photometric: Photometric) -> Self {
        Self { file, position: 0, photometric }
    }
}

impl<R: Read> Read for AsBands<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if matches!(self.photometric.value, RGB | LOG_LUV) {
            for (place, byte) in self.photometric.places.into_iter().zip([BLACK_IS_ZERO, 0]) {
                if (self.position..self.position + count as u64).contains(&place) {
                    buffer[(place - self.position) as usize] = byte;
                }
            }
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl<R: Seek> Seek for AsBands<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}
