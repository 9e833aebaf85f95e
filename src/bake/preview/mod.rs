//! Pictures of a map and the light baked from it, of a folder's reflections, or of many maps at once.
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
mod contact;
mod ggx;
mod panorama;
mod reflections;
mod shading;
mod sheet;

pub use self::contact::Thumbnail;
use self::contact::View;
use self::panorama::{BruteForce, Panorama};
use self::shading::Shading;
use self::sheet::Sheet;
use super::edits::lend_edits;
use crate::ibl::BakedFolder;
use crate::{
    AppliedEdit, BakeOptions, Baked, Baker, ConvertOptions, Edits, Environment, Error, Layout,
    Lighting, Probe, Result, Setting, Shape, Wording,
};

/// How to draw a preview.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PreviewOptions {
    /// The page's heading. Characters outside Latin-1 become question marks.
    pub title: String,
    /// Those that the light was baked with. The map is edited alike, but keeps its suns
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
        let probe = &lighting.probes[0];
        let panorama = map.map(|map| self.panorama(map, shown(options, probe), panorama::SIZE.x));
        let panorama = panorama.transpose()?.map(Panorama);
        let marked = map
            .filter(|_| !lighting.sun_extracted)
            .map(|map| self.bake_with_suns(map, &shown(options, probe)));
        let marked = marked.transpose()?;
        let suns =
            Vec::from_iter(marked.as_ref().map_or(probe, |it| &it.lighting.probes[0]).suns());
        Ok(self.on_threads(|| {
            let shading = Shading::new(probe, panorama.as_ref().map(BruteForce::new));
            let sheet = Sheet {
                title: &options.title,
                subtitle: &describe(lighting, map.is_some()),
                map: &panorama
                    .unwrap_or_else(|| Panorama::paint(|direction| probe.sh.radiance(direction))),
                shading,
                suns: &suns,
                sun_extracted: lighting.sun_extracted,
                wording: options.wording,
                exposure: options.exposure,
            };
            sheet.draw().to_png()
        }))
    }

    /// A PNG of a baked folder's skybox, and of spheres from mirror to rough with their suns' highlights, as
    /// its mips give them and by brute force. Of the edits, only the exposure applies.
    pub fn preview_folder(
        &self,
        folder: &BakedFolder,
        options: &PreviewOptions,
    ) -> Result<Vec<u8>> {
        options.check()?;
        let is_whole = |mip: &crate::ibl::Mip| {
            mip.size > 0 && mip.texels.len() == 6 * (mip.size as usize).pow(2)
        };
        if !folder.specular.first().is_some_and(is_whole) {
            return Err(Error::invalid("the folder has lost its mips; open it again"));
        }
        let skybox = folder.skybox.as_ref().map(|skybox| {
            let stored =
                Panorama(self.panorama(&skybox.open()?, Edits::default(), panorama::SIZE.x)?);
            let radiance = |toward| stored.at(panorama::texel(skybox.turn.as_mat3() * toward));
            Ok::<_, Error>(
                self.on_threads(|| Panorama::paint(|toward| radiance(toward) * skybox.intensity)),
            )
        });
        let (skybox, title) = (skybox.transpose()?, &options.title);
        Ok(self.on_threads(|| reflections::draw(folder, skybox, title, options.exposure).to_png()))
    }

    /// One map for a contact sheet, after the edits and under the title as its name. Its sun is looked for
    /// in any case.
    pub fn thumbnail(&self, map: &Environment<'_>, options: &PreviewOptions) -> Result<Thumbnail> {
        let Baked { mut lighting, report, .. } = self.bake_with_suns(map, options)?;
        let probe = lighting.probes.remove(0);
        let texels = self.panorama(map, shown(options, &probe), contact::MAP.x)?;
        let trouble = report.warnings.iter().map(|it| it.worded(options.wording)).collect();
        Ok(Thumbnail {
            name: options.title.clone(),
            view: Some(View { texels, probe, report }),
            trouble,
        })
    }

    /// A PNG of up to [`MOST_THUMBNAILS`] maps at one exposure, each with its name, sun, level and warnings.
    pub fn contact_sheet(
        &self,
        thumbnails: &[Thumbnail],
        options: &PreviewOptions,
    ) -> Result<Vec<u8>> {
        check_count(thumbnails.len())?;
        Ok(self.on_threads(|| contact::draw(thumbnails, &options.title, options.exposure).to_png()))
    }

    fn panorama(&self, map: &Environment<'_>, edits: Edits, width: i32) -> Result<Vec<[f32; 3]>> {
        let options = ConvertOptions {
            size: Some(width as u32),
            edits,
            ..ConvertOptions::new(Layout::Panorama)
        };
        Ok(self.convert(map, &options)?.images[0].texels().to_vec())
    }

    fn bake_with_suns(&self, map: &Environment<'_>, edits: &Edits) -> Result<Baked> {
        self.bake(
            map,
            &BakeOptions { edits: Edits { extract_sun: true, ..*edits }, ..Default::default() },
        )
    }
}

/// The most maps of a contact sheet.
pub const MOST_THUMBNAILS: usize = 1000;

/// Checks that so many maps fit a contact sheet, so that a wrong call is known before any is decoded.
pub fn check_count(maps: usize) -> Result<()> {
    match maps {
        1..=MOST_THUMBNAILS => Ok(()),
        _ => Err(Error::invalid(format!(
            "a sheet cannot show {maps} maps; give from 1 to {MOST_THUMBNAILS}"
        ))),
    }
}

/// The edits of a map's picture: it keeps its suns and what a clamp took, and is scaled as its probe was.
fn shown(edits: &Edits, probe: &Probe) -> Edits {
    let normalized = probe.edits.iter().find_map(|edit| match *edit {
        AppliedEdit::Normalize { factor, .. } => Some(libm::log2f(factor)),
        _ => None,
    });
    Edits {
        extract_sun: false,
        suns: None,
        sun_near: edits.sun_near.filter(|_| edits.sun_azimuth.is_some()),
        clamp: None,
        normalize: None,
        exposure: edits.exposure + normalized.unwrap_or_default(),
        ..*edits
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
