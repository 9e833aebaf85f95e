//! Filtering by area, from any mapping to any other.
//!
//! A target texel is the mean of the source over its own patch of the sphere. `outline` traces that
//! patch, `chart` lays it flat on the source's grid, and `coverage` finds how much of each cell it
//! covers. Neighbours share their edges, so every cell is handed out exactly once: a sun keeps its
//! energy, and a constant map stays constant.

mod cells;
mod chart;
mod coverage;
mod outline;
mod panoramas;

use std::sync::{Mutex, PoisonError};

use glam::{DMat3, DVec2, DVec3, DVec4};
use rayon::prelude::*;

use self::cells::SourceCells;
use self::chart::Atlas;
use self::coverage::Coverage;
use self::outline::{Corner, Outliner};
use crate::sphere::{Mapping, Projection};
use crate::texels::Texels;
use crate::{Cancellation, Error, ErrorKind, Result, Setting, message};

/// Rows of the target that one task fills. Each task finds its first row of corners again.
const ROWS_AT_ONCE: usize = 16;

/// Clean `texels` of the mapping `source` as an image of the mapping `target`, in rows from the
/// top, after each direction d has moved to `turn`·d. `turn` is orthogonal, and may mirror.
///
/// The texels are streamed once, and their colours are left as they are.
pub(crate) fn resample(
    texels: &dyn Texels,
    source: &Mapping,
    turn: DMat3,
    target: &Mapping,
    cancellation: &Cancellation,
) -> Result<Vec<[f32; 3]>> {
    if source == target && turn == DMat3::IDENTITY {
        return copy(texels, target);
    }
    if [source, target].iter().all(|map| map.projection == Projection::Panorama)
        && turn == DMat3::IDENTITY
    {
        return panoramas::resize(texels, source, target);
    }
    let mut image = black_image(target.texel_count())?;
    let cells = SourceCells::read(texels, source, target)?;
    let atlas = Atlas::new(&cells);
    let outliner = Outliner::new(target, turn.transpose(), &atlas);
    let width = target.width as usize;
    image.par_chunks_mut(ROWS_AT_ONCE * width).enumerate().try_for_each(|(task, rows)| {
        cancellation.check()?;
        let mut averager = Averager::new(&cells, &atlas, &outliner);
        let (mut top, mut bottom) = (Vec::new(), Vec::new());
        for (row, y) in rows.chunks_exact_mut(width).zip((task * ROWS_AT_ONCE) as u32..) {
            if bottom.is_empty() || outliner.starts_face(y) {
                outliner.corners(y, 0, &mut bottom);
            }
            std::mem::swap(&mut top, &mut bottom);
            outliner.corners(y, 1, &mut bottom);
            for x in target.span(y) {
                let (left, right) = (x as usize, x as usize + 1);
                let corners = [&top[left], &top[right], &bottom[right], &bottom[left]];
                row[left] = averager.mean(x, y, corners);
            }
        }
        Ok::<_, Error>(())
    })?;
    Ok(image)
}

fn copy(texels: &dyn Texels, mapping: &Mapping) -> Result<Vec<[f32; 3]>> {
    let mut image = black_image(mapping.texel_count())?;
    let rows: Vec<_> = image.chunks_mut(mapping.width as usize).map(Mutex::new).collect();
    texels.stream(&|band| {
        let mut values = vec![0.0; band.width as usize];
        for y in band.row_range() {
            let mut row = rows[y as usize].lock().unwrap_or_else(PoisonError::into_inner);
            for channel in 0..3 {
                band.widen(channel, 0, y, &mut values);
                row.iter_mut().zip(&values).for_each(|(texel, &value)| texel[channel] = value);
            }
        }
        Ok(())
    })?;
    Ok(image)
}

/// Memory whose size a user decides.
pub(crate) fn black_image(texels: u64) -> Result<Vec<[f32; 3]>> {
    bytemuck::try_zeroed_vec(usize::try_from(texels).unwrap_or(usize::MAX)).map_err(|()| {
        let mebibytes = (texels * 12) >> 20;
        Error::new(
            ErrorKind::TooLarge,
            message!(
                "the result takes {mebibytes} MiB, which is more than is free; lower ",
                Setting::Size.set()
            ),
        )
    })
}

/// One task's scratch memory.
struct Averager<'a> {
    atlas: &'a Atlas,
    outliner: &'a Outliner<'a>,
    coverage: Coverage<'a>,
    outline: Vec<DVec3>,
    polygon: Vec<DVec2>,
}

impl<'a> Averager<'a> {
    fn new(cells: &'a SourceCells, atlas: &'a Atlas, outliner: &'a Outliner<'a>) -> Self {
        let coverage = Coverage::new(cells);
        Self { atlas, outliner, coverage, outline: Vec::new(), polygon: Vec::new() }
    }

    fn mean(&mut self, x: u32, y: u32, corners: [&Corner; 4]) -> [f32; 3] {
        let sum = if self.outliner.is_plain_quad(corners) {
            self.coverage.integrate(&corners.map(|corner| corner.point))
        } else {
            let mut sum = DVec4::ZERO;
            self.outliner.trace(x, y, corners, &mut self.outline, |outline| {
                self.atlas.flatten(outline, &mut self.polygon, |polygon| {
                    sum += self.coverage.integrate(polygon);
                });
            });
            sum
        };
        if sum.w > 0.0 {
            return (sum.truncate() / sum.w).as_vec3().to_array();
        }
        // At a pole, a texel can be too thin for its area to show in float64.
        self.coverage.value_at(corners[0].point)
    }
}
