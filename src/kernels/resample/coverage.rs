//! The exact area that a polygon covers of each cell.
//!
//! As in a font rasteriser, each edge notes how the covered area changes from one cell of a row to
//! the next, and a running sum along the row then gives each cell's area.

use glam::{DVec2, UVec2};

/// A share of a polygon's area that rounding alone can give to a cell that it only touches.
const NOISE: f64 = 1e-9;

pub(super) struct Coverage {
    last_cell: UVec2,
    /// For each row of the polygon's box, one value for each column and one to spare.
    changes: Vec<f64>,
}

impl Coverage {
    pub fn new(columns: u32, rows: u32) -> Self {
        Self { last_cell: UVec2::new(columns, rows) - 1, changes: Vec::new() }
    }

    pub fn cell_at(&self, point: DVec2) -> UVec2 {
        point.as_uvec2().min(self.last_cell)
    }

    /// Gives `take` the first cell and the areas of each row that is covered. Either winding will do.
    pub fn draw(&mut self, polygon: &[DVec2], mut take: impl FnMut(UVec2, &[f64])) {
        let Some(&last) = polygon.last() else { return };
        let (mut low, mut high, mut area, mut from) = (last, last, 0.0, last);
        for &to in polygon {
            (low, high) = (low.min(to), high.max(to));
            area += (from - last).perp_dot(to - last) / 2.0;
            from = to;
        }
        let first = self.cell_at(low);
        let (size, origin) = ((self.cell_at(high) - first + 1).as_usizevec2(), first.as_dvec2());
        self.changes.clear();
        self.changes.resize((size.x + 1) * size.y, 0.0);
        for &to in polygon {
            draw_edge(&mut self.changes, size.x + 1, from - origin, to - origin);
            from = to;
        }

        for (y, row) in (first.y..).zip(self.changes.chunks_exact_mut(size.x + 1)) {
            let (areas, mut covered) = (&mut row[..size.x], 0.0);
            for change in &mut *areas {
                covered += *change;
                *change = if covered.abs() > area.abs() * NOISE { covered.abs() } else { 0.0 };
            }
            let is_covered = |&area: &f64| area > 0.0;
            if let Some((start, end)) =
                areas.iter().position(is_covered).zip(areas.iter().rposition(is_covered))
            {
                take(UVec2::new(first.x + start as u32, y), &areas[start..=end]);
            }
        }
    }
}

/// Notes an edge in each row that it crosses.
#[inline(always)]
fn draw_edge(changes: &mut [f64], stride: usize, from: DVec2, to: DVec2) {
    let (upper, lower, sign) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
    let slope = (lower.x - upper.x) / (lower.y - upper.y);
    for (row, changes) in
        (0..=lower.y as u32).zip(changes.chunks_exact_mut(stride)).skip(upper.y as usize)
    {
        let (start, end) = (greater(upper.y, row.into()), lesser(lower.y, (row + 1).into()));
        if start < end {
            let [a, b] = [start, end].map(|y| upper.x + (y - upper.y) * slope);
            draw_in_row(changes, lesser(a, b), greater(a, b), sign * (end - start));
        }
    }
}

/// Notes the part of an edge that spans `height` of one row, between x = `left` and x = `right`.
#[inline(always)]
fn draw_in_row(changes: &mut [f64], left: f64, right: f64, height: f64) {
    let last = changes.len() as u32 - 2;
    let (first, last) = ((left as u32).min(last), (right as u32).min(last));
    let mut note = |column: u32, middle: f64, height: f64| {
        let before = height * (middle - f64::from(column));
        changes[column as usize] += height - before;
        changes[column as usize + 1] += before;
    };
    if first == last {
        return note(first, (left + right) / 2.0, height);
    }
    let rise = height / (right - left);
    let mut start = left;
    for column in first..last {
        let end = f64::from(column + 1);
        note(column, (start + end) / 2.0, rise * (end - start));
        start = end;
    }
    note(last, (start + right) / 2.0, rise * (right - start));
}

// `f64::min` and `f64::max` spend instructions on NaN, which cannot occur here.

fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
