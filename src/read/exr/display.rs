//! The display window is the map: data outside it is dropped, and what has no data is black.

use std::ops::Range;

use super::header::ExrPart;
use super::rows::ExrRows;
use crate::Result;
use crate::read::picture::checked_size;
use crate::read::rows::Framed;
use crate::texels::{Band, SampleFormat, Sink, Texels};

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

pub(super) fn display_window<'a>(data: ExrRows<'a>, part: &ExrPart) -> Result<Framed<'a>> {
    let windows = [part.data_window, part.display_window];
    let size = checked_size(windows[1].size.x() as u64, windows[1].size.y() as u64)?;
    let across = windows.map(|window| (window.position.x(), window.size.x()));
    let down = windows.map(|window| (window.position.y(), window.size.y()));
    let (columns, rows) =
        Overlap::of(across[0], across[1]).zip(Overlap::of(down[0], down[1])).unwrap_or_default();
    let shown = Shown { data, columns: columns.in_data, rows: rows.in_data };
    let corner = (columns.in_display.start, rows.in_display.start);
    Ok(Framed { texels: Box::new(shown), size, corner })
}

/// A part of the data window.
struct Shown<'a> {
    data: ExrRows<'a>,
    columns: Range<u32>,
    rows: Range<u32>,
}

impl Texels for Shown<'_> {
    fn size(&self) -> (u32, u32) {
        (self.columns.len() as u32, self.rows.len() as u32)
    }

    fn format(&self) -> SampleFormat {
        self.data.format
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let Range { start, end } = self.rows;
        self.data.stream(start as usize..end as usize, &|band| {
            let rows = band.first_row.max(start)..band.row_range().end.min(end);
            if rows.is_empty() {
                return Ok(());
            }
            sink(Band { first_row: rows.start - start, ..band.crop(self.columns.clone(), rows) })
        })
    }
}
