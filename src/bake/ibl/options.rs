//! What to bake, and how to store it.

use super::target::Target;
use crate::write::{Convention, Quantity, named_enum};
use crate::{Adjustments, BakeOptions, Error, Layout, Result, Warning, WarningKind};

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

named_enum! {
    /// How a cubemap's texels are stored.
    pub enum TexelFormat as "a texel format" {
        /// Half floats: 8 bytes.
        Rgba16F = "rgba16f",
        /// Nine bits a channel and a shared exponent: 4 bytes.
        Rgb9E5 = "rgb9e5",
        /// Small floats: 4 bytes.
        R11G11B10 = "r11g11b10",
        /// Unsigned BC6H: 1 byte.
        Bc6h = "bc6h",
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
    /// The clamp applies to everything. An extracted sun stays in the skybox alone.
    pub light: BakeOptions,
    /// Exposure and rotation apply to everything, a window or deringing to the harmonics alone.
    pub adjustments: Adjustments,
    /// The axes of everything, and the harmonics' numbers. Filament and Babylon.js also have their
    /// own mips.
    pub convention: Convention,
    /// By default KTX 1 for Filament, `.env` for Babylon.js, and KTX 2 for all others.
    pub container: Option<Container>,
    /// By default RGB9E5 for Bevy, and RGBA16F for all others. The BRDF table is always RGBA16F.
    pub texel_format: Option<TexelFormat>,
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
        for (flag, size, most) in
            [("--size", Some(self.size), 2048), ("--skybox-size", self.skybox_size, 4096)]
        {
            if let Some(size) =
                size.filter(|&size| !size.is_power_of_two() || !(16..=most).contains(&size))
            {
                return Err(Error::invalid(format!(
                    "{flag} cannot be {size}; choose a power of two from 16 to {most}"
                )));
            }
        }
        if !(0.0..=1.0).contains(&self.skybox_blur) {
            return Err(Error::invalid("--skybox-blur is a roughness; give a number from 0 to 1"));
        }
        if !self.makes(Part::Skybox) && (self.skybox_size.is_some() || self.skybox_blur > 0.0) {
            return Err(Error::invalid(
                "--skybox-size and --skybox-blur need a skybox; add it to --only",
            ));
        }
        Target::of(self).check(self)
    }

    /// A warning for each option that bears only on parts that are not made.
    pub(super) fn unused(&self) -> Vec<Warning> {
        let (usual, makes) = (Self::default(), |part| self.makes(part));
        let has_cubes = makes(Part::Specular) || makes(Part::Diffuse) || makes(Part::Skybox);
        let is_own = !matches!(Target::of(self), Target::Container(_));
        let has_harmonics = makes(Part::Sh) || is_own;
        let has_light = has_cubes || makes(Part::Sh);
        let has_sun = has_light || self.light.extract_sun;
        let (light, changes) = (&self.light, &self.adjustments);
        let radiance =
            Convention::custom(self.convention.axes(Layout::Panorama), Quantity::Radiance, false);
        let is_radiance = self.convention.engine().is_some() || self.convention == radiance;
        let options = [
            ("--size", self.size != usual.size, makes(Part::Specular), "specular"),
            ("--texel-format", self.texel_format.is_some(), has_cubes, "cubemap"),
            ("--container", self.container.is_some(), has_cubes || makes(Part::Brdf), "texture"),
            ("--bands", light.bands != usual.light.bands, has_harmonics, "sh"),
            ("--dering", changes.dering, has_harmonics, "sh"),
            ("--window", changes.window.is_some(), has_harmonics, "sh"),
            ("--quantity or --condon-shortley", !is_radiance, has_harmonics, "sh"),
            ("--clamp or --clamp-percentile", light.clamp.is_some(), has_light, "light"),
            ("--exposure", changes.exposure != 0.0, has_sun, "light"),
            ("--rotate", changes.rotate != [0.0; 3], has_sun, "light"),
        ];
        let unused = options.into_iter().filter(|&(_, is_set, applies, _)| is_set && !applies);
        let warn = |(flag, _, _, part)| {
            let message = format!("{flag} has no effect, as --only makes no {part}");
            Warning::new(WarningKind::UnusedOption, message)
        };
        unused.map(warn).collect()
    }

    pub(super) fn makes(&self, part: Part) -> bool {
        self.parts.as_ref().map_or(Target::of(self).holds(part), |parts| parts.contains(&part))
    }
}
