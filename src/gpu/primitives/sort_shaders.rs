//! Assembles the kernels of the radix sort.

use super::Access::{self, Read, ReadWrite, Uniform};
use super::workgroup::DeviceTraits;
use super::{KeyType, Monoid, Shader, WORKGROUP_SIZE};

/// Each kernel takes as many of these as it needs: the extent, the pass, the totals, the progress,
/// the keys in and out, and the values in and out.
const BUFFERS: &[Access] =
    &[Uniform, Uniform, ReadWrite, ReadWrite, Read, ReadWrite, Read, ReadWrite];

/// Of a thread, on the stage at once. That takes just under 16 KiB, and more would leave fewer workgroups running.
const MOST_HALF_ITEMS: u32 = 14;

pub(super) const DIGIT_BITS: u32 = 8;
pub(super) const MAX_PASSES: u32 = 32 / DIGIT_BITS;

pub(super) struct SortShaders {
    pub tile: u32,
    pub histogram: Shader,
    pub prefix: Shader,
    pub scatter: Shader,
    pub copy: Shader,
}

impl SortShaders {
    pub fn new(traits: DeviceTraits, key: KeyType, descending: bool, with_values: bool) -> Self {
        let sum = Monoid::sum::<u32>();
        // Beside half of the tile there is a word for each digit, and a few more.
        let room = traits.memory_left(&sum).saturating_sub(64) / (4 * WORKGROUP_SIZE);
        let half_items =
            if traits.is_brief { 1 } else { room.saturating_sub(1).clamp(1, MOST_HALF_ITEMS) };
        let items = 2 * half_items;
        let (flip_all, flip_negative) = match key {
            KeyType::U32 => (0, 0),
            KeyType::I32 => (1 << 31, 0),
            KeyType::F32 => (1 << 31, u32::MAX >> 1),
        };
        let flip_all: u32 = if descending { !flip_all } else { flip_all };
        let shader = |label, buffers, path| {
            let wgsl = traits
                .over(&sum, path)
                .set("DIGIT_BITS", DIGIT_BITS)
                .set("MAX_PASSES", MAX_PASSES)
                .set("ITEMS", items)
                .set("HALF_ITEMS", half_items)
                .set("FLIP_ALL", flip_all)
                .set("FLIP_NEGATIVE", flip_negative)
                .set("WITH_VALUES", with_values);
            Shader::new(label, wgsl, &BUFFERS[..buffers])
        };
        Self {
            tile: items * WORKGROUP_SIZE,
            histogram: shader("shbake sort histogram", 5, "primitives/sort/histogram"),
            prefix: shader("shbake sort prefix", 5, "primitives/sort/prefix"),
            scatter: shader(
                "shbake sort scatter",
                if with_values { 8 } else { 6 },
                "primitives/sort/scatter",
            ),
            copy: shader("shbake sort copy", 6, "primitives/sort/copy"),
        }
    }
}
