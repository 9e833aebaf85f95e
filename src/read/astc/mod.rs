//! Decodes ASTC's blocks of 4 × 4 texels, in its HDR profile.

#[cfg(feature = "basis")]
pub(super) mod any_size;
mod ends;
pub(crate) mod hdr_modes;
pub(crate) mod sequence;

use glam::IVec3;

use self::ends::{LineEnds, half_of_share};
use self::sequence::{RANGES, Range};

const SIDE: usize = 4;

/// The lowest bits of a block of one colour, but for the flag of HDR above them.
pub(crate) const FLAT_BLOCK: u32 = 0x1fc;

/// A block's texels as halves. Those of a block that breaks the format's rules are NaN.
pub(crate) fn decode(bytes: &[u8]) -> [[u16; 3]; 16] {
    let block = u128::from_le_bytes(bytes.try_into().expect("a block has 16 bytes"));
    texels_of(block).unwrap_or([[half::f16::NAN.to_bits(); 3]; 16])
}

fn texels_of(block: u128) -> Option<[[u16; 3]; 16]> {
    let bits = |first: u32, count: u32| (block >> first) as u32 & ((1 << count) - 1);
    if bits(0, 9) == FLAT_BLOCK {
        let colour = [64, 80, 96].map(|first| bits(first, 16) as u16);
        let is_hdr = bits(9, 1) == 1;
        return Some([if is_hdr { colour } else { colour.map(|it| half_of_share(it.into())) }; 16]);
    }
    let (grid, lines) = (WeightGrid::new(bits(0, 11))?, bits(11, 2) + 1);
    let (count, mut weights) = (grid.width * grid.height * grid.planes, [0; 2 * SIDE * SIDE]);
    let weight_bits = grid.range.length(count);
    if !(24..=96).contains(&weight_bits) || grid.planes == 2 && lines == 4 {
        return None;
    }
    grid.range.read(block.reverse_bits(), &mut weights[..count]);
    weights[..count].iter_mut().for_each(|weight| *weight = grid.range.weight(*weight));

    // What has no room in the header lies below the weights.
    let mut end = 128 - weight_bits;
    let (formats, start) = match (lines, bits(23, 2)) {
        (1, _) => ([bits(13, 4); 4], 17),
        (_, 0) => ([bits(25, 4); 4], 29),
        (_, class) => {
            end -= 3 * lines - 4;
            let all = bits(25, 4) | bits(end, 3 * lines - 4) << 4;
            let format =
                |line: u32| (class - 1 + (all >> line & 1)) << 2 | all >> (lines + 2 * line) & 3;
            ([0, 1, 2, 3].map(format), 29)
        }
    };
    let second_plane = (grid.planes == 2).then(|| bits(end - 2, 2) as usize);
    end -= 2 * (grid.planes as u32 - 1);
    let ends = read_ends(block >> start, end.checked_sub(start)?, &formats[..lines as usize])?;
    Some(std::array::from_fn(|texel| {
        let mut own = IVec3::splat(grid.weight_at(&weights, texel, 0));
        if let Some(channel) = second_plane.filter(|&channel| channel < 3) {
            own[channel] = grid.weight_at(&weights, texel, 1);
        }
        ends[line_of(bits(13, 10), lines, texel)].at(own)
    }))
}

/// Their bytes are in the finest range that has room.
fn read_ends(stream: u128, room: u32, formats: &[u32]) -> Option<[LineEnds; 4]> {
    let length = |format: u32| 2 + 2 * (format as usize / 4);
    let mut bytes = [0; 18];
    let mut rest = bytes.get_mut(..formats.iter().map(|&format| length(format)).sum())?;
    let range = RANGES[4..].iter().rfind(|range| range.length(rest.len()) <= room)?;
    range.read(stream, rest);
    rest.iter_mut().for_each(|byte| *byte = range.color(*byte));
    let mut ends = [LineEnds::default(); 4];
    for (ends, &format) in ends.iter_mut().zip(formats) {
        *ends = LineEnds::new(format, rest.split_off_mut(..length(format))?);
    }
    Some(ends)
}

struct WeightGrid {
    width: usize,
    height: usize,
    planes: usize,
    range: Range,
}

impl WeightGrid {
    /// Only two kinds of mode have a grid that fits a block of this size.
    fn new(mode: u32) -> Option<Self> {
        let field = |first: u32, count: u32| (mode >> first & ((1 << count) - 1)) as usize;
        let width = match (field(0, 2), field(2, 2), field(8, 1)) {
            (1.., 0, _) => field(7, 2) + 4,
            (1.., 3, 1) => field(7, 1) + 2,
            _ => return None,
        };
        let (height, range) =
            (field(5, 2) + 2, 2 * field(0, 2) + field(4, 1) - 2 + 6 * field(9, 1));
        let grid = Self { width, height, planes: 1 + field(10, 1), range: RANGES[range] };
        (width.max(height) <= SIDE).then_some(grid)
    }

    /// Bilinear, in the format's own fixed point.
    fn weight_at(&self, weights: &[u8], texel: usize, plane: usize) -> i32 {
        if (self.width, self.height) == (SIDE, SIDE) {
            return weights[texel * self.planes + plane].into();
        }
        let place =
            |at: usize, size: usize| ((1024 + SIDE / 2) / (SIDE - 1) * at * (size - 1) + 32) >> 6;
        let (s, t) = (place(texel % SIDE, self.width), place(texel / SIDE, self.height));
        let (first, right, down) = (s / 16 + t / 16 * self.width, s % 16, t % 16);
        let both = (right * down + 8) >> 4;
        let shares = [16 + both - right - down, right - both, down - both, both];
        let corners = [0, 1, self.width, self.width + 1].into_iter().zip(shares);
        let weight = |step| {
            weights.get((first + step) * self.planes + plane).map_or(0, |&it| usize::from(it))
        };
        ((corners.map(|(step, share)| weight(step) * share).sum::<usize>() + 8) >> 4) as i32
    }
}

/// Each line has a sawtooth over the block, from a hash of the seed, and a texel is on the line whose
/// tooth is highest there.
pub(crate) fn line_of(seed: u32, lines: u32, texel: usize) -> usize {
    if lines == 1 {
        return 0;
    }
    let mut hash = seed + 1024 * (lines - 1);
    hash = (hash ^ hash >> 15).wrapping_mul(0xeede_0891);
    hash = (hash ^ hash >> 5).wrapping_mul(0x1_0001);
    hash ^= hash >> 7;
    hash ^= hash >> 3;
    hash ^= hash << 6;
    hash ^= hash >> 17;
    let shifts = [if seed & 2 == 2 { 4 } else { 5 }, if lines == 3 { 6 } else { 5 }];
    // Small blocks count their texels twice.
    let place = [texel % SIDE, texel / SIDE].map(|at| 2 * at as u32);
    let tooth = |line: u32| {
        let term = |axis: u32| {
            let slope = (hash >> (8 * line + 4 * axis) & 15).pow(2)
                >> shifts[((axis ^ seed ^ 1) & 1) as usize];
            slope * place[axis as usize]
        };
        (term(0) + term(1) + (hash >> (14 - 4 * line))) & 63
    };
    (0..lines).rev().max_by_key(|&line| tooth(line)).unwrap_or(0) as usize
}
