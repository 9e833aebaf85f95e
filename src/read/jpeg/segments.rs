//! Walks a JPEG image's markers, to find its metadata and its end.

use crate::read::xmp::Xmp;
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
        match Self::read_as_far_as_it_goes(bytes) {
            (segments, true) => Ok(segments),
            (_, false) => Err(Error::truncated()),
        }
    }

    /// Also says whether the image is whole. What follows a base image may only look like one.
    pub fn read_as_far_as_it_goes(bytes: &'a [u8]) -> (Self, bool) {
        let mut application = Vec::new();
        let end = walk(bytes, &mut application);
        (Self { application, len: end.unwrap_or(bytes.len()) }, end.is_some())
    }

    pub fn xmp(&self) -> Xmp {
        Xmp::read(self.named(b"http://ns.adobe.com/xap/1.0/\0"))
    }

    /// What follows `name` in each application segment that starts with it.
    pub fn named(&self, name: &'static [u8]) -> impl Iterator<Item = &'a [u8]> {
        self.application.iter().filter_map(move |segment| segment.strip_prefix(name))
    }
}

/// Collects an image's application segments, and returns its length.
fn walk<'a>(bytes: &'a [u8], application: &mut Vec<&'a [u8]>) -> Option<usize> {
    let mut rest = bytes;
    loop {
        rest = &rest[rest.iter().position(|&byte| byte == 0xff)? + 1..];
        match *rest {
            [0xd9, ..] => return Some(bytes.len() - rest.len() + 1),
            // Stuffing, padding and the markers that have no content.
            [0x00 | 0x01 | 0xd0..=0xd8 | 0xff, ..] => {}
            [marker, high, low, ..] => {
                let len = usize::from(u16::from_be_bytes([high, low])).max(2);
                let segment;
                (segment, rest) = rest.split_at_checked(1 + len)?;
                if (0xe0..=0xef).contains(&marker) {
                    application.push(&segment[3..]);
                }
            }
            _ => return None,
        }
    }
}
