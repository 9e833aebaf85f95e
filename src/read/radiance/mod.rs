//! Radiance .hdr files: `header` reads the text, `pieces` finds the scan lines, and `scanline`
//! decodes them.

mod header;
mod pieces;
mod scanline;

use header::RadianceHeader;
use pieces::{Piece, Pieces, ScanLines};
use scanline::{Coding, SLACK};

use super::ReadOptions;
use super::color::Stated;
use super::meaning::Meaning;
use super::picture::Picture;
use super::rows::band_rows;
use super::source::FileBytes;
use crate::Result;
use crate::color::primaries;
use crate::texels::{Band, SampleFormat, Samples, Sink, Texels, in_parallel};

pub(super) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let RadianceHeader { size, orientation, is_xyz, primaries, exposure, warnings, len } =
        RadianceHeader::read(&source)?;
    // Even a line of one colour takes a texel and a count.
    source.require(len, 4 * u64::from(size.0.min(2)) * u64::from(size.1))?;
    let is_flat = is_flat(&source, len, size)?;
    let texels = orientation.apply(Box::new(ScanLines { source, start: len, size, is_flat }));
    let format = if is_xyz { "Radiance (XYZE)" } else { "Radiance (RGBE)" };
    let primaries = if is_xyz { Some(primaries::RADIANCE_XYZ) } else { primaries };
    let meaning = Meaning::of_floats(&Stated { primaries, ..Stated::default() }, options)?;
    let mut picture = Picture { exposure, ..meaning.picture(format, vec![texels]) };
    picture.warnings.extend(warnings);
    Ok(picture)
}

/// Whether the file has exactly four bytes a texel, so that no texel is mistaken for a run's mark.
fn is_flat(source: &FileBytes, start: u64, (width, height): (u32, u32)) -> Result<bool> {
    let len = source.len() - start;
    if len != 4 * u64::from(width) * u64::from(height) {
        return Ok(false);
    }
    // Runs can come to that length by chance, and then the first line is sound runs.
    let width = width as usize;
    let mut buffer = Vec::new();
    let line = source.bytes_at(start, len.min(8 * width as u64 + 4) as usize, &mut buffer)?;
    Ok(Coding::of(line, width) != Ok(Coding::Runs) || Coding::Runs.measure(line, width).is_err())
}

impl Texels for ScanLines<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Rgbe
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let (width, rows) = (self.size.0, band_rows(self.size.0) as usize);
        let row_len = 4 * width as usize;
        let mut pieces = Pieces::of(self);
        in_parallel(
            |_| Ok(pieces.next()),
            |turn, (piece, planes): &mut (Piece, Vec<u8>)| {
                let Some(first) = piece.find_lines(self, turn)? else { return Ok(()) };
                planes.resize(rows * row_len + SLACK, 0);
                for (lines, first) in piece.lines.chunks(rows).zip((first..).step_by(rows)) {
                    for (row, line) in lines.iter().enumerate() {
                        let bytes = &piece.bytes[line.start..];
                        line.coding.decode(bytes, width as usize, &mut planes[row * row_len..]);
                    }
                    let samples = Samples::Rgbe(&planes[..lines.len() * row_len]);
                    sink(Band::packed(first, width, samples))?;
                }
                Ok(())
            },
        )
    }
}
