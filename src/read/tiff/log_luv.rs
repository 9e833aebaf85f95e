//! LogLuv: the logarithm of luminance and a chromaticity, in runs of bytes.

use crate::{Error, Result};

/// Turns the next row of `stored` into X, Y and Z as floats.
pub(super) fn decode_row(stored: &mut &[u8], row: &mut [u8]) -> Result<()> {
    let (texels, _) = row.as_chunks_mut::<12>();
    for plane in 0..4 {
        let mut rest = &mut *texels;
        while !rest.is_empty() {
            let code = usize::from(*stored.split_off_first().ok_or_else(Error::truncated)?);
            let (count, len) = if code < 128 { (code, code) } else { (code - 126, 1) };
            let bytes = stored.split_off(..len).ok_or_else(Error::truncated)?;
            let run = rest.split_off_mut(..count);
            let run =
                run.ok_or_else(|| Error::corrupt("a LogLuv run passes the end of its row"))?;
            run.iter_mut().zip(bytes.iter().cycle()).for_each(|(texel, &byte)| texel[plane] = byte);
        }
    }
    for texel in texels {
        let [high, low, u, v, ..] = *texel;
        *texel = bytemuck::cast(xyz(u16::from_be_bytes([high, low]), [u, v]));
    }
    Ok(())
}

fn xyz(level: u16, uv: [u8; 2]) -> [f32; 3] {
    // The highest bit is a sign, and no light has a luminance below 0.
    if !(1..0x8000).contains(&level) {
        return [0.0; 3];
    }
    let luminance = libm::exp2f((f32::from(level) + 0.5) / 256.0 - 64.0);
    let [u, v] = uv.map(|code| (f32::from(code) + 0.5) / 410.0);
    [9.0 * u, 4.0 * v, 12.0 - 3.0 * u - 20.0 * v].map(|share| luminance * share / (4.0 * v))
}
