//! From interleaved or block-compressed rows to a planar band.

use std::sync::Arc;

use super::{BandBuffer, Block, Encoding, Sample, Scalar};
use crate::read::color::Curve;
use crate::texels::Band;

#[derive(Clone)]
pub(crate) struct Unpacker {
    pub encoding: Encoding,
    big_endian: bool,
    /// The linear value of each code of an integer encoding.
    linear: Arc<[f32]>,
}

impl Unpacker {
    /// Integer encodings need a curve.
    pub fn new(encoding: Encoding, big_endian: bool, curve: Option<&Curve>) -> Self {
        let top = encoding.largest_code();
        let linear = curve.into_iter().flat_map(|curve| {
            (0..=top).map(move |code| curve.to_linear(f64::from(code) / f64::from(top)) as f32)
        });
        Self { encoding, big_endian, linear: linear.collect() }
    }

    /// Unpacks `size` texels from stored rows that start `stride` bytes apart.
    pub fn unpack<'b>(
        &self,
        bytes: &[u8],
        stride: usize,
        first_row: u32,
        size: (u32, u32),
        buffer: &'b mut BandBuffer,
    ) -> Band<'b> {
        let rows = Rows { bytes, stride, first_row, size, buffer };
        let linear = &*self.linear;
        let big_endian = self.big_endian;
        let short = move |bytes| {
            if big_endian { u16::from_be_bytes(bytes) } else { u16::from_le_bytes(bytes) }
        };
        let word = move |bytes| {
            if big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) }
        };
        match self.encoding {
            Encoding::Channels { scalar, count, rgb } => match scalar {
                Scalar::U8 => rows.channels(count, rgb, |[code]| linear[usize::from(code)]),
                Scalar::U16 => rows.channels(count, rgb, |code| linear[usize::from(short(code))]),
                Scalar::Half => rows.channels(count, rgb, short),
                Scalar::Float => rows.channels(count, rgb, |bits| f32::from_bits(word(bits))),
            },
            Encoding::R11G11B10 => rows.texels(1, |texel| r11g11b10(word(texel[0]))),
            Encoding::Rgb9E5 => rows.texels(1, |texel| rgb9e5(word(texel[0]))),
            Encoding::Blocks(block) => {
                let decode: fn(&[u8], &mut [u8], usize) = match block {
                    Block::Bc1 => bcdec_rs::bc1,
                    Block::Bc2 => bcdec_rs::bc2,
                    Block::Bc3 => bcdec_rs::bc3,
                    Block::Bc7 => bcdec_rs::bc7,
                    Block::Bc6hUnsigned | Block::Bc6hSigned => {
                        return rows.blocks(block, |bytes, texels| {
                            let signed = block == Block::Bc6hSigned;
                            bcdec_rs::bc6h_half(bytes, texels.as_flattened_mut(), 4 * 3, signed);
                        });
                    }
                };
                rows.blocks(block, |bytes, texels| {
                    let mut rgba = [[0; 4]; 16];
                    decode(bytes, rgba.as_flattened_mut(), 4 * 4);
                    *texels = rgba.map(|[r, g, b, _]| [r, g, b].map(|c| linear[usize::from(c)]));
                })
            }
        }
    }
}

/// These are half floats without a sign and with shorter mantissas.
pub(crate) fn r11g11b10(bits: u32) -> [u16; 3] {
    [(bits & 0x7ff) << 4, (bits >> 11 & 0x7ff) << 4, bits >> 22 << 5].map(|half| half as u16)
}

/// Each channel is m·2^(e − 24).
pub(crate) fn rgb9e5(bits: u32) -> [f32; 3] {
    let scale = f32::from_bits(((bits >> 27) + 127 - 24) << 23);
    [0, 9, 18].map(|shift| (bits >> shift & 0x1ff) as f32 * scale)
}

struct Rows<'a, 'b> {
    bytes: &'a [u8],
    stride: usize,
    first_row: u32,
    size: (u32, u32),
    buffer: &'b mut BandBuffer,
}

impl<'b> Rows<'_, 'b> {
    fn channels<const N: usize, T: Sample>(
        self,
        count: usize,
        [r, g, b]: [usize; 3],
        load: impl Fn([u8; N]) -> T,
    ) -> Band<'b> {
        // Constants let the compiler drop the bounds checks and vectorise the usual cases.
        match (count, [r, g, b]) {
            (3, [0, 1, 2]) => self.texels(3, |t| [load(t[0]), load(t[1]), load(t[2])]),
            (4, [0, 1, 2]) => self.texels(4, |t| [load(t[0]), load(t[1]), load(t[2])]),
            _ => self.texels(count, |t| [load(t[r]), load(t[g]), load(t[b])]),
        }
    }

    /// Texels of `count` units of `N` bytes each.
    #[inline(always)]
    fn texels<const N: usize, T: Sample>(
        self,
        count: usize,
        decode: impl Fn(&[[u8; N]]) -> [T; 3],
    ) -> Band<'b> {
        let width = self.size.0 as usize;
        let samples = self.buffer.samples(3 * width * self.size.1 as usize);
        for (planes, row) in samples.chunks_exact_mut(3 * width).zip(self.bytes.chunks(self.stride))
        {
            let (red, rest) = planes.split_at_mut(width);
            let (green, blue) = rest.split_at_mut(width);
            let texels = row.as_chunks().0.chunks_exact(count);
            for (((texel, red), green), blue) in texels.zip(red).zip(green).zip(blue) {
                [*red, *green, *blue] = decode(texel);
            }
        }
        Band::packed(self.first_row, self.size.0, T::wrap(samples))
    }

    fn blocks<T: Sample>(
        self,
        block: Block,
        decode: impl Fn(&[u8], &mut [[T; 3]; 16]),
    ) -> Band<'b> {
        // Whole blocks are decoded, and what lies past the image's edges is cropped off.
        let (width, height) = self.size;
        let padded = width.next_multiple_of(4) as usize;
        let samples = self.buffer.samples(3 * padded * height.next_multiple_of(4) as usize);
        let mut texels = [[T::zeroed(); 3]; 16];
        let block_rows = samples.chunks_exact_mut(4 * 3 * padded);
        for (planes, row) in block_rows.zip(self.bytes.chunks(self.stride)) {
            for (left, bytes) in (0..padded).step_by(4).zip(row.chunks_exact(block.bytes())) {
                decode(bytes, &mut texels);
                for (line, plane) in planes.chunks_exact_mut(padded).enumerate() {
                    let four = [0, 1, 2, 3].map(|x| texels[line / 3 * 4 + x][line % 3]);
                    plane[left..left + 4].copy_from_slice(&four);
                }
            }
        }
        Band::packed(self.first_row, padded as u32, T::wrap(samples))
            .crop(0..width, self.first_row..self.first_row + height)
    }
}
