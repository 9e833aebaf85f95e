//! Parallel building blocks for any wgpu program.
//!
//! Each primitive is made from a [`Context`], records into your command encoder and works on your
//! buffers. It compiles its pipelines when they are first needed, keeps its scratch memory between
//! calls, and may be recorded any number of times into one encoder.

/// The text of a file in `shaders/primitives`.
macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!("../../../shaders/primitives/", $name, ".wgsl"))
    };
}

mod binding;
mod compact;
mod context;
mod count;
mod error;
mod fusion;
mod kernel;
mod monoid;
mod reduce;
mod reflect;
mod row_scan;
mod scan;
mod scan_buffers;
mod scan_passes;
mod self_check;
mod sort;
mod sort_shaders;
#[cfg(test)]
pub(crate) mod translation;
mod uniforms;
mod unroll;
#[cfg(test)]
mod variants;
mod workgroup;

pub(crate) use binding::{Access, Binding, Scratch};
pub use compact::{Compact, FusedCompact};
pub use context::{Context, ContextOptions, WorkgroupPath};
pub use count::Count;
pub use error::PrimitiveError;
pub use fusion::Fusion;
pub(crate) use kernel::{Kernel, Shader, begin_pass};
pub use monoid::{Monoid, Numbers};
pub use reduce::Reduce;
pub use row_scan::{FusedRowScan, Rectangle, RowScan};
pub use scan::{FusedScan, Scan};
pub use sort::{KeyType, Sort, SortOptions};
pub(crate) use unroll::unroll;
pub(crate) use workgroup::WORKGROUP_SIZE;

type Result<T, E = PrimitiveError> = std::result::Result<T, E>;
