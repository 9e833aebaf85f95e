//! Maps in other layouts and sizes.

mod image;
mod target;

use glam::{DMat3, DVec3, Vec3};
use rayon::prelude::*;

pub use self::image::Image;
use self::target::Target;
use super::{Baker, Report};
use crate::cpu::resample::resample;
use crate::encode::map::exr::Precision;
use crate::sh::rotate::euler;
use crate::texels::{SampleFormat, Texels};
use crate::write::Engine;
use crate::{Environment, Error, ErrorKind, Layout, Result, Shape, Warning, WarningKind};

/// Light outside Rec.709 up to this share of the whole is dropped without a word.
const UNNOTICED_SHARE: f64 = 1e-3;

/// What to convert a map to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// One of [`Self::LAYOUTS`].
    pub layout: Layout,
    /// The width of a panorama, of an octahedral map or of one face. By default the map keeps about
    /// as many texels around its horizon as it has.
    pub size: Option<u32>,
    /// Make a cross 3:4 and a strip 1:6, in place of 4:3 and 6:1.
    pub vertical: bool,
    /// Turn the map so that this engine shows it as it shows the source. Without one, every
    /// direction stays where it is in shbake's frame.
    pub engine: Option<Engine>,
    /// Stops of exposure: the light is multiplied by 2 to this power.
    pub exposure: f32,
    /// Yaw, pitch and roll in degrees, as in [`Sh::rotated`](crate::Sh::rotated).
    pub rotate: [f32; 3],
}

impl ConvertOptions {
    /// The layouts that can be written.
    pub const LAYOUTS: &[Layout] =
        &[Layout::Panorama, Layout::Faces, Layout::Cross, Layout::Strip, Layout::Octahedral];

    /// A conversion that changes the layout and nothing else.
    pub fn new(layout: Layout) -> Self {
        Self { layout, size: None, vertical: false, engine: None, exposure: 0.0, rotate: [0.0; 3] }
    }

    /// Where each direction of a source of this layout goes.
    fn turn(&self, source: Layout) -> DMat3 {
        let for_engine = self.engine.map_or(DMat3::IDENTITY, |engine| {
            engine.axes(self.layout).inverse().matrix() * engine.axes(source).matrix()
        });
        for_engine * euler(self.rotate)
    }
}

/// The result of [`Baker::convert`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The new layout and size.
    pub shape: Shape,
    /// One image, or six for [`Layout::Faces`], in the order +X −X +Y −Y +Z −Z.
    pub images: Vec<Image>,
    /// Warnings, and what did the work.
    pub report: Report,
}

impl Baker {
    /// Gives a map another layout or size. Each new texel is the mean of the light that it covers,
    /// so even a sun of one texel keeps its energy. This job always runs on the CPU.
    ///
    /// ```
    /// use shbake::{Baker, ConvertOptions, Environment, Layout, ReadOptions};
    ///
    /// let sky = Environment::open("assets/sun_and_sky.exr", &ReadOptions::default())?;
    /// let mut options = ConvertOptions::new(Layout::Cross);
    /// options.size = Some(32);
    /// let cross = &Baker::default().convert(&sky, &options)?.images[0];
    /// assert_eq!((cross.width(), cross.height()), (128, 96));
    /// assert!(cross.to_radiance().starts_with(b"#?RADIANCE"));
    /// # Ok::<(), shbake::Error>(())
    /// ```
    pub fn convert(
        &self,
        environment: &Environment<'_>,
        options: &ConvertOptions,
    ) -> Result<Converted> {
        if !(options.exposure.is_finite() && Vec3::from(options.rotate).is_finite()) {
            return Err(Error::invalid("the exposure and the rotation must be finite numbers"));
        }
        let target = Target::new(options, &environment.mapping)?;
        let turn = options.turn(environment.shape.layout);
        let color = environment.to_rec709 * libm::exp2(options.exposure.into());
        let ((images, lost), mut report) = self.run_on_cpu(environment, |run| {
            let [layer] = &run.layers[..] else { return Err(several_maps(run.layers.len())) };
            let mut texels = resample(layer, &environment.mapping, turn, &target.mapping)?;
            let lost = if color == DMat3::IDENTITY { 0.0 } else { recolor(&mut texels, color)? };
            // Darkening could take halves down to where they have few digits.
            let stays_half = layer.format() == SampleFormat::Half && options.exposure >= 0.0;
            let precision = if stays_half { Precision::Half } else { Precision::Float };
            Ok((target.unfold(texels, precision)?, lost))
        })?;
        if lost > UNNOTICED_SHARE {
            let message = format!(
                "some colours lie outside Rec.709; their negative channels, {:.1}% of the light, became 0",
                100.0 * lost
            );
            report.warnings.push(Warning::new(WarningKind::LostLight, message));
        }
        Ok(Converted { shape: target.shape, images, report })
    }
}

/// Applies a colour matrix, and returns about what share of the light became negative and was cut.
fn recolor(texels: &mut [[f32; 3]], matrix: DMat3) -> Result<f64> {
    let recolor_part = |texels: &mut [[f32; 3]]| {
        let (mut kept, mut cut) = (0.0, 0.0);
        for texel in texels {
            let color = matrix * Vec3::from(*texel).as_dvec3();
            let positive = color.max(DVec3::ZERO).as_vec3();
            *texel = positive.to_array();
            kept += positive.as_dvec3().element_sum();
            cut -= color.min(DVec3::ZERO).element_sum();
        }
        [kept, cut]
    };
    let parts: Vec<_> = texels.par_chunks_mut(1 << 16).map(recolor_part).collect();
    let [kept, cut] = [0, 1].map(|i| parts.iter().map(|part| part[i]).sum::<f64>());
    if !(kept.is_finite() && matrix.is_finite()) {
        let message = "the light is too bright for float32; lower the exposure";
        return Err(Error::new(ErrorKind::NotFinite, message));
    }
    Ok(cut / kept.max(f64::MIN_POSITIVE))
}

fn several_maps(count: usize) -> Error {
    Error::new(
        ErrorKind::Unsupported,
        format!(
            "this is an array of {count} maps, and an image holds one; choose one with --layer N"
        ),
    )
}
