//! Bakes environment lighting for games, on the GPU or the CPU.
//!
//! ```
//! let baked = shbake::bake("assets/sun_and_sky.exr")?;
//! assert!(baked.sh().irradiance([0.0, 1.0, 0.0]).min_element() > 0.0);
//! # Ok::<(), shbake::Error>(())
//! ```
//!
//! An [`Environment`] is a map from a file or from memory, and a [`Baker`] runs jobs on it. Results
//! are in one frame, right-handed with +Y up, until they are exported.
//!
//! | Module | Purpose |
//! |---|---|
//! | [`sh`] | Evaluates, rotates and combines coefficients |
//! | [`mod@write`] | Exports them in an engine's convention |
//! | [`lights`] | Statistics, directional lights and sampling tables |
//! | [`ibl`] | Prefiltered cubemaps and the BRDF table |
//! | [`preview`] | Pictures of a map, of its light and of its reflections |
//! | [`wgsl`] | Shaders for an engine of your own |
//! | [`keywords`] | A job's options by the names of its flags, for bindings |
//! | `build` | Bakes a project from its `shbake.toml` |
//! | `gpu` | Projects textures on your wgpu device; reduce, scan and sort |
//!
//! The features `gpu`, `build`, `cli`, `avif`, `basis` and `jpeg-xl` are on by default, and `capi` adds the C API.

// The command uses the library as any other program would.
#[cfg(feature = "cli")]
extern crate self as shbake;

mod adapter;
mod bake;
#[cfg(feature = "build")]
pub mod build;
mod cancellation;
#[cfg(feature = "capi")]
mod capi;
#[cfg(feature = "cli")]
#[doc(hidden)]
#[expect(clippy::field_reassign_with_default, reason = "it builds options as other crates must")]
#[allow(rustdoc::invalid_html_tags, reason = "its comments are the command's help")]
pub mod cli;
mod color;
mod engine;
mod error;
#[cfg(feature = "gpu")]
pub mod gpu;
mod kernels;
pub mod keywords;
mod lighting;
mod locks;
mod memory;
mod names;
mod progress;
mod read;
mod sampling;
pub mod sh;
mod simd;
mod sphere;
mod texels;
mod warning;
pub mod wgsl;
pub mod write;

pub use adapter::Adapter;
pub use bake::{
    Backend, BakeOptions, Baked, Baker, ConvertOptions, Converted, ConvertedFiles, Device,
    DeviceOptions, EditRecord, Edits, Image, Report, Written, bake, ibl, lights, preview,
    run_batch,
};
pub use cancellation::Cancellation;
pub use error::{Error, ErrorKind, Remedy, Result, Setting, Wording};
pub use glam;
pub use lighting::{Adjusted, Adjustments, AppliedEdit, Light, Lighting, Probe, Shape};
pub use read::{BadTexels, ColorSpace, Decode, Environment, Pixels, ReadOptions};
pub use sh::Sh;
pub use sphere::Layout;
pub use warning::{Warning, WarningKind};

use error::message;
