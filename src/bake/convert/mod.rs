//! Maps in other layouts and sizes.

mod files;
mod image;
mod picture;
mod shape;
mod texture;

use glam::DMat3;

pub use self::files::ConvertedFiles;
pub use self::image::Image;
use self::shape::NewShape;
use super::edits::lend_edits;
use super::lights::Clamped;
use super::pass::Pass;
use super::workload::Workload;
use super::{Baker, EditRecord, Edits, Report};
use crate::kernels::Processor;
use crate::kernels::pack::Packing;
use crate::kernels::recolor::recolor;
use crate::sphere::Projection;
use crate::texels::{SampleFormat, Texels};
use crate::write::image::comment;
use crate::write::image::exr::Precision;
use crate::write::{Engine, ToneMap};
use crate::{Environment, Error, ErrorKind, Layout, Light, Result, Setting, Shape, message};

/// What to convert a map to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// One of [`Self::LAYOUTS`], or [`Layout::Cube`] for a DDS or KTX2 file.
    pub layout: Layout,
    /// The width of a panorama, of an octahedral map or of one face. By default the map keeps about
    /// as many texels around its horizon as it has.
    pub size: Option<u32>,
    /// Make a cross 3:4 and a strip 1:6, in place of 4:3 and 6:1.
    pub vertical: bool,
    /// Turn the map so that this engine shows it as it shows the source. Without one, every
    /// direction stays where it is in shbake's frame.
    pub engine: Option<Engine>,
    /// For PNG and JPEG. By default `Shoulder`, or `Clip` for a map with nothing above 1.
    pub tone_map: Option<ToneMap>,
    /// What is done to the map first.
    pub edits: Edits,
}

lend_edits!(ConvertOptions);

impl ConvertOptions {
    /// What files of [`Layout::Faces`] are named by, in the order of [`Converted::images`].
    pub const FACE_NAMES: [&str; 6] = crate::sphere::cube::FACE_FILE_NAMES;

    /// The layouts that an image can have.
    pub const LAYOUTS: &[Layout] =
        &[Layout::Panorama, Layout::Faces, Layout::Cross, Layout::Strip, Layout::Octahedral];

    /// A conversion that changes the layout and nothing else.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            size: None,
            vertical: false,
            engine: None,
            tone_map: None,
            edits: Edits::default(),
        }
    }

    /// Where each direction of an edited source of this layout goes.
    fn turn_from(&self, source: Layout) -> DMat3 {
        self.engine.map_or(DMat3::IDENTITY, |engine| {
            engine.axes(self.layout).inverse().matrix() * engine.axes(source).matrix()
        })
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
    /// Every light that was taken out, and the steps that were applied.
    pub record: EditRecord,
    /// What the clamp did.
    pub clamped: Option<Clamped>,
    /// Warnings, and what did the work.
    pub report: Report,
}

/// Files take their rows in order, but rows are finished as the map's texels come. So a result with more bytes
/// than this is made in parts.
const LARGEST_PART: u64 = 208 << 20;

/// What the edits came to, and what the clamp did.
type Removed = (EditRecord, Option<Clamped>);

/// An edited map, and what it is to become.
struct Conversion<'a> {
    on: Processor<'a>,
    pass: Pass<'a>,
    target: &'a NewShape,
    colors: DMat3,
    precision: Precision,
    comment: String,
    /// How many readings of the map share the result between them.
    parts: usize,
}

impl Conversion<'_> {
    fn floats(&self) -> Result<Vec<[f32; 3]>> {
        let mut texels = self.pass.floats(self.target.mapping, Setting::Size)?;
        recolor(&mut texels, &self.target.mapping, self.colors).map(|()| texels)
    }
}

impl Baker {
    /// Gives a map another layout or size. Each new texel is the mean of the light that it covers,
    /// so even a sun of one texel keeps its energy, and an enlarged map is interpolated.
    /// [`Self::convert_to_files`] needs far less memory for a large map.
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
        let (images, shape, (record, clamped), report) =
            self.converting(environment, options, None, |job| {
                job.target.unfold(job.floats()?, job.precision, &job.comment)
            })?;
        Ok(Converted { shape, images, sun: record.suns.first().copied(), record, clamped, report })
    }

    /// Has `make` turn the edited map into what is wanted, which may be streamed in some packing.
    fn converting<T: Send>(
        &self,
        environment: &Environment<'_>,
        options: &ConvertOptions,
        streamed: Option<Packing>,
        make: impl Fn(&Conversion<'_>) -> Result<T> + Sync,
    ) -> Result<(T, Shape, Removed, Report)> {
        options.check()?;
        let target = &NewShape::new(options, &environment.mapping)?;
        let turn =
            |edited: DMat3| options.turn_from(environment.shape.layout) * edited * environment.pose;
        let (packing, texels) = (streamed.unwrap_or(Packing::Float), target.mapping.texel_count());
        let are_panoramas = [&environment.mapping, &target.mapping].map(|map| map.projection)
            == [Projection::Panorama; 2];
        let is_in_order =
            are_panoramas && turn(options.adjustments().grade().turn).y_axis.y > 1.0 - 1e-12;
        let unfinished = if is_in_order { 0 } else { texels * packing.bytes(1, 1) as u64 };
        let parts = if streamed.is_some() { unfinished.div_ceil(LARGEST_PART).max(1) } else { 1 };
        let mut workload =
            Workload::reading(options).making(texels, packing).holding(unfinished / parts);
        workload.passes += parts as u32 - 1;
        let ((made, removed), report) = self.run(environment, workload, |run| {
            let [layer] = &run.layers[..] else { return Err(several_maps(run.layers.len())) };
            let meter = layer.meter();
            let map = options.apply(run, layer, &meter, 1)?;
            // Darkening could take halves down to where they have few digits.
            let stays_half = layer.format() == SampleFormat::Half
                && (map.grade.tint * map.grade.gain).min_element() >= 1.0;
            let made = make(&Conversion {
                on: run.processor,
                pass: Pass::new(run, &map.rest, turn(map.grade.turn)),
                target,
                colors: map.colors(),
                comment: comment(&map.grade.steps),
                precision: if stays_half { Precision::Half } else { Precision::Float },
                parts: parts as usize,
            })?;
            Ok((made, (map.record()?, map.clamped())))
        })?;
        Ok((made, target.shape, removed, report))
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
