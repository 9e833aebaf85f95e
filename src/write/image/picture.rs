//! PNG and JPEG: eight bits of sRGB, after a tone map.

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

use super::ToneMap;
use crate::color::to_srgb_f32;
use crate::{Error, Result};

const KNEE: f32 = 0.6;
const JPEG_QUALITY: u8 = 95;

impl ToneMap {
    pub(crate) fn apply(self, linear: f32) -> f32 {
        match self {
            Self::Shoulder if linear > KNEE => {
                1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (linear + 1.0 - 2.0 * KNEE)
            }
            Self::Reinhard => 1.0 - 1.0 / (1.0 + linear),
            _ => linear.min(1.0),
        }
    }
}

/// The byte of each linear value, by its exponent and ten bits of its mantissa.
pub(crate) struct ToneTable(Vec<u8>);

impl ToneTable {
    const DROPPED_BITS: u32 = 13;
    /// Below the first all is black, and above the second white.
    const RANGE: [u32; 2] = [(1.0f32 / 16384.0).to_bits(), 4096f32.to_bits()];

    pub fn new(tone_map: ToneMap) -> Self {
        let byte = |bits: u32| {
            let middle = f32::from_bits(bits + (1 << (Self::DROPPED_BITS - 1)));
            (to_srgb_f32(tone_map.apply(middle)) * 255.0 + 0.5) as u8
        };
        Self((Self::RANGE[0]..=Self::RANGE[1]).step_by(1 << Self::DROPPED_BITS).map(byte).collect())
    }

    pub fn byte(&self, linear: f32) -> u8 {
        let bits = linear.abs().to_bits().clamp(Self::RANGE[0], Self::RANGE[1]);
        self.0[((bits - Self::RANGE[0]) >> Self::DROPPED_BITS) as usize]
    }
}

pub(crate) fn png(rgb: &[u8], [width, height]: [u32; 2], comment: &str) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.add_text_chunk("Comment".into(), comment.into()).and_then(|()| {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(rgb).and_then(|()| writer.finish())
    });
    written.expect("the image has its size, and memory can be written to");
    file
}

pub(crate) fn jpeg(rgb: &[u8], [width, height]: [u32; 2], comment: &str) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
    let encoded = encoder.encode(rgb, width, height, ExtendedColorType::Rgb8);
    encoded.map_err(|error| Error::invalid(format!("JPEG cannot hold this ({error}); use PNG")))?;
    // JFIF's segment has to stay the first.
    let end_of_first = 4 + usize::from(u16::from_be_bytes([file[4], file[5]]));
    let marker = [[0xff, 0xfe], (comment.len() as u16 + 2).to_be_bytes()];
    file.splice(end_of_first..end_of_first, marker.concat().into_iter().chain(comment.bytes()));
    Ok(file)
}
