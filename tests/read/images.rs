//! Image files: Radiance and PFM put together by hand, and the others from their crates' encoders.

use std::io::Cursor;

use exr::meta::attribute::EnvironmentMap;
use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
use tiff::encoder::{Compression, TiffEncoder, colortype};

use super::containers::srgb;

pub const ORIENTATIONS: [[&str; 2]; 8] = [
    ["-Y", "+X"],
    ["-Y", "-X"],
    ["+Y", "+X"],
    ["+Y", "-X"],
    ["+X", "-Y"],
    ["+X", "+Y"],
    ["-X", "-Y"],
    ["-X", "+Y"],
];

pub const PLAIN_HEADER: &str = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coding {
    Flat,
    OldRuns,
    Runs,
}

/// Linear texels in rows from the top.
#[derive(Clone)]
pub struct Picture {
    pub width: u32,
    pub texels: Vec<[f32; 3]>,
}

pub fn rgbe(rgb: [f32; 3]) -> [u8; 4] {
    let peak = rgb.into_iter().fold(0.0, f32::max);
    let exponent = (peak * 1.004).log2().floor() + 129.0;
    let [r, g, b] = rgb.map(|value| (value / (exponent - 136.0).exp2()).round() as u8);
    if peak == 0.0 { [0; 4] } else { [r, g, b, exponent as u8] }
}

pub fn scan_line(texels: &[[u8; 4]], coding: Coding) -> Vec<u8> {
    let mut line = Vec::new();
    match coding {
        Coding::Flat => line.extend(texels.as_flattened()),
        Coding::OldRuns => {
            for run in texels.chunk_by(|a, b| a == b) {
                line.extend(run[0]);
                let repeats = run.len() - 1;
                let digits = [repeats, repeats >> 8].into_iter().filter(|&rest| rest > 0);
                line.extend(digits.flat_map(|digit| [1, 1, 1, digit as u8]));
            }
        }
        Coding::Runs => {
            line.extend([[2, 2], (texels.len() as u16).to_be_bytes()].as_flattened());
            for plane in 0..4 {
                for part in Vec::from_iter(texels.iter().map(|texel| texel[plane])).chunks(127) {
                    let same = part.iter().take_while(|&&sample| sample == part[0]).count();
                    line.extend([128 + same as u8, part[0]]);
                    line.extend((same < part.len()).then_some((part.len() - same) as u8));
                    line.extend(&part[same..]);
                }
            }
        }
    }
    line
}

impl Picture {
    pub fn height(&self) -> u32 {
        self.texels.len() as u32 / self.width
    }

    pub fn hdr(&self) -> Vec<u8> {
        self.radiance(PLAIN_HEADER, ORIENTATIONS[0], Coding::Runs)
    }

    /// `axes` are the one across the scan lines and the one along them. X points right and Y up.
    pub fn radiance(&self, header: &str, axes: [&str; 2], coding: Coding) -> Vec<u8> {
        let offsets = |axis: &str| {
            let (len, stride) =
                if axis.ends_with('X') { (self.width, 1) } else { (self.height(), self.width) };
            let backward = matches!(axis, "-X" | "+Y");
            Vec::from_iter((0..len).map(|i| stride * if backward { len - 1 - i } else { i }))
        };
        let [across, along] = axes.map(offsets);
        let end = if header.ends_with("\r\n") { "\r\n" } else { "\n" };
        let size = format!("{} {} {} {}{end}", axes[0], across.len(), axes[1], along.len());
        let line = |start: &u32| {
            let texels = along.iter().map(|offset| rgbe(self.texels[(start + offset) as usize]));
            scan_line(&Vec::from_iter(texels), coding)
        };
        header.bytes().chain(size.bytes()).chain(across.iter().flat_map(line)).collect()
    }

    pub fn pfm(&self, big_endian: bool) -> Vec<u8> {
        let (scale, bytes): (_, fn(f32) -> [u8; 4]) =
            if big_endian { ("1.0", f32::to_be_bytes) } else { ("-1.0", f32::to_le_bytes) };
        let header = format!("PF\n{} {}\n{scale}\n", self.width, self.height());
        let values = self.texels.chunks(self.width as usize).rev().flatten().flatten();
        header.bytes().chain(values.copied().flat_map(bytes)).collect()
    }

    pub fn srgb8(&self) -> Vec<u8> {
        self.texels.iter().flatten().map(|&value| (srgb(value) * 255.0).round() as u8).collect()
    }

