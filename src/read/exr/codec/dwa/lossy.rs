//! Lossy channels, from the coefficients of their 8×8 squares to linear halves.
//!
//! Eight squares side by side are decoded at once, one in each lane of a vector. Nothing then has to
//! be transposed, because the steps at both ends move single values anyway.

use std::sync::LazyLock;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use half::f16;

use super::transform::{self, ZIGZAG};
use crate::read::exr::codec::block::Plane;
use crate::read::exr::codec::{BlockResult, Fault};
use crate::simd::{floats_to_halves, halves_to_floats, vectorized};

const BATCH: usize = 8;

/// 64 halves of each square of a batch.
type Halves = [[u16; BATCH]; 64];

type DwaCurve = [u16; 1 << 16];

/// Undoes the curve that values were stored on: a power of 2.2 up to 1, and a logarithm above.
static TO_LINEAR: LazyLock<Box<DwaCurve>> = LazyLock::new(|| {
    let mut table: Box<DwaCurve> = bytemuck::zeroed_box();
    for bits in 0..f16::INFINITY.to_bits() {
        let linear = match f16::from_bits(bits).to_f32() {
            ..0.0003 => 0.0,
            stored @ ..=1.0 => libm::powf(stored, 2.2),
            stored @ ..7.0 => libm::powf(9.025013, stored - 1.0),
            _ => f32::INFINITY,
        };
        let linear = f16::from_f32(linear).to_bits();
        table[usize::from(bits)] = linear;
        table[usize::from(bits | 0x8000)] = linear | 0x8000;
    }
    table
});

/// The halves from one row of a plane to the next. The extra cache line keeps the rows of a square
/// from competing for one set of the cache, as they would at a power of two.
pub fn pitch(width: usize) -> usize {
    width.next_multiple_of(8 * BATCH) + 32
}

/// What is left of a block's coefficients.
pub struct Coefficients<'a> {
    /// The first of each square, one channel after another.
    pub dc: &'a [u16],
    /// The other 63 of each square, with runs of zeros. The channels of a group take turns.
    pub ac: &'a [u16],
}

impl<'a> Coefficients<'a> {
    /// Starts on the next channel, or the next R, G and B, of which those with a target are wanted.
    pub fn group<'g>(
        &'g mut self,
        targets: &'g [Option<Plane>],
        (width, rows): (usize, usize),
        curved: bool,
    ) -> BlockResult<Group<'g, 'a>> {
        let (across, squares) = (width.div_ceil(8), width.div_ceil(8) * rows.div_ceil(8));
        let dc = self.dc.split_off(..targets.len() * squares).ok_or(Fault::SHORT)?;
        let curve = curved.then(|| &**TO_LINEAR);
        Ok(Group { dc, ac: &mut self.ac, across, squares, targets, curve })
    }
}

pub struct Group<'g, 'a> {
    /// From the next row of the first channel on.
    dc: &'a [u16],
    ac: &'g mut &'a [u16],
    /// The squares in a row, and in a channel.
    across: usize,
    squares: usize,
    targets: &'g [Option<Plane>],
    curve: Option<&'static DwaCurve>,
}

impl Group<'_, '_> {
    /// Decodes the next row of squares into the targets, from their row `top` on.
    pub fn decode_row(&mut self, output: &mut [u16], top: usize) -> BlockResult<()> {
        let batch = &mut [[[0; BATCH]; 64]; 3][..self.targets.len()];
        for x in (0..self.across).step_by(BATCH) {
            batch.fill([[0; BATCH]; 64]);
            for lane in 0..BATCH.min(self.across - x) {
                for (channel, halves) in batch.iter_mut().enumerate() {
                    halves[0][lane] = self.dc[channel * self.squares + x + lane];
                    read_square(self.ac, halves, lane)?;
                }
            }
            if self.targets.iter().all(Option::is_none) {
                continue;
            }
            vectorized!(simd => to_texels(simd, batch));
            for (halves, target) in batch.iter().zip(self.targets) {
                let Some(Plane { start, stride, .. }) = target else { continue };
                let corner = &mut output[(start + top * stride) / 2 + 8 * x..];
                match self.curve {
                    Some(curve) => store(halves, corner, stride / 2, |v| curve[usize::from(v)]),
                    None => store(halves, corner, stride / 2, |v| v),
                }
            }
        }
        self.dc = &self.dc[self.across..];
        Ok(())
    }
}

/// A word from 0xff01 up skips that many zeros, and 0xff00 all that are left.
#[inline(always)]
fn read_square(ac: &mut &[u16], halves: &mut Halves, lane: usize) -> BlockResult<()> {
    let mut position = 1;
    for (index, &word) in ac.iter().enumerate() {
        let is_run = word >= 0xff00;
        halves[position % 64][lane] = std::hint::select_unpredictable(is_run, 0, word);
        let run = usize::from((word as u8).wrapping_sub(1));
        position += 1 + std::hint::select_unpredictable(is_run, run, 0);
        if position >= 64 {
            *ac = &ac[index + 1..];
            return Ok(());
        }
    }
    Err(Fault::SHORT)
}

/// Turns coefficients in their stored order into texels, row by row.
#[inline(always)]
fn to_texels<S: Simd>(simd: S, batch: &mut [Halves]) {
    let zero = f32x8::splat(simd, 0.0);
    let mut channels = [[[zero; 8]; 8]; 3];
    for (square, halves) in channels.iter_mut().zip(&*batch) {
        for (row, order) in square.iter_mut().zip(&ZIGZAG) {
            let mut coefficients = [zero; 8];
            for (coefficient, &index) in coefficients.iter_mut().zip(order) {
                *coefficient = halves_to_floats(simd, &halves[index % 64]);
            }
            *row = transform::invert(coefficients);
        }
        for x in 0..8 {
            let column = transform::invert(std::array::from_fn(|y| square[y][x]));
            for (row, value) in square.iter_mut().zip(column) {
                row[x] = value;
            }
        }
    }
    let [luma, blue, red] = [0, 1, 2].map(|channel| channels[channel].as_flattened());
    if let [r, g, b] = batch {
        for i in 0..64 {
            r[i] = floats_to_halves(luma[i] + red[i] * 1.5747);
            g[i] = floats_to_halves(luma[i] - blue[i] * 0.1873 - red[i] * 0.4682);
            b[i] = floats_to_halves(luma[i] + blue[i] * 1.8556);
        }
    } else {
        for (halves, &values) in batch[0].iter_mut().zip(luma) {
            *halves = floats_to_halves(values);
        }
    }
}

#[inline(always)]
fn store(texels: &Halves, corner: &mut [u16], pitch: usize, finish: impl Fn(u16) -> u16) {
    for (y, texels) in texels.as_chunks::<8>().0.iter().enumerate() {
        let row = corner[y * pitch..][..8 * BATCH].as_chunks_mut::<8>().0;
        for (lane, square) in row.iter_mut().enumerate() {
            for (texel, lanes) in square.iter_mut().zip(texels) {
                *texel = finish(lanes[lane]);
            }
        }
    }
}
