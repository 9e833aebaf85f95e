//! One picture of a map, of the light baked from it and of the bake's error, or of its reflections.
//!
//! ```
//! use shbake::preview::PreviewOptions;
//! use shbake::{BakeOptions, Baker, Environment, ReadOptions};
//!
//! let sky = Environment::open("assets/sun_and_sky.exr", &ReadOptions::default())?;
//! let baker = Baker::default();
//! let lighting = baker.bake(&sky, &BakeOptions::default())?.lighting;
//! let png = baker.preview(&lighting, Some(&sky), &PreviewOptions::new("Sun and sky"))?;
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), shbake::Error>(())
//! ```

mod canvas;
mod panorama;
mod reflections;
mod shading;
mod sheet;

use self::panorama::{BruteForce, Panorama};
use self::shading::Shading;
use self::sheet::Sheet;
use super::edits::lend_edits;
use crate::ibl::BakedFolder;
use crate::{
    BakeOptions, Baker, ConvertOptions, Edits, Environment, Layout, Light, Lighting, Result,
    Setting, Shape, Wording,
};

/// How to draw a preview.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PreviewOptions {
    /// The page's heading. Characters outside Latin-1 become question marks.
    pub title: String,
    /// Those that the light was baked with. The map is turned and exposed alike, but keeps its sun
    /// and what a clamp took, so that the loss shows.
    pub edits: Edits,
    /// For the advice on the page.
    pub wording: Wording,
}

lend_edits!(PreviewOptions);

impl PreviewOptions {
    /// With this title, for light that was baked without edits.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), edits: Edits::default(), wording: Setting::as_field }
    }
}

impl Baker {
    /// A PNG of spheres lit by the first probe. With the map that it was baked from, that is shown
    /// too, beside spheres lit by brute force and the difference.
    pub fn preview(
        &self,
        lighting: &Lighting,
        map: Option<&Environment<'_>>,
        options: &PreviewOptions,
    ) -> Result<Vec<u8>> {
        lighting.check()?;
        options.check()?;
        let panorama = map.map(|map| self.panorama(map, options)).transpose()?;
        let sun_left_in = map
            .filter(|_| !lighting.sun_extracted)
            .map(|map| self.sun(map, lighting.bands(), options));
        let (probe, sun_left_in) = (&lighting.probes[0], sun_left_in.transpose()?.flatten());
        Ok(self.on_threads(|| {
            let shading = Shading::new(probe, panorama.as_ref().map(BruteForce::new));
            let sheet = Sheet {
                title: &options.title,
                subtitle: &describe(lighting, map.is_some()),
                map: &panorama
                    .unwrap_or_else(|| Panorama::paint(|direction| probe.sh.radiance(direction))),
                shading,
                sun: probe.sun.or(sun_left_in),
                sun_extracted: lighting.sun_extracted,
                wording: options.wording,
                exposure: options.exposure,
            };
            sheet.draw().to_png()
        }))
    }

    /// A PNG of a baked folder's sharpest mip, and of spheres from mirror to rough. Of the edits,
    /// only the exposure applies.
    pub fn preview_folder(
        &self,
        folder: &BakedFolder,
        options: &PreviewOptions,
    ) -> Result<Vec<u8>> {
        options.check()?;
        if folder.specular.is_empty() {
            return Err(crate::Error::invalid("the folder has lost its mips; open it again"));
        }
        Ok(self.on_threads(|| reflections::draw(folder, &options.title, options.exposure).to_png()))
    }

    fn panorama(&self, map: &Environment<'_>, edits: &Edits) -> Result<Panorama> {
        let mut options = ConvertOptions::new(Layout::Panorama);
        options.size = Some(panorama::SIZE.x as u32);
        options.edits = Edits { extract_sun: false, clamp: None, ..*edits };
        Ok(Panorama(self.convert(map, &options)?.images[0].texels().to_vec()))
    }

    fn sun(&self, map: &Environment<'_>, bands: usize, edits: &Edits) -> Result<Option<Light>> {
        let options =
            BakeOptions { bands, edits: Edits { extract_sun: true, clamp: None, ..*edits } };
        Ok(self.bake(map, &options)?.lighting.probes[0].sun)
    }
}

fn describe(lighting: &Lighting, has_map: bool) -> String {
    let Shape { layout, width, height, .. } = lighting.source;
    let (bands, probes) = (lighting.bands(), lighting.probes.len());
    let mut text = format!("{width}×{height} {layout}, {} coefficients", bands * bands);
    if probes > 1 {
        text += &format!(", the first of {probes} probes");
    }
    if !has_map {
        text += "; a .sh9 file has no map, so this is the radiance of its coefficients";
    }
    text
}
