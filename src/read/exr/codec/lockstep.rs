//! What the two Huffman decoders share.
//!
//! Where a code starts is known only when the one before it has been decoded, which leaves most of a
//! core idle. But a decoder that starts at a wrong bit soon falls into step with the right one. So
//! several lanes decode stretches of one stream at once, each from a guess, and the true decoder
//! reads only as far as it takes to meet each of them. A lane that is never met is dropped.

pub const LANES: usize = 4;

/// Eight bytes hold this many bits from any position in the first one.
pub const WINDOW_BITS: usize = 57;

/// A loop that is sure to be unrolled, so that each lane's state stays in registers.
macro_rules! for_each_lane {
    ($lane:ident => $body:expr) => {
        for_each_lane!($lane in 0 1 2 3 => $body)
    };
    ($lane:ident in $($number:literal)* => $body:expr) => {{
        $({
            let $lane = $number;
            $body;
        })*
    }};
}
pub(super) use for_each_lane;

/// How many steps of at most `step_bits` the lanes take before they look up again. None once each
/// has reached the next one's start, or one has reached `limit`. Positions count from the first start.
#[inline(always)]
pub fn pace(positions: [u32; LANES], spacing: usize, limit: usize, step_bits: usize) -> usize {
    let positions = positions.map(|position| position as usize);
    let arrived = (0..LANES).all(|lane| positions[lane] >= (lane + 1) * spacing);
    let furthest = positions.into_iter().fold(0, usize::max);
    if arrived { 0 } else { limit.saturating_sub(furthest).div_ceil(step_bits).min(16) }
}

/// Eight bytes from `start` on. Zeros follow the last one.
#[inline(always)]
pub fn eight_at(bytes: &[u8], start: usize) -> [u8; 8] {
    #[cold]
    fn padded(bytes: &[u8], start: usize) -> [u8; 8] {
        std::array::from_fn(|i| bytes.get(start + i).copied().unwrap_or(0))
    }
    let eight = bytes.get(start..start + 8).and_then(|eight| eight.try_into().ok());
    eight.unwrap_or_else(|| padded(bytes, start))
}
