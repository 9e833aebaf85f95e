//! GPU texture containers. One mip is read at a time, and each layer of an array is a probe.

pub(super) mod babylon;
#[cfg(feature = "basis")]
mod basis;
mod compressed;
pub(super) mod dds;
pub(super) mod ktx1;
pub(super) mod ktx2;

use std::sync::Arc;

use super::ReadOptions;
use super::alpha::{AlphaKind, Decode, PACKINGS};
use super::color::Stated;
use super::meaning::Meaning;
use super::picture::{Layers, MAX_FACE_SIZE, MAX_HEADER_BYTES, Picture};
use super::picture::{checked_size, header_too_long, too_large, unsupported};
use super::rows::{Encoding, Orientation, Stored, Swizzle, Unpacker};
use super::source::FileBytes;
use crate::color::Curve;
use crate::texels::Texels;
use crate::{Error, ErrorKind, Layout, Result, Setting, message};

const MAX_LAYERS: u32 = 65536;

/// A container's counts, where 0 stands for 1.
struct Counts {
    width: u32,
    height: u32,
    depth: u32,
    layers: u32,
    faces: u32,
    mips: u32,
}

/// What a container says of its texels.
struct TexelType {
    encoding: Encoding,
    stated: Stated,
    alpha: AlphaKind,
    /// Whether the format could have said sRGB and does not. Most such textures hold sRGB pictures
    /// all the same, which a GPU would sample as linear.
    is_unmarked: bool,
}

impl TexelType {
    /// For a format that names no colour space.
    fn plain(encoding: Encoding) -> Self {
        Self { encoding, stated: Stated::default(), alpha: AlphaKind::Straight, is_unmarked: false }
    }

    /// For one of a family whose 8-bit formats come with and without "sRGB".
    fn marked(encoding: Encoding, is_srgb: bool) -> Self {
        let curve = Some(if is_srgb { Curve::SRGB } else { Curve::Linear });
        let is_unmarked = !is_srgb && encoding.is_integer() && encoding.largest_code() == 255;
        Self { stated: Stated { curve, ..Stated::default() }, is_unmarked, ..Self::plain(encoding) }
    }

    fn meaning(&self, options: &ReadOptions) -> Result<Meaning> {
        let has_alpha = self.encoding.alpha().is_some();
        let is_packed = has_alpha && options.decode.and_then(Decode::curve).is_some();
        if self.is_unmarked && options.color_space.is_none() && !is_packed {
            let packed = has_alpha.then(|| {
                message!(", or ", Setting::Decode.to(PACKINGS), " if its alpha packs HDR")
            });
            return Err(Error::ambiguous(message!(
                "its 8-bit format is not an sRGB one, though most such textures hold sRGB; pass ",
                Setting::ColorSpace.to(["srgb"]),
                " for an ordinary picture, ",
                Setting::ColorSpace.to(["linear-rec709"]),
                " to read it as a GPU does",
                packed.unwrap_or_default()
            )));
        }
        Meaning::of(self.encoding, self.alpha, &self.stated, options)
    }
}

/// What a container holds.
struct Texture {
    container: &'static str,
    /// The size of one face of the mip that is read.
    size: (u32, u32),
    layers: u32,
    faces: u32,
    encoding: Encoding,
    big_endian: bool,
    meaning: Meaning,
    swizzle: Option<Swizzle>,
    /// Of a 2D map. A GPU samples a cube's faces as they are stored.
    orientation: Orientation,
}

