//! Walks a JPEG image's markers, to find its metadata and its end.

use crate::{Error, Result};

pub(super) struct Segments<'a> {
    /// The content of each application segment.
    application: Vec<&'a [u8]>,
    /// The image's length, with its end marker.
    pub len: usize,
}

impl<'a> Segments<'a> {
    /// Reads the image that `bytes` starts with.
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut application = Vec::new();
        let mut rest = bytes;
        loop {
            let mark = rest.iter().position(|&byte| byte == 0xff).ok_or_else(Error::truncated)?;
            rest = &rest[mark + 1..];
            match *rest {
                [0xd9, ..] => return Ok(Self { application, len: bytes.len() - rest.len() + 1 }),
                // Stuffing, padding and the markers that have no content.
                [0x00 | 0x01 | 0xd0..=0xd8 | 0xff, ..] => {}
                [marker, high, low, ..] => {
                    let len = usize::from(u16::from_be_bytes([high, low])).max(2);
                    let segment;
                    (segment, rest) =
                        rest.split_at_checked(1 + len).ok_or_else(Error::truncated)?;
                    if (0xe0..=0xef).contains(&marker) {
                        application.push(&segment[3..]);
                    }
                }
                _ => return Err(Error::truncated()),
            }
        }
    }

    /// What follows `name` in each application segment that starts with it.
    pub fn named(&self, name: &'static [u8]) -> impl Iterator<Item = &'a [u8]> {
        self.application.iter().filter_map(move |segment| segment.strip_prefix(name))
    }
}
