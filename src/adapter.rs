//! A GPU described without wgpu's types, so that reports look the same in every build.

use std::fmt;

/// A GPU that shbake can use, as `shbake devices` lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// The driver's name for it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`.
    pub api: &'static str,
    /// Whether it is a program on the CPU, such as lavapipe.
    pub software: bool,
    /// The subgroup size that its reductions use, or `None` where they use shared memory.
    pub subgroup_size: Option<u32>,
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.software { "software" } else { "hardware" };
        write!(f, "{}, {}, {kind}, reduces with ", self.name, self.api)?;
        match self.subgroup_size {
            Some(size) => write!(f, "subgroups of {size}"),
            None => f.write_str("shared memory"),
        }
    }
}
