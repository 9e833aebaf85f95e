//! The integral of the cells over a polygon, from the exact area that it covers of each.
//!
//! As in a font rasteriser, each edge notes how the covered area changes from one cell of a row to
//! the next, and a running sum along the row then gives each cell's area.

use glam::{DVec2, DVec4, Vec4};

use super::window::CellWindow;

/// A share of a polygon's area that rounding alone can give to a cell that it only touches.
pub(super) const NOISE: f64 = 1e-9;

pub(super) struct Coverage<'a> {
    cells: &'a CellWindow<'a>,
    /// For each row of the polygon's box, one value for each column and one to spare.
    changes: Vec<f64>,
    /// The last row that was looked up, which is seldom far from the next.
    row: usize,
}

impl<'a> Coverage<'a> {
    pub fn new(cells: &'a CellWindow<'a>) -> Self {
        Self { cells, changes: Vec::new(), row: 0 }
    }

    pub fn value_at(&mut self, point: DVec2) -> [f32; 3] {
        self.cells.rows[self.row_at(point.y)][self.column_at(point.x)].truncate().to_array()
    }

    /// ∫ L dω in x, y and z, and ∫ dω in w, up to a common factor. Either winding will do.
    #[inline]
    pub fn integrate(&mut self, polygon: &[DVec2]) -> DVec4 {
        let Some(&last) = polygon.last() else { return DVec4::ZERO };
        let (mut low, mut high, mut area, mut from) = (last, last, 0.0, last);
        for &to in polygon {
            (low, high) = (low.min(to), high.max(to));
            area += (from - last).perp_dot(to - last) / 2.0;
            from = to;
        }
        let (left, right) = (self.column_at(low.x), self.column_at(high.x));
        let (top, bottom) = (self.row_at(low.y), self.row_at(high.y));
        let rows = &self.cells.rows[top..=bottom];
        if left == right && top == bottom {
            return weighted(rows[0][left], area.abs());
        }

        let stride = right - left + 2;
        self.changes.clear();
        self.changes.resize(stride * rows.len(), 0.0);
        let edges = &self.cells.row_edges[top..=bottom + 1];
        let origin = DVec2::new(left as f64, 0.0);
        for &to in polygon {
            draw_edge(&mut self.changes, stride, edges, from - origin, to - origin);
            from = to;
        }

        let mut sum = DVec4::ZERO;
        let noise = area.abs() * NOISE;
        for (changes, cells) in self.changes.chunks_exact(stride).zip(rows) {
            let mut covered = 0.0;
            for (change, &cell) in changes.iter().zip(&cells[left..=right]) {
                covered += change;
                sum += weighted(cell, if covered.abs() > noise { covered.abs() } else { 0.0 });
            }
        }
        sum
    }

    fn column_at(&self, x: f64) -> usize {
        (x as u32 as usize).min(self.cells.rows[0].len() - 1)
    }

    #[inline(always)]
    pub fn row_at(&mut self, y: f64) -> usize {
        let edges = &self.cells.row_edges[..self.cells.rows.len()];
        while self.row > 0 && edges[self.row] > y {
            self.row -= 1;
        }
        while edges.get(self.row + 1).is_some_and(|&edge| edge <= y) {
            self.row += 1;
        }
        self.row
    }
}

/// What an area of a cell adds to [`Coverage::integrate`].
#[inline(always)]
pub(super) fn weighted(cell: Vec4, area: f64) -> DVec4 {
    cell.with_w(1.0).as_dvec4() * (f64::from(cell.w) * area)
}

/// Notes an edge in each row that it crosses. `edges` are the bounds of the rows.
#[inline(always)]
fn draw_edge(changes: &mut [f64], stride: usize, edges: &[f64], from: DVec2, to: DVec2) {
    let (upper, lower, sign) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
    let slope = (lower.x - upper.x) / (lower.y - upper.y);
    for (changes, bounds) in changes.chunks_exact_mut(stride).zip(edges.windows(2)) {
        let (start, end) = (greater(upper.y, bounds[0]), lesser(lower.y, bounds[1]));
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
