//! Radiance .hdr files.
//!
//! They have no index of scan lines. One thread at a time reads on and hops from run to run to find
//! where a band's lines start, then decodes them from its own cache while the next thread reads.

mod header;
mod scanline;

use header::Header;
use scanline::{Coding, Fault, SLACK};

use super::color::primaries;
use super::picture::Picture;
use super::rows::{band_rows, bands};
use super::source::Source;
use crate::texels::{Band, SampleFormat, Samples, Sink, Texels, in_parallel};
use crate::{Error, Result};

pub(super) fn open(source: Source<'_>) -> Result<Picture<'_>> {
    let Header { size, orientation, is_xyz, primaries, warnings, len } = Header::read(&source)?;
    // Even a line of one colour takes a texel and a count.
    source.require(len, 4 * u64::from(size.0.min(2)) * u64::from(size.1))?;
    let is_flat = is_flat(&source, len, size)?;
    let texels = orientation.apply(Box::new(Radiance { source, start: len, size, is_flat }));
    let format = if is_xyz { "Radiance (XYZE)" } else { "Radiance (RGBE)" };
    let primaries = if is_xyz { Some(primaries::XYZ) } else { primaries };
    Ok(Picture { primaries, warnings, ..Picture::of_layers(format, vec![texels]) })
}

/// Whether the file has exactly four bytes a texel, so that no texel is mistaken for a run's mark.
fn is_flat(source: &Source, start: u64, (width, height): (u32, u32)) -> Result<bool> {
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

struct Radiance<'a> {
    source: Source<'a>,
    start: u64,
    size: (u32, u32),
    is_flat: bool,
}

#[derive(Default)]
struct Scratch {
    bytes: Vec<u8>,
    /// Where each line of the band starts in `bytes`.
    lines: Vec<(usize, Coding)>,
    planes: Vec<u8>,
}

impl Texels for Radiance<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Rgbe
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let (width, height) = self.size;
        let row_len = 4 * width as usize;
        let mut jobs = bands(height, 2 * band_rows(width));
        let mut finder = LineFinder {
            file: self,
            position: self.start,
            last_len: 0,
            has_runs: false,
            mixed: None,
        };
        in_parallel(
            |scratch| {
                let Some((first, rows)) = jobs.next() else { return Ok(None) };
                finder.read_band(first, rows, scratch)?;
                Ok(Some(first))
            },
            |first, Scratch { bytes, lines, planes }| {
                let len = lines.len() * row_len;
                planes.resize(len + SLACK, 0);
                for (row, &(start, coding)) in lines.iter().enumerate() {
                    coding.decode(&bytes[start..], width as usize, &mut planes[row * row_len..]);
                }
                sink(Band::packed(first, width, Samples::Rgbe(&planes[..len])))
            },
        )
    }
}

struct LineFinder<'a> {
    file: &'a Radiance<'a>,
    /// Where the next band starts in the file.
    position: u64,
    /// The length of the last band, as a guess at the next one's.
    last_len: usize,
    has_runs: bool,
    /// The first line without runs that follows one with them.
    mixed: Option<u32>,
}

impl LineFinder<'_> {
    fn read_band(&mut self, first: u32, rows: u32, scratch: &mut Scratch) -> Result<()> {
        let Radiance { source, size: (width, height), is_flat, .. } = self.file;
        let width = *width as usize;
        let damaged = |line| Error::corrupt(format!("scan line {line} of {height} is damaged"));
        let left_in_file = usize::try_from(source.len() - self.position).unwrap_or(usize::MAX);
        let (mut found, mut read) = (0, 0);
        scratch.lines.clear();
        while scratch.lines.len() < rows as usize {
            let line = first + scratch.lines.len() as u32;
            let rest = &scratch.bytes[found..read];
            let coding = if *is_flat { Ok(Coding::Flat) } else { Coding::of(rest, width) };
            match coding.and_then(|coding| Ok((coding, coding.measure(rest, width)?))) {
                Ok((coding, len)) => {
                    scratch.lines.push((found, coding));
                    found += len;
                    self.has_runs |= coding == Coding::Runs;
                    if self.has_runs && coding != Coding::Runs {
                        self.mixed.get_or_insert(line + 1);
                    }
                }
                Err(Fault::Damaged) => return Err(damaged(line + 1)),
                Err(Fault::Incomplete) if read == left_in_file => return Err(Error::truncated()),
                Err(Fault::Incomplete) => {
                    let end = (read.max(self.last_len) + (2 * width).max(8192)).min(left_in_file);
                    if scratch.bytes.len() < end + SLACK {
                        scratch.bytes.resize(end + SLACK, 0);
                    }
                    source.read_at(self.position + read as u64, &mut scratch.bytes[read..end])?;
                    read = end;
                }
            }
        }
        self.position += found as u64;
        self.last_len = found;
        // Any bytes pass for a flat line, so damage to a line's mark shows only in where the file ends.
        match self.mixed {
            Some(line) if first + rows == *height && found != left_in_file => Err(damaged(line)),
            _ => Ok(()),
        }
    }
}
