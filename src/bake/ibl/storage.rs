//! What an engine and its container ask of the cubemaps: their files, their axes and their texels.

use glam::DMat3;

use super::{Container, IblOptions, Part, TexelFormat};
use crate::engine::OwnFiles;
use crate::kernels::pack::Packing;
use crate::sphere::cube::FACE_FILE_NAMES;
use crate::write::Format;
use crate::write::texture::{Compression, Encoding, Excess};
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

    /// The files of a texture. Filament's and Babylon's start with `name`.
    pub fn texture_names(self, options: &IblOptions, part: Part, name: &str) -> Vec<String> {
        let faces = |folder: String| FACE_FILE_NAMES.map(|face| format!("{folder}/{face}.exr"));
        vec![match (self, part) {
            (Self::Container(Container::Exr), Part::Specular) => {
                return (0..roughnesses(options).len())
                    .flat_map(|mip| faces(format!("{part}_m{mip}")))
                    .collect();
            }
            (Self::Container(Container::Exr), Part::Diffuse | Part::Skybox) => {
                return faces(part.to_string()).into();
            }
            (Self::Filament, Part::Specular) => format!("{name}_ibl.ktx"),
            (Self::Filament, _) => format!("{name}_{part}.ktx"),
            (Self::Babylon, Part::Specular) => format!("{name}.env"),
            (Self::Babylon, _) => format!("{name}_{part}.env"),
            (Self::Container(container), _) => format!("{part}.{container}"),
        }]
    }

    pub fn harmonics_files(self) -> impl Iterator<Item = (&'static str, Format)> {
        let cmgens = (self == Self::Filament).then_some(("sh.txt", Format::Cmgen));
        [("env.sh9", Format::Sh9)].into_iter().chain(cmgens)
    }

    pub fn packing(self, options: &IblOptions) -> Packing {
        let default = options.convention.textures().texel_format;
        match (self, options.texel_format.unwrap_or(default)) {
            (Self::Container(Container::Exr), _) => Packing::Float,
            (Self::Babylon, _) => Packing::Rgbd,
            (Self::Filament, _) | (_, TexelFormat::R11G11B10) => Packing::R11G11B10,
            (_, TexelFormat::Rgba16F) => Packing::Rgba16F,
            (_, TexelFormat::Rgb9E5) => Packing::Rgb9E5,
            (_, TexelFormat::Bc6h) => Packing::Bc6h,
        }
    }

    pub fn encoding(self, options: &IblOptions, part: Part, intensity: f64) -> Encoding {
        let lit = Encoding {
            packing: self.packing(options),
            compression: match self {
                Self::Container(Container::Ktx2) => Some(Compression::Zstd),
                Self::Container(Container::Exr) => Some(Compression::Exr),
                _ => None,
            },
            excess: Excess::Spread,
            gain: 1.0 / intensity,
            setting: Setting::Size,
        };
        match part {
            Part::Brdf => {
                let packing =
                    if lit.packing == Packing::Float { Packing::Float } else { Packing::Rgba16F };
                Encoding { packing, excess: Excess::Clipped, gain: 1.0, ..lit }
            }
            Part::Skybox => {
                Encoding { excess: Excess::Clipped, setting: Setting::SkyboxSize, ..lit }
            }
            _ => lit,
        }
    }

    pub fn check(self, options: &IblOptions) -> Result<()> {
        let own = match self {
            Self::Filament => "Filament's KTX files",
            Self::Babylon => "Babylon's .env files",
            Self::Container(_) => "EXR faces",
        };
        let stored = self.packing(options).name();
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
