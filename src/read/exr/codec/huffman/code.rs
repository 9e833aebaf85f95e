//! A canonical code. Longer codes have lower values, and those of one length count up in the order
//! of their symbols, so a code's value plus an offset for its length is its symbol's rank.

use std::ops::RangeInclusive;

use bytemuck::Zeroable;

use super::window;
use crate::read::exr::codec::lockstep::WINDOW_BITS;
use crate::read::exr::codec::{BlockResult, Fault};

/// The format allows 58 bits, but it takes over 10¹¹ words to make a code longer than this.
const LONGEST: usize = 56;

const PREFIX_BITS: usize = 12;

#[derive(Clone, Copy)]
pub enum Token {
    Word(u16),
    /// More copies of the word before.
    Run(u8),
}

/// What the first bits of a code tell.
#[derive(Clone, Copy, Zeroable)]
struct Prefix {
    length: u8,
    /// 64 − length.
    shift: u8,
    offset: u16,
}

/// Stands for prefixes that may start a run, or codes of several lengths.
const UNCLEAR: Prefix = Prefix { length: 63, shift: 0, offset: 0 };

#[derive(Zeroable)]
pub struct Tables {
    prefixes: [Prefix; 1 << PREFIX_BITS],
    words_by_rank: [u16; 1 << 16],
}

impl Tables {
    /// The word that `bits` start with and the length of its code. In rare cases the length is
    /// more than a window holds, and only [`HuffmanCode::token_at`] can tell.
    #[inline(always)]
    pub fn guess(&self, bits: u64) -> (u16, usize) {
        let prefix = &self.prefixes[(bits >> (64 - PREFIX_BITS)) as usize];
        let value = bits.wrapping_shr(prefix.shift.into()) as u16;
        (self.words_by_rank[usize::from(value.wrapping_add(prefix.offset))], prefix.length.into())
    }
}

/// The codes of one length.
#[derive(Clone, Copy, Default)]
struct Class {
    length: usize,
    lowest: u64,
    offset: u16,
}

pub struct HuffmanCode {
    pub tables: Box<Tables>,
    /// Shortest first.
    classes: Vec<Class>,
    /// The length and value of the code that announces a run.
    run: (usize, u64),
    /// Each symbol that has a code, and its length.
    lengths: Vec<(u16, u8)>,
}

impl Default for HuffmanCode {
    fn default() -> Self {
        let tables = bytemuck::zeroed_box();
        Self { tables, classes: Vec::new(), run: (0, 0), lengths: Vec::new() }
    }
}

impl HuffmanCode {
    /// Reads the lengths of the codes of `symbols`, the last of which announces runs. Returns how
    /// many bytes they took.
    pub fn read(&mut self, packed: &[u8], symbols: RangeInclusive<usize>) -> BlockResult<usize> {
        let (mut symbol, last) = symbols.into_inner();
        if symbol >= last || last > 1 << 16 {
            return Err(Fault::CODE);
        }
        self.lengths.clear();
        let mut counts = [0; 64];
        let mut position = 0;
        while symbol < last {
            let bits = window(packed, position);
            position += 6;
            // The values above the longest length stand for runs of symbols without a code.
            symbol += match (bits >> 58) as usize {
                0 => 1,
                length @ ..59 => {
                    self.lengths.push((symbol as u16, length as u8));
                    counts[length] += 1;
                    1
                }
                63 => {
                    position += 8;
                    usize::from((bits >> 50) as u8) + 6
                }
                gap => gap - 57,
            };
        }
        let run_length = (window(packed, position) >> 58) as usize;
        let table_bytes = (position + 6).div_ceil(8);
        if symbol != last || table_bytes > packed.len() || !(1..=LONGEST).contains(&run_length) {
            return Err(Fault::CODE);
        }
        self.build(&counts, run_length)?;
        Ok(table_bytes)
    }

    fn build(&mut self, counts: &[u64; 64], run_length: usize) -> BlockResult<()> {
        self.classes.clear();
        self.tables.prefixes.fill(UNCLEAR);
        let mut next_rank = [0; 64];
        let (mut lowest, mut rank) = (0u64, 0u16);
        for length in (1..64).rev() {
            let end = lowest + counts[length] + u64::from(length == run_length);
            // Writers make a full tree, in which every node has a sibling.
            if end % 2 == 1 || end > 1 << length || (end > 0 && length > LONGEST) {
                return Err(Fault::CODE);
            }
            if end > lowest {
                let class = Class { length, lowest, offset: rank.wrapping_sub(lowest as u16) };
                self.classes.push(class);
                self.enter_prefixes(class, counts[length]);
            }
            if length == run_length {
                self.run = (length, end - 1);
            }
            next_rank[length] = rank;
            (lowest, rank) = (end / 2, rank.wrapping_add(counts[length] as u16));
        }
        self.classes.reverse();
        for &(word, length) in &self.lengths {
            let rank = &mut next_rank[usize::from(length % 64)];
            self.tables.words_by_rank[usize::from(*rank)] = word;
            *rank = rank.wrapping_add(1);
        }
        Ok(())
    }

    /// Enters the prefixes that only the `count` words of a class start with.
    fn enter_prefixes(&mut self, Class { length, lowest, offset }: Class, count: u64) {
        let [first, end] = [lowest, lowest + count].map(|value| u128::from(value) << PREFIX_BITS);
        let (first, end) = (first.div_ceil(1 << length) as usize, (end >> length) as usize);
        let prefix = Prefix { length: length as u8, shift: 64 - length as u8, offset };
        self.tables.prefixes[first.min(end)..end].fill(prefix);
    }

    /// The token at a position, and the position after it.
    #[inline(always)]
    pub fn token_at(&self, bytes: &[u8], position: usize) -> (Token, usize) {
        let bits = window(bytes, position);
        if let (word, length @ ..=WINDOW_BITS) = self.tables.guess(bits) {
            return (Token::Word(word), position + length);
        }
        let (length, value) = self.run;
        if bits >> (64 - length) == value {
            let count = (window(bytes, position + length) >> 56) as u8;
            return (Token::Run(count), position + length + 8);
        }
        // The longest class starts at zero, so one always fits.
        let mut classes = self.classes.iter().copied();
        let fits = |class: &Class| bits >> (64 - class.length) >= class.lowest;
        let Class { length, offset, .. } = classes.find(fits).expect("the tree is full");
        let rank = ((bits >> (64 - length)) as u16).wrapping_add(offset);
        (Token::Word(self.tables.words_by_rank[usize::from(rank)]), position + length)
    }
}
