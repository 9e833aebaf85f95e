//! Zstandard for texels, in pieces that any thread can make and that join into one frame.
//!
//! Some loaders read only a mip's first frame, and general encoders make a frame on one thread. This one
//! looks for a single kind of match: bytes that are as in the texel before. Those are the alpha, the
//! exponents and flat colour, and noisy mantissas leave little else to find. Block layout: RFC 8878, 3.1.1.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use zrip_core::fse::encode::{FseEncodeState, FseEncodeTable, SymbolTransform};
use zrip_core::fse::table_builder::{normalize_counts, serialize_fse_table_description};
use zrip_core::fse::{LL_BASELINE_TABLE, LL_BITS_TABLE, ML_BASELINE_TABLE, ML_BITS_TABLE};
use zrip_core::huffman::encode::HuffmanEncodeTable;

use crate::simd::vectorized;

const BLOCK_BYTES: usize = 128 << 10;

/// Of the tables for lengths and offsets. No kind of table allows more than this for all three.
const ACCURACY: u8 = 8;

/// Literals are copied in strides of so many bytes.
const STRIDE: usize = 16;

const RAW_BLOCK: u32 = 0;
const COMPRESSED_BLOCK: u32 = 2;

/// An empty block that is marked as the last.
pub(super) const FRAME_END: [u8; 3] = [1, 0, 0];

/// With the content's size in eight bytes, a window of one block, and no checksum.
pub(super) fn frame_start(content_bytes: u64) -> Vec<u8> {
    let window = (BLOCK_BYTES.ilog2() as u8 - 10) << 3;
    [&zrip_core::frame::ZSTD_MAGIC.to_le_bytes()[..], &[0xc0, window], &content_bytes.to_le_bytes()]
        .concat()
}

/// Blocks that depend on nothing before them.
pub(super) fn blocks(bytes: &[u8], texel_bytes: usize) -> Vec<u8> {
    let (mut blocks, mut scratch) = (Vec::with_capacity(bytes.len() + 1024), Scratch::default());
    for bytes in bytes.chunks(BLOCK_BYTES) {
        let start = blocks.len() + 3;
        blocks.resize(start, 0);
        scratch.find_matches(bytes, texel_bytes);
        scratch.write_literals(&mut blocks);
        vectorized!(_ => scratch.write_matches(texel_bytes as u32, &mut blocks));
        let kind = if blocks.len() - start < bytes.len() { COMPRESSED_BLOCK } else { RAW_BLOCK };
        if kind == RAW_BLOCK {
            blocks.truncate(start);
            blocks.extend_from_slice(bytes);
        }
        let header = ((blocks.len() - start) as u32) << 3 | kind << 1;
        blocks[start - 3..start].copy_from_slice(&header.to_le_bytes()[..3]);
    }
    blocks.shrink_to_fit();
    blocks
}

#[derive(Default)]
struct Scratch {
    /// Where each match starts and ends, after a 0.
    edges: Vec<u32>,
    literals: Vec<u8>,
    coded: Vec<u8>,
}

impl Scratch {
    fn find_matches(&mut self, bytes: &[u8], distance: usize) {
        let Self { edges, literals, .. } = self;
        edges.clear();
        edges.push(0);
        vectorized!(simd => {
            // A bit for each of 64 bytes. The first and the last few of a block never match.
            let same = |at: usize| match at.checked_sub(distance).zip(bytes.get(at..at + 64)) {
                Some((before, own)) => u8x64::from_slice(simd, own).simd_eq(u8x64::from_slice(simd, &bytes[before..before + 64])).to_bitmask(),
                None => (0..64).filter(|i| at + i >= distance && at + i < bytes.len() && bytes[at + i] == bytes[at + i - distance]).fold(0, |bits, i| bits | 1 << i),
            };
            let (mut own, mut last_starts, mut last_covered) = (same(0), 0u64, 0u64);
            for at in (0..=bytes.len()).step_by(64) {
                // A match is at least three bytes long.
                let next = same(at + 64);
                let starts = own & (own >> 1 | next << 63) & (own >> 2 | next << 62);
                let covered = starts | (starts << 1 | last_starts >> 63) | (starts << 2 | last_starts >> 62);
                let mut changes = covered ^ (covered << 1 | last_covered >> 63);
                edges.extend((0..changes.count_ones()).map(|_| {
                    let edge = at as u32 + changes.trailing_zeros();
                    changes &= changes.wrapping_sub(1);
                    edge
                }));
                (own, last_starts, last_covered) = (next, starts, covered);
            }
        });

        literals.resize(bytes.len() + STRIDE, 0);
        let mut count = 0;
        for &[from, to] in edges.as_chunks().0 {
            let (from, length) = (from as usize, (to - from) as usize);
            match bytes[from..].first_chunk::<STRIDE>().filter(|_| length <= STRIDE) {
                Some(stride) => literals[count..][..STRIDE].copy_from_slice(stride),
                None => literals[count..][..length].copy_from_slice(&bytes[from..][..length]),
            }
            count += length;
        }
        literals.truncate(count);
        literals.extend_from_slice(&bytes[edges[edges.len() - 1] as usize..]);
    }

