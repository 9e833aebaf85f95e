//! The option structs. Each grows only at its end, and by whole pointers' worth, so that no new
//! member lies in an older header's padding.

use std::ffi::c_void;
use std::num::NonZeroUsize;

use super::arguments::{Growable, Text, items};
use crate::lights::Clamp;
use crate::write::{Convention, Engine};
use crate::{Adjustments, BakeOptions, DeviceOptions, Edits, Error, Pixels, ReadOptions, Result};

/// Where a baker works.
#[repr(C)]
pub struct ShbakeDeviceOptions {
    /// sizeof(ShbakeDeviceOptions)
    pub size: usize,
    /// "auto" (the default), "gpu", or "cpu", which gives the same bytes on every machine.
    pub device: Text,
    /// A part of the name of the GPU to use.
    pub adapter: Text,
    /// The default is one for each core.
    pub threads: u32,
    /// Not 0 to do without the GPU's subgroup operations.
    pub no_subgroups: u32,
}

/// How a map is read, and what is done to its light.
#[repr(C)]
pub struct ShbakeOptions {
    /// sizeof(ShbakeOptions)
    pub size: usize,
    /// Such as "panorama", "cross" or "angular". The default follows from the file and its shape.
    pub layout: Text,
    /// Such as "srgb" or "acescg". The default is what the file states or implies.
    pub color_space: Text,
    /// The EXR layer or part to read.
    pub layer: Text,
    /// The width of a sinc^4 window, such as "4.5", or "cmgen" for the one that cmgen would choose.
    pub window: Text,
    /// From 1 to 8. The default, 3, gives nine coefficients.
    pub bands: u32,
    /// Not 0 to fail on NaN and infinite texels, in place of a warning.
    pub strict: u32,
    /// A limit on each texel's luminance.
    pub clamp: f32,
    /// A limit at the luminance that this percentage of the sphere does not exceed.
    pub clamp_percentile: f32,
    /// Not 0 to move the sun out of the coefficients, for shbake_lighting_sun.
    pub extract_sun: u32,
    /// In stops.
    pub exposure: f32,
    /// Yaw, pitch and roll in degrees. A yaw of 90 moves a light from +X to -Z.
    pub rotate: [f32; 3],
    /// Not 0 to scale the bands above 0 just enough that irradiance is never negative.
    pub dering: u32,
    /// What integer alpha means: "opaque", "over-black", "rgbm:RANGE", "rgbd", "rgbe" or "rgbp".
    pub decode: Text,
    /// "fill" or "limit", for a map whose NaN and infinite texels can be read in both ways.
    pub bad_texels: Text,
    /// Up to so many compact lights are moved out, at most 16, for shbake_lighting_nth_sun.
    pub suns: u32,
    /// Not 0 to use `sun_near`.
    pub has_sun_near: u32,
    /// The azimuth and the elevation, in degrees, within 15 of which the sun is in the stored map.
    pub sun_near: [f32; 2],
    /// Not 0 to use `sun_azimuth`.
    pub has_sun_azimuth: u32,
    /// The map is turned about +Y until its sun is at this yaw from +X.
    pub sun_azimuth: f32,
    /// A factor for each channel.
    pub tint: [f32; 3],
    /// Not 0 to use `ground`.
    pub has_ground: u32,
    /// An albedo. All below the horizon becomes albedo * E(+Y) / pi.
    pub ground: [f32; 3],
    /// The luminance that E(+Y), with the suns, is scaled to.
    pub normalize: f32,
}

/// The meaning of numbers and directions: an engine's, or the other three members'. The default is
/// radiance in a right-handed frame with +Y up.
#[repr(C)]
pub struct ShbakeConvention {
    /// sizeof(ShbakeConvention)
    pub size: usize,
    /// Such as "unity", "three" or "filament".
    pub engine: Text,
    /// Your x, y and z in terms of shbake's, such as "x,-z,y".
    pub axes: Text,
    /// "radiance", "irradiance", "diffuse" or "polynomial".
    pub quantity: Text,
    /// Not 0 to negate the coefficients of odd order.
    pub condon_shortley: usize,
}

/// Interleaved linear texels, in rows from top to bottom. Alpha is ignored. Six faces one after
/// another, in the order +X -X +Y -Y +Z -Z, are an image six times as high as it is wide.
#[repr(C)]
pub struct ShbakePixels {
    /// sizeof(ShbakePixels)
    pub size: usize,
    /// The first sample, aligned as its type.
    pub data: *const c_void,
    /// The bytes from one row's start to the next. The default is no padding.
    pub row_bytes: usize,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// 3 or 4.
    pub channels: u32,
    /// 32 for floats, or 16 for half floats.
    pub bits: u32,
}

impl Growable for ShbakeDeviceOptions {}
impl Growable for ShbakeConvention {}
impl Growable for ShbakePixels {}

