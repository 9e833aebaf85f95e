//! Maps in other layouts and sizes.

mod image;
mod shape;

use glam::DMat3;

pub use self::image::Image;
use self::shape::NewShape;
use super::edits::lend_edits;
use super::lights::Clamped;
use super::workload::Workload;
use super::{Baker, Edits, Report};
use crate::kernels::recolor::recolor;
use crate::kernels::resample::resample_smoothly;
use crate::texels::{SampleFormat, Texels};
use crate::write::Engine;
use crate::write::image::exr::Precision;
use crate::{Environment, Error, ErrorKind, Layout, Light, Result, Setting, Shape, message};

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
    /// What is done to the map first.
    pub edits: Edits,
}

lend_edits!(ConvertOptions);

impl ConvertOptions {
    /// What files of [`Layout::Faces`] are named by, in the order of [`Converted::images`].
    pub const FACE_NAMES: [&str; 6] = crate::sphere::cube::FACE_FILE_NAMES;

    /// The layouts that can be written.
    pub const LAYOUTS: &[Layout] =
        &[Layout::Panorama, Layout::Faces, Layout::Cross, Layout::Strip, Layout::Octahedral];

    /// A conversion that changes the layout and nothing else.
    pub fn new(layout: Layout) -> Self {
        Self { layout, size: None, vertical: false, engine: None, edits: Edits::default() }
    }

    /// Where each direction of a source of this layout goes.
    fn turn_from(&self, source: Layout) -> DMat3 {
        let for_engine = self.engine.map_or(DMat3::IDENTITY, |engine| {
            engine.axes(self.layout).inverse().matrix() * engine.axes(source).matrix()
        });
        for_engine * self.edits.turn()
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
    /// The extracted sun, which is not part of the images. It is in shbake's frame.
    pub sun: Option<Light>,
    /// What the clamp did.
    pub clamped: Option<Clamped>,
    /// Warnings, and what did the work.
    pub report: Report,
}

impl Baker {
    /// Gives a map another layout or size. Each new texel is the mean of the light that it covers,
    /// so even a sun of one texel keeps its energy, and an enlarged map is interpolated.
    /// This job always runs on the CPU.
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
        options.check()?;
        let target = NewShape::new(options, &environment.mapping)?;
        let turn = options.turn_from(environment.shape.layout) * environment.pose;
        let workload = Workload::projection(environment.mapping.texel_count(), options);
        let ((images, sun, clamped), report) = self.run_on_cpu(environment, workload, |run| {
            let [layer] = &run.layers[..] else { return Err(several_maps(run.layers.len())) };
            let meter = layer.meter();
            let map = options.apply(run, layer, &meter, 1)?;
            let mut texels = resample_smoothly(
                &map.rest,
                &environment.mapping,
                turn,
                &target.mapping,
                &self.cancellation,
            )?;
            recolor(&mut texels, &target.mapping, layer.to_rec709() * options.gain())?;
            // Darkening could take halves down to where they have few digits.
            let stays_half = layer.format() == SampleFormat::Half && options.exposure >= 0.0;
            let images = target
                .unfold(texels, if stays_half { Precision::Half } else { Precision::Float })?;
            let sun = map.posed_sun()?;
            Ok((images, sun, map.clamped()))
        })?;
        Ok(Converted { shape: target.shape, images, sun, clamped, report })
    }

    /// The OpenEXR file of an image, as [`Image::to_exr`] gives it, but made on this baker's threads.
    pub fn encode_exr(&self, image: &Image) -> Result<Vec<u8>> {
        self.on_threads(|| image.to_exr())
    }

    /// The same for [`Image::to_radiance`].
    pub fn encode_radiance(&self, image: &Image) -> Vec<u8> {
        self.on_threads(|| image.to_radiance())
    }
}

fn several_maps(count: usize) -> Error {
    let message = message!(
        "this is an array of {count} maps, and an image holds one; choose one with ",
        Setting::Layer.to(["N"])
    );
    Error::new(ErrorKind::Unsupported, message)
}
