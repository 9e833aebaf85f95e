//! A plan as it lies on a device, a chunk of strips at a time.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use wgpu::Buffer;

use super::super::Plan;
use super::super::patch::CubicPatch;
use super::super::plan::{CellRun, TilePlan, TracedTexel};
use crate::gpu::Workshop;
use crate::kernels::pack::Strips;
use crate::locks::lock;

/// What a plan keeps of itself on a device, by the strips that it is for.
pub(crate) type KeptLists = Mutex<Vec<((wgpu::Device, Range<u32>), Arc<ChunkLists>)>>;

pub(crate) struct ChunkLists {
    /// Every strip has the room of a whole one.
    texels: u32,
    /// Each fits the device's bindings.
    pub(super) lists: Vec<List>,
}

pub(super) struct List {
    pub patches: Option<Buffer>,
    /// The texels, their runs, and the areas of those.
    pub traced: Option<[Buffer; 3]>,
}

/// RGB times a weight, and that weight.
pub(super) struct ChunkSums {
    pub texels: Buffer,
    /// For each list.
    pub runs: Vec<Option<Buffer>>,
}

impl ChunkLists {
    /// The plan of some strips. It goes up once, and serves every map of a batch.
    pub(super) fn of(
        workshop: &Workshop,
        plan: &Plan,
        strips: Strips,
        chunk: Range<u32>,
    ) -> Arc<Self> {
        let key = (workshop.context.device().clone(), chunk.clone());
        if let Some((_, lists)) = lock(&plan.on_devices).iter().find(|(known, _)| *known == key) {
            return lists.clone();
        }
        let tiles = &plan.tiles[(chunk.start * strips.tiles_across()) as usize..];
        let (mut list, mut lists) = (TilePlan::default(), Vec::new());
        for (number, tile) in (0..chunk.len() as u32 * strips.tiles_across()).zip(tiles) {
            append(&mut list, tile, number / strips.tiles_across() * strips.tallest());
            let TilePlan { patches, runs, areas, .. } = &list;
            let bytes =
                size_of_val(&areas[..]).max(size_of_val(&runs[..])).max(size_of_val(&patches[..]));
            if bytes as u64 > workshop.largest_binding() / 2 {
                lists.push(List::upload(workshop, &std::mem::take(&mut list)));
            }
        }
        lists.push(List::upload(workshop, &list));
        let lists = Arc::new(Self { texels: chunk.len() as u32 * strips.room(), lists });
        let mut kept = lock(&plan.on_devices);
        kept.retain(|((device, known), _)| *device == key.0 && *known != key.1);
        kept.push((key, lists.clone()));
        lists
    }

    pub(super) fn zeroed_sums(&self, workshop: &Workshop) -> ChunkSums {
        let of_runs = |[_, runs, _]: &[Buffer; 3]| {
            workshop.storage("run sums", runs.size() / size_of::<CellRun>() as u64 * 16)
        };
        ChunkSums {
            texels: workshop.storage("sums", 16 * u64::from(self.texels)),
            runs: self.lists.iter().map(|list| list.traced.as_ref().map(of_runs)).collect(),
        }
    }
}

impl List {
    fn upload(workshop: &Workshop, TilePlan { patches, traced, runs, areas }: &TilePlan) -> Self {
        Self {
            patches: (!patches.is_empty()).then(|| workshop.constants("patches", patches)),
            traced: (!traced.is_empty()).then(|| {
                [
                    workshop.constants("traced", traced),
                    workshop.constants("runs", runs),
                    workshop.constants("areas", areas),
                ]
            }),
        }
    }
}

/// Adds a tile whose strip starts at the row `top` of the chunk.
fn append(list: &mut TilePlan, tile: &TilePlan, top: u32) {
    let (runs, areas, lower) =
        (list.runs.len() as u32, list.areas.len() as u32, |[x, y]: [u32; 2]| [x, top + y]);
    list.patches.extend(
        tile.patches.iter().map(|patch| CubicPatch { corner: lower(patch.corner), ..*patch }),
    );
    list.traced.extend(tile.traced.iter().map(|texel| TracedTexel {
        place: lower(texel.place),
        first_run: runs + texel.first_run,
        ..*texel
    }));
    list.runs
        .extend(tile.runs.iter().map(|run| CellRun { first_area: areas + run.first_area, ..*run }));
    list.areas.extend(&tile.areas);
}
