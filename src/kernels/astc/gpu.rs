//! ASTC on the GPU, by the CPU's method and from its tables. The quick fit has a thread for each block, and
//! the search a workgroup, with a thread for each start.

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::block::{SCHEMES, SPLITS, Scheme, TRIT_BYTES};
use super::{fit, moves};
use crate::Result;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Shader;
use crate::kernels::pack::gpu::{block_shaders, record_blocks};
use crate::kernels::pack::judge;
use crate::read::astc::hdr_modes::{HDR_MODES, HdrMode};

/// `Tables` in `shaders/kernels/astc/block.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct AstcTables {
    modes: [LineMode; 15],
    moves: [[[f32; 4]; 2]; 9],
    /// The scheme, the amount, and 1 for parting by hue.
    starts: [[f32; 4]; 8],
    floors: [f32; 4],
    schemes: [SchemeTable; 4],
    trit_bytes: [u32; 243],
    split_count: u32,
    /// The mask, and the seed above it.
    splits: [u32; 512],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LineMode {
    least: [[f32; 4]; 2],
    most: [[f32; 4]; 2],
    steps: [f32; 3],
    meaning: u32,
    selectors: [u32; 2],
    /// A byte each for the field and the bit.
    bits: [u32; 50],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SchemeTable {
    first_mode: u32,
    end_mode: u32,
    header: u32,
    format: u32,
    plain_bits: u32,
    count: u32,
    /// A byte each for the two weights and the code.
    places: [u32; 24],
    nearest: [u32; 129],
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

/// Some values, and then zeros.
fn words<const N: usize>(values: impl IntoIterator<Item: Into<u32>>) -> [u32; N] {
    let mut values = values.into_iter();
    let words = std::array::from_fn(|_| values.next().map_or(0, Into::into));
    assert!(values.next().is_none(), "the table is too short");
    words
}

fn tables() -> AstcTables {
    let padded = |codes: glam::IVec3| codes.as_vec3().extend(0.0).to_array();
    let mode = |mode: &HdrMode| LineMode {
        least: mode.least.map(padded),
        most: mode.most.map(padded),
        steps: mode.steps.as_vec3().into(),
        meaning: mode.meaning as u32,
        selectors: mode.selectors.map(u32::from),
        bits: words(mode.layout.iter().copied().map(u16::from_le_bytes)),
    };
    let scheme = |scheme: &Scheme| SchemeTable {
        first_mode: scheme.modes.start as u32,
        end_mode: scheme.modes.end as u32,
        header: scheme.header,
        format: scheme.format,
        plain_bits: scheme.range.bits,
        count: scheme.places.len() as u32,
        places: words(
            scheme
                .places
                .iter()
                .map(|&[weight, apart, code]| u32::from_le_bytes([weight, apart, code, 0])),
        ),
        nearest: words(scheme.nearest),
    };
    AstcTables {
        modes: HDR_MODES.each_ref().map(mode),
        moves: moves::MOVES
            .map(|steps| [0, 3].map(|at| padded(glam::IVec3::from_slice(&steps[at..])))),
        starts: super::STARTS
            .map(|(scheme, amount, by_hue)| [scheme as f32, amount, by_hue.into(), 0.0]),
        floors: judge::FLOORS,
        schemes: SCHEMES.each_ref().map(scheme),
        trit_bytes: words(*TRIT_BYTES),
        split_count: SPLITS.len() as u32,
        splits: words(
            SPLITS.iter().map(|split| u32::from(split.mask) | u32::from(split.seed) << 16),
        ),
    }
}

pub(crate) fn shaders() -> [Shader; 2] {
    block_shaders(
        "shbake astc",
        ["kernels/astc/quick", "kernels/astc/search"].map(|path| {
            Wgsl::file(path)
                .set("LIGHT_WEIGHT", super::LIGHT_WEIGHT)
                .set("ROUNDS", fit::ROUNDS)
                .set("QUICK_STARTS", super::QUICK_STARTS as u32)
                .set("GOOD_ENOUGH", super::GOOD_ENOUGH)
        }),
    )
}

#[test]
fn structs_have_one_layout_in_rust_and_wgsl() {
    use crate::gpu::checks::assert_layout;
    let [Shader { wgsl, .. }, _] = shaders();
    assert_layout!(&wgsl, AstcTables as Tables { modes, moves, starts, floors, schemes, trit_bytes, split_count, splits });
    assert_layout!(&wgsl, LineMode { least, most, steps, meaning, selectors, bits });
    assert_layout!(
        &wgsl,
        SchemeTable { first_mode, end_mode, header, format, plain_bits, count, places, nearest }
    );
}
