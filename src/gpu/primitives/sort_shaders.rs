//! Assembles the kernels of the radix sort.

use super::Access::{self, Read, ReadWrite, Uniform};
use super::unroll::unroll;
use super::workgroup::Target;
use super::{KeyType, Monoid, Shader, WORKGROUP_SIZE, WorkgroupPath};

/// Each kernel takes as many of these as it needs: the extent, the pass, the totals, the progress,
/// the keys in and out, and the values in and out.
const BUFFERS: &[Access] =
    &[Uniform, Uniform, ReadWrite, ReadWrite, Read, ReadWrite, Read, ReadWrite];

/// A larger tile would leave room for fewer workgroups at once.
const MOST_MEMORY: u32 = 24 << 10;

const NO_VALUES: &str = "fn load_values(thread: Thread, first: u32, length: u32) {}
fn store_values(thread: Thread, length: u32) {}
";

pub(super) struct SortShaders {
    pub tile: u32,
    pub histogram: Shader,
    pub prefix: Shader,
    pub scatter: Shader,
    pub copy: Shader,
}

impl SortShaders {
    pub fn new(target: Target, key: KeyType, descending: bool, with_values: bool) -> Self {
        let sum = Monoid::sum::<u32>();
        let target = Target { memory: target.memory.min(MOST_MEMORY), ..target };
        // Beside the tile there is a word for each digit, and a few more.
        let room = target.memory_left(&sum).saturating_sub(64) / (4 * WORKGROUP_SIZE);
        let items = room.saturating_sub(1).max(1);
        let (flip_all, flip_negative) = match key {
            KeyType::U32 => (0, 0),
            KeyType::I32 => (1 << 31, 0),
            KeyType::F32 => (1 << 31, u32::MAX >> 1),
        };
        let flip_all: u32 = if descending { !flip_all } else { flip_all };
        let common = format!(
            "{}{}const ITEMS = {items}u;\n\
             const FLIP_ALL = {flip_all:#x}u;\n\
             const FLIP_NEGATIVE = {flip_negative:#x}u;\n{}",
            target.operations(&sum),
            wgsl!("extent"),
            wgsl!("sort_common"),
        );
        let unrolled = [("ITEMS", items), ("DIGIT_BITS", 8), ("MAX_PASSES", 4)];
        let shader = |label, buffers, source: &str| Shader {
            label,
            source: common.clone() + &unroll(source, &unrolled),
            buffers: &BUFFERS[..buffers],
            built_in: true,
        };
        let rank = match target.path {
            WorkgroupPath::Subgroups => wgsl!("sort_rank_subgroups"),
            WorkgroupPath::SharedMemory => wgsl!("sort_rank_shared"),
        };
        let (values, buffers) =
            if with_values { (wgsl!("sort_values"), 8) } else { (NO_VALUES, 6) };
        let scatter = [&target.look_back(), rank, values, wgsl!("sort_scatter")].concat();
        Self {
            tile: items * WORKGROUP_SIZE,
            histogram: shader("shbake sort histogram", 5, wgsl!("sort_histogram")),
            prefix: shader("shbake sort prefix", 5, wgsl!("sort_prefix")),
            scatter: shader("shbake sort scatter", buffers, &scatter),
            copy: shader("shbake sort copy", 6, wgsl!("sort_copy")),
        }
    }
}