impl Texture {
    fn new(
        container: &'static str,
        counts: Counts,
        texel: TexelType,
        options: &ReadOptions,
    ) -> Result<Self> {
        let Counts { width, height, depth, layers, faces, mips } = counts;
        let size = mip_size(checked_size(width.into(), height.into())?, options.mip);
        if options.mip >= mips.max(1) {
            return Err(no_such_mip(options.mip));
        }
        let (layers, faces) = match (layers.max(1), faces.max(1)) {
            // Some engines keep a cube as an array of six plain images.
            (layers, 1) if options.layout == Some(Layout::Cube) && layers.is_multiple_of(6) => {
                (layers / 6, 6)
            }
            counts => counts,
        };
        if depth > 1 {
            return Err(unsupported("a volume texture"));
        }
        if !matches!(faces, 1 | 6) || faces == 6 && width != height {
            return Err(Error::new(
                ErrorKind::Layout,
                format!(
                    "a cube has 6 square faces, but this one has {faces} of {width}×{height}; export it again"
                ),
            ));
        }
        if faces == 6 && width > MAX_FACE_SIZE {
            return Err(too_large(width.into(), height.into()));
        }
        if layers > MAX_LAYERS {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("{layers} layers are past the limit of {MAX_LAYERS}; split the array"),
            ));
        }
        Ok(Self {
            container,
            size,
            layers,
            faces,
            encoding: texel.encoding,
            big_endian: false,
            meaning: texel.meaning(options)?,
            swizzle: None,
            orientation: Orientation::UPRIGHT,
        })
    }

    fn images(&self) -> u64 {
        u64::from(self.layers * self.faces)
    }

    fn unpacker(&self) -> Unpacker {
        let mut unpacker = self.meaning.unpacker(self.encoding, self.big_endian);
        unpacker.swizzle = self.swizzle;
        unpacker
    }

    /// The picture of images that start at `start`, `image_stride` bytes apart.
    fn stored<'a>(
        self,
        source: FileBytes<'a>,
        start: u64,
        image_stride: u64,
        row_stride: usize,
    ) -> Result<Picture<'a>> {
        let last_row = (self.encoding.stored_rows(self.size.1) as u64 - 1) * row_stride as u64;
        let last_image = (self.images() - 1) * image_stride;
        source
            .require(start, last_image + last_row + self.encoding.row_bytes(self.size.0) as u64)?;
        let (source, unpacker) = (Arc::new(source), self.unpacker());
        let layer = |layer| {
            let images = layer * self.faces..(layer + 1) * self.faces;
            Box::new(Stored {
                source: source.clone(),
                offsets: images.map(|image| start + u64::from(image) * image_stride).collect(),
                size: self.size,
                stride: row_stride,
                unpacker: unpacker.clone(),
            }) as Box<dyn Texels + 'a>
        };
        let layers = (0..self.layers).map(layer).collect();
        Ok(self.picture(layers))
    }

    fn picture(self, layers: Layers<'_>) -> Picture<'_> {
        let format = format!("{} ({})", self.container, self.encoding);
        if self.faces == 6 {
            return Picture { layout: Some(Layout::Cube), ..self.meaning.picture(format, layers) };
        }
        let upright = layers.into_iter().map(|texels| self.orientation.apply(texels));
        self.meaning.picture(format, upright.collect())
    }
}

fn mip_size((width, height): (u32, u32), mip: u32) -> (u32, u32) {
    ((width >> mip).max(1), (height >> mip).max(1))
}

fn no_such_mip(mip: u32) -> Error {
    Error::corrupt(format!("the texture has no mip {mip}"))
}

/// An array with only the layer of this number left in it.
pub(super) fn keep_layer<'a>(mut picture: Picture<'a>, number: &str) -> Result<Picture<'a>> {
    let count = picture.layers.len();
    let Some(index) = number.parse().ok().filter(|&index| index < count) else {
        let last = count - 1;
        return Err(Error::invalid(message!(
            "there is no layer {number:?}; give ",
            Setting::Layer.set(),
            " a number from 0 to {last}"
        )));
    };
    picture.layers = vec![picture.layers.swap_remove(index)];
    Ok(picture)
}

fn word(bytes: [u8; 4], big_endian: bool) -> u32 {
    if big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) }
}

fn read_words<const N: usize>(
    source: &FileBytes,
    offset: u64,
    big_endian: bool,
) -> Result<[u32; N]> {
    let mut words = [[0; 4]; N];
    source.read_at(offset, words.as_flattened_mut())?;
    Ok(words.map(|bytes| word(bytes, big_endian)))
}

/// The key and value data of either version of KTX.
struct Keys {
    bytes: Vec<u8>,
    big_endian: bool,
}

impl Keys {
    fn read(source: &FileBytes, start: u64, len: u32, big_endian: bool) -> Result<Self> {
        if u64::from(len) > MAX_HEADER_BYTES {
            return Err(header_too_long());
        }
        Ok(Self {
            bytes: source.bytes_at(start, len as usize, &mut Vec::new())?.into(),
            big_endian,
        })
    }

    /// `key` ends with its NUL.
    fn value(&self, key: &[u8]) -> Option<&[u8]> {
        let mut rest = self.bytes.as_slice();
        loop {
            let (&len, after) = rest.split_first_chunk()?;
            let len = word(len, self.big_endian) as usize;
            if let Some(value) = after.get(..len)?.strip_prefix(key) {
                return Some(value);
            }
            rest = after.get(len.next_multiple_of(4)..)?;
        }
    }

    /// The value is such as "S=r,T=d" in the first version, and "rd" in the second.
    fn orientation(&self) -> Orientation {
        let value = self.value(b"KTXorientation\0").unwrap_or_default();
        Orientation {
            flip_x: value.contains(&b'l'),
            flip_y: value.contains(&b'u'),
            transpose: false,
        }
    }
}
