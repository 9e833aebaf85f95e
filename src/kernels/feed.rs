//! Brings a map to the GPU's kernels, in the way that its [`Supply`] says.

use std::sync::{Arc, Mutex};

use wgpu::CommandEncoder;

use super::Processor;
use super::edit::{Editor, Shares};
use crate::Result;
use crate::gpu::batch::{Batch, TILE_ROWS};
use crate::gpu::{Driver, ResidentMap};
use crate::locks::{into_inner, lock};
use crate::progress::READING_COST;
use crate::sphere::Mapping;
use crate::texels::{SampleFormat, Supply, Texels};

/// Of a batch as floats. It keeps each dispatch short.
const LARGEST_BATCH: u64 = 32 << 20;

type Recorder<'a> = dyn Fn(&mut CommandEncoder, &Batch<'_>) -> Result<()> + Sync + 'a;

#[derive(Clone, Copy)]
pub(crate) struct Feed<'a> {
    pub on: Processor<'a>,
    pub driver: &'a Driver<'a>,
    pub mapping: &'a Mapping,
}

impl Feed<'_> {
    /// Submits what `record` records for each batch of some clean texels.
    pub fn each_batch(
        self,
        step: &'static str,
        texels: &dyn Texels,
        record: &Recorder<'_>,
    ) -> Result<()> {
        let (driver, workshop) = (self.driver, self.driver.workshop);
        let row_bytes = u64::from(self.mapping.width) * size_of::<[f32; 3]>() as u64;
        let rows = (LARGEST_BATCH.min(workshop.largest_binding()) / row_bytes) as u32;
        let tiles = (rows / TILE_ROWS).max(1);
        match texels.supply() {
            Supply::Streamed => driver.stream(step, texels, self.mapping, record),
            Supply::Resident => {
                let map = self.resident(texels)?;
                let slabs = map.batches(workshop);
                let mut batches = slabs.iter().flat_map(|slab| slab.split(workshop, tiles));
                batches.try_for_each(|batch| driver.submit(step, |encoder| record(encoder, &batch)))
            }
            Supply::Edited(edited) => {
                let editor = Editor::new(workshop, edited, tiles * TILE_ROWS)?;
                self.each_batch(step, edited.source, &|encoder, batch| {
                    batch
                        .split(workshop, tiles)
                        .try_for_each(|part| editor.record(encoder, &part, record))
                })?;
                if edited.limit.is_some() {
                    driver.submit(step, |encoder| editor.record_totals(encoder))?;
                    let [kept, removed] =
                        driver.read::<Shares>(&editor.light, 1)?[0].map(f64::from);
                    edited.set_light([kept + removed, kept]);
                }
                Ok(())
            }
        }
    }

    /// All of some clean texels at once.
    pub fn resident(self, texels: &dyn Texels) -> Result<Arc<ResidentMap>> {
        let upload = || self.driver.keep(texels, self.mapping).map(Arc::new);
        match (texels.supply(), self.driver.resident.get()) {
            (Supply::Streamed, _) => upload(),
            (Supply::Resident, None) => {
                upload().map(|map| self.driver.resident.get_or_init(|| map).clone())
            }
            (Supply::Resident, Some(map)) => {
                self.on.advance(READING_COST * self.mapping.texel_count()).map(|()| map.clone())
            }
            (Supply::Edited(_), _) => {
                let map = Mutex::new(ResidentMap::new(
                    self.driver.workshop,
                    self.mapping,
                    SampleFormat::Float,
                ));
                self.each_batch("edit", texels, &|encoder, batch| {
                    lock(&map).add(encoder, batch.samples, batch.tiles);
                    Ok(())
                })?;
                Ok(Arc::new(into_inner(map)))
            }
        }
    }
}
