//! The display window is the map: data outside it is dropped, and what has no data is black.

use std::ops::Range;

use super::chunks::explain;
use super::codec::Buffer;
use super::header::Part;
use super::rows::{Rows, samples};
use crate::Result;
use crate::read::picture::checked_size;
use crate::texels::{Band, SampleFormat, Samples, Sink, Texels, in_parallel};

const BLACK_ROWS: u32 = 16;

pub(super) struct DisplayWindow<'a> {
    data: Rows<'a>,
    size: (u32, u32),
    columns: Overlap,
    rows: Overlap,
}

/// What the two windows share along one axis, counted from the edge of each.
#[derive(Default)]
struct Overlap {
    in_data: Range<u32>,
    in_display: Range<u32>,
}

impl Overlap {
    fn of(data: (i32, usize), display: (i32, usize)) -> Option<Self> {
        let [data, display] = [data, display]
            .map(|(start, length)| i64::from(start)..i64::from(start) + length as i64);
        let shared = data.start.max(display.start)..data.end.min(display.end);
        let from = |edge: i64| (shared.start - edge) as u32..(shared.end - edge) as u32;
        (!shared.is_empty())
            .then(|| Self { in_data: from(data.start), in_display: from(display.start) })
    }
}

impl<'a> DisplayWindow<'a> {
    pub fn new(data: Rows<'a>, part: &Part) -> Result<Self> {
        let windows = [part.data_window, part.display_window];
        let size = checked_size(windows[1].size.x() as u64, windows[1].size.y() as u64)?;
        let across = windows.map(|window| (window.position.x(), window.size.x()));
        let down = windows.map(|window| (window.position.y(), window.size.y()));
        let (columns, rows) = Overlap::of(across[0], across[1])
            .zip(Overlap::of(down[0], down[1]))
            .unwrap_or_default();
        Ok(Self { data, size, columns, rows })
    }

    /// Moves a band of the data window to its place in the display window.
    fn place(&self, band: Band<'_>, sink: &Sink<'_>) -> Result<()> {
        let shown = &self.rows.in_data;
        let rows = band.first_row.max(shown.start)..band.row_range().end.min(shown.end);
        if rows.is_empty() {
            return Ok(());
        }
        let mut band = band.crop(self.columns.in_data.clone(), rows);
        band.first_row = band.first_row - shown.start + self.rows.in_display.start;
        if band.width == self.size.0 {
            return sink(band);
        }

        let size = self.format().sample_bytes();
        let from: &[u8] = match band.samples {
            Samples::Rgbe(samples) => samples,
            Samples::Half(samples) => bytemuck::cast_slice(samples),
            Samples::Float(samples) => bytemuck::cast_slice(samples),
        };
        let mut padded = self.black(band.rows)?;
        let lines = padded.bytes_mut().chunks_exact_mut(self.size.0 as usize * size);
        for (index, line) in lines.enumerate() {
            let run = band.indices(index % 3, band.first_row + index as u32 / 3, 0..band.width);
            line[self.columns.in_display.start as usize * size..][..run.len() * size]
                .copy_from_slice(&from[run.start * size..run.end * size]);
        }
        sink(Band::packed(band.first_row, self.size.0, samples(self.format(), padded.bytes())))
    }

    fn black(&self, rows: u32) -> Result<Buffer> {
        let mut black = Buffer::default();
        let row_bytes = 3 * self.size.0 as usize * self.format().sample_bytes();
        black.resized(rows as usize * row_bytes).map_err(explain)?;
        Ok(black)
    }

    fn stream_black(&self, rows: Range<u32>, sink: &Sink<'_>) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let black = self.black(BLACK_ROWS)?;
        let mut tops = rows.clone().step_by(BLACK_ROWS as usize);
        in_parallel(
            |()| Ok(tops.next()),
            |top, ()| {
                let band = Band::packed(top, self.size.0, samples(self.format(), black.bytes()));
                sink(Band { rows: BLACK_ROWS.min(rows.end - top), ..band })
            },
        )
    }
}

impl Texels for DisplayWindow<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        self.data.format
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let Overlap { in_data, in_display } = &self.rows;
        self.stream_black(0..in_display.start, sink)?;
        self.data
            .stream(in_data.start as usize..in_data.end as usize, &|band| self.place(band, sink))?;
        self.stream_black(in_display.end..self.size.1, sink)
    }
}
