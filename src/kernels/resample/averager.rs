//! Makes a tile of the target from a window of cells.

use glam::{DVec2, DVec3, DVec4};

use super::corners::CornerRow;
use super::coverage::Coverage;
use super::outline::Outliner;
use super::quads::{QuadAreas, are_plain};
use super::tiles::TargetTile;
use super::window::CellWindow;
use crate::simd::vectorized;

/// One task's scratch memory.
pub(super) struct Averager<'a> {
    cells: &'a CellWindow<'a>,
    outliner: &'a Outliner<'a>,
    coverage: Coverage<'a>,
    areas: QuadAreas,
    outline: Vec<DVec3>,
    polygon: Vec<DVec2>,
}

impl<'a> Averager<'a> {
    pub fn new(cells: &'a CellWindow<'a>, outliner: &'a Outliner<'a>) -> Self {
        let (coverage, areas) = (Coverage::new(cells), QuadAreas::new());
        Self { cells, outliner, coverage, areas, outline: Vec::new(), polygon: Vec::new() }
    }

    /// Hands `take` each row of the tile, with its number.
    pub fn make(&mut self, tile: &TargetTile, mut take: impl FnMut(u32, &[[f32; 3]])) {
        let (mut top, mut bottom) = (&mut CornerRow::new(), &mut CornerRow::new());
        let mut texels = vec![[0.0; 3]; tile.columns.len()];
        bottom.fill(self.outliner, tile.columns.clone(), tile.rows.start, 0, &mut self.coverage);
        for y in tile.rows.clone() {
            std::mem::swap(&mut top, &mut bottom);
            bottom.fill(self.outliner, tile.columns.clone(), y, 1, &mut self.coverage);
            let corners = [&*top, &*bottom];
            vectorized!(simd => for (first, texels) in (0..).step_by(8).zip(texels.chunks_mut(8)) {
                let may_be_plain = if self.outliner.least_steps == 1 { u8::MAX >> (8 - texels.len()) } else { 0 };
                let plain = are_plain(simd, corners, first) & may_be_plain;
                let sums = if plain == 0 { None } else { self.areas.integrate(simd, corners, first, plain, self.cells) };
                for (lane, texel) in texels.iter_mut().enumerate() {
                    let (i, is_plain) = (first + lane, plain >> lane & 1 == 1);
                    *texel = match &sums {
                        Some(sums) if is_plain && sums[lane].w > 0.0 => mean(sums[lane]),
                        _ => self.one_texel(tile.columns.start + i as u32, y, corners, i, is_plain),
                    };
                }
            });
            take(y, &texels);
        }
    }

    /// The texel (x, y), whose corners start at `i`.
    #[inline(never)]
    fn one_texel(
        &mut self,
        x: u32,
        y: u32,
        [top, bottom]: [&CornerRow; 2],
        i: usize,
        is_plain: bool,
    ) -> [f32; 3] {
        let corners = [top.corner(i), top.corner(i + 1), bottom.corner(i + 1), bottom.corner(i)];
        let (corners, mut sum) = (corners.each_ref(), DVec4::ZERO);
        if is_plain {
            sum = self.coverage.integrate(&corners.map(|corner| corner.point));
        } else {
            self.outliner.trace(x, y, corners, &mut self.outline, |outline| {
                self.outliner.atlas.flatten(outline, &mut self.polygon, |polygon| {
                    sum += self.coverage.integrate(polygon);
                });
            });
        }
        // At a pole, a texel can be too thin for its area to show in float64.
        if sum.w > 0.0 { mean(sum) } else { self.coverage.value_at(corners[0].point) }
    }
}

#[inline(always)]
fn mean(sum: DVec4) -> [f32; 3] {
    (sum * (1.0 / sum.w)).truncate().as_vec3().to_array()
}
