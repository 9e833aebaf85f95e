//! Light probes on an engine's own device: from a texture that is already there to a buffer that
//! a shader can light from.
//!
//! ```no_run
//! use shbake::gpu::primitives::Context;
//! use shbake::gpu::probes::{Projector, Source};
//! use shbake::gpu::wgpu;
//! use shbake::write::Engine;
//!
//! # fn frame(device: &wgpu::Device, queue: &wgpu::Queue, sky: &wgpu::Texture,
//! #     probes: &wgpu::Buffer) -> shbake::Result<()> {
//! let projector = Projector::new(&Context::new(device, queue)?);
//!
//! let mut encoder = device.create_command_encoder(&Default::default());
//! projector.record(&mut encoder, &Source::cubes(sky), probes.slice(..), Engine::Bevy)?;
//! queue.submit([encoder.finish()]);
//! # Ok(()) }
//! ```
//!
//! [`wgsl::SHADE`](crate::wgsl::SHADE) lights a surface from the buffer. A [`SunFinder`] takes the sun out of
//! the harmonics, and a [`Prefilter`] makes reflections.

mod prefilter;
mod projector;
mod readback;
mod reflections;
mod source;
mod sun;

pub use prefilter::Prefilter;
pub use projector::Projector;
pub use readback::{PendingProbes, Readback};
pub use reflections::{PrefilterOptions, Reflections};
pub use source::Source;
pub use sun::{SKY_SIZE, SunFinder};

/// One probe as it lies in a buffer: nine rows of red, green, blue and 0.
pub type ProbeRows = [[f32; 4]; 9];

/// The bytes from one probe of a buffer to the next.
pub const PROBE_SIZE: u64 = size_of::<ProbeRows>() as u64;

const ROW_SIZE: u32 = 16;
