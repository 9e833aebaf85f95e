//! What an engine and its container ask of the textures: their files, their axes and their texels.

use super::{IblOptions, Part, TexelFormat};
use crate::engine::{Engine, Loadable, Storage};
use crate::kernels::pack::Packing;
use crate::sphere::cube::FACE_FILE_NAMES;
use crate::write::Format;
use crate::write::texture::{Compression, Encoding, Excess, atlas};
use crate::{Layout, Setting};

impl IblOptions {
    /// Without a container, it is the first that has the texel format. Where none fits, it is the default.
    pub(super) fn loadable(&self) -> &'static Loadable {
        let loads = self.convention.textures().loads;
        let fits = |loadable: &&Loadable| match (self.container, self.texel_format) {
            (None, Some(format)) => loadable.texel_formats.contains(&format),
            (container, _) => container.is_none() || loadable.storage.container() == container,
        };
        loads.iter().find(fits).unwrap_or(&loads[0])
    }

    pub(super) fn storage(&self) -> Storage {
        self.loadable().storage
    }

    pub(super) fn holds_diffuse_in_specular(&self) -> bool {
        matches!(self.storage(), Storage::Babylon | Storage::PlayCanvas)
    }

    /// Whether a texture or a script has the harmonics in it.
    pub(super) fn holds_harmonics_elsewhere(&self) -> bool {
        let is_in_script = matches!(self.convention.engine(), Some(Engine::Unity | Engine::Gltf));
        matches!(self.storage(), Storage::Babylon | Storage::Filament)
            || is_in_script && self.has_scene()
    }

    /// Whether there is anything for a script to load.
    pub(super) fn has_scene(&self) -> bool {
        self.makes(Part::Specular) || self.makes(Part::Skybox)
    }

    /// The files of a texture. Filament's and Babylon's start with `name`.
    pub(super) fn texture_names(&self, part: Part, name: &str) -> Vec<String> {
        let storage = self.storage();
        let extension = if storage == Storage::PngFaces { "png" } else { "exr" };
        let faces =
            |folder: String| FACE_FILE_NAMES.map(|face| format!("{folder}/{face}.{extension}"));
        vec![match (storage, part) {
            (Storage::ExrFaces | Storage::PngFaces, Part::Specular) => {
                let mips = 0..self.specular_mips().len();
                return mips.flat_map(|mip| faces(format!("{part}_m{mip}"))).collect();
            }
            (Storage::ExrFaces, Part::Diffuse | Part::Skybox) => {
                return faces(part.to_string()).into();
            }
            (Storage::Babylon | Storage::PlayCanvas, Part::Diffuse) => return Vec::new(),
            (Storage::Filament, Part::Specular) => format!("{name}_ibl.ktx"),
            (Storage::Filament, _) => format!("{name}_{part}.ktx"),
            (Storage::Babylon, Part::Specular) => format!("{name}.env"),
            (Storage::Babylon, _) => format!("{name}_{part}.env"),
            (Storage::PlayCanvas, Part::Specular) => "env-atlas.png".into(),
            (Storage::PlayCanvas, _) => format!("{part}.ktx"),
            (Storage::Ktx2, _) => format!("{part}.ktx2"),
            (Storage::Dds, _) => format!("{part}.dds"),
            (Storage::RadiancePanorama, _) => format!("{part}.hdr"),
            (Storage::ExrFaces | Storage::ExrPanorama | Storage::PngFaces, _) => {
                format!("{part}.{extension}")
            }
        }]
    }

    pub(super) fn harmonics_files(&self) -> impl Iterator<Item = (&'static str, Format)> {
        let cmgens = (self.storage() == Storage::Filament).then_some(("sh.txt", Format::Cmgen));
        [("env.sh9", Format::Sh9)].into_iter().chain(cmgens)
    }

    pub(super) fn packing(&self) -> Packing {
        let Loadable { storage, texel_formats, .. } = self.loadable();
        let asked = self.texel_format.filter(|format| texel_formats.contains(format));
        match (asked.or(texel_formats.first().copied()), storage) {
            (Some(TexelFormat::Rgba16F), _) => Packing::Rgba16F,
            (Some(TexelFormat::Rgb9E5), _) => Packing::Rgb9E5,
            (Some(TexelFormat::R11G11B10), _) => Packing::R11G11B10,
            (Some(TexelFormat::Bc6h), _) => Packing::Bc6h,
            (Some(TexelFormat::Astc), _) => Packing::Astc,
            (None, Storage::Babylon | Storage::PngFaces) => Packing::Rgbd,
            (None, Storage::RadiancePanorama) => Packing::Rgbe,
            (None, _) => Packing::Float,
        }
    }

    /// The most that a texture which lights the scene can hold, once the engine has loaded it.
    pub(super) fn largest(&self) -> f32 {
        match self.storage() {
            Storage::PlayCanvas if self.makes(Part::Specular) => atlas::LARGEST,
            // Engines filter a sky in half floats.
            Storage::RadiancePanorama | Storage::ExrPanorama => Packing::Rgb9E5.largest(),
            _ => self.packing().largest(),
        }
    }

    pub(super) fn encoding(&self, part: Part, intensity: f64) -> Encoding {
        let lit = Encoding {
            packing: self.packing(),
            compression: match self.storage() {
                Storage::Ktx2 => Some(Compression::Zstd),
                Storage::ExrFaces | Storage::ExrPanorama => Some(Compression::Exr),
                Storage::RadiancePanorama => Some(Compression::RunLength),
                _ => None,
            },
            excess: Excess::Spread(self.packing().largest()),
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
                let excess = match self.sky_lights_scene() {
                    true => Excess::Spread(self.largest()),
                    false => Excess::Clipped,
                };
                Encoding { excess, setting: Setting::SkyboxSize, ..lit }
            }
            _ => lit,
        }
    }
}

impl Storage {
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Ktx2 => "KTX2 files",
            Self::Dds => "DDS files",
            Self::ExrFaces => "EXR faces",
            Self::Filament => "KTX 1 files",
            Self::Babylon => ".env files",
            Self::PlayCanvas => "an atlas and a KTX 1 skybox",
            Self::PngFaces => "PNG faces",
            Self::RadiancePanorama => "a .hdr panorama",
            Self::ExrPanorama => "an EXR panorama",
        }
    }

    pub(super) fn layout(self) -> Layout {
        match self {
            Self::ExrFaces => Layout::Faces,
            _ if self.is_panorama() => Layout::Panorama,
            _ => Layout::Cube,
        }
    }
}
