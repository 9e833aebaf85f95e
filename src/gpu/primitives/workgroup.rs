//! Assembles the workgroup operations for a monoid on a path.

use super::monoid::Operation;
use super::{Monoid, WorkgroupPath};

pub(crate) const WORKGROUP_SIZE: u32 = 256;

/// What a shader's source depends on of the device.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub path: WorkgroupPath,
    /// The bytes of workgroup memory.
    pub memory: u32,
    pub force_fallback: bool,
}

impl Target {
    pub fn operations(self, monoid: &Monoid) -> String {
        let path = match self.path {
            WorkgroupPath::Subgroups => subgroup_operations(monoid),
            WorkgroupPath::SharedMemory => format!(
                "const SLOT_COUNT = {}u;\n{}",
                self.slots(monoid),
                include_str!("../../../shaders/common/workgroup_shared.wgsl")
            ),
        };
        format!(
            "{}const COMMUTATIVE = {};\n{}{path}",
            monoid.source,
            monoid.commutative,
            include_str!("../../../shaders/common/workgroup.wgsl")
        )
    }

    pub fn look_back(self) -> String {
        let ignored = if self.force_fallback { 2 } else { 0 };
        format!("const LOOK_BACK_IGNORED = {ignored}u;\n{}", wgsl!("look_back"))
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

fn subgroup_operations(monoid: &Monoid) -> String {
    let on_parts = |built_in: &str, argument: &str| {
        monoid.layout.each_part(|part| format!("subgroup{built_in}(value{part}{argument})"))
    };
    // For many parts, one loop of shuffles is shorter than a built-in for each, and faster.
    let built_in_reduce = monoid.operation.filter(|_| monoid.layout.parts.len() == 1);
    let reduce = match built_in_reduce {
        Some(operation) => on_parts(&format!("{operation:?}"), ""),
        None => "return shuffled_reduce(thread, value);".to_owned(),
    };
    let scan = match monoid.operation {
        Some(Operation::Add) => on_parts("ExclusiveAdd", ""),
        _ => "return shuffled_scan(thread, value);".to_owned(),
    };
    let mut source = include_str!("../../../shaders/common/workgroup_subgroups.wgsl").to_owned();
    source += include_str!("../../../shaders/common/workgroup_shuffles.wgsl");
    for (name, built_in) in [("xor", "ShuffleXor"), ("up", "ShuffleUp")] {
        let body = on_parts(built_in, ", by");
        source += &format!("fn shuffle_{name}(value: Element, by: u32) -> Element {{ {body} }}\n");
    }
    for (name, body) in [("reduce", reduce), ("scan", scan)] {
        source += &format!(
            "fn subgroup_{name}(thread: Thread, value: Element) -> Element {{ {body} }}\n"
        );
    }
    source
}
