//! What every decoder takes and gives: the shape of a block, and where its channels end up.

use std::ops::Range;

use exr::math::Vec2;
use exr::meta::attribute::{ChannelDescription, SampleType};

use super::{BlockResult, Fault};

/// A rectangle of texels that was compressed as one.
pub struct Block<'a> {
    pub channels: &'a [ChannelDescription],
    /// The channels to decode. Decoders skip as much of the others as they can.
    pub wanted: [usize; 3],
    /// The first row, counted from the top of the data window.
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

/// Where one channel's rows are, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub start: usize,
    pub stride: usize,
    /// May be narrower than the channel's own type, where that loses nothing.
    pub kind: SampleType,
}

impl Plane {
    /// The bytes of a row, where rows have no gaps between them.
    pub fn row(self, row: usize) -> Range<usize> {
        self.start + row * self.stride..self.start + (row + 1) * self.stride
    }
}

/// Some whole rows of a block: all of them, unless a decoder can do with less memory.
pub struct Decoded<'a> {
    /// Aligned for floats.
    pub bytes: &'a [u8],
    /// One for each wanted channel.
    pub planes: [Plane; 3],
    /// The first row, counted from the top of the data window.
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Block<'_> {
    pub fn whole<'a>(&self, bytes: &'a [u8], planes: [Plane; 3]) -> Decoded<'a> {
        Decoded { bytes, planes, top: self.top, width: self.width, height: self.height }
    }

    /// How many columns and rows a channel has here.
    pub fn size_of(&self, channel: &ChannelDescription) -> (usize, usize) {
        let Vec2(step_x, step_y) = channel.sampling;
        let rows = (self.top + self.height).div_ceil(step_y) - self.top.div_ceil(step_y);
        (self.width / step_x, rows)
    }

    pub fn row_bytes(&self, channel: &ChannelDescription) -> usize {
        self.size_of(channel).0 * channel.sample_type.bytes_per_sample()
    }

    pub fn bytes_of(&self, channel: &ChannelDescription) -> usize {
        self.row_bytes(channel) * self.size_of(channel).1
    }

    /// The size of all channels, uncompressed.
    pub fn bytes(&self) -> u64 {
        let bytes = |channel| self.row_bytes(channel) as u64 * self.size_of(channel).1 as u64;
        self.channels.iter().map(bytes).sum()
    }

    /// The wanted channels without repeats.
    pub fn distinct_wanted(&self) -> impl Iterator<Item = usize> {
        let wanted = self.wanted;
        (0..3).filter(move |&i| !wanted[..i].contains(&wanted[i])).map(move |i| wanted[i])
    }

    /// The lines of an uncompressed block in their order: a channel, and which of its rows.
    pub fn lines(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.top..self.top + self.height).flat_map(move |y| {
            let steps = self.channels.iter().map(|channel| channel.sampling.y()).enumerate();
            let present = steps.filter(move |(_, step)| y.is_multiple_of(*step));
            present.map(move |(index, step)| (index, (y - self.top) / step))
        })
    }

    pub fn is_subsampled(&self) -> bool {
        self.channels.iter().any(|channel| channel.sampling != Vec2(1, 1))
    }

    /// A channel's place when each row holds one channel after another, none of them subsampled.
    pub fn in_lines(&self, index: usize) -> Plane {
        let bytes = |channels: &[_]| channels.iter().map(|channel| self.row_bytes(channel)).sum();
        Plane {
            start: bytes(&self.channels[..index]),
            stride: bytes(self.channels),
            kind: self.channels[index].sample_type,
        }
    }

    /// A channel's place when each channel is whole, one after another.
    pub fn in_planes(&self, index: usize) -> Plane {
        Plane {
            start: self.channels[..index].iter().map(|channel| self.bytes_of(channel)).sum(),
            stride: self.row_bytes(&self.channels[index]),
            kind: self.channels[index].sample_type,
        }
    }
}

/// Bytes that are aligned for any sample, and kept from one block to the next.
#[derive(Default)]
pub struct Buffer {
    words: Vec<u32>,
    len: usize,
}

impl Buffer {
    /// Sets the length. The contents stay unless the buffer has to grow, which zeroes them.
    pub fn resized(&mut self, len: usize) -> BlockResult<&mut [u8]> {
        if len > 4 * self.words.len() {
            // Blocks vary in size. Pages that are never touched cost nothing.
            let words = len / 4 + len / 32 + 1;
            *self = Self::default();
            self.words = bytemuck::try_zeroed_vec(words).map_err(|()| Fault::TooLarge)?;
        }
        self.len = len;
        Ok(self.bytes_mut())
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.len]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.len]
    }
}
