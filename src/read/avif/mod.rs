//! AVIF: the primary image of its container, with its alpha, gain map, crop and turns.

mod av1;
mod ycbcr;

use std::sync::Arc;

use gamut_avif::{AvifContainer, AvifImage, AvifItem, CleanAperture, TransformativeProperty};
use gamut_isobmff::{ColourInformation, NclxColr, PropertyKind};

use self::ycbcr::Frame;
use super::ReadOptions;
use super::alpha::AlphaKind;
use super::color::Stated;
use super::gain::{Gained, Gains};
use super::layout::PhotoSphere;
use super::meaning::Meaning;
use super::picture::{Picture, checked_size, unsupported};
use super::rows::{BandBuffer, Cropped, Encoding, Orientation, Scalar, Unpacker, bands, zeroed};
use super::source::FileBytes;
use super::xmp::Xmp;
use crate::texels::{SampleFormat, Sink, Texels, in_parallel};
use crate::{Error, Result};

pub(super) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let file = Arc::new(AvifContainer::parse(&source.whole()?).map_err(explain)?.image().clone());
    let (item, gain_map) = base_and_gain_map(&file)?;
    let color = Coded::new(&file, &item)?;
    let alpha = file.alpha_auxiliary_of(item.id()).map(|it| Coded::new(&file, &it)).transpose()?;
    if alpha.as_ref().is_some_and(|alpha| alpha.size != color.size) {
        return Err(Error::corrupt("the alpha and the colours differ in size"));
    }
    let code = |code: u16| code.try_into().unwrap_or(u8::MAX);
    let NclxColr { colour_primaries: gamut, transfer_characteristics: curve, .. } = color.codes;
    let stated = (item.icc_profile())
        .map_or_else(|| Stated::from_cicp(code(gamut), code(curve)), Stated::from_icc);
    let encoding = Encoding::rgb(Scalar::U16, 3 + usize::from(alpha.is_some()));
    let meaning = Meaning::of(encoding, AlphaKind::Straight, &stated, options)?;
    let is_premultiplied = file.is_premultiplied(item.id());
    let unpacker = meaning.unpacker(encoding, cfg!(target_endian = "big"));

    let (mut texels, mut format): (Box<dyn Texels>, _) =
        (Box::new(Avif { color, alpha, is_premultiplied, unpacker }), "AVIF");
    if let Some((gains, map)) = gain_map {
        let decode = move || map.rgb8();
        (texels, format) =
            (Box::new(Gained { base: texels, gains, decode }), "AVIF with a gain map");
    }
    let texels = item.transformative_properties().into_iter().try_fold(texels, transform)?;
    let xmp = Xmp::read(file.xmp().map(|item| &item.as_isobmff_item().payload[..]));
    Ok(Picture { photo_sphere: PhotoSphere::read(&xmp), ..meaning.picture(format, vec![texels]) })
}

type GainItem = (Gains, Coded);

/// A `tmap` item holds the gains, and names a base image and its gain map.
fn base_and_gain_map(file: &Arc<AvifImage>) -> Result<(AvifItem<'_>, Option<GainItem>)> {
    let primary = file.primary_item();
    for item in file.items().filter(|item| item.as_isobmff_item().item_type == *b"tmap") {
        if let [base, map] = file.derivation_sources(item.id())[..]
            && [base.id(), item.id()].contains(&primary.id())
        {
            // The first byte is a version of the item.
            let record = item.as_isobmff_item().payload.get(1..).unwrap_or_default();
            let map = Coded::new(file, &map)?;
            return Ok((base, Gains::from_iso(record)?.map(|gains| (gains, map))));
        }
    }
    Ok((primary, None))
}

fn transform(texels: Box<dyn Texels>, how: TransformativeProperty) -> Result<Box<dyn Texels>> {
    let orientation = match how {
        TransformativeProperty::CleanAperture(aperture) => return crop(texels, aperture),
        // Quarter turns against the clock.
        TransformativeProperty::Rotation(turns) => {
            Orientation::from_tag([1, 8, 3, 6][usize::from(turns % 4)])
        }
        TransformativeProperty::Mirror(0) => Orientation::FLIP_Y,
        TransformativeProperty::Mirror(_) => Orientation::FLIP_X,
    };
    Ok(orientation.apply(texels))
}

