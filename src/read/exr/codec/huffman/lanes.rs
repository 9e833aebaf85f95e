//! Decodes evenly spaced stretches of a stream in lockstep, not knowing where their codes start.

use super::code::{Code, Tables, Token};
use super::{Output, WINDOW_BITS};
use crate::read::exr::codec::Result;
use crate::simd::vectorized;

pub const LANES: usize = 4;

macro_rules! for_each_lane {
    ($lane:ident => $body:expr) => {{
        let $lane = 0;
        $body
    };
    {
        let $lane = 1;
        $body
    };
    {
        let $lane = 2;
        $body
    };
    {
        let $lane = 3;
        $body
    };};
}

/// A step takes this many tokens of each lane from one window.
const STEP: usize = 3;

const MOST_STEPS: usize = 4096;

/// The bits from one lane's start to the next. Meeting a lane takes about a hundred.
const SPACINGS: std::ops::Range<usize> = 512..16384;

/// No step reads further than this: three runs with the longest code.
const STEP_BITS: usize = STEP * 64;

pub struct Lanes {
    steps: usize,
    /// Where each lane was before each step, and after the last.
    marks: Box<[[usize; MOST_STEPS + 1]; LANES]>,
    /// One for each token. A run only holds its place, with its count.
    words: Box<[[[u16; STEP]; MOST_STEPS]; LANES]>,
    /// Which tokens are runs.
    runs: [Vec<usize>; LANES],
}

impl Default for Lanes {
    fn default() -> Self {
        Self {
            steps: 0,
            marks: bytemuck::zeroed_box(),
            words: bytemuck::zeroed_box(),
            runs: Default::default(),
        }
    }
}

impl Lanes {
    /// Decodes from `start` on, until each lane has reached the next one's start. Returns false
    /// where too little of the stream is left for that to pay.
    pub fn run_ahead(&mut self, code: &Code, bytes: &[u8], start: usize) -> bool {
        // The lanes stay clear of the last byte, whose padding is no code.
        let limit = (8 * bytes.len()).saturating_sub(STEP_BITS + 8);
        let spacing = (limit.saturating_sub(start) / LANES).min(SPACINGS.end);
        if spacing < SPACINGS.start {
            return false;
        }
        self.runs.iter_mut().for_each(Vec::clear);
        let starts = std::array::from_fn(|lane| start + lane * spacing);
        self.steps = vectorized!(_ => self.run(code, bytes, starts, spacing, limit));
        true
    }

    #[inline(always)]
    fn run(
        &mut self,
        code: &Code,
        bytes: &[u8],
        starts: [usize; LANES],
        spacing: usize,
        limit: usize,
    ) -> usize {
        let Self { marks, words, runs, .. } = self;
        let (marks, words, tables) = (&mut **marks, &mut **words, &*code.tables);
        for_each_lane!(lane => marks[lane][0] = starts[lane]);
        let mut positions = starts;
        let mut step = 0;
        loop {
            let furthest = positions.into_iter().fold(0, usize::max);
            let arrived = (0..LANES).all(|lane| positions[lane] >= starts[lane] + spacing);
            let safe_steps = limit.saturating_sub(furthest).div_ceil(STEP_BITS);
            let end = (step + safe_steps.min(16)).min(MOST_STEPS);
            if arrived || end == step {
                return step;
            }
            for step in step..end {
                for_each_lane!(lane => {
                    let (position, words) = (positions[lane], &mut words[lane][step]);
                    positions[lane] = quick_step(tables, bytes, position, words).unwrap_or_else(|| {
                        careful_step(code, bytes, position, words, STEP * step, &mut runs[lane])
                    });
                    marks[lane][step + 1] = positions[lane];
                });
            }
            step = end;
        }
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn mark(&self, lane: usize, step: usize) -> usize {
        self.marks[lane][step]
    }

    pub fn first_step_from(&self, lane: usize, position: usize) -> usize {
        self.marks[lane][..self.steps].partition_point(|&mark| mark < position)
    }

    /// Appends what a lane decoded from a step on.
    pub fn copy_out(&self, lane: usize, step: usize, output: &mut Output<'_>) -> Result<()> {
        let words = self.words[lane][..self.steps].as_flattened();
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

#[inline(always)]
fn quick_step(
    tables: &Tables,
    bytes: &[u8],
    position: usize,
    words: &mut [u16; STEP],
) -> Option<usize> {
    let mut bits = u64::from_be_bytes(*bytes.array_windows().nth(position / 8)?) << (position % 8);
    let mut total = 0;
    for word in words {
        let length;
        (*word, length) = tables.guess(bits);
        bits = bits.wrapping_shl(length as u32);
        total += length;
    }
    (total <= WINDOW_BITS).then_some(position + total)
}

#[cold]
#[inline(never)]
fn careful_step(
    code: &Code,
    bytes: &[u8],
    mut position: usize,
    words: &mut [u16; STEP],
    first_token: usize,
    runs: &mut Vec<usize>,
) -> usize {
    for (index, word) in (first_token..).zip(words) {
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
    position
}