    pub fn srgb16(&self) -> Vec<u16> {
        self.texels.iter().flatten().map(|&value| (srgb(value) * 65535.0).round() as u16).collect()
    }

    /// The codes are those of the sRGB curve, whatever `label` makes the file say.
    pub fn png(&self, deep: bool, label: impl FnOnce(&mut png::Info)) -> Vec<u8> {
        let mut info = png::Info::with_size(self.width, self.height());
        info.color_type = png::ColorType::Rgb;
        info.bit_depth = if deep { png::BitDepth::Sixteen } else { png::BitDepth::Eight };
        label(&mut info);
        let codes = if deep {
            self.srgb16().into_iter().flat_map(u16::to_be_bytes).collect()
        } else {
            self.srgb8()
        };
        let mut file = Vec::new();
        let encoder = png::Encoder::with_info(&mut file, info).unwrap();
        encoder.write_header().unwrap().write_image_data(&codes).unwrap();
        file
    }

    /// With an application segment of each marker and content.
    pub fn jpeg_with(&self, segments: &[(u8, &[u8])]) -> Vec<u8> {
        let jpeg = self.jpeg();
        let segment = |&(marker, content): &(u8, &[u8])| {
            [&[0xff, marker][..], &(content.len() as u16 + 2).to_be_bytes(), content].concat()
        };
        [&jpeg[..2], &segments.iter().flat_map(segment).collect::<Vec<_>>(), &jpeg[2..]].concat()
    }

    pub fn bitmap(&self, format: image::ImageFormat) -> Vec<u8> {
        let mut file = std::io::Cursor::new(Vec::new());
        let image = image::RgbImage::from_raw(self.width, self.height(), self.srgb8()).unwrap();
        image.write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    pub fn jpeg(&self) -> Vec<u8> {
        jpeg(self.width, &self.srgb8())
    }

    pub fn tiff(&self, is_float: bool, compression: Compression) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(compression);
        let (width, height) = (self.width, self.height());
        if is_float {
            encoder.write_image::<colortype::RGB32Float>(width, height, self.texels.as_flattened())
        } else {
            encoder.write_image::<colortype::RGB16>(width, height, &self.srgb16())
        }
        .unwrap();
        file.into_inner()
    }

    pub fn exr(&self, is_cube: bool) -> Vec<u8> {
        let width = self.width as usize;
        let texel = |Vec2(x, y): Vec2<usize>| <(f32, f32, f32)>::from(self.texels[y * width + x]);
        let mut image =
            Image::from_channels((width, self.height() as usize), SpecificChannels::rgb(texel));
        image.layer_data.attributes.environment_map = is_cube.then_some(EnvironmentMap::Cube);
        let mut file = Cursor::new(Vec::new());
        image.write().non_parallel().to_buffered(&mut file).unwrap();
        file.into_inner()
    }
}

/// A JPEG's segment of XMP, around the attributes and the elements of one description.
pub fn xmp_segment(attributes: &str, elements: &str) -> Vec<u8> {
    format!("http://ns.adobe.com/xap/1.0/\0{}", xmp(attributes, elements)).into()
}

pub fn xmp(attributes: &str, elements: &str) -> String {
    format!(
        "<?xpacket begin='\u{feff}'?><x:xmpmeta xmlns:x='adobe:ns:meta/'>\n\
         <rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\n\
         <rdf:Description {attributes}>{elements}</rdf:Description></rdf:RDF></x:xmpmeta>\0"
    )
}

/// An 8-bit PNG of these codes.
pub fn png_of(width: u32, color: png::ColorType, codes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let height = codes.len() / color.samples() / width as usize;
    let mut encoder = png::Encoder::new(&mut file, width, height as u32);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(codes).unwrap();
    file
}

/// A PNG with one more chunk, after its header or before its end.
pub fn with_chunk(png: &[u8], kind: &[u8; 4], content: &[u8], is_last: bool) -> Vec<u8> {
    let (body, at) = ([kind, content].concat(), if is_last { png.len() - 12 } else { 33 });
    let [length, checksum] = [content.len() as u32, crc32fast::hash(&body)].map(u32::to_be_bytes);
    [&png[..at], &length, &body, &checksum, &png[at..]].concat()
}

pub fn jpeg(width: u32, rgb: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 100);
    encoder
        .encode(rgb, width, rgb.len() as u32 / 3 / width, image::ExtendedColorType::Rgb8)
        .unwrap();
    file
}
