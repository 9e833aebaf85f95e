//! A rectangle of an image.

use crate::Result;
use crate::texels::{Band, SampleFormat, Sink, Texels};

pub(crate) struct Cropped<'a> {
    pub texels: Box<dyn Texels + 'a>,
    pub size: (u32, u32),
    pub corner: (u32, u32),
}

impl Texels for Cropped<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let ((left, top), (width, height)) = (self.corner, self.size);
        self.texels.stream(&|band| {
            let rows = band.first_row.max(top)..band.row_range().end.min(top + height);
            if rows.is_empty() {
                return Ok(());
            }
            let part = band.crop(left..left + width, rows);
            sink(Band { first_row: part.first_row - top, ..part })
        })
    }
}
