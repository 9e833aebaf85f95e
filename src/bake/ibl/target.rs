//! What an engine and its container ask of the cubemaps: their mips, their axes and their texels.
//! `docs/ibl.md` says where each engine's figures come from.

use glam::DMat3;

use super::{Container, IblOptions, Part, TexelFormat};
use crate::encode::texture::{Packing, babylon};
use crate::write::Engine;
use crate::{Error, Layout, Result};

/// With fewer texels across a face, the edge of a sun's light is jagged at a roughness of 1.
const SMALLEST_MIP: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Container(Container),
    /// A pair of KTX 1 files.
    Filament,
    /// `.env` files.
    Babylon,
}

impl Target {
    pub fn of(options: &IblOptions) -> Self {
        match (options.container, options.convention.engine()) {
            (Some(container), _) => Self::Container(container),
            (None, Some(Engine::Filament)) => Self::Filament,
            (None, Some(Engine::Babylon)) => Self::Babylon,
            (None, _) => Self::Container(Container::Ktx2),
        }
    }

    /// Filament and Babylon take diffuse light from harmonics, and bring their own BRDF table.
    pub fn holds(self, part: Part) -> bool {
        matches!(self, Self::Container(_)) || !matches!(part, Part::Diffuse | Part::Brdf)
    }

    /// `None` for floats.
    pub fn packing(self, options: &IblOptions) -> Option<Packing> {
        let is_bevy = options.convention.engine() == Some(Engine::Bevy);
        let default = if is_bevy { TexelFormat::Rgb9E5 } else { TexelFormat::Rgba16F };
        Some(match (self, options.texel_format.unwrap_or(default)) {
            (Self::Container(Container::Exr), _) => return None,
            (Self::Babylon, _) => Packing::Rgbd,
            (Self::Filament, _) | (_, TexelFormat::R11G11B10) => Packing::R11G11B10,
            (_, TexelFormat::Rgba16F) => Packing::Rgba16F,
            (_, TexelFormat::Rgb9E5) => Packing::Rgb9E5,
            (_, TexelFormat::Bc6h) => Packing::Bc6h,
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
            return Err(Error::invalid(format!(
                "{own} hold {stored} texels, not {format}; drop --texel-format, or use --container ktx2 or dds"
            )));
        }
        match options.parts.iter().flatten().find(|&&part| !self.holds(part)) {
            Some(part) => Err(Error::invalid(format!(
                "{own} have no {part} texture; take it out of --only, or add --container ktx2"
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

/// The perceptual roughness of each specular mip, where the engine's shader looks for it.
pub(super) fn roughnesses(options: &IblOptions) -> Vec<f32> {
    let (size, engine) = (options.size, options.convention.engine());
    let smallest = match engine {
        Some(Engine::Babylon) => 1,
        Some(Engine::Filament) if size > 16 => 16,
        Some(Engine::Filament) => 1,
        // Fewer than four mips would blend a mirror into rough surfaces.
        _ => SMALLEST_MIP.min(size / 8),
    };
    let last = (size / smallest).ilog2();
    let roughness = |mip: u32| {
        let share = f64::from(mip) / f64::from(last);
        match engine {
            _ if mip == 0 => 0.0,
            Some(Engine::Filament) => 1.0 - (1.0 - share).sqrt(),
            Some(Engine::Babylon) => {
                (libm::exp2(f64::from(mip) / babylon::LOD_SCALE) / f64::from(size)).min(1.0).sqrt()
            }
            _ => share,
        }
    };
    (0..=last).map(|mip| roughness(mip) as f32).collect()
}
