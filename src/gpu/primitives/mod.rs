//! Parallel building blocks for any wgpu program.
//!
//! Each primitive is made from a [`Context`], records into your command encoder and works on your
//! buffers. It compiles its pipelines when they are first needed, keeps its scratch memory between
//! calls, and may be recorded any number of times into one encoder.

mod binding;
mod context;
mod count;
mod error;
mod kernel;
mod monoid;
mod reduce;
mod reflect;
mod self_check;
mod workgroup;

pub(crate) use binding::{Access, Binding, Scratch};
pub use context::{Context, ContextOptions, WorkgroupPath};
pub use count::Count;
pub use error::PrimitiveError;
pub(crate) use kernel::{Kernel, Shader};
pub use monoid::{Monoid, Numbers};
pub use reduce::Reduce;
pub(crate) use workgroup::WORKGROUP_SIZE;

type Result<T, E = PrimitiveError> = std::result::Result<T, E>;
