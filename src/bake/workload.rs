//! What is known of a job before it starts, and the rule of `Device::Auto` that follows from it.

use super::Edits;

#[derive(Clone, Copy, Debug)]
pub(super) struct Workload {
    /// How often the job reads the map, for its progress.
    pub passes: u32,
    /// Whether a hardware GPU, start-up included, is within 10% of the CPU's time. This must follow
    /// from the job's kind and size alone, so that a machine always makes the same choice.
    pub suits_gpu: bool,
}

impl Workload {
    /// Decoding is nearly all of a bake and costs both back ends the same, and a GPU adds a quarter
    /// of a second to start. Sixteen cores need this many Radiance texels to take ten times that.
    pub fn projection(texels: u64, edits: &Edits) -> Self {
        Self { passes: 1 + edits.passes(), suits_gpu: texels >= 1 << 33 }
    }

    /// Each filtered texel weighs a few thousand cells, which soon outweighs a GPU's start-up.
    pub fn convolution(filtered_texels: u64, passes: u32) -> Self {
        Self { passes, suits_gpu: filtered_texels >= 1 << 20 }
    }
}
