//! One of deflate's canonical codes: a table for its short codes, and a search for the others.

use crate::read::exr::codec::{BlockResult, Fault};

const LONGEST: usize = 15;

/// What a code stands for: `least`, plus the number in the extra bits that follow it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub struct Entry {
    pub least: u16,
    /// Zero where there is no such code.
    pub code_bits: u8,
    /// Those of the code and the extra ones.
    pub bits: u8,
}

impl Entry {
    /// The value of the code that `bits` start with.
    #[inline(always)]
    pub fn value(self, bits: u32) -> usize {
        let own = bits & !u32::MAX.wrapping_shl(self.bits.into());
        usize::from(self.least) + own.wrapping_shr(self.code_bits.into()) as usize
    }
}

/// The least value of a symbol, and how many extra bits it has.
pub type SymbolMeaning = fn(usize) -> (usize, usize);

/// `SIZE` is a power of two.
pub struct Alphabet<const SIZE: usize> {
    /// By the next bits of the stream, where those hold a whole code.
    pub table: [Entry; SIZE],
    /// How many codes have each length.
    counts: [u16; LONGEST + 1],
    /// In the order of their codes.
    entries: [Entry; 288],
}

impl<const SIZE: usize> Default for Alphabet<SIZE> {
    fn default() -> Self {
        let none = Entry::default();
        Self { table: [none; SIZE], counts: [0; LONGEST + 1], entries: [none; 288] }
    }
}

impl<const SIZE: usize> Alphabet<SIZE> {
    #[inline]
    pub fn build(&mut self, lengths: &[u8], meaning: SymbolMeaning) -> BlockResult<()> {
        self.counts = [0; LONGEST + 1];
        for &length in lengths {
            self.counts[usize::from(length)] += 1;
        }
        let mut next = [0; LONGEST + 2];
        let mut unused = 1u32;
        for length in 1..=LONGEST {
            unused = (2 * unused).checked_sub(self.counts[length].into()).ok_or(Fault::CODE)?;
            next[length + 1] = next[length] + usize::from(self.counts[length]);
        }
        for (symbol, &code_bits) in lengths.iter().enumerate().filter(|(_, bits)| **bits > 0) {
            let ((least, extra), next) = (meaning(symbol), &mut next[usize::from(code_bits)]);
            self.entries[*next] =
                Entry { least: least as u16, code_bits, bits: code_bits + extra as u8 };
            *next += 1;
        }

        // The table for one more bit is the last one twice, plus the codes of that length.
        self.table[0] = Entry::default();
        let (mut code, mut entries) = (0u16, self.entries.iter());
        for length in 1..=SIZE.ilog2() as usize {
            self.table.copy_within(..1 << (length - 1), 1 << (length - 1));
            for &entry in entries.by_ref().take(self.counts[length].into()) {
                self.table[usize::from(code.reverse_bits() >> (16 - length))] = entry;
                code += 1;
            }
            code *= 2;
        }
        Ok(())
    }

    /// The entry of the code that `bits` start with.
    #[inline(always)]
    pub fn find(&self, bits: u32) -> Entry {
        let entry = self.table[bits as usize % SIZE];
        if entry.code_bits > 0 { entry } else { self.search(bits) }
    }

    #[cold]
    fn search(&self, bits: u32) -> Entry {
        let bits = usize::from((bits as u16).reverse_bits());
        let (mut lowest, mut rank) = (0, 0);
        for length in 1..=LONGEST {
            let (index, count) =
                ((bits >> (16 - length)) - lowest, usize::from(self.counts[length]));
            if index < count {
                return self.entries[rank + index];
            }
            (lowest, rank) = (2 * (lowest + count), rank + count);
        }
        Entry::default()
    }
}
