//! A rectangle of an image.

use crate::Result;
use crate::texels::{SampleFormat, Sink, Texels};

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
        self.texels.stream(&|band| band.within(self.corner, self.size).map_or(Ok(()), sink))
    }
}
