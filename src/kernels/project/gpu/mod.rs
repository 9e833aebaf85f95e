//! The projection on the GPU: one kernel that reduces each region of a probe to a partial, and the
//! ping-pong reduction of those. Its source is a file's bands or a caller's texture.

mod bands;
mod texture;

pub(crate) use bands::BandProjection;
#[cfg(test)]
pub(crate) use bands::shader as band_shader;
pub(crate) use texture::TextureProjection;
#[cfg(test)]
pub(crate) use texture::{standalone, variants as texture_variants};

use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::{DeviceTraits, Monoid};

type NineColours = [[f32; 3]; 9];

const PARTIAL_BYTES: u64 = size_of::<NineColours>() as u64;

fn nine_colours() -> Monoid {
    Monoid::sum::<NineColours>()
}

/// The entry points of `shaders/kernels/project/project.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    Panoramas,
    WholeCubes,
    TexelByTexel,
}

/// The file at `path`, which is or imports the kernel.
fn kernel(traits: DeviceTraits, path: &'static str, source: Wgsl, methods: &[Method]) -> Wgsl {
    traits
        .over(&nine_colours(), path)
        .give("source", source)
        .set("PANORAMAS", methods.contains(&Method::Panoramas))
        .set("WHOLE_CUBES", methods.contains(&Method::WholeCubes))
        .set("TEXEL_BY_TEXEL", methods.contains(&Method::TexelByTexel))
}
