//! Streams of every kind of deflate block, from an independent encoder.

use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
    create_comp_flags_from_zip_params,
};

use crate::read::exr::codec::Inflate;

/// Stretches of noise, skewed noise, runs, short patterns and far copies.
fn bytes(length: usize, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = vec![random.u8(..)];
    let longest = 1 << random.u32(3..17);
    while bytes.len() < length {
        let distance = random.usize(1..=bytes.len().min(1 << random.clone().u32(..16)));
        let kind = random.u8(..4);
        for _ in 0..random.usize(1..longest) {
            bytes.push(match kind {
                0 => random.u8(..),
                1 => random.u32(..).leading_zeros() as u8 * 7 + random.u8(..3),
                2 if random.u8(..12) == 0 => random.u8(..),
                _ => bytes[bytes.len() - distance],
            });
        }
    }
    bytes.truncate(length);
    bytes
}

fn deflate(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    use CompressionStrategy::*;
    let strategy = [Default, Default, Filtered, HuffmanOnly, RLE, Fixed][random.usize(..6)];
    let flags = create_comp_flags_from_zip_params(random.i32(0..=9), 15, strategy as i32);
    let (mut encoder, mut packed) = (CompressorOxide::new(flags), Vec::new());
    let flushed = bytes.chunks(random.usize(50..=bytes.len() + 50)).map(|p| (p, TDEFLFlush::Sync));
    for (piece, flush) in flushed.chain([(&[][..], TDEFLFlush::Finish)]) {
        compress_to_output(&mut encoder, piece, flush, |bytes| {
            packed.extend_from_slice(bytes);
            true
        });
    }
    packed
}

#[test]
fn streams_inflate_to_what_went_in() {
    let mut inflate = Inflate::default();
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let bytes = bytes(random.usize(..1 << (seed % 20)), &mut random);
        let packed = deflate(&bytes, &mut random);
        let mut output = vec![0; bytes.len() + 1];
        assert!(inflate.decode(&packed, &mut output).is_err(), "seed {seed}: too few bytes");
        inflate.decode(&packed, &mut output[1..]).unwrap_or_else(|e| panic!("seed {seed}: {e:?}"));
        assert!(output[1..] == bytes, "seed {seed}");
        if let Some(shorter) = output.get_mut(2..) {
            assert!(inflate.decode(&packed, shorter).is_err(), "seed {seed}: too many bytes");
        }
    }
}

#[test]
fn a_damaged_stream_is_an_error_or_still_right() {
    let mut inflate = Inflate::default();
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let bytes = bytes(20_000, &mut random);
        let packed = deflate(&bytes, &mut random);
        let mut output = vec![0; bytes.len()];
        for _ in 0..100 {
            let (mut damaged, at) = (packed.clone(), random.usize(..packed.len()));
            assert!(inflate.decode(&damaged[..at], &mut output).is_err(), "seed {seed}");
            damaged[at] ^= 1 << random.u8(..8);
            assert!(
                inflate.decode(&damaged, &mut output).is_err() || output == bytes,
                "seed {seed}"
            );
        }
    }
}
