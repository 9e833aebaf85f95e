//! The textures that a prefilter fills, and the options that shape them.

use wgpu::{Texture, TextureDimension, TextureFormat, TextureUsages};

use crate::engine::{Convention, Curve, RoughnessCurve};
use crate::kernels::pack::Packing;
use crate::kernels::prefilter::Quality;
use crate::{Error, Result};

/// Options of [`Prefilter::new`](super::Prefilter::new).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PrefilterOptions {
    /// The size of the specular cube's faces: a power of two from 16 to 1024. By default 256.
    pub size: u32,
    /// The roughness of each of its mips. By default the engine's, and without one `Linear`.
    pub roughness_curve: Option<RoughnessCurve>,
    /// How many mips it has, from 2 up. By default as many as suit the curve.
    pub mips: Option<u32>,
    /// The size of the diffuse cube's faces: a power of two from 8 to 256. By default 32.
    pub diffuse_size: u32,
    /// Of both cubes: `Rgba16Float`, which is the default, `Rgba32Float`, `Rg11b10Ufloat` or `Rgb9e5Ufloat`.
    pub format: TextureFormat,
    /// The cubes hold radiance divided by this, for a sky that would pass the format's range. By default 1.
    pub intensity: f32,
    /// The cubes are turned as `ibl` turns them for it.
    pub convention: Convention,
    /// By default `Fast`.
    pub quality: Quality,
}

impl Default for PrefilterOptions {
    fn default() -> Self {
        Self {
            size: 256,
            roughness_curve: None,
            mips: None,
            diffuse_size: 32,
            format: TextureFormat::Rgba16Float,
            intensity: 1.0,
            convention: Convention::default(),
            quality: Quality::Fast,
        }
    }
}

impl PrefilterOptions {
    /// The perceptual roughness of each mip.
    ///
    /// # Errors
    /// If a size, the number of mips or the intensity is out of range.
    pub fn roughnesses(&self) -> Result<Vec<f32>> {
        let sizes = [("size", self.size, 16, 1024), ("diffuse_size", self.diffuse_size, 8, 256)];
        for (name, size, least, most) in sizes {
            if !size.is_power_of_two() || !(least..=most).contains(&size) {
                return Err(Error::invalid(format!(
                    "`{name}` cannot be {size}; choose a power of two from {least} to {most}"
                )));
            }
        }
        let (size, most) = (self.size, self.size.ilog2() + 1);
        if let Some(mips) = self.mips.filter(|mips| !(2..=most).contains(mips)) {
            return Err(Error::invalid(format!(
                "`mips` cannot be {mips}; choose from 2 to {most} for faces of {size}"
            )));
        }
        if !(self.intensity.is_normal() && self.intensity > 0.0) {
            return Err(Error::invalid("`intensity` divides the light; give a number above 0"));
        }
        let curve = match self.roughness_curve {
            None => self.convention.textures().curve.unwrap_or(Curve::LINEAR),
            Some(curve) => curve.shape().ok_or_else(|| {
                Error::invalid(format!(
                    "{curve} has no roughness curve; choose `Linear` or `Glossy`"
                ))
            })?,
        };
        Ok(curve.roughnesses(size, curve.mips.sizes(size, self.mips).len()).collect())
    }

    /// With the bytes of a texel.
    pub(super) fn packing(&self) -> Result<(Packing, u32)> {
        match self.format {
            TextureFormat::Rgba16Float => Ok((Packing::Rgba16F, 8)),
            TextureFormat::Rgba32Float => Ok((Packing::Float, 16)),
            TextureFormat::Rg11b10Ufloat => Ok((Packing::R11G11B10, 4)),
            TextureFormat::Rgb9e5Ufloat => Ok((Packing::Rgb9E5, 4)),
            other => Err(Error::invalid(format!(
                "reflections cannot be {other:?}; choose Rgba16Float, Rgba32Float, Rg11b10Ufloat or Rgb9e5Ufloat"
            ))),
        }
    }
}

/// Where a prefilter's results go: two cubes, or one of each of two cube arrays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reflections {
    /// The mips, from a mirror to the roughest.
    pub specular: Texture,
    /// E/π: what a white diffuse surface shows.
    pub diffuse: Texture,
    /// Which cube of the arrays, and otherwise 0.
    pub cube: u32,
}

impl Reflections {
    /// Textures of your own, with `COPY_DST` usage and the options' format, sizes and mips.
    pub fn new(specular: &Texture, diffuse: &Texture) -> Self {
        Self { specular: specular.clone(), diffuse: diffuse.clone(), cube: 0 }
    }

    /// Fills this cube of the arrays.
    #[must_use]
    pub fn cube(self, cube: u32) -> Self {
        Self { cube, ..self }
    }

    pub(super) fn create(device: &wgpu::Device, options: &PrefilterOptions, mips: u32) -> Self {
        let cube = |label, size, mip_level_count| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size: wgpu::Extent3d { width: size, height: size, depth_or_array_layers: 6 },
                mip_level_count,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format: options.format,
                usage: TextureUsages::TEXTURE_BINDING
                    | TextureUsages::COPY_DST
                    | TextureUsages::COPY_SRC,
                view_formats: &[],
            })
        };
        Self {
            specular: cube("shbake specular", options.size, mips),
            diffuse: cube("shbake diffuse", options.diffuse_size, 1),
            cube: 0,
        }
    }

    pub(super) fn check(&self, options: &PrefilterOptions, mips: u32) -> Result<()> {
        let (format, cube) = (options.format, self.cube);
        for (name, texture, size, mips) in [
            ("specular", &self.specular, options.size, mips),
            ("diffuse", &self.diffuse, options.diffuse_size, 1),
        ] {
            let wgpu::Extent3d { width, height, depth_or_array_layers: layers } = texture.size();
            let fault = if !texture.usage().contains(TextureUsages::COPY_DST) {
                "cannot be copied to; create it with TextureUsages::COPY_DST".to_owned()
            } else if texture.format() != format {
                format!("is {:?}, but the options ask for {format:?}", texture.format())
            } else if texture.dimension() != TextureDimension::D2 || [width, height] != [size; 2] {
                format!("is {width}×{height}, but the options ask for 2D faces of {size}×{size}")
            } else if texture.mip_level_count() != mips {
                format!("has {} mips, but the options give {mips}", texture.mip_level_count())
            } else if layers / 6 <= cube {
                format!("has {layers} layers, so there is no cube {cube}; each takes six")
            } else {
                continue;
            };
            return Err(Error::invalid(format!("the {name} texture {fault}")));
        }
        Ok(())
    }

    /// Each specular mip, and then the diffuse cube.
    pub(super) fn places(&self) -> impl Iterator<Item = wgpu::TexelCopyTextureInfo<'_>> {
        let mips = (0..self.specular.mip_level_count()).map(|mip| (&self.specular, mip));
        mips.chain([(&self.diffuse, 0)]).map(|(texture, mip_level)| wgpu::TexelCopyTextureInfo {
            texture,
            mip_level,
            origin: wgpu::Origin3d { x: 0, y: 0, z: 6 * self.cube },
            aspect: wgpu::TextureAspect::All,
        })
    }
}
