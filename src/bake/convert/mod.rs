//! Maps in other layouts and sizes.

mod image;
mod target;

use glam::{DMat3, Vec3};

pub use self::image::Image;
use self::target::Target;
use super::{Baker, Report};
use crate::cpu::recolor;
use crate::cpu::resample::resample;
use crate::encode::map::exr::Precision;
use crate::sh::rotate::euler;
use crate::texels::{SampleFormat, Texels};
use crate::write::Engine;
use crate::{Environment, Error, ErrorKind, Layout, Result, Shape};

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
        let turn = options.turn(environment.shape.layout) * environment.pose;
        let (images, report) = self.run_on_cpu(environment, |run| {
            let [layer] = &run.layers[..] else { return Err(several_maps(run.layers.len())) };
            let mut texels = resample(layer, &environment.mapping, turn, &target.mapping)?;
            recolor(
                &mut texels,
                &target.mapping,
                layer.to_rec709() * libm::exp2(options.exposure.into()),
            )?;
            // Darkening could take halves down to where they have few digits.
            let stays_half = layer.format() == SampleFormat::Half && options.exposure >= 0.0;
            target.unfold(texels, if stays_half { Precision::Half } else { Precision::Float })
        })?;
        Ok(Converted { shape: target.shape, images, report })
    }
}

fn several_maps(count: usize) -> Error {
    Error::new(
        ErrorKind::Unsupported,
        format!(
            "this is an array of {count} maps, and an image holds one; choose one with --layer N"
        ),
    )
}