/// The aperture's offsets lead from the image's centre to its own.
fn crop(texels: Box<dyn Texels>, at: CleanAperture) -> Result<Box<dyn Texels>> {
    let fraction = |over: u32, under: u32| f64::from(over.cast_signed()) / f64::from(under);
    let span = |whole: u32, len: f64, offset: f64| {
        let (whole, len) = (f64::from(whole), len.round());
        let start = ((whole - len) / 2.0 + offset).floor();
        let fits = len >= 1.0 && start >= 0.0 && start + len <= whole;
        let outside = || Error::corrupt("the crop lies outside the image");
        fits.then_some((start as u32, len as u32)).ok_or_else(outside)
    };
    let (width, height) = texels.size();
    let x =
        span(width, fraction(at.width_n, at.width_d), fraction(at.horiz_off_n, at.horiz_off_d))?;
    let y =
        span(height, fraction(at.height_n, at.height_d), fraction(at.vert_off_n, at.vert_off_d))?;
    Ok(Box::new(Cropped { texels, corner: (x.0, y.0), size: (x.1, y.1) }))
}

/// One AV1 image, or a grid of them.
struct Coded {
    file: Arc<AvifImage>,
    id: u32,
    size: (u32, u32),
    codes: NclxColr,
}

impl Coded {
    fn new(file: &Arc<AvifImage>, item: &AvifItem<'_>) -> Result<Self> {
        let size = item.dimensions().ok_or_else(|| Error::corrupt("the image states no size"))?;
        let size = checked_size(size.width.into(), size.height.into())?;
        let tile = item.derivation_target_ids().first().copied().unwrap_or(item.id());
        let stream = file.av1_sequence_header(tile).map_err(explain)?.color;
        let stated = item.as_isobmff_item().properties.iter().find_map(|it| match it.kind {
            PropertyKind::Colour(ColourInformation::Nclx(codes)) => Some(codes),
            _ => None,
        });
        let codes = stated.unwrap_or(NclxColr {
            colour_primaries: stream.color_primaries.into(),
            transfer_characteristics: stream.transfer_characteristics.into(),
            matrix_coefficients: stream.matrix_coefficients.into(),
            full_range: stream.full_range,
        });
        Ok(Self { file: file.clone(), id: item.id(), size, codes })
    }

    fn decode(&self) -> Result<Frame> {
        Frame::new(av1::decode(&self.file, self.id, self.size)?, self.codes)
    }

    fn rgb8(&self) -> Result<(Vec<u8>, (u32, u32))> {
        let (frame, width) = (self.decode()?, self.size.0 as usize);
        let mut codes = zeroed(3 * width * self.size.1 as usize)?;
        let mut deep = vec![0; 3 * width];
        for (y, row) in codes.chunks_exact_mut(3 * width).enumerate() {
            frame.colors(y, &mut deep, 3);
            row.iter_mut().zip(&deep).for_each(|(code, &deep)| {
                *code = ((u32::from(deep) + 128) / 257) as u8;
            });
        }
        Ok((codes, self.size))
    }
}

struct Avif {
    color: Coded,
    alpha: Option<Coded>,
    /// In its codes, and not in linear light.
    is_premultiplied: bool,
    unpacker: Unpacker,
}

impl Texels for Avif {
    fn size(&self) -> (u32, u32) {
        self.color.size
    }

    fn format(&self) -> SampleFormat {
        self.unpacker.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let (color, alpha) =
            (self.color.decode()?, self.alpha.as_ref().map(Coded::decode).transpose()?);
        let ((width, height), channels) = (self.size(), 3 + usize::from(alpha.is_some()));
        let row_len = channels * width as usize;
        let mut jobs = bands(height, self.unpacker.encoding.band_rows(width));
        in_parallel(
            |_| Ok(jobs.next()),
            |(first, rows): (u32, u32), (samples, buffer): &mut (Vec<u16>, BandBuffer)| {
                samples.resize(rows as usize * row_len, 0);
                for (y, row) in (first as usize..).zip(samples.chunks_exact_mut(row_len)) {
                    color.colors(y, row, channels);
                    alpha.iter().for_each(|alpha| alpha.as_alpha(y, row, self.is_premultiplied));
                }
                let bytes = bytemuck::cast_slice(samples);
                sink(self.unpacker.unpack(bytes, 2 * row_len, first, (width, rows), buffer))
            },
        )
    }
}

fn explain(error: gamut_core::Error) -> Error {
    match error.kind() {
        gamut_core::ErrorKind::Unsupported => unsupported(format_args!("this AVIF file ({error})")),
        _ => Error::damaged("the AVIF data is truncated or damaged", error),
    }
}
