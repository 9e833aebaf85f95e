//! An image within a larger one that is otherwise black.

use std::ops::Range;

use crate::Result;
use crate::texels::{Band, OwnedBand, SampleFormat, Sink, Texels, in_parallel};

const ROWS_AT_ONCE: u32 = 16;

pub(crate) struct Framed<'a> {
    /// No wider than the frame, and within its rows.
    pub texels: Box<dyn Texels + 'a>,
    pub size: (u32, u32),
    /// What passes the frame's right edge comes in again on its left, as on a panorama.
    pub corner: (u32, u32),
}

impl Framed<'_> {
    fn place(&self, band: Band<'_>, sink: &Sink<'_>) -> Result<()> {
        let band = Band { first_row: band.first_row + self.corner.1, ..band };
        let (left, width) = (self.corner.0, self.size.0);
        if left == 0 && band.width == width {
            return sink(band);
        }
        let before_edge = band.width.min(width - left);
        band.split(ROWS_AT_ONCE).try_for_each(|band| {
            let mut padded = OwnedBand::black(self.format(), band.row_range(), width);
            for y in band.row_range() {
                padded.paste(&band, y, 0..before_edge, (left, y));
                padded.paste(&band, y, before_edge..band.width, (0, y));
            }
            sink(padded.band())
        })
    }

    fn stream_black(&self, rows: Range<u32>, sink: &Sink<'_>) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let black = OwnedBand::black(self.format(), 0..ROWS_AT_ONCE, self.size.0);
        let mut tops = rows.clone().step_by(ROWS_AT_ONCE as usize);
        in_parallel(
            |()| Ok(tops.next()),
            |top, ()| {
                sink(Band {
                    first_row: top,
                    rows: ROWS_AT_ONCE.min(rows.end - top),
                    ..black.band()
                })
            },
        )
    }
}

impl Texels for Framed<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.stream_black(0..self.corner.1, sink)?;
        self.texels.stream(&|band| self.place(band, sink))?;
        self.stream_black(self.corner.1 + self.texels.size().1..self.size.1, sink)
    }
}
