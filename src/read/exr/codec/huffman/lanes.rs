//! Decodes evenly spaced stretches of a stream in lockstep, not knowing where their codes start.

use super::code::{HuffmanCode, Token};
use super::{HuffmanOutput, window};
use crate::read::exr::codec::BlockResult;
use crate::read::exr::codec::lockstep::{LANES, WINDOW_BITS, for_each_lane, pace};
use crate::simd::vectorized;

/// A step takes this many tokens of each lane from one window, which they nearly always fit in.
const STEP: usize = 3;

const MOST_STEPS: usize = 4096;

/// The bits from one lane's start to the next. Meeting a lane takes about a hundred.
const SPACINGS: std::ops::Range<usize> = 512..32768;

/// A step's longest tokens are runs of 64 bits.
const STEP_BITS: usize = STEP * 64;

#[derive(bytemuck::Zeroable)]
struct HuffmanLane {
    /// The bits from the origin, before each step and after the last.
    marks: [u32; MOST_STEPS + 1],
    /// One for each token. A run only holds its place, with its count.
    words: [[u16; STEP]; MOST_STEPS],
}

pub struct HuffmanLanes {
    lanes: Box<[HuffmanLane; LANES]>,
    /// Which tokens of each lane are runs.
    runs: [Vec<usize>; LANES],
    /// The first bit of the byte in which the first lane starts.
    origin: usize,
    steps: usize,
}

impl Default for HuffmanLanes {
    fn default() -> Self {
        Self { lanes: bytemuck::zeroed_box(), runs: Default::default(), origin: 0, steps: 0 }
    }
}

impl HuffmanLanes {
    /// Decodes from `start` on, until each lane has reached the next one's start. Returns false
    /// where too little of the stream is left for that to pay.
    pub fn run_ahead(&mut self, code: &HuffmanCode, bytes: &[u8], start: usize) -> bool {
        let bytes = bytes.get(start / 8..).unwrap_or_default();
        // The lanes stay clear of the last byte, whose padding is no code.
        let limit = (8 * bytes.len()).saturating_sub(STEP_BITS + 8);
        let spacing = (limit / LANES).min(SPACINGS.end);
        if spacing < SPACINGS.start {
            return false;
        }
        self.origin = start / 8 * 8;
        self.runs.iter_mut().for_each(Vec::clear);
        let (lanes, runs) = (&mut *self.lanes, &mut self.runs);
        for (number, lane) in lanes.iter_mut().enumerate() {
            lane.marks[0] = (start % 8 + number * spacing) as u32;
        }
        self.steps = vectorized!(_ => run(lanes, code, bytes, spacing, limit, runs));
        true
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn mark(&self, lane: usize, step: usize) -> usize {
        self.origin + self.lanes[lane].marks[step] as usize
    }

    pub fn first_step_from(&self, lane: usize, position: usize) -> usize {
        let marks = &self.lanes[lane].marks[..self.steps];
        marks.partition_point(|&mark| self.origin + (mark as usize) < position)
    }

    /// Appends what a lane decoded from a step on.
    pub fn copy_out(
        &self,
        lane: usize,
        step: usize,
        output: &mut HuffmanOutput<'_>,
    ) -> BlockResult<()> {
        let words = self.lanes[lane].words[..self.steps].as_flattened();
        let mut next = STEP * step;
        for &run in self.runs[lane].iter().filter(|&&run| run >= STEP * step) {
            output.claim(run - next)?.copy_from_slice(&words[next..run]);
            output.repeat(words[run] as u8)?;
            next = run + 1;
        }
        output.claim(words.len() - next)?.copy_from_slice(&words[next..]);
        Ok(())
    }
}

/// Returns the number of steps.
#[inline(always)]
fn run(
    lanes: &mut [HuffmanLane; LANES],
    code: &HuffmanCode,
    bytes: &[u8],
    spacing: usize,
    limit: usize,
    runs: &mut [Vec<usize>; LANES],
) -> usize {
    let tables = &*code.tables;
    let mut done = 0;
    loop {
        let marks = lanes.each_ref().map(|lane| lane.marks[done]);
        let end = (done + pace(marks, spacing, limit, STEP_BITS)).min(MOST_STEPS);
        if end == done {
            return done;
        }
        for step in done..end {
            let mut bits = [0; LANES];
            // The lowest bit moves up with the others, and so counts those that are used.
            for_each_lane!(lane => bits[lane] = window(bytes, lanes[lane].marks[step] as usize) | 1);
            for index in 0..STEP {
                for_each_lane!(lane => {
                    let (word, length) = tables.guess(bits[lane]);
                    lanes[lane].words[step][index] = word;
                    bits[lane] = bits[lane].wrapping_shl(length as u32);
                });
            }
            for_each_lane!(lane => {
                let used = bits[lane].trailing_zeros();
                lanes[lane].marks[step + 1] = lanes[lane].marks[step] + used;
                if used as usize > WINDOW_BITS {
                    lanes[lane].redo(code, bytes, step, &mut runs[lane]);
                }
            });
        }
        done = end;
    }
}

impl HuffmanLane {
    /// Takes a step again, one token at a time.
    #[cold]
    #[inline(never)]
    fn redo(&mut self, code: &HuffmanCode, bytes: &[u8], step: usize, runs: &mut Vec<usize>) {
        let mut position = self.marks[step] as usize;
        for (index, word) in (STEP * step..).zip(&mut self.words[step]) {
            let token;
            (token, position) = code.token_at(bytes, position);
            *word = match token {
                Token::Word(word) => word,
                Token::Run(count) => {
                    runs.push(index);
                    count.into()
                }
            };
        }
        self.marks[step + 1] = position as u32;
    }
}
