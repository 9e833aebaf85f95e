//! Turns a lane's moves into bytes.

use fearless_simd::i16x32;
use fearless_simd::prelude::*;

use super::code::{Code, MATCH};
use super::moves::Move;
use super::output::{Inflated, LITERAL_STRIDE};
use crate::read::exr::codec::BlockResult;

pub const MOST_MOVES: usize = 8192;

#[derive(bytemuck::Zeroable)]
pub struct Replay {
    /// One for each move, though only those of literals mean anything.
    literals: [u8; MOST_MOVES + LITERAL_STRIDE],
    /// Which moves are lengths.
    matches: [u16; MOST_MOVES],
}

impl Replay {
    /// `moves` are whole literals and matches, and `seen` is the stream from each of them on.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        code: &Code,
        moves: &[Move],
        seen: &[u32],
        output: &mut Inflated<'_>,
    ) -> BlockResult<()> {
        for (literal, made) in self.literals.iter_mut().zip(moves) {
            *literal = made.literal();
        }
        let count = self.list_matches(simd, moves);
        // A local copy stays in registers.
        let mut local = Inflated { bytes: output.bytes, filled: output.filled };
        let mut next = 0;
        for at in self.matches[..count].iter().map(|&at| usize::from(at)) {
            let (length, distance) = (seen[at], seen[at + 1]);
            let length = code.symbols.find(length).value(length) - MATCH;
            let distance = code.distances.find(distance).value(distance);
            local.extend_from_start(&self.literals[next % MOST_MOVES..], at - next)?;
            local.repeat(length, distance)?;
            next = at + 2;
        }
        output.filled = local.filled;
        output.extend(&self.literals[next..moves.len()])
    }

    /// Lists eight at a time and keeps those that are there, which spares an unforeseeable branch.
    #[inline(always)]
    fn list_matches<S: Simd>(&mut self, simd: S, moves: &[Move]) -> usize {
        let mut count = 0;
        for (group, moves) in moves.chunks(64).enumerate() {
            let mut lengths = match bytemuck::cast_slice(moves).as_chunks().0 {
                [low, high] => {
                    let low = i16x32::load_array_ref(simd, low).simd_lt(0).to_bitmask();
                    low | i16x32::load_array_ref(simd, high).simd_lt(0).to_bitmask() << 32
                }
                _ => moves.iter().rfold(0, |mask, made| mask << 1 | u64::from(made.is_length())),
            };
            let mut listed = count;
            count += lengths.count_ones() as usize;
            while listed < count {
                for at in &mut self.matches[listed..listed + 8] {
                    *at = 64 * group as u16 + lengths.trailing_zeros() as u16;
                    lengths &= lengths.wrapping_sub(1);
                }
                listed += 8;
            }
        }
        count
    }
}
