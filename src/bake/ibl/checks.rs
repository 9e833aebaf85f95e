//! Options that cannot work together, and those that have no effect.

use super::{IblOptions, Part};
use crate::engine::{Convention, Loadable, MipCount, Quantity};
use crate::error::Message;
use crate::lights::Clamp;
use crate::{Error, Layout, Result, Setting, Warning, WarningKind, message};

impl IblOptions {
    /// Checks that the options can work together, so that a wrong call is known before a map is
    /// decoded. Its errors are [`InvalidArgument`](crate::ErrorKind::InvalidArgument).
    pub fn check(&self) -> Result<()> {
        self.light.check()?;
        self.adjustments.check(self.light.bands)?;
        self.convention.check(self.light.bands)?;
        self.check_sizes()?;
        self.check_files()?;
        self.check_mips()?;
        if !(0.0..=1.0).contains(&self.skybox_blur) {
            return Err(Error::invalid(message!(
                Setting::SkyboxBlur,
                " is a roughness; give a number from 0 to 1"
            )));
        }
        if !self.makes(Part::Skybox) && (self.skybox_size.is_some() || self.skybox_blur > 0.0) {
            let way_out = match self.loadable().parts.contains(&Part::Skybox) {
                true => message!("; add it to ", Setting::Parts.set()),
                false => format!(", and {} has none; drop them", self.convention.name()).into(),
            };
            let both = message!(Setting::SkyboxSize, " and ", Setting::SkyboxBlur);
            return Err(Error::invalid(message!(both, " need a skybox", way_out)));
        }
        Ok(())
    }

    fn check_sizes(&self) -> Result<()> {
        for (setting, size, least, most) in [
            (Setting::Size, Some(self.size), 16, 2048),
            (Setting::DiffuseSize, self.diffuse_size, 8, 256),
            (Setting::BrdfSize, self.brdf_size, 16, 1024),
            (Setting::SkyboxSize, self.skybox_size, 16, 4096),
        ] {
            let is_wrong = |size: &u32| !size.is_power_of_two() || !(least..=most).contains(size);
            if let Some(size) = size.filter(is_wrong) {
                return Err(Error::invalid(message!(
                    setting,
                    " cannot be {size}; choose a power of two from {least} to {most}"
                )));
            }
        }
        Ok(())
    }

    fn check_files(&self) -> Result<()> {
        let (loads, chosen) = (self.convention.textures().loads, self.loadable());
        let engine = self.convention.engine();
        // The way to another kind of file that would do.
        let or_other = |fits: &dyn Fn(&Loadable) -> bool| {
            let others = loads.iter().filter(|other| fits(other));
            let others = Vec::from_iter(others.filter_map(|other| other.storage.container()));
            if others.is_empty() {
                Message::default()
            } else {
                message!(", or use ", Setting::Container.to(others))
            }
        };
        if let Some(container) =
            self.container.filter(|&own| chosen.storage.container() != Some(own))
        {
            let (engine, usual) = (self.convention.name(), chosen.storage.description());
            return Err(Error::invalid(message!(
                "{engine} cannot load textures from {container} files; drop ",
                Setting::Container.unset(),
                " for {usual}",
                or_other(&|other| other.storage != chosen.storage)
            )));
        }
        let files = chosen.storage.description();
        let lacks = |what: &str| match engine {
            Some(engine) => format!("{engine} loads no {what} from {files}"),
            None => format!("{files} hold no {what}"),
        };
        if let Some(format) = self.texel_format.filter(|own| !chosen.texel_formats.contains(own)) {
            let way_out = match chosen.texel_formats {
                [] => {
                    let own = self.packing().name();
                    message!(
                        "drop ",
                        Setting::TexelFormat.unset(),
                        ", as they always hold {own} texels"
                    )
                }
                formats => message!("use ", Setting::TexelFormat.to(formats)),
            };
            return Err(Error::invalid(message!(
                lacks(&format!("{format} texels")),
                "; ",
                way_out,
                or_other(&|other| other.texel_formats.contains(&format))
            )));
        }
        match self.parts.iter().flatten().find(|part| !chosen.parts.contains(part)) {
            Some(part) => Err(Error::invalid(message!(
                lacks(&format!("{part} texture")),
                "; use ",
                Setting::Parts.to(chosen.parts),
                or_other(&|other| other.parts.contains(part))
            ))),
            None => Ok(()),
        }
    }

    fn check_mips(&self) -> Result<()> {
        if let Some(curve) = self.roughness_curve.filter(|curve| curve.shape().is_none()) {
            return Err(Error::invalid(message!(
                "{curve} filters a sky for itself, and has no roughness curve; use ",
                Setting::RoughnessCurve.to(["linear", "glossy"])
            )));
        }
        let (Some(mips), size) = (self.mips, self.size) else { return Ok(()) };
        if let Some(count) = self.engines_mips() {
            let (engine, own) = (self.convention.name(), self.specular_sizes(count).len());
            return match mips as usize == own {
                true => Ok(()),
                false => Err(Error::invalid(message!(
                    "{engine} takes {own} mips here, not {mips}; drop ",
                    Setting::Mips.unset()
                ))),
            };
        }
        match size.ilog2() + 1 {
            most if (2..=most).contains(&mips) => Ok(()),
            most => Err(Error::invalid(message!(
                Setting::Mips,
                " cannot be {mips}; choose from 2 to {most} for faces of {size}"
            ))),
        }
    }

