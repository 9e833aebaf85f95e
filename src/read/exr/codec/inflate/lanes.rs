//! Decodes evenly spaced stretches of a block in lockstep, not knowing where their codes start.
//! Matches are only skipped over, as what they copy may not be there yet.

use super::BitReader;
use super::code::Code;
use super::moves::{Move, Moves};
use super::output::Inflated;
use super::replay::{MOST_MOVES, Replay};
use crate::read::exr::codec::BlockResult;
use crate::read::exr::codec::lockstep::{LANES, WINDOW_BITS, eight_at, for_each_lane, pace};
use crate::simd::vectorized;

/// A step takes this many moves of each lane from one window, which they nearly always fit in.
const STEP: usize = 5;

const MOST_STEPS: usize = MOST_MOVES / STEP;

/// A step's longest moves are distances of 28 bits.
const STEP_BITS: usize = STEP * 28;

/// The bits from one lane's start to the next, except at the end of the stream.
const SPACINGS: [usize; 2] = [2048, 65536];

#[derive(bytemuck::Zeroable)]
struct Lane {
    /// The bits from the origin, before each step and after the last.
    marks: [u32; MOST_STEPS + 1],
    moves: [[Move; STEP]; MOST_STEPS],
    /// The stream from each move on, which holds the value of a length or distance.
    seen: [[u32; STEP]; MOST_STEPS],
}

#[derive(bytemuck::Zeroable)]
struct Memory {
    table: Moves,
    lanes: [Lane; LANES],
    replay: Replay,
}

pub struct Lanes {
    memory: Box<Memory>,
    /// The steps in which each lane saw the end of the block, or no code.
    stops: [Vec<usize>; LANES],
    /// The first bit of the byte in which the first lane starts.
    origin: usize,
    steps: usize,
}

impl Default for Lanes {
    fn default() -> Self {
        Self { memory: bytemuck::zeroed_box(), stops: Default::default(), origin: 0, steps: 0 }
    }
}

impl Lanes {
    pub fn start_block(&mut self, code: &Code) {
        vectorized!(_ => self.memory.table.fill(code));
    }

    /// Decodes from the input's position on, until each lane has reached the next one's start.
    /// Returns false where too little of the stream is left for that to pay.
    pub fn run_ahead(&mut self, code: &Code, input: &BitReader<'_>, spacing: usize) -> bool {
        let bytes = input.bytes.get(input.position / 8..).unwrap_or_default();
        let limit = bytes.len().saturating_mul(8).saturating_sub(STEP_BITS);
        let spacing = spacing.clamp(SPACINGS[0], SPACINGS[1]).min(limit / LANES);
        if spacing < SPACINGS[0] / 4 {
            return false;
        }
        self.origin = input.position / 8 * 8;
        self.stops.iter_mut().for_each(Vec::clear);
        let (memory, stops) = (&mut *self.memory, &mut self.stops);
        for (number, lane) in memory.lanes.iter_mut().enumerate() {
            lane.marks[0] = (input.position % 8 + number * spacing) as u32;
        }
        self.steps = vectorized!(_ => memory.run(code, bytes, spacing, limit, stops));
        true
    }

    pub fn first_step_from(&self, lane: usize, position: usize) -> usize {
        let marks = &self.memory.lanes[lane].marks[..self.steps];
        marks.partition_point(|&mark| self.origin + (mark as usize) < position)
    }

    /// Where the first literal or match of a step starts, if the lanes took that step.
    pub fn mark(&self, lane: usize, step: usize) -> Option<usize> {
        (step < self.steps).then(|| self.origin + self.memory.lanes[lane].boundary(step).1)
    }

    /// Appends what a lane decoded from a step on, and returns the position where that ends. It
    /// leaves the step with the end of the block to the true decoder.
    pub fn copy_out(
        &mut self,
        code: &Code,
        lane: usize,
        step: usize,
        output: &mut Inflated<'_>,
    ) -> BlockResult<usize> {
        let stop = self.stops[lane].iter().copied().find(|&stop| stop >= step);
        let Memory { lanes, replay, .. } = &mut *self.memory;
        let lane = &lanes[lane];
        let ((first, _), (end, position)) =
            (lane.boundary(step), lane.boundary(stop.unwrap_or(self.steps)));
        let moves = &lane.moves.as_flattened()[first..end];
        let seen = &lane.seen.as_flattened()[first..end];
        vectorized!(simd => replay.run(simd, code, moves, seen, output))?;
        Ok(self.origin + position)
    }
}

impl Memory {
    /// Returns the number of steps.
    #[inline(always)]
    fn run(
        &mut self,
        code: &Code,
        bytes: &[u8],
        spacing: usize,
        limit: usize,
        stops: &mut [Vec<usize>; LANES],
    ) -> usize {
        let Self { table, lanes, .. } = self;
        let mut last = [Move::default(); LANES];
        let mut done = 0;
        loop {
            let marks = lanes.each_ref().map(|lane| lane.marks[done]);
            let end = (done + pace(marks, spacing, limit, STEP_BITS)).min(MOST_STEPS);
            if end == done {
                return done;
            }
            for step in done..end {
                let mut bits = [0; LANES];
                for_each_lane!(lane => {
                    // The highest bit moves down with the others, and so counts those that are used.
                    bits[lane] = window(bytes, lanes[lane].marks[step]) | 1 << 63;
                });
                for index in 0..STEP {
                    for_each_lane!(lane => {
                        lanes[lane].seen[step][index] = bits[lane] as u32;
                        last[lane] = table.next(last[lane], bits[lane]);
                        lanes[lane].moves[step][index] = last[lane];
                        bits[lane] >>= last[lane].bits();
                    });
                }
                for_each_lane!(lane => {
                    let used = bits[lane].leading_zeros();
                    lanes[lane].marks[step + 1] = lanes[lane].marks[step] + used;
                    if used as usize > WINDOW_BITS {
                        lanes[lane].redo(code, bytes, step, &mut stops[lane]);
                        last[lane] = lanes[lane].moves[step][STEP - 1];
                    }
                });
            }
            done = end;
        }
    }
}

impl Lane {
    /// Takes a step again, one move at a time.
    #[cold]
    #[inline(never)]
    fn redo(&mut self, code: &Code, bytes: &[u8], step: usize, stops: &mut Vec<usize>) {
        let (mut position, mut last) = (self.marks[step], self.move_before(step));
        for (made, seen) in self.moves[step].iter_mut().zip(&mut self.seen[step]) {
            *seen = window(bytes, position) as u32;
            last = last.find_next(code, *seen);
            if last == Move::UNCLEAR {
                // This lane may still be out of step, so it goes on.
                stops.push(step);
                (last, position) = (Move::default(), position + 1);
            }
            (*made, position) = (last, position + last.bits());
        }
        self.marks[step + 1] = position;
    }

    fn move_before(&self, step: usize) -> Move {
        step.checked_sub(1).map_or(Move::default(), |before| self.moves[before][STEP - 1])
    }

    /// The number and position of a step's first move, or of the length before it if it is a distance.
    fn boundary(&self, step: usize) -> (usize, usize) {
        let before = self.move_before(step);
        let (moves, bits) = if before.is_length() { (1, before.bits()) } else { (0, 0) };
        (STEP * step - moves, (self.marks[step] - bits) as usize)
    }
}

#[inline(always)]
fn window(bytes: &[u8], position: u32) -> u64 {
    u64::from_le_bytes(eight_at(bytes, position as usize / 8)) >> (position % 8)
}
