//! The `Sky` asset, and its bake.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, RenderAssetUsages};
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use bevy::render::render_resource::TextureUsages;
use serde::{Deserialize, Serialize};
use shbake::ibl::{IblOptions, Part, TexelFormat};
use shbake::write::{Convention, Engine};
use shbake::{Baker, Device, DeviceOptions, Environment, ReadOptions};

use crate::SkySun;

/// The light of an HDR map. Its textures are also the labelled assets `specular`, `diffuse` and `skybox`.
#[derive(Asset, Clone, Debug, TypePath)]
pub struct Sky {
    /// For an `EnvironmentMapLight`. It lacks the suns.
    pub specular: Handle<Image>,
    /// The same.
    pub diffuse: Handle<Image>,
    /// It shows the suns.
    pub skybox: Handle<Image>,
    /// What the textures are to be multiplied by.
    pub intensity: f32,
    /// The strongest first.
    pub suns: Vec<SkySun>,
}

/// How a sky is baked. Each has the meaning of its flag of `shbake ibl`.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default)]
pub struct SkySettings {
    /// The size of the reflections' faces. By default 256.
    pub size: u32,
    /// That of the skybox's. By default as fine as the map, up to 2048.
    pub skybox_size: Option<u32>,
    /// How many suns at most become directional lights. By default 1.
    pub suns: u32,
    /// Stores the textures as BC6H, at a quarter of the memory, which phones cannot read.
    pub bc6h: bool,
}

impl Default for SkySettings {
    fn default() -> Self {
        Self { size: 256, skybox_size: None, suns: 1, bc6h: false }
    }
}

/// Bakes a [`Sky`] from any map that shbake reads.
#[derive(TypePath)]
pub struct SkyLoader {
    pub(crate) extensions: Vec<&'static str>,
}

impl AssetLoader for SkyLoader {
    type Asset = Sky;
    type Settings = SkySettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &SkySettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Sky> {
        let (index, textures) = bake(read_all(reader).await?, settings, context.path())?;
        index.sky(&textures, context)
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}

pub(crate) async fn read_all(reader: &mut dyn Reader) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await.map(|_| bytes)
}

const TEXTURES: [Part; 3] = [Part::Specular, Part::Diffuse, Part::Skybox];

/// What goes with a sky's three KTX2 files, which lie one after another.
#[derive(Default, Deserialize, Serialize)]
pub struct SkyIndex {
    lengths: [usize; 3],
    intensity: f32,
    suns: Vec<SkySun>,
}

/// On the CPU, as the GPU has frames to draw.
pub(crate) fn bake(
    map: Vec<u8>,
    settings: &SkySettings,
    name: &impl std::fmt::Display,
) -> shbake::Result<(SkyIndex, Vec<u8>)> {
    let (mut device, mut options) = (DeviceOptions::default(), IblOptions::default());
    device.device = Device::Cpu;
    (options.size, options.skybox_size) = (settings.size, settings.skybox_size);
    (options.convention, options.parts) = (Engine::Bevy.into(), Some(TEXTURES.into()));
    options.texel_format = settings.bc6h.then_some(TexelFormat::Bc6h);
    options.light.suns = Some(settings.suns).filter(|&suns| suns > 0);
    let map = Environment::from_bytes(map, &ReadOptions::default())?;
    let baked = Baker::new(&device)?.ibl_files(&map, &options, "sky")?;
    baked.report.warnings.iter().for_each(|warning| warn!("{name}: {warning}"));

    let axes = Convention::from(Engine::Bevy).axes(map.shape().layout);
    let suns = baked.lighting.probes[0].suns();
    let suns =
        suns.map(|sun| SkySun { direction: axes.apply(sun.direction), ..sun.into() }).collect();
    let (intensity, files) = (baked.intensity, baked.into_bytes()?);
    let textures = [0, 1, 2].map(|part| &files[part].1[..]);
    Ok((SkyIndex { lengths: textures.map(<[u8]>::len), intensity, suns }, textures.concat()))
}

impl SkyIndex {
    pub(crate) fn sky(&self, mut textures: &[u8], context: &mut LoadContext<'_>) -> Result<Sky> {
        let [specular, diffuse, skybox] = [0, 1, 2].map(|part| -> Result<_> {
            let cut_short = "the processed sky is cut short; delete it to have it baked again";
            let mut image = Image::from_buffer(
                textures.split_off(..self.lengths[part]).ok_or(cut_short)?,
                ImageType::Extension("ktx2"),
                CompressedImageFormats::BC,
                false,
                ImageSampler::linear(),
                RenderAssetUsages::RENDER_WORLD,
            )?;
            // On a hot reload, Bevy would keep a texture that it can copy to, and renew only its first mip.
            image.texture_descriptor.usage = TextureUsages::TEXTURE_BINDING;
            Ok(context.add_labeled_asset(TEXTURES[part].name(), image))
        });
        let (intensity, suns) = (self.intensity, self.suns.clone());
        Ok(Sky { specular: specular?, diffuse: diffuse?, skybox: skybox?, intensity, suns })
    }
}
