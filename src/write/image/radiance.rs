//! Radiance RGBE, with run-length scan lines where their length allows it.

use rayon::prelude::*;

/// A shorter run saves nothing.
const SHORTEST_RUN: usize = 4;

pub(crate) fn encode(width: u32, texels: &[[f32; 3]]) -> Vec<u8> {
    let height = texels.len() / width as usize;
    let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n");
    let mut parts = vec![header.into_bytes()];
    parts.par_extend(texels.par_chunks(width as usize).map(scan_line));
    parts.concat()
}

/// The nearest m·2^(e − 136). Rounding down, as many writers do, loses 0.4% of the light.
fn rgbe(rgb: [f32; 3]) -> [u8; 4] {
    let peak = rgb[0].max(rgb[1]).max(rgb[2]);
    if peak < 1e-32 {
        return [0; 4];
    }
    // Adding half a step of the mantissa carries into the exponent where the peak rounds up to 256.
    let exponent = (((peak.to_bits() + (1 << 15)) >> 23) + 2).min(255);
    let scale = f32::from_bits((127 + 136 - exponent) << 23);
    let [r, g, b] = rgb.map(|value| (value * scale + 0.5) as u8);
    [r, g, b, exponent as u8]
}

fn scan_line(row: &[[f32; 3]]) -> Vec<u8> {
    let texels: Vec<_> = row.iter().map(|&texel| rgbe(texel)).collect();
    if !(8..32768).contains(&row.len()) {
        return texels.into_flattened();
    }
    let mut line = [[2, 2], (row.len() as u16).to_be_bytes()].concat();
    for plane in 0..4 {
        push_runs(&Vec::from_iter(texels.iter().map(|texel| texel[plane])), &mut line);
    }
    line
}

fn push_runs(mut samples: &[u8], line: &mut Vec<u8>) {
    while !samples.is_empty() {
        let is_run = |window: &[u8]| window == [window[0]; SHORTEST_RUN];
        let literal_len = samples.windows(SHORTEST_RUN).position(is_run).unwrap_or(samples.len());
        let (literals, rest) = samples.split_at(literal_len);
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
