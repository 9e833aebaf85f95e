//! The workgroup operations for a monoid on a path.

use super::monoid::Operation;
use super::{Monoid, WorkgroupPath};
use crate::gpu::assembler::Wgsl;

pub(crate) const WORKGROUP_SIZE: u32 = 256;

/// What a shader's source depends on of the device.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeviceTraits {
    pub path: WorkgroupPath,
    /// The bytes of workgroup memory.
    pub memory: u32,
    /// Whether shaders are to be short before they are fast: in a baker's jobs on a software driver,
    /// which takes far longer to compile an unrolled loop than to run it.
    pub is_brief: bool,
    pub force_fallback: bool,
}

impl DeviceTraits {
    /// What every WebGPU device has.
    pub const LEAST: Self = Self {
        path: WorkgroupPath::SharedMemory,
        memory: 16 << 10,
        is_brief: false,
        force_fallback: false,
    };

    /// A file that may import `primitives/workgroup/operations`, for this monoid.
    pub fn over(self, monoid: &Monoid, path: &'static str) -> Wgsl {
        // For many parts, one loop of shuffles is shorter than a built-in for each, and faster.
        let reduce = monoid.operation.filter(|_| monoid.layout.parts.len() == 1);
        let scans = monoid.operation == Some(Operation::Add);
        let on_parts = |name: &str, parameter: &str, built_in: &str, argument: &str| {
            let body = monoid
                .layout
                .each_part(|part| format!("subgroup{built_in}(value{part}{argument})"));
            format!("fn {name}(value: Element{parameter}) -> Element {{ {body} }}\n")
        };
        let numbers = monoid.layout.parts.len() as u32;
        let by_numbers = monoid.operation.filter(|_| numbers >= 8).map(|operation| {
            format!(
                "alias Number = {};\nfn combine_numbers(a: Number, b: Number) -> Number {{ return {}; }}\n",
                monoid.scalar,
                operation.on("")
            )
        });
        let (is_by_numbers, eighth) = (by_numbers.is_some(), numbers.div_ceil(8));
        let lanes = [
            Some(on_parts("shuffle_xor", ", by: u32", "ShuffleXor", ", by")),
            Some(on_parts("shuffle_up", ", by: u32", "ShuffleUp", ", by")),
            reduce.map(|operation| on_parts("built_in_reduce", "", &format!("{operation:?}"), "")),
            scans.then(|| on_parts("built_in_scan", "", "ExclusiveAdd", "")),
        ];
        Wgsl::file(path)
            .give("monoid", monoid.wgsl.clone())
            .give("lanes", Wgsl::generated(lanes.into_iter().flatten().collect()))
            .give("numbers", Wgsl::generated(by_numbers.unwrap_or_default()))
            .set("SUBGROUPS", self.path == WorkgroupPath::Subgroups)
            .set("ALWAYS_DIRECT", false)
            .set("BUILT_IN_REDUCE", reduce.is_some())
            .set("BUILT_IN_SCAN", scans)
            .set("BY_NUMBERS", is_by_numbers)
            .set("NUMBERS", numbers)
            .set("NUMBERS_HALF", 4 * eighth)
            .set("NUMBERS_QUARTER", 2 * eighth)
            .set("NUMBERS_EIGHTH", eighth)
            .set("COMMUTATIVE", monoid.commutative)
            .set("SLOT_COUNT", self.slots(monoid))
            .set("LOOK_BACK_IGNORED", if self.force_fallback { 2u32 } else { 0 })
    }

    /// The bytes of workgroup memory that the operations leave to a kernel.
    pub fn memory_left(self, monoid: &Monoid) -> u32 {
        self.memory.saturating_sub(self.slots(monoid) * monoid.element_size())
    }

    /// The elements that the operations keep in workgroup memory: 2 KiB of them, but at least 32.
    fn slots(self, monoid: &Monoid) -> u32 {
        match self.path {
            WorkgroupPath::Subgroups => 32,
            WorkgroupPath::SharedMemory => {
                (1 << (2048 / monoid.element_size()).ilog2()).clamp(32, WORKGROUP_SIZE)
            }
        }
    }
}
