//! From interleaved or block-compressed rows to a planar band.

use std::sync::Arc;

use bytemuck::Pod;
use texture2ddecoder::{decode_etc2_rgb_block, decode_etc2_rgba1_block, decode_etc2_rgba8_block};

use super::{BandBuffer, BlockFormat, Encoding, Scalar};
use crate::color::Curve;
#[cfg(feature = "basis")]
use crate::read::astc::any_size;
use crate::texels::{Band, SampleFormat, Samples};

/// Where red, green, blue and alpha each come from: 0 to 3 for those, 4 for zero and 5 for one.
pub(crate) type Swizzle = [usize; 4];

const HALF_ONE: u16 = half::f16::ONE.to_bits();

#[derive(Clone)]
pub(crate) struct Unpacker {
    pub encoding: Encoding,
    pub swizzle: Option<Swizzle>,
    big_endian: bool,
    /// For red, green and blue, the linear value of each code of an integer encoding.
    linear: [Arc<[f32]>; 3],
    keeps_alpha: bool,
}

impl Unpacker {
    /// Integer encodings need a curve, and only they can keep their alpha.
    pub fn new(
        encoding: Encoding,
        big_endian: bool,
        curve: Option<&Curve>,
        keeps_alpha: bool,
    ) -> Self {
        let top = encoding.largest_code();
        let table = |curve: &Curve| -> Arc<[f32]> {
            (0..=top).map(|code| curve.to_linear(f64::from(code) / f64::from(top)) as f32).collect()
        };
        let linear = match curve {
            Some(Curve::Each(curves)) => curves.each_ref().map(table),
            _ => {
                let shared = curve.map(table).unwrap_or_default();
                [shared.clone(), shared.clone(), shared]
            }
        };
        Self { encoding, swizzle: None, big_endian, linear, keeps_alpha }
    }

    pub fn format(&self) -> SampleFormat {
        if self.keeps_alpha { SampleFormat::FloatAlpha } else { self.encoding.format() }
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
        let rows = Rows { bytes, stride, first_row, size, format: self.format(), buffer };
        match self.swizzle {
            // With a plane for each source, a swizzle only chooses among them.
            Some(swizzle) => {
                let band = self.planes::<6>(rows);
                Band { planes: swizzle.map(|source| source * band.planes[1]), ..band }
            }
            None if self.keeps_alpha => self.planes::<4>(rows),
            None => self.planes::<3>(rows),
        }
    }