    /// In the longest form of their header, with Huffman codes in four streams or else as they are.
    fn write_literals(&mut self, block: &mut Vec<u8>) {
        let count = self.literals.len() as u64;
        if let Some(table) =
            (count >= 256).then(|| HuffmanEncodeTable::from_data(&self.literals)).flatten()
        {
            let (weights, length) = (
                table.weights_description(),
                table.encode_4_streams_into(&self.literals, &mut self.coded),
            );
            let size = (weights.len() + length) as u64;
            if size < count {
                block.extend(&(0b1110 | count << 4 | size << 22).to_le_bytes()[..5]);
                block.extend(weights);
                return block.extend(&self.coded[..length]);
            }
        }
        block.extend(&(0b1100 | count << 4).to_le_bytes()[..3]);
        block.extend(&self.literals);
    }

    /// The first match gives its distance, and the rest repeat it.
    #[inline(always)]
    fn write_matches(&self, distance: u32, block: &mut Vec<u8>) {
        let count = self.edges.len() / 2;
        match count {
            0 => return block.push(0),
            1..128 => block.push(count as u8),
            128..0x7f00 => block.extend((0x8000 + count as u16).to_be_bytes()),
            _ => block.extend(&(0xff | (count - 0x7f00) << 8).to_le_bytes()[..3]),
        }
        let lengths = |number: usize| {
            let [end, start, next_end] = self.edges[2 * number..][..3] else {
                unreachable!("three were taken")
            };
            [start - end, next_end - start]
        };
        let (mut literal_counts, mut match_counts, mut offset_counts) = ([0; 36], [0; 53], [0; 8]);
        let codes = Vec::from_iter((0..count).map(|number| {
            let [literals, matched] = lengths(number);
            let codes = [
                code_of(literals, &LL_BASELINE_TABLE, 16),
                code_of(matched, &ML_BASELINE_TABLE, 32),
            ];
            literal_counts[usize::from(codes[0])] += 1;
            match_counts[usize::from(codes[1])] += 1;
            codes
        }));
        let offset_code = (distance + 3).ilog2() as u8;
        (offset_counts[0], offset_counts[usize::from(offset_code)]) = (count as u32 - 1, 1);
        // All three tables are described here.
        block.push(0b1010_1000);
        let tables = [&mut literal_counts[..], &mut offset_counts, &mut match_counts]
            .map(|counts| table_of(counts, block));

        // The stream is read from its end, so the last match goes in first.
        let start = block.len();
        block.resize(start + 7 * count + 24, 0);
        let mut bits = Bits { bytes: &mut block[start..], written: 0, held: 0, count: 0 };
        let offset_code_of = |number: usize| if number == 0 { offset_code } else { 0 };
        let [last_literals, last_match] = codes[count - 1];
        let mut literal_state = Coder::new(&tables[0], last_literals);
        let mut offset_state = Coder::new(&tables[1], offset_code_of(count - 1));
        let mut match_state = Coder::new(&tables[2], last_match);
        for (number, &[literal_code, match_code]) in codes.iter().enumerate().rev() {
            if number + 1 < count {
                offset_state.encode(offset_code_of(number), &mut bits);
                match_state.encode(match_code, &mut bits);
                literal_state.encode(literal_code, &mut bits);
            }
            if literal_code >= 16 || match_code >= 32 {
                let ([literals, matched], [l, m]) =
                    (lengths(number), [literal_code, match_code].map(usize::from));
                bits.add(literals - LL_BASELINE_TABLE[l], LL_BITS_TABLE[l].into());
                bits.add(matched - ML_BASELINE_TABLE[m], ML_BITS_TABLE[m].into());
            }
            bits.flush();
        }
        bits.add(distance + 3, offset_code.into());
        for coder in [match_state, offset_state, literal_state] {
            bits.add(coder.state, ACCURACY.into());
        }
        // A set bit marks the end, and zeros fill its byte.
        bits.add(1, 8);
        bits.flush();
        let end = start + bits.written;
        block.truncate(end);
    }
}

