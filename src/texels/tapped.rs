//! A stream with a second reader.

use super::{SampleFormat, Sink, Texels};
use crate::Result;

/// `tap` gets every band that whoever streams this gets.
pub(crate) struct Tapped<'a> {
    pub source: &'a dyn Texels,
    pub tap: &'a Sink<'a>,
}

impl Texels for Tapped<'_> {
    fn size(&self) -> (u32, u32) {
        self.source.size()
    }

    fn format(&self) -> SampleFormat {
        self.source.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.source.stream(&|band| sink(band).and_then(|()| (self.tap)(band)))
    }
}
