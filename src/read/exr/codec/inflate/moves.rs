//! Both codes of a block as one state machine, which a lane can follow without a branch.

use bytemuck::{Pod, Zeroable};

use super::alphabet::Entry;
use super::code::{Code, END, MATCH, TABLE};

/// One code, read. The lowest six bits count its bits, the next eight hold a literal's value, and the
/// highest says that it is a length, so that a distance comes next.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Move(u16);

impl Move {
    /// A long code, the end of the block, or no code at all. It is longer than any window.
    pub const UNCLEAR: Self = Self(63);

    #[inline(always)]
    fn of_symbol(entry: Entry) -> Self {
        match usize::from(entry.least) {
            _ if entry.code_bits == 0 => Self::UNCLEAR,
            ..END => Self(entry.least << 6 | u16::from(entry.bits)),
            MATCH.. => Self(0x8000 | u16::from(entry.bits)),
            _ => Self::UNCLEAR,
        }
    }

    #[inline(always)]
    fn of_distance(entry: Entry) -> Self {
        if entry.code_bits == 0 { Self::UNCLEAR } else { Self(entry.bits.into()) }
    }

    /// The move that `bits` make after this one, whatever the length of its code.
    pub fn find_next(self, code: &Code, bits: u32) -> Self {
        if self.is_length() {
            Self::of_distance(code.distances.find(bits))
        } else {
            Self::of_symbol(code.symbols.find(bits))
        }
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        u32::from(self.0) % 64
    }

    #[inline(always)]
    pub fn literal(self) -> u8 {
        (self.0 >> 6) as u8
    }

    #[inline(always)]
    pub fn is_length(self) -> bool {
        self.0 >= 0x8000
    }
}

#[derive(Zeroable)]
pub struct Moves([[Move; 2]; TABLE]);

impl Moves {
    #[inline(always)]
    pub fn fill(&mut self, code: &Code) {
        let entries = code.symbols.table.iter().zip(&code.distances.table);
        for (moves, (&symbol, &distance)) in self.0.iter_mut().zip(entries) {
            *moves = [Move::of_symbol(symbol), Move::of_distance(distance)];
        }
    }

    #[inline(always)]
    pub fn next(&self, last: Move, bits: u64) -> Move {
        self.0.as_flattened()[2 * (bits as usize % TABLE) + usize::from(last.0 >> 15)]
    }
}