/// The crate's own coder and writer are calls that do not inline, and took a sixth of a whole `ibl`.
struct Coder {
    symbols: [SymbolTransform; 64],
    next_states: [u16; 1 << ACCURACY],
    state: u32,
}

impl Coder {
    fn new(table: &FseEncodeTable, last: u8) -> Self {
        Self {
            symbols: std::array::from_fn(|symbol| table.symbol_tt[symbol % table.symbol_tt.len()]),
            next_states: std::array::from_fn(|state| table.state_table[state]),
            state: FseEncodeState::init(table, last).state(),
        }
    }

    #[inline(always)]
    fn encode(&mut self, symbol: u8, bits: &mut Bits<'_>) {
        let step = self.symbols[usize::from(symbol) % 64];
        let count = self.state.wrapping_add(step.delta_nb_bits) >> 16;
        bits.add(self.state, count);
        let next = (self.state >> count).wrapping_add_signed(step.delta_find_state);
        self.state = self.next_states[next as usize % (1 << ACCURACY)].into();
    }
}

/// From the low bit up. It holds 56 bits between flushes.
struct Bits<'a> {
    bytes: &'a mut [u8],
    written: usize,
    held: u64,
    count: u32,
}

impl Bits<'_> {
    /// The low bits of a value.
    #[inline(always)]
    fn add(&mut self, value: u32, count: u32) {
        self.held |= u64::from(value & ((1 << count) - 1)) << self.count;
        self.count += count;
    }

    #[inline(always)]
    fn flush(&mut self) {
        self.bytes[self.written..][..8].copy_from_slice(&self.held.to_le_bytes());
        let whole = self.count / 8;
        (self.written, self.held, self.count) =
            (self.written + whole as usize, self.held >> (8 * whole), self.count % 8);
    }
}

/// The first so many codes stand for one length each.
#[inline(always)]
fn code_of(length: u32, baselines: &[u32], single: u32) -> u8 {
    match length - baselines[0] {
        code if code < single => code as u8,
        _ => baselines.partition_point(|&baseline| baseline <= length) as u8 - 1,
    }
}

/// Describes a table in the block.
fn table_of(counts: &mut [u32], block: &mut Vec<u8>) -> FseEncodeTable {
    // A table needs two symbols.
    counts[..2].iter_mut().for_each(|count| *count = (*count).max(1));
    let used = counts.iter().rposition(|&count| count > 0).unwrap_or(1) + 1;
    let shares = normalize_counts(&counts[..used], ACCURACY);
    block.extend(serialize_fse_table_description(&shares, ACCURACY));
    FseEncodeTable::from_distribution(&shares, ACCURACY)
}

#[test]
fn another_decoder_reads_joined_pieces() {
    use std::io::Read;
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..150 {
        let (distance, mut bytes, mut frame) = ([4, 8, 16][case % 3], Vec::new(), Vec::new());
        for _ in 0..3 {
            let (start, length) = (bytes.len(), 2f64.powf(18.5 * random.f64()) as usize);
            let (longest, symbols) =
                ([2, 4, 9, 70, 200_000][random.usize(..5)], 1 << random.u32(..9));
            while bytes.len() < start + length {
                (0..random.usize(1..longest)).for_each(|_| bytes.push(random.u32(..symbols) as u8));
                let matched = if bytes.len() < distance { 0 } else { random.usize(3..longest + 2) };
                (0..matched).for_each(|_| bytes.push(bytes[bytes.len() - distance]));
            }
            bytes.truncate(start + length);
            frame.extend(blocks(&bytes[start..], distance));
        }
        let frame = [frame_start(bytes.len() as u64), frame, FRAME_END.into()].concat();
        let mut decoded = Vec::new();
        ruzstd::decoding::StreamingDecoder::new(&frame[..])
            .unwrap()
            .read_to_end(&mut decoded)
            .unwrap();
        assert!(decoded == bytes, "case {case}");
    }
}
