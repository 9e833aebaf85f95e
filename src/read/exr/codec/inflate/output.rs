//! The inflated bytes so far. Away from the end, copies go in whole strides and may overshoot.

use crate::read::exr::codec::{BlockResult, Fault};

pub const LITERAL_STRIDE: usize = 64;
const STRIDE: usize = 32;

pub struct Inflated<'a> {
    pub bytes: &'a mut [u8],
    pub filled: usize,
}

impl<'a> Inflated<'a> {
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, filled: 0 }
    }

    pub fn finish(self) -> BlockResult<&'a [u8]> {
        if self.filled == self.bytes.len() { Ok(self.bytes) } else { Err(Fault::LENGTH) }
    }

    #[inline(always)]
    pub fn extend(&mut self, literals: &[u8]) -> BlockResult<()> {
        let room = self.bytes.get_mut(self.filled..self.filled + literals.len());
        room.ok_or(Fault::LENGTH)?.copy_from_slice(literals);
        self.filled += literals.len();
        Ok(())
    }

    /// The first `count` of `literals`, which hold at least a stride.
    #[inline(always)]
    pub fn extend_from_start(&mut self, literals: &[u8], count: usize) -> BlockResult<()> {
        match self.bytes.get_mut(self.filled..self.filled + LITERAL_STRIDE) {
            Some(room) if count <= LITERAL_STRIDE => {
                room.copy_from_slice(&literals[..LITERAL_STRIDE]);
                self.filled += count;
                Ok(())
            }
            _ => self.extend(&literals[..count]),
        }
    }

    #[inline(always)]
    pub fn repeat(&mut self, length: usize, distance: usize) -> BlockResult<()> {
        let from = self.filled.wrapping_sub(distance);
        match self.bytes.get_mut(from..self.filled + STRIDE) {
            Some(bytes) if length.wrapping_sub(1) < distance.min(STRIDE) => {
                bytes.copy_within(..STRIDE, distance);
                self.filled += length;
                Ok(())
            }
            _ => self.repeat_in_steps(length, distance),
        }
    }

    #[inline(always)]
    fn repeat_in_steps(&mut self, length: usize, distance: usize) -> BlockResult<()> {
        let (mut to, end) = (self.filled, self.filled + length);
        if length == 0 || distance == 0 || distance > to {
            return Err(Fault::UNDECODABLE);
        }
        let mut from = to - distance;
        if end + STRIDE > self.bytes.len() {
            let bytes = self.bytes.get_mut(from..end).ok_or(Fault::LENGTH)?;
            (0..length).for_each(|index| bytes[index + distance] = bytes[index]);
        } else if distance >= STRIDE {
            while to < end {
                self.bytes.copy_within(from..from + STRIDE, to);
                (from, to) = (from + STRIDE, to + STRIDE);
            }
        } else if distance == 1 {
            let run = [self.bytes[from]; STRIDE];
            while to < end {
                self.bytes[to..to + STRIDE].copy_from_slice(&run);
                to += STRIDE;
            }
        } else {
            // Each copy doubles the pattern, until it is longer than a stride.
            while to < end {
                self.bytes.copy_within(from..from + STRIDE, to);
                let period = to - from;
                (from, to) = if period < STRIDE {
                    (from, to + period)
                } else {
                    (from + STRIDE, to + STRIDE)
                };
            }
        }
        self.filled = end;
        Ok(())
    }
}
