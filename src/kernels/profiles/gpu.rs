//! The profiles of a level on the GPU, by one row scan.

use std::sync::Arc;

use wgpu::{Buffer, CommandEncoder};

use super::{CellRect, Cut};
use crate::Result;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Access::{Read, ReadWrite};
use crate::gpu::primitives::{FusedRowScan, Monoid, Rectangle};
use crate::gpu::{Fused, Workshop};

pub(crate) const FUSION: &str = "kernels/profiles/sums";

pub(super) struct ProfileScan<'a> {
    workshop: &'a Workshop,
    scan: Arc<Fused<FusedRowScan>>,
    pitch: u32,
    cells: u32,
    shares: Buffer,
    /// A level's rectangles do not overlap, so they have at most a step for each cell.
    pub profiles: Buffer,
}

impl<'a> ProfileScan<'a> {
    pub fn new(workshop: &'a Workshop, shares: &[u32], pitch: u32) -> Result<Self> {
        let scan =
            workshop.fused(Wgsl::file(FUSION), &[Read, Read, ReadWrite], |context, fusion| {
                FusedRowScan::new(context, &Monoid::sum::<[u32; 2]>(), fusion)
            })?;
        let (cells, profiles) =
            (shares.len() as u32, workshop.storage("profiles", 8 * shares.len() as u64));
        Ok(Self {
            workshop,
            scan,
            pitch,
            cells,
            shares: workshop.constants("shares", shares),
            profiles,
        })
    }

    pub fn record(&self, encoder: &mut CommandEncoder, cuts: &[Cut]) -> Result<()> {
        let (mut rows, mut walks, mut steps_before) = (Vec::new(), Vec::new(), 0);
        for &Cut { cells: CellRect { corner: [x, y], size }, axis } in cuts {
            let (across, strides) = (1 - axis, [1, self.pitch]);
            rows.push(Rectangle {
                offset: y * self.pitch + x,
                pitch: 0,
                width: size[0] * size[1],
                height: 1,
            });
            walks.push([strides[across], strides[axis], size[across], steps_before]);
            steps_before += size[axis];
        }
        let (rows, walks) =
            (self.workshop.constants("rows", &rows), self.workshop.constants("walks", &walks));
        let resources = self.scan.bind(self.workshop, &[&self.shares, &walks, &self.profiles]);
        Ok(self.scan.primitive.record(
            encoder,
            &resources,
            rows.slice(..),
            cuts.len() as u32,
            self.cells,
        )?)
    }
}
