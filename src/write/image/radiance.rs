//! Radiance RGBE, with run-length scan lines where their length allows it.

use rayon::prelude::*;

use crate::simd::vectorized;

/// A shorter run saves nothing.
const SHORTEST_RUN: usize = 4;

/// Enough for every thread, and few enough that the file is not held twice.
const ROWS_AT_ONCE: usize = 256;

pub(crate) fn encode(width: u32, texels: &[[f32; 3]]) -> Vec<u8> {
    let height = texels.len() / width as usize;
    let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n");
    let mut file = header.into_bytes();
    for rows in texels.chunks(ROWS_AT_ONCE * width as usize) {
        let lines: Vec<_> = rows.par_chunks(width as usize).map(scan_line).collect();
        lines.iter().for_each(|line| file.extend_from_slice(line));
    }
    file
}

/// The nearest m·2^(e − 136). Rounding down, as many writers do, loses 0.4% of the light.
#[inline(always)]
fn rgbe([r, g, b]: [f32; 3]) -> [u8; 4] {
    // Floats that are not negative order as their bits do.
    let peak = r.abs().to_bits().max(g.abs().to_bits()).max(b.abs().to_bits());
    // Adding half a step of the mantissa carries into the exponent where the peak rounds up to 256.
    let exponent = (((peak + (1 << 15)) >> 23) + 2).min(255);
    let (exponent, scale) = match peak < 1e-32f32.to_bits() {
        true => (0, 0.0),
        false => (exponent, f32::from_bits((127 + 136 - exponent) << 23)),
    };
    // Beside 2²³ a float's low bits are its integer. Unlike `as u8`, this compiles to vectors.
    let mantissa =
        |value: f32| ((value * scale + 0.5).floor().min(255.0) + 8_388_608.0).to_bits() as u8;
    [mantissa(r), mantissa(g), mantissa(b), exponent as u8]
}

fn scan_line(row: &[[f32; 3]]) -> Vec<u8> {
    if !(8..32768).contains(&row.len()) {
        return row.iter().flat_map(|&texel| rgbe(texel)).collect();
    }
    let [mut r, mut g, mut b, mut e] = [(); 4].map(|()| vec![0; row.len()]);
    vectorized!(_ => for ((((r, g), b), e), &texel) in r.iter_mut().zip(&mut g).zip(&mut b).zip(&mut e).zip(row) {
        [*r, *g, *b, *e] = rgbe(texel);
    });
    let mut line = Vec::with_capacity(4 * (row.len() + row.len() / 128 + 2));
    line.extend([[2, 2], (row.len() as u16).to_be_bytes()].as_flattened());
    [r, g, b, e].iter().for_each(|plane| push_runs(plane, &mut line));
    line
}

fn push_runs(mut samples: &[u8], line: &mut Vec<u8>) {
    while !samples.is_empty() {
        let (literals, rest) = samples.split_at(first_run(samples));
        for part in literals.chunks(128) {
            line.push(part.len() as u8);
            line.extend(part);
        }
        let run = rest.iter().take(127).take_while(|&&sample| sample == rest[0]).count();
        if run > 0 {
            line.extend([128 + run as u8, rest[0]]);
        }
        samples = &rest[run..];
    }
}

/// Where the first run starts, or the length if there is none.
fn first_run(samples: &[u8]) -> usize {
    const STRIDE: usize = 32;
    let is_run =
        |window: &[u8]| window.iter().fold(true, |same, &sample| same & (sample == window[0]));
    // Noise has few runs, so most strides are passed over by one vector test.
    let has_no_run = |stretch: &&[u8; STRIDE + SHORTEST_RUN - 1]| {
        !(0..STRIDE).fold(false, |found, at| found | is_run(&stretch[at..at + SHORTEST_RUN]))
    };
    let start = STRIDE * samples.array_windows().step_by(STRIDE).take_while(has_no_run).count();
    samples[start..].windows(SHORTEST_RUN).position(is_run).map_or(samples.len(), |at| start + at)
}
