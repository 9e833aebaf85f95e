//! Radiance RGBE, with run-length scan lines where their length allows it.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use rayon::prelude::*;

use crate::kernels::pack::to_rgbe;
use crate::simd::vectorized;

/// A shorter run saves nothing.
const SHORTEST_RUN: usize = 4;

/// Enough for every thread, and few enough that the file is not held twice.
const ROWS_AT_ONCE: usize = 256;

pub(crate) fn encode(width: u32, texels: &[[f32; 3]], comment: &str) -> Vec<u8> {
    let mut file = header(width, (texels.len() / width as usize) as u32, comment);
    let line = |row: &[[f32; 3]]| {
        let mut words = vec![0; row.len()];
        vectorized!(_ => words.iter_mut().zip(row).for_each(|(word, &rgb)| *word = to_rgbe(rgb).to_le()));
        scan_lines(&words, row.len())
    };
    for rows in texels.chunks(ROWS_AT_ONCE * width as usize) {
        let lines: Vec<_> = rows.par_chunks(width as usize).map(line).collect();
        lines.iter().for_each(|line| file.extend_from_slice(line));
    }
    file
}

pub(crate) fn header(width: u32, height: u32, comment: &str) -> Vec<u8> {
    let comment = String::from_iter(comment.lines().map(|line| format!("# {line}\n")));
    format!("#?RADIANCE\n{comment}FORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n").into_bytes()
}

/// Each texel is a word with its bytes in the file's order.
pub(crate) fn scan_lines(texels: &[u32], width: usize) -> Vec<u8> {
    if !(8..32768).contains(&width) {
        return bytemuck::cast_slice(texels).into();
    }
    let (mut lines, mut plane) =
        (Vec::with_capacity(4 * texels.len() + texels.len() / 16), vec![0; width]);
    vectorized!(simd => for row in texels.chunks_exact(width) {
        lines.extend([[2, 2], (width as u16).to_be_bytes()].as_flattened());
        for shift in [0, 8, 16, 24] {
            plane.iter_mut().zip(row).for_each(|(sample, &word)| *sample = (u32::from_le(word) >> shift) as u8);
            push_runs(simd, &plane, &mut lines);
        }
    });
    lines
}

#[inline(always)]
fn push_runs<S: Simd>(simd: S, mut samples: &[u8], line: &mut Vec<u8>) {
    while !samples.is_empty() {
        let (literals, rest) = samples.split_at(first_run(simd, samples));
        for part in literals.chunks(128) {
            line.push(part.len() as u8);
            line.extend(part);
        }
        let run = run_length(simd, rest);
        if run > 0 {
            line.extend([128 + run as u8, rest[0]]);
        }
        samples = &rest[run..];
    }
}

/// Of the run that the samples start with, up to the longest that a line can hold.
#[inline(always)]
fn run_length<S: Simd>(simd: S, samples: &[u8]) -> usize {
    let samples = &samples[..samples.len().min(127)];
    let mut length = 0;
    while let Some(next) = samples.get(length..length + 32) {
        let same =
            (u8x32::from_slice(simd, next).simd_eq(samples[0]).to_bitmask() as u32).trailing_ones();
        length += same as usize;
        if same < 32 {
            return length;
        }
    }
    length + samples[length..].iter().take_while(|&&sample| sample == samples[0]).count()
}

/// Where the first run starts, or the length if there is none.
#[inline(always)]
fn first_run<S: Simd>(simd: S, samples: &[u8]) -> usize {
    let mut start = 0;
    while let Some(next) = samples.get(start..start + 33) {
        let same = u8x32::from_slice(simd, &next[..32])
            .simd_eq(u8x32::from_slice(simd, &next[1..]))
            .to_bitmask();
        match (1..SHORTEST_RUN - 1).fold(same, |runs, step| runs & same >> step) {
            0 => start += 34 - SHORTEST_RUN,
            runs => return start + runs.trailing_zeros() as usize,
        }
    }
    let is_run = |window: &[u8]| window.iter().all(|&sample| sample == window[0]);
    samples[start..].windows(SHORTEST_RUN).position(is_run).map_or(samples.len(), |at| start + at)
}
