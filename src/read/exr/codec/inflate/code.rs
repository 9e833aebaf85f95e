//! The two codes of a deflate block.

use super::BitReader;
use super::alphabet::Alphabet;
use crate::read::exr::codec::{BlockResult, Fault};

pub const TABLE: usize = 2048;

/// Symbols have the value of a literal, of the block's end, or this plus the length of a match.
/// Those that the format forbids have a length or distance of zero.
pub const MATCH: usize = 512;
pub const END: usize = 256;

#[derive(Default)]
pub struct Code {
    pub symbols: Alphabet<TABLE>,
    pub distances: Alphabet<TABLE>,
}

impl Code {
    pub fn use_fixed(&mut self) -> BlockResult<()> {
        let mut lengths = [8; 288];
        lengths[144..256].fill(9);
        lengths[256..280].fill(7);
        self.build(&lengths, &[5; 32])
    }

    /// Reads the lengths of both codes, which are themselves in a third code.
    pub fn read(&mut self, input: &mut BitReader<'_>) -> BlockResult<()> {
        const ORDER: [usize; 19] =
            [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
        let (symbols, distances) = (input.read(5) + 257, input.read(5) + 1);
        let mut third_lengths = [0; 19];
        for &symbol in &ORDER[..input.read(4) + 4] {
            third_lengths[symbol] = input.read(3) as u8;
        }
        let mut third = Alphabet::<128>::default();
        third.build(&third_lengths, |symbol| (symbol, 0))?;

        let lengths = &mut [0; 288 + 32][..symbols + distances];
        let mut filled = 0;
        while filled < lengths.len() {
            let (length, count) = match input.value(&third).ok_or(Fault::CODE)? {
                16 => (*lengths[..filled].last().ok_or(Fault::CODE)?, input.read(2) + 3),
                17 => (0, input.read(3) + 3),
                18 => (0, input.read(7) + 11),
                length => (length as u8, 1),
            };
            lengths.get_mut(filled..filled + count).ok_or(Fault::CODE)?.fill(length);
            filled += count;
        }
        self.build(&lengths[..symbols], &lengths[symbols..])
    }

    fn build(&mut self, symbols: &[u8], distances: &[u8]) -> BlockResult<()> {
        self.symbols.build(symbols, |symbol| match symbol {
            ..=END => (symbol, 0),
            257..265 => (MATCH + symbol - 254, 0),
            265..285 => {
                let extra = (symbol - 261) / 4;
                (MATCH + 3 + ((4 + (symbol - 261) % 4) << extra), extra)
            }
            285 => (MATCH + 258, 0),
            _ => (MATCH, 0),
        })?;
        self.distances.build(distances, |symbol| match symbol {
            0..4 => (1 + symbol, 0),
            4..30 => (1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1),
            _ => (0, 0),
        })
    }
}
