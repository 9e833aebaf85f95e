//! A zlib stream (RFC 1950 and 1951) of a known length.
//!
//! Deflated texels are nine parts in ten literals, and a common decoder waits for each one's length
//! before it can look up the next. This one reads ahead in lanes, as `lockstep` describes.

mod alphabet;
mod code;
mod lanes;
mod moves;
mod output;
mod replay;

use self::alphabet::Alphabet;
use self::code::{Code, END, MATCH};
use self::lanes::Lanes;
use self::output::Inflated;
use super::lockstep::{LANES, WINDOW_BITS, eight_at};
use super::{BlockResult, Fault, take};

#[derive(Default)]
pub struct Inflate {
    code: Box<Code>,
    lanes: Lanes,
}

impl Inflate {
    /// Fills `bytes`, which the stream has to match in length.
    pub fn decode(&mut self, mut packed: &[u8], bytes: &mut [u8]) -> BlockResult<()> {
        const PRESET_DICTIONARY: u16 = 0x20;
        let header = u16::from_be_bytes(take(&mut packed)?);
        if header & (0x8f00 | PRESET_DICTIONARY) != 0x0800 || header % 31 != 0 {
            return Err(Fault::Damaged("it is not a zlib stream"));
        }
        let mut input = BitReader { bytes: packed, position: 0 };
        let mut output = Inflated::new(bytes);
        loop {
            let last = input.read(1) == 1;
            match input.read(2) {
                0 => output.extend(input.stored_block()?)?,
                1 => self.code.use_fixed().and_then(|()| self.block(&mut input, &mut output))?,
                2 => {
                    self.code.read(&mut input).and_then(|()| self.block(&mut input, &mut output))?
                }
                _ => return Err(Fault::UNDECODABLE),
            }
            if last {
                break;
            }
        }
        let checksum = u32::from_be_bytes(take(&mut input.whole_bytes())?);
        if simd_adler32::adler32(&output.finish()?) != checksum {
            return Err(Fault::Damaged("its checksum is wrong"));
        }
        Ok(())
    }

    /// Decodes up to and including the end of a block.
    fn block(&mut self, input: &mut BitReader<'_>, output: &mut Inflated<'_>) -> BlockResult<()> {
        let start = input.position;
        self.lanes.start_block(&self.code);
        // Only its last token tells where a block ends, so lanes reach further the longer it has run.
        while self.lanes.run_ahead(&self.code, input, (input.position - start) / 16) {
            for lane in 0..LANES {
                if self.join(lane, input, output)? == Reached::End {
                    return Ok(());
                }
            }
        }
        match self.decode_to(8 * input.bytes.len(), input, output)? {
            Reached::End => Ok(()),
            Reached::Target => Err(Fault::SHORT),
        }
    }

    /// Decodes until a lane has been at the same bit, and takes over its work from there on.
    fn join(
        &mut self,
        lane: usize,
        input: &mut BitReader<'_>,
        output: &mut Inflated<'_>,
    ) -> BlockResult<Reached> {
        let mut step = self.lanes.first_step_from(lane, input.position);
        // Where nearly all codes have one length, meeting takes a thousand of them.
        let mut stride = 1;
        while let Some(mark) = self.lanes.mark(lane, step) {
            if self.decode_to(mark, input, output)? == Reached::End {
                return Ok(Reached::End);
            } else if input.position == mark {
                input.position = self.lanes.copy_out(&self.code, lane, step, output)?;
                break;
            }
            step += stride;
            stride = (2 * stride).min(32);
        }
        Ok(Reached::Target)
    }

    /// Stops before the first token that starts at `target` or later.
    fn decode_to(
        &self,
        target: usize,
        input: &mut BitReader<'_>,
        output: &mut Inflated<'_>,
    ) -> BlockResult<Reached> {
        while input.position < target {
            let (mut bits, refill) =
                (input.window(), target.min(input.position + WINDOW_BITS - 15));
            while input.position < refill {
                let entry = self.code.symbols.find(bits as u32);
                input.position += usize::from(entry.bits);
                match usize::from(entry.least) {
                    _ if entry.bits == 0 => return Err(Fault::UNDECODABLE),
                    ..END => output.extend(&[entry.least as u8])?,
                    END => return Ok(Reached::End),
                    _ => {
                        input.position -= usize::from(entry.bits);
                        let length = input.value(&self.code.symbols).unwrap_or(MATCH) - MATCH;
                        output.repeat(length, input.value(&self.code.distances).unwrap_or(0))?;
                        break;
                    }
                }
                bits >>= entry.bits;
            }
        }
        Ok(Reached::Target)
    }
}

#[derive(PartialEq)]
enum Reached {
    Target,
    End,
}

struct BitReader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

impl<'a> BitReader<'a> {
    /// At least [`WINDOW_BITS`], the first of them lowest. Zeros follow the last byte.
    #[inline(always)]
    fn window(&self) -> u64 {
        u64::from_le_bytes(eight_at(self.bytes, self.position / 8)) >> (self.position % 8)
    }

    fn read(&mut self, bits: usize) -> usize {
        let value = self.window() & ((1 << bits) - 1);
        self.position += bits;
        value as usize
    }

    #[inline(always)]
    fn value<const SIZE: usize>(&mut self, alphabet: &Alphabet<SIZE>) -> Option<usize> {
        let bits = self.window() as u32;
        let entry = alphabet.find(bits);
        self.position += usize::from(entry.bits);
        (entry.bits > 0).then(|| entry.value(bits))
    }

    fn whole_bytes(&self) -> &'a [u8] {
        self.bytes.get(self.position.div_ceil(8)..).unwrap_or_default()
    }

    fn stored_block(&mut self) -> BlockResult<&'a [u8]> {
        let mut rest = self.whole_bytes();
        let length = u16::from_le_bytes(take(&mut rest)?);
        if length != !u16::from_le_bytes(take(&mut rest)?) {
            return Err(Fault::UNDECODABLE);
        }
        let stored = rest.split_off(..length.into()).ok_or(Fault::SHORT)?;
        self.position = 8 * (self.bytes.len() - rest.len());
        Ok(stored)
    }
}
