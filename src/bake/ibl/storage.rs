//! What an engine and its container ask of the cubemaps: their files, their axes and their texels.

use glam::DMat3;

use super::{Container, IblOptions, Part, TexelFormat};
use crate::engine::OwnFiles;
use crate::kernels::pack::Packing;
use crate::write::Format;
use crate::write::texture::{Encoding, Excess};
use crate::{Error, Layout, Result, Setting, message};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Container(Container),
    /// A pair of KTX 1 files.
    Filament,
    /// `.env` files.
    Babylon,
}

impl Storage {
    pub fn of(options: &IblOptions) -> Self {
        match (options.container, options.convention.textures().own_files) {
            (Some(container), _) => Self::Container(container),
            (None, Some(OwnFiles::FilamentKtx)) => Self::Filament,
            (None, Some(OwnFiles::BabylonEnv)) => Self::Babylon,
            (None, None) => Self::Container(Container::Ktx2),
        }
    }

    /// Filament and Babylon take diffuse light from harmonics, and bring their own BRDF table.
    pub fn holds(self, part: Part) -> bool {
        matches!(self, Self::Container(_)) || !matches!(part, Part::Diffuse | Part::Brdf)
    }

    /// Of a texture that is one file. Filament's and Babylon's start with `name`.
    pub fn texture_name(self, part: Part, name: &str) -> String {
        match (self, part) {
            (Self::Filament, Part::Specular) => format!("{name}_ibl.ktx"),
            (Self::Filament, _) => format!("{name}_{part}.ktx"),
            (Self::Babylon, Part::Specular) => format!("{name}.env"),
            (Self::Babylon, _) => format!("{name}_{part}.env"),
            (Self::Container(container), _) => format!("{part}.{container}"),
        }
    }

    pub fn harmonics_files(self) -> impl Iterator<Item = (&'static str, Format)> {
        let cmgens = (self == Self::Filament).then_some(("sh.txt", Format::Cmgen));
        [("env.sh9", Format::Sh9)].into_iter().chain(cmgens)
    }

    /// `None` for floats.
    pub fn packing(self, options: &IblOptions) -> Option<Packing> {
        let default = options.convention.textures().texel_format;
        Some(match (self, options.texel_format.unwrap_or(default)) {
            (Self::Container(Container::Exr), _) => return None,
            (Self::Babylon, _) => Packing::Rgbd,
            (Self::Filament, _) | (_, TexelFormat::R11G11B10) => Packing::R11G11B10,
            (_, TexelFormat::Rgba16F) => Packing::Rgba16F,
            (_, TexelFormat::Rgb9E5) => Packing::Rgb9E5,
            (_, TexelFormat::Bc6h) => Packing::Bc6h,
        })
    }

    /// `None` for floats.
    pub fn encoding(self, options: &IblOptions, part: Part, intensity: f64) -> Option<Encoding> {
        let (packing, has_zstd) =
            (self.packing(options)?, self == Self::Container(Container::Ktx2));
        let lit = Encoding {
            packing,
            has_zstd,
            excess: Excess::Spread,
            gain: 1.0 / intensity,
            setting: Setting::Size,
        };
        Some(match part {
            Part::Brdf => {
                Encoding { packing: Packing::Rgba16F, excess: Excess::Clipped, gain: 1.0, ..lit }
            }
            Part::Skybox => {
                Encoding { excess: Excess::Clipped, setting: Setting::SkyboxSize, ..lit }
            }
            _ => lit,
        })
    }

    pub fn check(self, options: &IblOptions) -> Result<()> {
        let own = match self {
            Self::Filament => "Filament's KTX files",
            Self::Babylon => "Babylon's .env files",
            Self::Container(_) => "EXR faces",
        };
        let stored = self.packing(options).map_or("float", Packing::name);
        if let Some(format) = options.texel_format.filter(|format| format.name() != stored) {
            return Err(Error::invalid(message!(
                "{own} hold {stored} texels, not {format}; drop ",
                Setting::TexelFormat.unset(),
                ", or use ",
                Setting::Container.to(["ktx2", "dds"])
            )));
        }
        match options.parts.iter().flatten().find(|&&part| !self.holds(part)) {
            Some(part) => Err(Error::invalid(message!(
                "{own} have no {part} texture; take it out of ",
                Setting::Parts.set(),
                ", or add ",
                Setting::Container.to(["ktx2"])
            ))),
            None => Ok(()),
        }
    }

    /// From shbake's frame to the directions of a GPU's cube sampler, for a map of this layout.
    /// An engine turns the cubes that it loads, which this undoes.
    pub fn sampler_axes(self, options: &IblOptions, source: Layout) -> DMat3 {
        let stored =
            if self == Self::Container(Container::Exr) { Layout::Faces } else { Layout::Cube };
        let on_loading =
            options.convention.engine().map(|engine| engine.axes(stored)).unwrap_or_default();
        on_loading.inverse().matrix() * options.convention.axes(source).matrix()
    }
}

pub(super) fn roughnesses(options: &IblOptions) -> Vec<f32> {
    options.convention.textures().roughnesses(options.size)
}
