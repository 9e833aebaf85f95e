//! What to bake, and how to store it.

use super::storage::Storage;
use crate::engine::{Convention, Quantity, TexelFormat};
use crate::kernels::prefilter::Quality;
use crate::lights::Clamp;
use crate::names::named_enum;
use crate::{
    Adjustments, BakeOptions, Error, Layout, Result, Setting, Warning, WarningKind, message,
};

named_enum! {
    /// One of the results.
    pub enum Part as "a part" {
        /// The GGX-prefiltered cubemap.
        Specular = "specular",
        /// The cubemap of E/π.
        Diffuse = "diffuse",
        /// The cubemap of the background.
        Skybox = "skybox",
        /// The split-sum table.
        Brdf = "brdf",
        /// The spherical harmonics.
        Sh = "sh",
    }
}

named_enum! {
    /// The kind of file that holds a texture.
    pub enum Container as "a container" {
        /// KTX 2 with Zstandard.
        Ktx2 = "ktx2",
        /// DDS with the DX10 header.
        Dds = "dds",
        /// A folder of six float EXR faces for each mip.
        Exr = "exr",
    }
}

/// Options of [`Baker::ibl`](crate::Baker::ibl).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IblOptions {
    /// The size of the specular cubemap's faces: a power of two from 16 to 2048. By default 256.
    pub size: u32,
    /// The same for the skybox, up to 4096. By default as fine as the map, up to 2048.
    pub skybox_size: Option<u32>,
    /// The perceptual roughness, from 0 to 1, that the skybox is blurred with.
    pub skybox_blur: f32,
    /// What to make. By default, all that the container can hold.
    pub parts: Option<Vec<Part>>,
    /// The edits apply to everything, but that an extracted sun stays in the skybox alone.
    pub light: BakeOptions,
    /// These follow the edits. Exposure and rotation apply to everything, and a window
    /// or deringing to the harmonics alone.
    pub adjustments: Adjustments,
    /// The axes of everything, and the harmonics' numbers. Filament and Babylon.js also have their
    /// own mips.
    pub convention: Convention,
    /// By default KTX 1 for Filament, `.env` for Babylon.js, and KTX 2 for all others.
    pub container: Option<Container>,
    /// By default RGB9E5 for Bevy, and RGBA16F for all others. The BRDF table is always RGBA16F.
    pub texel_format: Option<TexelFormat>,
    /// How closely the rough mips follow the convolution.
    pub quality: Quality,
}

impl Default for IblOptions {
    fn default() -> Self {
        Self {
            size: 256,
            skybox_size: None,
            skybox_blur: 0.0,
            parts: None,
            light: BakeOptions::default(),
            adjustments: Adjustments::default(),
            convention: Convention::default(),
            container: None,
            texel_format: None,
            quality: Quality::Exact,
        }
    }
}

impl IblOptions {
    /// Checks that the options can work together, so that a wrong call is known before a map is
    /// decoded. Its errors are [`InvalidArgument`](crate::ErrorKind::InvalidArgument).
    pub fn check(&self) -> Result<()> {
        self.light.check()?;
        self.adjustments.check(self.light.bands)?;
        self.convention.check(self.light.bands)?;
        for (setting, size, most) in
            [(Setting::Size, Some(self.size), 2048), (Setting::SkyboxSize, self.skybox_size, 4096)]
        {
            if let Some(size) =
                size.filter(|&size| !size.is_power_of_two() || !(16..=most).contains(&size))
            {
                return Err(Error::invalid(message!(
                    setting,
                    " cannot be {size}; choose a power of two from 16 to {most}"
                )));
            }
        }
        if !(0.0..=1.0).contains(&self.skybox_blur) {
            return Err(Error::invalid(message!(
                Setting::SkyboxBlur,
                " is a roughness; give a number from 0 to 1"
            )));
        }
        if !self.makes(Part::Skybox) && (self.skybox_size.is_some() || self.skybox_blur > 0.0) {
            return Err(Error::invalid(message!(
                Setting::SkyboxSize,
                " and ",
                Setting::SkyboxBlur,
                " need a skybox; add it to ",
                Setting::Parts.set()
            )));
        }
        Storage::of(self).check(self)
    }

    /// A warning for each option that bears only on parts that are not made.
    pub(super) fn unused(&self) -> Vec<Warning> {
        let (usual, makes) = (Self::default(), |part| self.makes(part));
        let has_cubes = makes(Part::Specular) || makes(Part::Diffuse) || makes(Part::Skybox);
        let is_own = !matches!(Storage::of(self), Storage::Container(_));
        let has_harmonics = makes(Part::Sh) || is_own;
        let has_light = has_cubes || makes(Part::Sh);
        let has_sun = has_light || self.light.extract_sun;
        let (light, changes) = (&self.light, &self.adjustments);
        let radiance =
            Convention::custom(self.convention.axes(Layout::Panorama), Quantity::Radiance, false);
        let is_radiance = self.convention.engine().is_some() || self.convention == radiance;
        let is_percentile = matches!(light.clamp, Some(Clamp::Percentile(_)));
        let clamp = if is_percentile { Setting::ClampPercentile } else { Setting::Clamp };
        let options = [
            (Setting::Size.into(), self.size != usual.size, makes(Part::Specular), "specular"),
            (Setting::TexelFormat.into(), self.texel_format.is_some(), has_cubes, "cubemap"),
            (
                Setting::Container.into(),
                self.container.is_some(),
                has_cubes || makes(Part::Brdf),
                "texture",
            ),
            (Setting::Bands.into(), light.bands != usual.light.bands, has_harmonics, "sh"),
            (Setting::Dering.into(), changes.dering, has_harmonics, "sh"),
            (Setting::Window.into(), changes.window.is_some(), has_harmonics, "sh"),
            (
                message!(Setting::Quantity, " or ", Setting::CondonShortley),
                !is_radiance,
                has_harmonics,
                "sh",
            ),
            (clamp.into(), light.clamp.is_some(), has_light, "light"),
            (Setting::Exposure.into(), self.gain() != 1.0, has_sun, "light"),
            (
                Setting::Rotate.into(),
                [light.rotate, changes.rotate] != [[0.0; 3]; 2],
                has_sun,
                "light",
            ),
        ];
        let unused = options.into_iter().filter(|&(_, is_set, applies, _)| is_set && !applies);
        let warn = |(setting, _, _, part)| {
            Warning::new(
                WarningKind::UnusedOption,
                message!(setting, " has no effect, as ", Setting::Parts, " makes no {part}"),
            )
        };
        unused.map(warn).collect()
    }

    pub(super) fn gain(&self) -> f64 {
        self.light.gain() * libm::exp2(self.adjustments.exposure.into())
    }

    pub(super) fn makes(&self, part: Part) -> bool {
        self.parts.as_ref().map_or(Storage::of(self).holds(part), |parts| parts.contains(&part))
    }
}
