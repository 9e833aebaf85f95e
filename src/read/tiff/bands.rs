//! Shows an RGB image to the `tiff` crate as one of plain bands.
//!
//! The crate drops an RGB image's extra channels before it undoes the predictor, which garbles the
//! rest. It gives plain bands back whole, so one byte of the header is changed as it is read.

use std::io::{self, Read, Seek, SeekFrom};

const BLACK_IS_ZERO: u8 = 1;

pub(super) struct AsBands<R> {
    file: R,
    position: u64,
    /// Where the header says RGB.
    photometric: Option<u64>,
}

impl<R> AsBands<R> {
    /// `file` is at its start.
    pub fn new(file: R, photometric: Option<u64>) -> Self {
        Self { file, position: 0, photometric }
    }
}

impl<R: Read> Read for AsBands<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let offset = self.photometric.and_then(|at| at.checked_sub(self.position));
        if let Some(offset) = offset.filter(|&offset| offset < count as u64) {
            buffer[offset as usize] = BLACK_IS_ZERO;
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
