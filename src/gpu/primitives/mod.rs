//! Parallel building blocks for any wgpu program.
//!
//! Each primitive is made from a [`Context`], records into your command encoder and works on your
//! buffers. It compiles its pipelines when they are first needed, keeps its scratch memory between
//! calls, and may be recorded any number of times into one encoder.

mod binding;
mod compact;
mod context;
mod count;
mod error;
mod fusion;
mod kernel;
mod monoid;
mod proof;
pub(crate) mod reduce;
pub(super) mod reflect;
mod row_scan;
mod scan;
mod scan_buffers;
mod scan_passes;
mod scan_shaders;
mod self_check;
mod sort;
mod sort_shaders;
mod uniforms;
#[cfg(test)]
pub(crate) mod variants;
mod workgroup;

pub(crate) use binding::{Access, Binding, Scratch};
pub use compact::{Compact, FusedCompact};
pub use context::{Context, ContextOptions, WorkgroupPath};
pub use count::Count;
pub use error::PrimitiveError;
pub use fusion::Fusion;
pub(crate) use kernel::{Kernel, MOST_BUFFERS, Shader};
pub use monoid::{Monoid, Numbers};
pub(crate) use proof::Proof;
pub use reduce::Reduce;
pub use row_scan::{FusedRowScan, Rectangle, RowScan};
pub use scan::{FusedScan, Scan};
pub use sort::{KeyType, Sort, SortOptions};
pub(crate) use workgroup::{DeviceTraits, WORKGROUP_SIZE};
