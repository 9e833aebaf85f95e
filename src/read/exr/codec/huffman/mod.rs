//! The Huffman coding of 16-bit words that PIZ and DWA share, decoded as `lockstep` describes.

mod code;
mod lanes;

use self::code::{HuffmanCode, Token};
use self::lanes::HuffmanLanes;
use super::lockstep::{LANES, eight_at};
use super::{BlockResult, Fault};

#[derive(Default)]
pub struct Huffman {
    code: HuffmanCode,
    lanes: HuffmanLanes,
}

impl Huffman {
    /// Fills `words`, which the stream has to match in length.
    pub fn decode(&mut self, mut packed: &[u8], words: &mut [u16]) -> BlockResult<()> {
        let header = packed.split_off(..20).ok_or(Fault::SHORT)?.as_chunks().0;
        let [first, last, bit_count] = [0, 1, 3].map(|i| u32::from_le_bytes(header[i]) as usize);
        let table_bytes = self.code.read(packed, first..=last)?;
        let bits = packed[table_bytes..].get(..bit_count.div_ceil(8)).ok_or(Fault::SHORT)?;

        let mut output = HuffmanOutput { words, filled: 0 };
        let mut position = 0;
        while self.lanes.run_ahead(&self.code, bits, position) {
            for lane in 0..LANES {
                position = self.join(lane, bits, position, &mut output)?;
            }
        }
        while position < bit_count {
            position = output.push(self.code.token_at(bits, position))?;
        }
        if position != bit_count || output.filled != output.words.len() {
            return Err(Fault::LENGTH);
        }
        Ok(())
    }

    /// Decodes until a lane has been at the same bit, takes over its work from there on, and
    /// returns where that ends.
    fn join(
        &self,
        lane: usize,
        bits: &[u8],
        mut position: usize,
        output: &mut HuffmanOutput<'_>,
    ) -> BlockResult<usize> {
        for step in self.lanes.first_step_from(lane, position)..self.lanes.steps() {
            let mark = self.lanes.mark(lane, step);
            while position < mark {
                position = output.push(self.code.token_at(bits, position))?;
            }
            if position == mark {
                self.lanes.copy_out(lane, step, output)?;
                return Ok(self.lanes.mark(lane, self.lanes.steps()));
            }
        }
        Ok(position)
    }
}

struct HuffmanOutput<'a> {
    words: &'a mut [u16],
    filled: usize,
}

impl HuffmanOutput<'_> {
    /// Appends a token, and passes on the position that comes with it.
    #[inline(always)]
    fn push(&mut self, (token, end): (Token, usize)) -> BlockResult<usize> {
        match token {
            Token::Word(word) => self.claim(1)?[0] = word,
            Token::Run(count) => self.repeat(count)?,
        }
        Ok(end)
    }

    fn repeat(&mut self, count: u8) -> BlockResult<()> {
        let last = self.words[..self.filled].last();
        let last = *last.ok_or(Fault::Damaged("it starts with a repetition"))?;
        self.claim(count.into())?.fill(last);
        Ok(())
    }

    #[inline(always)]
    fn claim(&mut self, count: usize) -> BlockResult<&mut [u16]> {
        self.filled += count;
        self.words.get_mut(self.filled - count..self.filled).ok_or(Fault::LENGTH)
    }
}

/// A window's bits from `position` on, the first of them highest. Zeros follow the last byte.
#[inline(always)]
fn window(bytes: &[u8], position: usize) -> u64 {
    u64::from_be_bytes(eight_at(bytes, position / 8)) << (position % 8)
}
