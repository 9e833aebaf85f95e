//! The ends of a line of colours, from the bytes of each of ASTC's sixteen formats. Alpha is left out.

use glam::IVec3;

use super::hdr_modes::{HDR_MODES, HIGHEST_LEVEL, HdrLine};

/// Of 16 bits a channel.
#[derive(Clone, Copy, Default)]
pub(super) struct LineEnds {
    ends: [IVec3; 2],
    is_hdr: bool,
}

impl LineEnds {
    pub fn new(format: u32, bytes: &[u8]) -> Self {
        let v: [i32; 6] = std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0).into());
        let grey = |ends: [i32; 2]| ends.map(IVec3::splat);
        let ends = match format {
            0 | 4 => grey([v[0], v[1]]),
            1 => {
                let dark = v[0] >> 2 | v[1] & 0xc0;
                grey([dark, dark + (v[1] & 0x3f)])
            }
            2 if v[1] >= v[0] => grey([v[0] << 4, v[1] << 4]),
            2 => grey([(v[1] << 4) + 8, (v[0] << 4) - 8]),
            3 => {
                let (shift, high) = if v[0] >= 0x80 { (2, 0xe0) } else { (1, 0xf0) };
                let dark = (v[1] & high) << 4 | (v[0] & 0x7f) << shift;
                grey([dark, (dark + ((v[1] & !high) << shift)).min(HIGHEST_LEVEL)])
            }
            5 => {
                let (base, offset) = base_and_offset(v[0], v[1]);
                grey([base, base + offset])
            }
            6 | 10 => [(IVec3::from_slice(&v) * v[3]) >> 8, IVec3::from_slice(&v)],
            8 | 12 => in_order([0, 1].map(|end| IVec3::new(v[end], v[2 + end], v[4 + end]))),
            9 | 13 => {
                let pairs = [0, 2, 4].map(|at| base_and_offset(v[at], v[at + 1]));
                let base = IVec3::from(pairs.map(|pair| pair.0));
                in_order([base, base + IVec3::from(pairs.map(|pair| pair.1))])
            }
            _ => {
                let line = HdrLine::from_bytes(&bytes[..bytes.len().min(6)]);
                line.ends(&HDR_MODES[line.mode])
            }
        };
        let is_hdr = matches!(format, 2 | 3 | 7 | 11 | 14 | 15);
        let widen = |end: IVec3| {
            if is_hdr { end << 4 } else { end.clamp(IVec3::ZERO, IVec3::splat(255)) * 257 }
        };
        Self { ends: ends.map(widen), is_hdr }
    }

    /// The half floats at so many 64ths of the way.
    pub fn at(&self, weights: IVec3) -> [u16; 3] {
        let blend: IVec3 = (self.ends[0] * (64 - weights) + self.ends[1] * weights + 32) >> 6;
        blend
            .to_array()
            .map(|value| if self.is_hdr { half_of_level(value) } else { half_of_share(value) })
    }
}

/// The second byte lends its highest bit to the base, and has a signed offset in the six below.
fn base_and_offset(first: i32, second: i32) -> (i32, i32) {
    (first >> 1 | second & 0x80, i32::from((second << 1) as i8 >> 2))
}

/// Ends in the wrong order are swapped, and their red and green go halfway to their blue.
fn in_order([first, second]: [IVec3; 2]) -> [IVec3; 2] {
    if second.element_sum() >= first.element_sum() {
        return [first, second];
    }
    [second, first].map(|end| (end + end.z) >> 1)
}

/// Three straight pieces bend the mantissa toward a power of two.
fn half_of_level(level: i32) -> u16 {
    let part = level & 0x7ff;
    let mantissa = (3 * part).max(4 * part - 512).max(5 * part - 2048) >> 3;
    ((level >> 11 << 10) + mantissa).min(0x7bff) as u16
}

/// Of 65536, rounded down.
pub(super) fn half_of_share(share: i32) -> u16 {
    let lost_bits = (32 - share.leading_zeros()).saturating_sub(11);
    let kept = if share == 0xffff { 0x1_0000 } else { share >> lost_bits << lost_bits };
    half::f16::from_f32(kept as f32 / 65536.0).to_bits()
}
