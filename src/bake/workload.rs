//! What is known of a job before it starts, and the rule of `Device::Auto` that follows from it.

use super::Edits;
use crate::kernels::pack::{Order, Packing};
use crate::kernels::prefilter::Lobe;

/// What a GPU leaves to the cores of a texel's cost: to bring its bytes down and store them.
const STORING_COST: u64 = 22;

/// A GPU's start-up, and the waits of each job. The benchmark `devices` checks all of these.
const START_UP: u64 = 260_000_000;
const WAITS: u64 = 12_000_000;

/// What an 8k map and its results have to fit in, less the buffers of any job.
const MEMORY: u64 = 340 << 20;

/// All work is in the nanoseconds that it roughly takes a core.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Workload {
    /// How often the job reads the map.
    pub passes: u32,
    /// All the rest of its work.
    pub making: u64,
    /// The part of that which a GPU takes off the cores.
    pub saved_by_gpu: u64,
    /// About how much of its results it holds.
    pub held_bytes: u64,
}

impl Workload {
    /// Decoding is nearly all of a projection, and costs both devices the same.
    pub fn reading(edits: &Edits) -> Self {
        Self { passes: 1 + edits.passes(), ..Self::default() }
    }

    pub fn making(self, texels: u64, packing: Packing) -> Self {
        let cost = Order::cost(packing);
        let storing =
            STORING_COST * packing.bytes(4, 4) as u64 / Packing::Rgba16F.bytes(4, 4) as u64;
        let saved_by_gpu =
            self.saved_by_gpu + texels * cost.saturating_sub(storing.max(STORING_COST / 2));
        Self { making: self.making + texels * cost, saved_by_gpu, ..self }
    }

    pub fn filtering(self, texels: u64) -> Self {
        let work = texels * Lobe::COST;
        Self { making: self.making + work, saved_by_gpu: self.saved_by_gpu + work, ..self }
    }

    /// For each cube of an array.
    pub fn times(self, count: u64) -> Self {
        let [making, saved_by_gpu, held_bytes] =
            [self.making, self.saved_by_gpu, self.held_bytes].map(|each| each * count);
        Self { making, saved_by_gpu, held_bytes, ..self }
    }

    pub fn holding(self, bytes: u64) -> Self {
        Self { held_bytes: self.held_bytes + bytes, ..self }
    }

    /// How much of the decoded map may be kept between passes.
    pub fn spare_bytes(self) -> u64 {
        if self.passes > 1 { MEMORY.saturating_sub(self.held_bytes) } else { 0 }
    }

    /// Whether a hardware GPU, start-up included, beats so many threads at so many jobs like this. Nothing
    /// is timed, so a machine always makes the same choice.
    pub fn suits_gpu(self, threads: usize, jobs: usize) -> bool {
        (self.saved_by_gpu / threads as u64).saturating_sub(WAITS).saturating_mul(jobs as u64)
            > START_UP
    }
}

/// Each device was timed on these jobs.
#[test]
fn the_faster_device_is_chosen() {
    let ibl = |skybox: u64, packing| {
        let workload = Workload::reading(&Edits::default()).filtering(137_000);
        workload.making(530_000 + 6 * skybox * skybox, packing)
    };
    assert!(!Workload::reading(&Edits::default()).suits_gpu(1, 1000));
    assert!(!ibl(256, Packing::Rgba16F).suits_gpu(2, 1));
    assert!(!ibl(2048, Packing::Rgba16F).suits_gpu(16, 1));
    assert!(ibl(2048, Packing::Rgba16F).suits_gpu(2, 1));
    assert!(!ibl(1024, Packing::Bc6h).suits_gpu(16, 1));
    assert!(ibl(1024, Packing::Bc6h).suits_gpu(2, 1));
    assert!(ibl(1024, Packing::Bc6h).suits_gpu(16, 50));
}
