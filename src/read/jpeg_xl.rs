//! JPEG XL, through the `jxl-oxide` crate. Only the first frame is read.

use bytemuck::Pod;
use glam::{Mat3, Vec3};
use jxl_oxide::image::BitDepth;
use jxl_oxide::{AllocTracker, AuxBoxData, EnumColourEncoding, FrameBufferSample};
use jxl_oxide::{HdrType, ImageStream, JpegReconstructionStatus, JxlImage, RenderingIntent};

use super::ReadOptions;
use super::alpha::AlphaKind;
use super::color::Stated;
use super::gain::{Gained, Gains};
use super::layout::PhotoSphere;
use super::meaning::Meaning;
use super::picture::{Picture, checked_size, unsupported};
use super::rows::{Encoding, Scalar, Whole, zeroed};
use super::source::FileBytes;
use super::xmp::Xmp;
use crate::color::LUMINANCE;
use crate::color::curve::{WHITE_IN_HLG, WHITE_NITS};
use crate::{Error, Result};

/// The nits of 1 in XYB, the colour space of lossy files.
const XYB_NITS: f32 = 255.0;

/// Bounds what a small file can make the crate take before its size has been checked.
const MAX_HEADER_MEMORY: usize = 64 << 20;

/// What the crate may take for each sample of the image.
const MAX_SAMPLE_MEMORY: usize = 64;

pub(super) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let image = start(&source, MAX_HEADER_MEMORY + 2 * source.len() as usize)?;
    let size = checked_size(image.width().into(), image.height().into())?;
    if image.num_loaded_keyframes() == 0 {
        return Err(Error::truncated());
    }
    // Only the JPEG that this was packed from has its gain map.
    if image.jpeg_reconstruction_status() == JpegReconstructionStatus::Available {
        let mut original = Vec::new();
        with_room(&source, size, 3)?.reconstruct_jpeg(&mut original).map_err(damaged)?;
        let picture = super::jpeg::open(FileBytes::Memory(original.into()), options)?;
        return Ok(Picture { format: format!("JPEG XL of {}", picture.format), ..picture });
    }
    if image.pixel_format().has_black() {
        return Err(unsupported("a JPEG XL file in CMYK"));
    }
    let metadata = &image.image_header().metadata;
    let is_float = matches!(metadata.bit_depth, BitDepth::FloatSample { .. });
    let is_hdr = is_float || metadata.tone_mapping.intensity_target > XYB_NITS;
    // The crate would clip or tone-map such light on its way out of XYB.
    let stays_xyb = metadata.xyb_encoded && (is_hdr || image.hdr_type().is_some());
    let has_alpha = image.pixel_format().has_alpha();
    let (encoding, stated) = if stays_xyb {
        (Encoding::rgb(Scalar::Float, 3 + usize::from(has_alpha)), Stated::default())
    } else {
        let stated = match image.rendered_cicp() {
            Some([gamut, transfer, ..]) => Stated::from_cicp(gamut, transfer),
            None => Stated::from_icc(&image.rendered_icc()),
        };
        let scalar = if is_float { Scalar::Float } else { Scalar::U16 };
        let encoding = Encoding::rgb(scalar, image.pixel_format().channels());
        (encoding, Stated { holds_for_floats: true, ..stated })
    };
    let alpha = match metadata.ec_info.iter().find_map(|channel| channel.alpha_associated()) {
        Some(true) => AlphaKind::Premultiplied,
        _ => AlphaKind::Straight,
    };
    let mut meaning = Meaning::of(encoding, alpha, &stated, options)?;
    if stays_xyb && has_alpha && !is_float {
        meaning = meaning.with_alpha(alpha, options);
    }
    let photo_sphere = match image.aux_boxes().first_xml() {
        AuxBoxData::Data(xml) => PhotoSphere::read(&Xmp::read(Some(xml))),
        _ => None,
    };

    let gain_map = find_gain_map(&source)?;
    let channels = 3 + metadata.ec_info.len();
    let decode = move |rows: &mut [u8]| {
        let mut image = with_room(&source, size, channels)?;
        if stays_xyb {
            image.request_color_encoding(EnumColourEncoding::xyb(RenderingIntent::Relative));
        }
        let frame = image.render_frame(0).map_err(damaged)?;
        match (stays_xyb, is_float) {
            (true, _) => fill(frame.stream(), rows, from_xyb(&image)),
            (false, true) => fill::<f32>(frame.stream(), rows, |_| {}),
            (false, false) => fill::<u16>(frame.stream(), rows, |_| {}),
        }
    };
    let unpacker = meaning.unpacker(encoding, cfg!(target_endian = "big"));
    let texels = Box::new(Whole { size, unpacker, decode });
    let mut picture = Picture { photo_sphere, ..meaning.picture("JPEG XL", vec![texels]) };
    if let Some((gains, codestream)) = gain_map {
        let (base, decode) = (picture.layers.remove(0), move || gain_codes(&codestream));
        picture.layers.push(Box::new(Gained { base, gains, decode }));
        picture.format += " with a gain map";
    }
    Ok(picture)
}