    pub(super) fn warnings(&self) -> Vec<Warning> {
        let blurs_reflections = (self.sky_lights_scene() && self.skybox_blur > 0.0).then(|| {
            let engine = self.convention.name();
            let cause = message!("{engine} makes its reflections from the sky, so ");
            let message = message!(cause, Setting::SkyboxBlur.unset(), " blurs those too");
            Warning::new(WarningKind::UnfitMips, message)
        });
        let unfit = self.unfit_mips().or_else(|| self.too_few_mips()).or(blurs_reflections);
        self.unused().into_iter().chain(unfit).collect()
    }

    /// A warning for each option that bears only on parts that are not made.
    fn unused(&self) -> Vec<Warning> {
        let (usual, makes) = (Self::default(), |part| self.makes(part));
        let has_cubes = makes(Part::Specular) || makes(Part::Diffuse) || makes(Part::Skybox);
        let has_harmonics = makes(Part::Sh) || self.holds_harmonics_elsewhere();
        let has_light = has_cubes || makes(Part::Sh);
        let has_sun = has_light || self.edits().suns_to_take() > 0;
        let (light, changes) = (&self.light, &self.adjustments);
        let radiance =
            Convention::custom(self.convention.axes(Layout::Panorama), Quantity::Radiance, false);
        let is_radiance = self.convention.engine().is_some() || self.convention == radiance;
        let is_percentile = matches!(light.clamp, Some(Clamp::Percentile(_)));
        let clamp = if is_percentile { Setting::ClampPercentile } else { Setting::Clamp };
        let of_part = |setting: Setting, is_set, part: Part| {
            (setting.into(), is_set, makes(part), part.name())
        };
        let options = [
            of_part(Setting::Size, self.size != usual.size, Part::Specular),
            of_part(Setting::RoughnessCurve, self.roughness_curve.is_some(), Part::Specular),
            of_part(Setting::Mips, self.mips.is_some(), Part::Specular),
            of_part(Setting::DiffuseSize, self.diffuse_size.is_some(), Part::Diffuse),
            of_part(Setting::BrdfSize, self.brdf_size.is_some(), Part::Brdf),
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
            (Setting::Exposure.into(), light.exposure + changes.exposure != 0.0, has_sun, "light"),
            (Setting::SunAzimuth.into(), light.sun_azimuth.is_some(), has_sun, "light"),
            (Setting::Tint.into(), light.tint.is_some(), has_sun, "light"),
            (Setting::Ground.into(), light.ground.is_some(), has_light, "light"),
            (Setting::Normalize.into(), light.normalize.is_some(), has_sun, "light"),
            (
                Setting::Rotate.into(),
                [light.rotate, changes.rotate] != [[0.0; 3]; 2],
                has_sun,
                "light",
            ),
        ];
        let unused = options.into_iter().filter(|&(_, is_set, applies, _)| is_set && !applies);
        let engine = self.convention.name();
        let can_load =
            |name: &str| name.parse().ok().is_none_or(|part| self.loadable().parts.contains(&part));
        let reasons = unused.map(|(setting, _, _, part)| match self.parts {
            Some(_) if can_load(part) => (setting, message!(Setting::Parts, " makes no {part}")),
            _ => (setting, format!("{engine} loads no {part} texture").into()),
        });
        let is_fixed =
            makes(Part::Specular) && matches!(self.engines_mips(), Some(MipCount::Fixed(_)));
        let fixed = (is_fixed && self.size != usual.size)
            .then(|| (Setting::Size.into(), format!("{engine} has one size of atlas").into()));
        let warn = |(setting, reason): (Message, Message)| {
            Warning::new(
                WarningKind::UnusedOption,
                message!(setting, " has no effect, as ", reason),
            )
        };
        reasons.chain(fixed).map(warn).collect()
    }

    /// Some curves give each mip a roughness of its own, however many there are.
    fn too_few_mips(&self) -> Option<Warning> {
        let &(_, last) = self.specular_mips().last().filter(|_| self.makes(Part::Specular))?;
        let setting = if self.mips.is_some() { Setting::Mips } else { Setting::Size };
        let message = message!(
            "the mips end at a roughness of {last:.2}, so rougher surfaces will be too glossy; raise ",
            setting.set()
        );
        (last < 0.9).then(|| Warning::new(WarningKind::UnfitMips, message))
    }

    fn unfit_mips(&self) -> Option<Warning> {
        let engine = self.convention.engine().filter(|_| self.makes(Part::Specular))?;
        let (mips, own) = (self.specular_mips(), Self { roughness_curve: None, ..self.clone() });
        let own = Self { mips: own.mips.or(Some(mips.len() as u32)), ..own };
        // DirectX has no shader of its own.
        let message = if mips != own.specular_mips() && engine != crate::write::Engine::DirectX {
            message!(
                "the shaders of {engine} will read these mips at the wrong roughness; drop ",
                Setting::RoughnessCurve.unset()
            )
        } else if let Some(MipCount::Every { least }) = self.engines_mips()
            && mips.len() < least as usize
        {
            message!(
                "{engine} reads {least} mips, so rough surfaces will be too glossy; use ",
                Setting::Size.to([1 << (least - 1)]),
                " or more"
            )
        } else {
            return None;
        };
        Some(Warning::new(WarningKind::UnfitMips, message))
    }
}
