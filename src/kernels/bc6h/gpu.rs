//! BC6H on the GPU, by the CPU's method and from its tables. The quick fit has a thread for each block, and
//! the search a workgroup, with a thread for each start.

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::block::{BitRun, LAYOUTS, MODES};
use super::partitions::Partition;
use super::{fit, moves};
use crate::Result;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Shader;
use crate::kernels::pack::gpu::{block_shaders, record_blocks};
use crate::kernels::pack::judge;

/// `Tables` in `shaders/kernels/bc6h/block.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Tables {
    modes: [ModeTable; 14],
    /// The mask, and the anchor above it.
    partitions: [u32; 32],
    moves: [[i32; 2]; 8],
    floors: [f32; 4],
    stretches: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ModeTable {
    reach: [i32; 3],
    bits: u32,
    code: u32,
    has_differences: u32,
    run_count: u32,
    /// A byte each for the end, the channel, the first bit and the count.
    runs: [u32; 29],
}

/// The buffers are those of `shaders/kernels/pack/chunk.wgsl`, and then the strips' tallies.
pub(crate) fn record(
    workshop: &Workshop,
    encoder: &mut CommandEncoder,
    buffers: [&Buffer; 5],
    blocks: [u32; 2],
) -> Result<()> {
    record_blocks(workshop, encoder, (shaders(), tables), buffers, blocks)
}

fn tables() -> Tables {
    let mode = |number: usize| {
        let (mode, mut runs) = (&MODES[number], [0; _]);
        for (word, &BitRun { end, channel, first, count }) in runs.iter_mut().zip(&LAYOUTS[number])
        {
            *word = u32::from_le_bytes([end as u8, channel as u8, first as u8, count as u8]);
        }
        ModeTable {
            reach: [0, 1, 2].map(|channel| mode.reach(channel)),
            bits: mode.bits,
            code: mode.code.into(),
            has_differences: (mode.other_bits[0] < mode.bits).into(),
            run_count: LAYOUTS[number].len() as u32,
            runs,
        }
    };
    let partition =
        |partition: Partition| u32::from(partition.mask()) | (partition.anchor() as u32) << 16;
    Tables {
        modes: std::array::from_fn(mode),
        partitions: std::array::from_fn(|number| partition(Partition::new(number))),
        moves: moves::MOVES,
        floors: judge::FLOORS,
        stretches: super::STRETCHES,
    }
}

pub(crate) fn shaders() -> [Shader; 2] {
    block_shaders(
        "shbake bc6h",
        ["kernels/bc6h/quick", "kernels/bc6h/search"].map(|path| {
            Wgsl::file(path)
                .set("KEPT_SPREAD", fit::KEPT_SPREAD)
                .set("QUICK_PARTITIONS", super::QUICK_PARTITIONS as u32)
                .set("LIGHT_WEIGHT", super::LIGHT_WEIGHT)
                .set("ROUNDS", super::ROUNDS)
        }),
    )
}

#[test]
fn structs_have_one_layout_in_rust_and_wgsl() {
    use crate::gpu::checks::assert_layout;
    let [Shader { wgsl, .. }, _] = shaders();
    assert_layout!(&wgsl, Tables { modes, partitions, moves, floors, stretches });
    assert_layout!(&wgsl, ModeTable { reach, bits, code, has_differences, run_count, runs });
    assert!(LAYOUTS.iter().all(|runs| runs.len() <= tables().modes[0].runs.len()));
}
