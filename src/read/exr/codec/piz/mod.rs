//! PIZ: the 16-bit words that occur are numbered in order, and the numbers of each channel go
//! through a wavelet. All channels then share one Huffman stream.

mod wavelet;

use super::huffman::Huffman;
use super::{Block, BlockResult, Fault};

const WORDS: usize = 1 << 16;

pub struct Piz {
    words_by_number: Box<[u16; WORDS]>,
}

impl Default for Piz {
    fn default() -> Self {
        Self { words_by_number: bytemuck::zeroed_box() }
    }
}

impl Piz {
    /// Decodes a block into planes. Those of unwanted channels are left half done.
    pub fn decode(
        &mut self,
        huffman: &mut Huffman,
        mut packed: &[u8],
        block: &Block<'_>,
        planes: &mut [u16],
    ) -> BlockResult<()> {
        let count = self.read_bitmap(&mut packed)?;
        let length = u32::from_le_bytes(super::take(&mut packed)?) as usize;
        huffman.decode(packed.get(..length).ok_or(Fault::SHORT)?, planes)?;

        for index in block.distinct_wanted() {
            let channel = &block.channels[index];
            let start = block.in_planes(index).start / 2;
            let plane = &mut planes[start..][..block.bytes_of(channel) / 2];
            let (width, height) = block.size_of(channel);
            let depth = channel.sample_type.bytes_per_sample() / 2;
            wavelet::invert(plane, wavelet::WaveletShape { width, height, depth }, count);
            if count < WORDS {
                look_up(&self.words_by_number, plane);
            }
        }
        Ok(())
    }

    /// Numbers the words whose bits are set, and zero. Returns how many there are.
    fn read_bitmap(&mut self, packed: &mut &[u8]) -> BlockResult<usize> {
        let first = usize::from(u16::from_le_bytes(super::take(packed)?));
        let last = usize::from(u16::from_le_bytes(super::take(packed)?));
        if last >= WORDS / 8 {
            return Err(Fault::Damaged("its list of values is too long"));
        }
        let bitmap = packed.split_off(..(last + 1).saturating_sub(first)).ok_or(Fault::SHORT)?;
        let mut count = 1;
        for (index, &byte) in (first..).zip(bitmap).filter(|(_, byte)| **byte != 0) {
            for bit in usize::from(index == 0)..8 {
                self.words_by_number[count % WORDS] = (8 * index + bit) as u16;
                count += usize::from(byte >> bit & 1);
            }
        }
        self.words_by_number[count..].fill(0);
        Ok(count)
    }
}

fn look_up(table: &[u16; WORDS], words: &mut [u16]) {
    let (eights, rest) = words.as_chunks_mut::<8>();
    for word in rest {
        *word = table[usize::from(*word)];
    }
    for eight in eights {
        for word in eight {
            *word = table[usize::from(*word)];
        }
    }
}
