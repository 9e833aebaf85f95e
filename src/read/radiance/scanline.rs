//! The three codings of a Radiance scan line: how to find a line's end, and how to decode it.

/// Decoding moves runs in pieces of a fixed size, so its input and output need this much to spare.
pub(super) const SLACK: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Coding {
    /// Four bytes a texel. Old runs can have that length too, if each repeats its texel just once.
    Flat,
    /// As `Flat`, but the texel (1, 1, 1, n) repeats the one before it.
    OldRuns,
    /// The bytes 2 2 and the length, and then each of the four planes in runs.
    Runs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LineFault {
    /// The line goes on past the bytes given.
    Incomplete,
    Damaged,
}

impl Coding {
    /// The coding that a line's first bytes announce.
    pub fn of(line: &[u8], width: usize) -> Result<Self, LineFault> {
        match *line.first_chunk().ok_or(LineFault::Incomplete)? {
            [2, 2, high, low] if usize::from(u16::from_be_bytes([high, low])) == width => {
                Ok(Self::Runs)
            }
            // A texel's largest mantissa is at least 128, so this is a line of another length.
            [2, 2, 0..128, _] if (8..32768).contains(&width) => Err(LineFault::Damaged),
            _ => Ok(Self::OldRuns),
        }
    }

    /// Where the first four bytes stand that could be the mark of a line of runs.
    pub fn find_marked(bytes: &[u8], width: usize) -> Option<usize> {
        const BLOCK: usize = 64;
        let [high, low] = u16::try_from(width).ok()?.to_be_bytes();
        (0..bytes.len()).step_by(BLOCK).find_map(|start| {
            let block = &bytes[start..bytes.len().min(start + BLOCK + 3)];
            // Without an early exit this vectorises, and it rules out nearly every block.
            let pairs = block.iter().zip(&block[1..]);
            pairs.fold(false, |found, (&a, &b)| found | (a == 2) & (b == 2)).then_some(())?;
            Some(start + block.windows(4).position(|mark| mark == [2, 2, high, low])?)
        })
    }

    /// Checks the line that `bytes` starts with, and returns its length.
    pub fn measure(self, bytes: &[u8], width: usize) -> Result<usize, LineFault> {
        let len = match self {
            Self::Flat => 4 * width,
            Self::OldRuns => walk_old_runs(bytes, width, |_, _| {})?,
            Self::Runs => (0..4).try_fold(4, |at, _| skip_plane(bytes, at, width))?,
        };
        if len <= bytes.len() { Ok(len) } else { Err(LineFault::Incomplete) }
    }

    /// Decodes a line that [`Self::measure`] passed into four planes. Both slices have [`SLACK`].
    pub fn decode(self, bytes: &[u8], width: usize, planes: &mut [u8]) {
        match self {
            Self::Flat => {
                let texels = &bytes.as_chunks().0[..width];
                for (plane, shift) in planes.chunks_exact_mut(width).zip([0, 8, 16, 24]) {
                    for (sample, &texel) in plane.iter_mut().zip(texels) {
                        *sample = (u32::from_le_bytes(texel) >> shift) as u8;
                    }
                }
                let is_repeat = |texel: &[u8; 4]| u32::from_ne_bytes(*texel) == 0x0101_0101;
                if texels.iter().fold(false, |found, texel| found | is_repeat(texel)) {
                    for x in (1..width).filter(|&x| is_repeat(&texels[x])) {
                        (0..4).for_each(|plane| {
                            planes[plane * width + x] = planes[plane * width + x - 1]
                        });
                    }
                }
            }
            Self::OldRuns => {
                let measured = walk_old_runs(bytes, width, |columns, texel| {
                    for (plane, value) in texel.into_iter().enumerate() {
                        planes[plane * width..][columns.clone()].fill(value);
                    }
                });
                debug_assert!(measured.is_ok());
            }
            Self::Runs => decode_runs(&bytes[4..], planes, 4 * width),
        }
    }
}

/// A code above 128 repeats one byte `code − 128` times, and any other precedes `code` literal bytes.
fn skip_plane(bytes: &[u8], mut at: usize, width: usize) -> Result<usize, LineFault> {
    let mut filled = 0;
    while filled < width {
        let code = usize::from(*bytes.get(at).ok_or(LineFault::Incomplete)?);
        if code == 0 {
            return Err(LineFault::Damaged);
        }
        at += std::hint::select_unpredictable(code > 128, 2, 1 + code);
        filled += ((code - 1) & 127) + 1;
    }
    if filled == width { Ok(at) } else { Err(LineFault::Damaged) }
}

fn decode_runs(bytes: &[u8], planes: &mut [u8], len: usize) {
    const SHORT: usize = 32;
    let (mut at, mut filled) = (0, 0);
    while filled < len {
        let code = usize::from(bytes[at]);
        let from = &bytes[at + 1..][..SLACK];
        let to = &mut planes[filled..][..SLACK];
        if code > 128 {
            to[..SHORT].fill(from[0]);
            if code > 128 + SHORT {
                to[SHORT..].fill(from[0]);
            }
            at += 2;
            filled += code - 128;
        } else {
            to[..SHORT].copy_from_slice(&from[..SHORT]);
            if code > SHORT {
                to[SHORT..].copy_from_slice(&from[SHORT..]);
            }
            at += 1 + code;
            filled += code;
        }
    }
}

/// Gives `fill` each texel with its columns, and returns the line's length.
fn walk_old_runs(
    bytes: &[u8],
    width: usize,
    mut fill: impl FnMut(std::ops::Range<usize>, [u8; 4]),
) -> Result<usize, LineFault> {
    let (mut filled, mut shift, mut last) = (0, 0, [0; 4]);
    for (index, &texel) in bytes.as_chunks().0.iter().enumerate() {
        let mut count = 1;
        if let [1, 1, 1, digit] = texel {
            // Repeats in a row are the digits of one count, lowest first.
            if filled == 0 || shift > 16 {
                return Err(LineFault::Damaged);
            }
            count = usize::from(digit) << shift;
            shift += 8;
        } else {
            (last, shift) = (texel, 0);
        }
        if filled + count > width {
            return Err(LineFault::Damaged);
        }
        fill(filled..filled + count, last);
        filled += count;
        if filled == width {
            return Ok(4 * (index + 1));
        }
    }
    Err(LineFault::Incomplete)
}
