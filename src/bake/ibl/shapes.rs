//! The size and the roughness of each texture that some options ask for.

use super::IblOptions;
use crate::engine::{Curve, MipCount};
use crate::sphere::Mapping;

const DIFFUSE_SIZE: u32 = 32;
const BRDF_SIZE: u32 = 128;

/// Of a face, unless a larger one is asked for.
const LARGEST_SKYBOX: u32 = 2048;

impl IblOptions {
    /// The size and the roughness of each. The options have been checked.
    pub(super) fn specular_mips(&self) -> Vec<(u32, f32)> {
        let own = self.convention.textures().curve;
        let curve =
            self.roughness_curve.and_then(|curve| curve.shape()).or(own).unwrap_or(Curve::LINEAR);
        let sizes = match self.engines_mips() {
            Some(count) => self.specular_sizes(count),
            None => curve.mips.sizes(self.size, self.mips),
        };
        sizes.iter().copied().zip(curve.roughnesses(sizes[0], sizes.len())).collect()
    }

    /// `Some` if the engine's shader leaves no choice of their number.
    pub(super) fn engines_mips(&self) -> Option<MipCount> {
        let count = self.convention.textures().curve?.mips;
        (!matches!(count, MipCount::DownTo(_))).then_some(count)
    }

    pub(super) fn specular_sizes(&self, count: MipCount) -> Vec<u32> {
        match count {
            MipCount::Fixed(sizes) => sizes.into(),
            _ => count.sizes(self.size, None),
        }
    }

    pub(super) fn diffuse_image(&self) -> Mapping {
        Mapping::cube(self.diffuse_size.unwrap_or(DIFFUSE_SIZE))
    }

    pub(super) fn table_size(&self) -> u32 {
        self.brdf_size.unwrap_or(BRDF_SIZE)
    }

    /// By default it keeps the map's detail.
    pub(super) fn sky_image(&self, source: &Mapping) -> Mapping {
        let around = source.texels_around_horizon();
        if self.storage().is_panorama() {
            let kept = around.next_multiple_of(2).clamp(64, 4 * LARGEST_SKYBOX);
            let width = self.skybox_size.map_or(kept, |size| 4 * size);
            return Mapping::panorama(width, width / 2);
        }
        // A map that is a few texels over a power of two does not need the next one.
        let size = around / 4;
        let kept = (size - size / 16).next_power_of_two().clamp(16, LARGEST_SKYBOX);
        Mapping::cube(self.skybox_size.unwrap_or(kept))
    }
}
