//! Finds the scan lines on all cores, although the file has no index of them.
//!
//! Each thread reads a piece of the file, guesses that the first line mark in it starts a line, and
//! hops from run to run to the piece's end. Only then does it wait for the piece before to say where
//! its lines really start. The guess is nearly always right, so next to nothing is done in turn. A
//! wrong guess, or lines without marks, cost time and never change the result.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::scanline::{Coding, LineFault, SLACK};
use crate::read::source::FileBytes;
use crate::{Error, Result};

/// What follows a file's header.
pub(super) struct ScanLines<'a> {
    pub source: FileBytes<'a>,
    pub start: u64,
    /// The length of a line, and their number.
    pub size: (u32, u32),
    pub is_flat: bool,
}

/// What each piece tells the next.
#[derive(Default)]
struct Frontier {
    /// Where the next line starts in the file.
    position: u64,
    lines: u32,
    has_runs: bool,
    /// The first line without a mark, counted from 1.
    unmarked: Option<u32>,
}

/// A piece's place in the file and in the chain of pieces.
pub(super) struct Turn {
    range: Range<u64>,
    /// Closes without a word where an earlier piece has failed or has held the last line.
    before: Receiver<Frontier>,
    after: Sender<Frontier>,
    all_found: Arc<AtomicBool>,
}

/// Hands out the turns in order.
pub(super) struct Pieces {
    left: Range<u64>,
    piece_len: u64,
    before: Receiver<Frontier>,
    all_found: Arc<AtomicBool>,
}

impl Pieces {
    pub fn of(file: &ScanLines) -> Self {
        let (first, before) = channel();
        first.send(Frontier { position: file.start, ..Frontier::default() }).ok();
        // About a line of each piece is read twice, and a piece should stay in its core's cache.
        let piece_len = (12 * 4 * u64::from(file.size.0)).max(256 << 10);
        Self { left: file.start..file.source.len(), piece_len, before, all_found: Arc::default() }
    }
}

impl Iterator for Pieces {
    type Item = Turn;

    fn next(&mut self) -> Option<Turn> {
        if self.left.is_empty() || self.all_found.load(Ordering::Relaxed) {
            return None;
        }
        let range = self.left.start..self.left.end.min(self.left.start + self.piece_len);
        self.left.start = range.end;
        let (after, next) = channel();
        let before = std::mem::replace(&mut self.before, next);
        Some(Turn { range, before, after, all_found: self.all_found.clone() })
    }
}

/// A line within [`Piece::bytes`].
pub(super) struct Line {
    pub start: usize,
    end: usize,
    pub coding: Coding,
}

/// The lines that start in one piece of the file.
#[derive(Default)]
pub(super) struct Piece {
    /// The piece, the rest of its last line, and [`SLACK`].
    pub bytes: Vec<u8>,
    pub lines: Vec<Line>,
    /// Where `bytes` starts in the file, and how much of it has been read.
    offset: u64,
    read: usize,
}

impl Piece {
    /// Reads a piece, and returns the number of its first line unless the chain has ended.
    pub fn find_lines(&mut self, file: &ScanLines, turn: Turn) -> Result<Option<u32>> {
        let (width, height) = file.size;
        let len = (turn.range.end - turn.range.start) as usize;
        (self.offset, self.read) = (turn.range.start, 0);
        self.lines.clear();
        self.read_to(file, len + 4 * width as usize + width as usize / 16)?;
        if !file.is_flat {
            self.guess(len, width as usize);
        }

        let Ok(mut progress) = turn.before.recv() else { return Ok(None) };
        let (first, start) = (progress.lines, (progress.position - self.offset) as usize);
        if self.lines.first().is_some_and(|line| line.start != start) {
            self.lines.clear();
        }
        let wanted = (height - first) as usize;
        self.lines.truncate(wanted);
        let mut at = self.lines.last().map_or(start, |line| line.end);
        while at < len && self.lines.len() < wanted {
            match self.line_at(at, width as usize, file.is_flat) {
                Ok(line) => {
                    at = line.end;
                    self.lines.push(line);
                }
                Err(LineFault::Damaged) => {
                    return Err(damaged(first + self.lines.len() as u32 + 1, height));
                }
                Err(LineFault::Incomplete)
                    if self.offset + self.read as u64 == file.source.len() =>
                {
                    return Err(Error::truncated());
                }
                Err(LineFault::Incomplete) => self.read_to(file, self.read + 4 * width as usize)?,
            }
        }

        progress.position = self.offset + at as u64;
        for line in &self.lines {
            progress.lines += 1;
            if line.coding == Coding::Runs {
                progress.has_runs = true;
            } else {
                progress.unmarked.get_or_insert(progress.lines);
            }
        }
        if progress.lines == height {
            turn.all_found.store(true, Ordering::Relaxed);
            progress.check_end(file)?;
        } else if progress.position == file.source.len() {
            return Err(Error::truncated());
        } else {
            // Nobody listens once another piece has failed.
            turn.after.send(progress).ok();
        }
        Ok(Some(first))
    }

    /// Reads on until `len` bytes are there or the file ends.
    fn read_to(&mut self, file: &ScanLines, len: usize) -> Result<()> {
        let len = (file.source.len() - self.offset).min(len as u64) as usize;
        if self.bytes.len() < len + SLACK {
            self.bytes.resize(len + SLACK, 0);
        }
        file.source.read_at(self.offset + self.read as u64, &mut self.bytes[self.read..len])?;
        self.read = len;
        Ok(())
    }

    /// Notes the marked lines that follow one another from the first sound one.
    fn guess(&mut self, len: usize, width: usize) {
        let mut next = Coding::find_marked(&self.bytes[..self.read], width);
        while let Some(at) = next.filter(|&at| at < len) {
            let line = self.line_at(at, width, false).ok().filter(|l| l.coding == Coding::Runs);
            next = line.as_ref().map(|line| line.end);
            self.lines.extend(line);
        }
    }

    fn line_at(&self, start: usize, width: usize, is_flat: bool) -> Result<Line, LineFault> {
        let bytes = &self.bytes[start..self.read];
        let coding = if is_flat { Coding::Flat } else { Coding::of(bytes, width)? };
        Ok(Line { start, end: start + coding.measure(bytes, width)?, coding })
    }
}

impl Frontier {
    /// Any bytes pass for a line without a mark, so damage shows only in where the lines end.
    fn check_end(&self, file: &ScanLines) -> Result<()> {
        let Some(line) = self.unmarked else { return Ok(()) };
        let ends = file.source.require_end(self.position);
        ends.map_err(|error| if self.has_runs { damaged(line, self.lines) } else { error })
    }
}

fn damaged(line: u32, lines: u32) -> Error {
    Error::corrupt(format!("scan line {line} of {lines} is damaged"))
}