    /// The first `P` planes of red, green, blue, alpha, zero and one.
    fn planes<'b, const P: usize>(&self, rows: Rows<'_, 'b>) -> Band<'b> {
        let big_endian = self.big_endian;
        let short = move |bytes| {
            if big_endian { u16::from_be_bytes(bytes) } else { u16::from_le_bytes(bytes) }
        };
        let word = move |bytes| {
            if big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) }
        };
        let halves = |[r, g, b]: [u16; 3]| sources::<P, _>([r, g, b, HALF_ONE], HALF_ONE);
        match self.encoding {
            Encoding::Channels { scalar, count, rgb } => {
                let places = (count, rgb, self.encoding.alpha());
                match scalar {
                    Scalar::U8 => {
                        let decode = self.decoder::<256>();
                        rows.channels::<P, 1, _>(places, 1.0, |c, [code]| decode(c, code.into()))
                    }
                    Scalar::U16 => {
                        let decode = self.decoder::<65536>();
                        rows.channels::<P, 2, _>(places, 1.0, |c, code| decode(c, short(code)))
                    }
                    Scalar::Half => {
                        rows.channels::<P, 2, _>(places, HALF_ONE, |_, bits| short(bits))
                    }
                    Scalar::Float => {
                        rows.channels::<P, 4, _>(places, 1.0, |_, bits| f32::from_bits(word(bits)))
                    }
                    Scalar::Double => {
                        let double =
                            if big_endian { f64::from_be_bytes } else { f64::from_le_bytes };
                        rows.channels::<P, 8, _>(places, 1.0, |_, bytes| double(bytes) as f32)
                    }
                }
            }
            Encoding::R11G11B10 => rows.texels(1, |texel| halves(r11g11b10(word(texel[0])))),
            Encoding::Rgb9E5 => rows.texels(1, |texel| {
                let [r, g, b] = rgb9e5(word(texel[0]));
                sources::<P, _>([r, g, b, 1.0], 1.0)
            }),
            Encoding::Rgb10A2 { is_bgr } => {
                let decode = self.decoder::<1024>();
                let shifts = if is_bgr { [20, 10, 0] } else { [0, 10, 20] };
                rows.texels(1, |texel| {
                    let bits = word(texel[0]);
                    let [r, g, b] = [0, 1, 2].map(|c| decode(c, (bits >> shifts[c] & 1023) as u16));
                    sources::<P, _>([r, g, b, (bits >> 30) as f32 / 3.0], 1.0)
                })
            }
            Encoding::Blocks(block) => {
                let decode_block: fn(&[u8], &mut [u8], usize) = match block {
                    BlockFormat::Bc1 => bcdec_rs::bc1,
                    BlockFormat::Bc2 => bcdec_rs::bc2,
                    BlockFormat::Bc3 => bcdec_rs::bc3,
                    BlockFormat::Bc7 => bcdec_rs::bc7,
                    BlockFormat::Etc2 => |bytes, rgba, _| etc2(decode_etc2_rgb_block, bytes, rgba),
                    BlockFormat::Etc2Cutout => {
                        |bytes, rgba, _| etc2(decode_etc2_rgba1_block, bytes, rgba)
                    }
                    BlockFormat::Etc2Alpha => {
                        |bytes, rgba, _| etc2(decode_etc2_rgba8_block, bytes, rgba)
                    }
                    #[cfg(feature = "basis")]
                    BlockFormat::Astc { size, is_hdr: true } => {
                        return rows.large_blocks(size, |bytes| {
                            any_size::halves(bytes, size).map(|[r, g, b, _]| halves([r, g, b]))
                        });
                    }
                    #[cfg(feature = "basis")]
                    BlockFormat::Astc { size, is_hdr: false } => {
                        let decode = self.decoder::<256>();
                        let light = |codes: [u8; 4]| {
                            sources::<P, _>([0, 1, 2, 3].map(|c| decode(c, codes[c].into())), 1.0)
                        };
                        let broken = sources([f32::NAN, f32::NAN, f32::NAN, 1.0], 1.0);
                        return rows.large_blocks(size, |bytes| {
                            any_size::codes(bytes, size).map_or([broken; _], |all| all.map(light))
                        });
                    }
                    BlockFormat::AstcHdr => {
                        return rows
                            .blocks(block, |bytes| crate::read::astc::decode(bytes).map(halves));
                    }
                    BlockFormat::Bc6hUnsigned | BlockFormat::Bc6hSigned => {
                        let is_signed = block == BlockFormat::Bc6hSigned;
                        return rows.blocks(block, |bytes| bc6h(bytes, is_signed).map(halves));
                    }
                };
                let decode = self.decoder::<256>();
                rows.blocks(block, |bytes| {
                    let mut rgba = [[0; 4]; 16];
                    decode_block(bytes, rgba.as_flattened_mut(), 4 * 4);
                    rgba.map(|codes| {
                        sources::<P, _>([0, 1, 2, 3].map(|c| decode(c, codes[c].into())), 1.0)
                    })
                })
            }
        }
    }

    /// From a plane's number and a code to its value. Tables of a known length need no bounds check.
    #[inline(always)]
    fn decoder<const CODES: usize>(&self) -> impl Fn(usize, u16) -> f32 {
        let linear: [&[f32; CODES]; 3] =
            self.linear.each_ref().map(|table| table.first_chunk().expect("a value for each code"));
        move |plane, code| match linear.get(plane) {
            Some(table) => table[usize::from(code)],
            None => f32::from(code) * (1.0 / (CODES - 1) as f32),
        }
    }
}

#[inline(always)]
fn texel<const P: usize, const N: usize, T: Pod>(
    stored: &[[u8; N]],
    [r, g, b]: [usize; 3],
    alpha: Option<usize>,
    one: T,
    load: &impl Fn(usize, [u8; N]) -> T,
) -> [T; P] {
    let alpha = if let (Some(at), 4..) = (alpha, P) { load(3, stored[at]) } else { one };
    sources([load(0, stored[r]), load(1, stored[g]), load(2, stored[b]), alpha], one)
}

#[inline(always)]
fn sources<const P: usize, T: Pod>([r, g, b, a]: [T; 4], one: T) -> [T; P] {
    std::array::from_fn(|plane| [r, g, b, a, T::zeroed(), one][plane])
}

/// These are half floats without a sign and with shorter mantissas.
pub(crate) fn r11g11b10(bits: u32) -> [u16; 3] {
    [(bits & 0x7ff) << 4, (bits >> 11 & 0x7ff) << 4, bits >> 22 << 5].map(|half| half as u16)
}

/// Each channel is m·2^(e − 24).
fn rgb9e5(bits: u32) -> [f32; 3] {
    let scale = f32::from_bits(((bits >> 27) + 127 - 24) << 23);
    [0, 9, 18].map(|shift| (bits >> shift & 0x1ff) as f32 * scale)
}

struct Rows<'a, 'b> {
    bytes: &'a [u8],
    stride: usize,
    first_row: u32,
    size: (u32, u32),
    format: SampleFormat,
    buffer: &'b mut BandBuffer,
}