/// cbindgen:ignore
impl Growable for ShbakeOptions {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, decode);
}

impl ShbakeDeviceOptions {
    pub(super) fn device(&self) -> Result<DeviceOptions> {
        Ok(DeviceOptions {
            device: self.device.parse("device")?.unwrap_or_default(),
            adapter: self.adapter.get("adapter")?.map(Into::into),
            no_subgroups: self.no_subgroups != 0,
            threads: NonZeroUsize::new(self.threads as usize),
            ..DeviceOptions::default()
        })
    }
}

impl ShbakeOptions {
    pub(super) fn read(&self) -> Result<ReadOptions> {
        Ok(ReadOptions {
            layout: self.layout.parse("layout")?,
            color_space: self.color_space.parse("color_space")?,
            layer: self.layer.get("layer")?.map(Into::into),
            strict: self.strict != 0,
            decode: self.decode.parse("decode")?,
            bad_texels: self.bad_texels.parse("bad_texels")?,
            ..ReadOptions::default()
        })
    }

    pub(super) fn bake(&self) -> Result<BakeOptions> {
        let clamp = match (self.clamp, self.clamp_percentile) {
            (0.0, 0.0) => None,
            (luminance, 0.0) => Some(Clamp::Luminance(luminance)),
            (0.0, percentile) => Some(Clamp::Percentile(percentile)),
            _ => {
                return Err(Error::invalid(
                    "`clamp` and `clamp_percentile` are both set; keep one",
                ));
            }
        };
        let bands =
            if self.bands == 0 { BakeOptions::default().bands } else { self.bands as usize };
        let edits = Edits {
            extract_sun: self.extract_sun != 0,
            suns: (self.suns != 0).then_some(self.suns),
            sun_near: (self.has_sun_near != 0).then_some(self.sun_near),
            clamp,
            rotate: self.rotate,
            sun_azimuth: (self.has_sun_azimuth != 0).then_some(self.sun_azimuth),
            tint: (self.tint != [0.0; 3]).then_some(self.tint),
            ground: (self.has_ground != 0).then_some(self.ground),
            normalize: (self.normalize != 0.0).then_some(self.normalize),
            exposure: self.exposure,
        };
        Ok(BakeOptions { bands, edits })
    }

    pub(super) fn adjustments(&self) -> Result<Adjustments> {
        let (dering, window) = (self.dering != 0, self.window.parse("window")?);
        Ok(Adjustments { dering, window, ..Adjustments::default() })
    }
}

impl ShbakeConvention {
    pub(super) fn convention(&self) -> Result<Convention> {
        let (axes, quantity) = (self.axes.parse("axes")?, self.quantity.parse("quantity")?);
        let signed = self.condon_shortley != 0;
        match self.engine.parse::<Engine>("engine")? {
            None => Ok(Convention::custom(
                axes.unwrap_or_default(),
                quantity.unwrap_or_default(),
                signed,
            )),
            Some(engine) if axes.is_none() && quantity.is_none() && !signed => Ok(engine.into()),
            Some(_) => Err(Error::invalid(
                "`engine` decides the axes, the quantity and the signs; set it alone",
            )),
        }
    }
}

impl ShbakePixels {
    /// # Safety
    /// `data` is NULL or holds the rows that the other members describe, for `'a`.
    pub(super) unsafe fn pixels<'a>(&self) -> Result<Pixels<'a>> {
        let Self { width, height, channels, bits, .. } = *self;
        if !matches!((channels, bits), (3 | 4, 16 | 32)) {
            return Err(Error::invalid(format!(
                "pixels of {channels} channels and {bits} bits cannot be read; give 3 or 4 \
                 channels of 16 or 32 bits"
            )));
        }
        let (sample_bytes, row) =
            (bits as usize / 8, (width as usize).saturating_mul(channels as usize));
        if !self.row_bytes.is_multiple_of(sample_bytes) {
            return Err(Error::invalid(format!(
                "`row_bytes` must be a multiple of {sample_bytes}"
            )));
        }
        let stride = if self.row_bytes == 0 { row } else { self.row_bytes / sample_bytes };
        let length = match height as usize {
            0 => 0,
            rows => stride.saturating_mul(rows - 1).saturating_add(row),
        };
        // SAFETY: the caller's promise.
        let pixels = unsafe {
            match (channels, bits) {
                (3, 32) => Pixels::rgb_f32(width, height, items(self.data.cast(), length, "data")?),
                (_, 32) => {
                    Pixels::rgba_f32(width, height, items(self.data.cast(), length, "data")?)
                }
                (3, _) => Pixels::rgb_f16(width, height, items(self.data.cast(), length, "data")?),
                _ => Pixels::rgba_f16(width, height, items(self.data.cast(), length, "data")?),
            }
        };
        Ok(pixels.with_row_stride(stride))
    }
}
