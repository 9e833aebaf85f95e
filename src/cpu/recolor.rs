//! The last step of every image and texture.

use glam::{DMat3, Vec3};
use rayon::prelude::*;

use crate::color::within_gamut;
use crate::{Error, ErrorKind, Result};

/// Applies a colour matrix, and leaves no negative channel, which few formats could hold.
pub(crate) fn recolor(texels: &mut [[f32; 3]], matrix: DMat3) -> Result<()> {
    let recolor_part = |texels: &mut [[f32; 3]]| {
        let bits: &[u32] = bytemuck::cast_slice(texels);
        let highest = || bits.iter().fold(0, |highest, &bits| bits.max(highest));
        // The sign is the top bit, so negative values are above infinity here.
        if matrix == DMat3::IDENTITY && highest() < f32::INFINITY.to_bits() {
            return true;
        }
        texels.iter_mut().all(|texel| {
            let rgb = matrix * Vec3::from(*texel).as_dvec3();
            *texel = within_gamut(rgb).as_vec3().to_array();
            rgb.as_vec3().is_finite()
        })
    };
    if texels.par_chunks_mut(1 << 16).all(recolor_part) {
        return Ok(());
    }
    let message = "the light is too bright for float32; lower the exposure";
    Err(Error::new(ErrorKind::NotFinite, message))
}
