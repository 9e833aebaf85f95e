//! Filtering by area, from any mapping to any other.
//!
//! A target texel is the mean of the source over its own patch of the sphere. `outline` traces that
//! patch, `chart` lays it flat on the source's grid, and `coverage` finds how much of each cell it
//! covers, or `quads` for eight plain ones at once. Neighbours share their edges, so every cell is handed
//! out exactly once: a sun keeps its energy, and a constant map stays constant.

mod averager;
mod cells;
mod chart;
mod corners;
mod coverage;
mod outline;
mod panoramas;
mod quads;
mod smooth;
mod tiles;
mod window;

use std::sync::{Mutex, PoisonError};

use glam::DMat3;

use self::averager::Averager;
use self::cells::Grid;
use self::chart::Atlas;
use self::outline::Outliner;
use self::smooth::Smoothed;
use crate::memory::zeroed_result;
use crate::sphere::{Mapping, Projection};
use crate::texels::Texels;
use crate::{Cancellation, Result, Setting};

/// As [`resample`], for a result that is to be looked at: an enlarged map shows no blocks.
pub(crate) fn resample_smoothly(
    texels: &dyn Texels,
    source: &Mapping,
    turn: DMat3,
    target: &Mapping,
    cancellation: &Cancellation,
) -> Result<Vec<[f32; 3]>> {
    let Some(split) = Smoothed::split_for(source, target) else {
        return resample(texels, source, turn, target, cancellation);
    };
    let smoothed = Smoothed::new(*source, copy(texels, source)?, split);
    resample(&smoothed, &smoothed.fine, turn, target, cancellation)
}

/// Whether [`resample_smoothly`] differs from [`resample`].
pub(crate) fn is_enlargement(source: &Mapping, target: &Mapping) -> bool {
    Smoothed::split_for(source, target).is_some()
}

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
    let (grid, to_source) = (Grid::new(source, target), turn.transpose());
    let atlas = Atlas::new(&grid);
    let outliner = Outliner::new(target, to_source, &atlas);
    let rows = Vec::from_iter(image.chunks_mut(target.width as usize).map(Mutex::new));
    window::stream(texels, &grid, tiles::tasks(target, to_source, &grid), |tiles, cells| {
        cancellation.check()?;
        let mut averager = Averager::new(cells, &outliner);
        for tile in tiles {
            averager.make(tile, |y, texels| {
                let mut row = rows[y as usize].lock().unwrap_or_else(PoisonError::into_inner);
                row[tile.columns.start as usize..][..texels.len()].copy_from_slice(texels);
            });
        }
        Ok(())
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

pub(crate) fn black_image(texels: u64) -> Result<Vec<[f32; 3]>> {
    zeroed_result(texels, Setting::Size)
}