impl<'b> Rows<'_, 'b> {
    /// Texels of `count` scalars, with the colours and any alpha at these places. `load` gets the
    /// number of the plane too.
    fn channels<const P: usize, const N: usize, T: Pod>(
        self,
        (count, rgb, alpha): (usize, [usize; 3], Option<usize>),
        one: T,
        load: impl Fn(usize, [u8; N]) -> T,
    ) -> Band<'b> {
        // Constants let the compiler drop the bounds checks and vectorise the usual cases.
        match (count, rgb) {
            (3, [0, 1, 2]) if P == 3 => {
                self.texels(3, |t| texel::<P, N, T>(t, [0, 1, 2], None, one, &load))
            }
            (4, [0, 1, 2]) if P <= 4 => {
                self.texels(4, |t| texel::<P, N, T>(t, [0, 1, 2], Some(3), one, &load))
            }
            _ => self.texels(count, |t| texel::<P, N, T>(t, rgb, alpha, one, &load)),
        }
    }

    /// Texels of `count` units of `N` bytes each.
    #[inline(always)]
    fn texels<const P: usize, const N: usize, T: Pod>(
        self,
        count: usize,
        decode: impl Fn(&[[u8; N]]) -> [T; P],
    ) -> Band<'b> {
        let width = self.size.0 as usize;
        let samples = self.buffer.samples(P * width * self.size.1 as usize);
        for (planes, row) in samples.chunks_exact_mut(P * width).zip(self.bytes.chunks(self.stride))
        {
            let mut planes = planes.chunks_exact_mut(width);
            let mut planes: [_; P] =
                std::array::from_fn(|_| &mut planes.next().unwrap_or_default()[..width]);
            for (x, texel) in (0..width).zip(row.as_chunks().0.chunks_exact(count)) {
                planes.iter_mut().zip(decode(texel)).for_each(|(plane, value)| plane[x] = value);
            }
        }
        band::<P, T>(self.format, samples, width, self.first_row, self.size)
    }

    fn blocks<const P: usize, T: Pod>(
        self,
        block: BlockFormat,
        decode: impl Fn(&[u8]) -> [[T; P]; 16],
    ) -> Band<'b> {
        // Whole blocks are decoded, and what lies past the image's edges is cropped off.
        let (width, height) = self.size;
        let padded = width.next_multiple_of(4) as usize;
        let samples = self.buffer.samples(P * padded * height.next_multiple_of(4) as usize);
        let block_rows = samples.chunks_exact_mut(4 * P * padded);
        for (planes, row) in block_rows.zip(self.bytes.chunks(self.stride)) {
            for (left, bytes) in (0..padded).step_by(4).zip(row.chunks_exact(block.bytes())) {
                let texels = decode(bytes);
                for (line, plane) in planes.chunks_exact_mut(padded).enumerate() {
                    let four = [0, 1, 2, 3].map(|x| texels[line / P * 4 + x][line % P]);
                    plane[left..left + 4].copy_from_slice(&four);
                }
            }
        }
        band::<P, T>(self.format, samples, padded, self.first_row, self.size)
    }

    /// As [`Self::blocks`], for ASTC's many sizes.
    #[cfg(feature = "basis")]
    fn large_blocks<const P: usize, T: Pod>(
        self,
        (across, down): (u32, u32),
        decode: impl Fn(&[u8; 16]) -> [[T; P]; any_size::MOST_TEXELS],
    ) -> Band<'b> {
        let padded = self.size.0.next_multiple_of(across) as usize;
        let samples = self.buffer.samples(P * padded * self.size.1.next_multiple_of(down) as usize);
        let (across, down) = (across as usize, down as usize);
        let block_rows = samples.chunks_exact_mut(down * P * padded);
        for (planes, row) in block_rows.zip(self.bytes.chunks(self.stride)) {
            for (left, bytes) in (0..padded).step_by(across).zip(row.as_chunks().0) {
                let texels = decode(bytes);
                for (line, plane) in planes.chunks_exact_mut(padded).enumerate() {
                    let pairs =
                        plane[left..left + across].iter_mut().zip(&texels[line / P * across..]);
                    pairs.for_each(|(sample, texel)| *sample = texel[line % P]);
                }
            }
        }
        band::<P, T>(self.format, samples, padded, self.first_row, self.size)
    }
}

/// A band of rows that have `P` planes of `pitch` samples each.
fn band<const P: usize, T: Pod>(
    format: SampleFormat,
    samples: &[T],
    pitch: usize,
    first_row: u32,
    (width, rows): (u32, u32),
) -> Band<'_> {
    let samples = Samples::from_bytes(format, bytemuck::cast_slice(samples));
    let planes = [0, 1, 2, 3].map(|plane| plane * pitch);
    Band { first_row, rows, width, samples, planes, row_stride: P * pitch }
}

/// A block's texels as halves.
#[inline(always)]
pub(crate) fn bc6h(block: &[u8], is_signed: bool) -> [[u16; 3]; 16] {
    let mut texels = [[0; 3]; 16];
    bcdec_rs::bc6h_half(block, texels.as_flattened_mut(), 4 * 3, is_signed);
    texels
}

fn etc2(decode: fn(&[u8], &mut [u32]), block: &[u8], rgba: &mut [u8]) {
    let mut texels = [0; 16];
    decode(block, &mut texels);
    for (to, [b, g, r, a]) in rgba.as_chunks_mut().0.iter_mut().zip(texels.map(u32::to_le_bytes)) {
        *to = [r, g, b, a];
    }
}