/// The gains and the image of a `jhgm` box, which the crate passes over.
fn find_gain_map(source: &FileBytes) -> Result<Option<(Gains, Vec<u8>)>> {
    let (mut at, mut buffer) = (0, Vec::new());
    if source.bytes_at(0, 2, &mut buffer)? != [0, 0] {
        return Ok(None);
    }
    let number = |at, len: usize| -> Result<u64> {
        let mut bytes = [0; 8];
        source.read_at(at, &mut bytes[8 - len..]).map(|()| u64::from_be_bytes(bytes))
    };
    while at <= source.len().saturating_sub(8) {
        let (body, len) = match number(at, 4)? {
            0 => (at + 8, source.len() - at),
            1 => (at + 16, number(at + 8, 8)?),
            len => (at + 8, len),
        };
        let end = at.saturating_add(len).max(body);
        if source.bytes_at(at + 4, 4, &mut buffer)? == b"jhgm" {
            source.require(at, len)?;
            // After a version come the gains, a colour encoding and a profile, each with its length.
            let gains_len = number(body + 1, 2)?;
            let colors = body + 3 + gains_len;
            let profile = colors + 1 + number(colors, 1)?;
            let image = profile + 4 + number(profile, 4)?;
            let gains =
                Gains::from_iso(source.bytes_at(body + 3, gains_len as usize, &mut buffer)?)?;
            let image = source.bytes_at(image, end.saturating_sub(image) as usize, &mut buffer)?;
            return Ok(gains.map(|gains| (gains, image.into())));
        }
        at = end;
    }
    Ok(None)
}

fn gain_codes(codestream: &[u8]) -> Result<(Vec<u8>, (u32, u32))> {
    let source = FileBytes::Memory(codestream.into());
    let image = start(&source, MAX_HEADER_MEMORY + 2 * codestream.len())?;
    let size = checked_size(image.width().into(), image.height().into())?;
    if image.num_loaded_keyframes() == 0 {
        return Err(Error::truncated());
    }
    let frame = with_room(&source, size, 4)?.render_frame(0).map_err(damaged)?;
    let mut stream = frame.stream_no_alpha();
    let channels = stream.channels() as usize;
    let mut codes = zeroed::<u8>(size.0 as usize * size.1 as usize * channels)?;
    stream.write_to_buffer(&mut codes);
    let rgb = |texel: &[u8]| [0, 1, 2].map(|channel| texel[channel % channels]);
    Ok((codes.chunks_exact(channels).flat_map(rgb).collect(), size))
}

fn start(source: &FileBytes, memory: usize) -> Result<JxlImage> {
    let builder = JxlImage::builder().alloc_tracker(AllocTracker::with_limit(memory));
    builder.read(source.reader()).map_err(damaged)
}

/// Starts again, with the memory that decoding so many channels takes.
fn with_room(source: &FileBytes, (width, height): (u32, u32), channels: usize) -> Result<JxlImage> {
    let samples = width as usize * height as usize * channels;
    // The crate works in floats, and cannot fail gently if they do not fit.
    zeroed::<f32>(samples)?;
    start(source, MAX_HEADER_MEMORY + samples * MAX_SAMPLE_MEMORY)
}

/// `finish` is given whole texels.
fn fill<T: FrameBufferSample + Pod>(
    mut stream: ImageStream<'_>,
    rows: &mut [u8],
    finish: impl Fn(&mut [T]),
) -> Result<()> {
    let mut buffer = [T::zeroed(); 3 * 1024];
    for bytes in rows.chunks_mut(size_of_val(&buffer)) {
        let samples = &mut buffer[..bytes.len() / size_of::<T>()];
        if stream.write_to_buffer(samples) < samples.len() {
            return Err(Error::truncated());
        }
        finish(samples);
        bytes.copy_from_slice(bytemuck::cast_slice(samples));
    }
    Ok(())
}

/// To linear Rec.709, of any sign and size.
fn from_xyb(image: &JxlImage) -> impl Fn(&mut [f32]) {
    let metadata = &image.image_header().metadata;
    let peak = metadata.tone_mapping.intensity_target;
    let white = if image.hdr_type() == Some(HdrType::Pq) { WHITE_NITS as f32 } else { peak };
    let opsin = &metadata.opsin_inverse_matrix;
    let to_rgb = Mat3::from_cols_array_2d(&opsin.inv_mat).transpose() * (XYB_NITS / white);
    let bias = Vec3::from(opsin.opsin_bias);
    let root_of_bias = bias.map(libm::cbrtf);
    let is_hlg = image.hdr_type() == Some(HdrType::Hlg);
    let channels = 3 + usize::from(image.pixel_format().has_alpha());
    move |samples| {
        for texel in samples.chunks_exact_mut(channels) {
            let (x, y, b) = (texel[0], texel[1], texel[2]);
            let root = Vec3::new(y + x, y - x, b) - root_of_bias;
            let rgb = to_rgb * (root * root * root + bias);
            (if is_hlg { scene_light(rgb, peak) } else { rgb }).write_to_slice(texel);
        }
    }
}

/// The encoder has applied the gamma that BT.2100 gives an HLG display of so many nits.
fn scene_light(shown: Vec3, peak: f32) -> Vec3 {
    let gamma = 1.2 * libm::powf(1.111, libm::log2f(peak / 1000.0));
    let luminance = shown.dot(LUMINANCE.as_vec3()).max(1e-9);
    shown * libm::powf(luminance, 1.0 / gamma - 1.0) / WHITE_IN_HLG as f32
}

fn damaged(cause: Box<dyn std::error::Error + Send + Sync>) -> Error {
    Error::damaged("the JPEG XL data is truncated or damaged", std::io::Error::other(cause))
}
