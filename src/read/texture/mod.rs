//! GPU texture containers. Only the largest mip is read, and each layer of an array is a probe.

pub(super) mod dds;
pub(super) mod ktx1;
pub(super) mod ktx2;
mod zstd;

use std::sync::Arc;

use super::ReadOptions;
use super::color::{Curve, Stated};
use super::picture::{MAX_FACE_SIZE, MAX_HEADER_BYTES, Picture};
use super::picture::{checked_size, header_too_long, too_large, unsupported};
use super::rows::{Encoding, Orientation, Stored, Unpacker};
use super::source::Source;
use crate::texels::Texels;
use crate::{Error, ErrorKind, Layout, Result, Warning, WarningKind};

const MAX_LAYERS: u32 = 65536;

/// A container's counts, where 0 stands for 1.
struct Counts {
    width: u32,
    height: u32,
    depth: u32,
    layers: u32,
    faces: u32,
}

/// What a container holds.
struct Texture {
    container: &'static str,
    /// The size of one face.
    size: (u32, u32),
    layers: u32,
    faces: u32,
    encoding: Encoding,
    big_endian: bool,
    stated: Stated,
    /// Tools put sRGB pictures into 8-bit formats that are called linear, unless they are told not to.
    is_linear_by_default: bool,
    /// Of a 2D map. A GPU samples a cube's faces as they are stored.
    orientation: Orientation,
}

impl Texture {
    fn new(
        container: &'static str,
        counts: Counts,
        (encoding, curve): (Encoding, Option<Curve>),
        options: &ReadOptions,
    ) -> Result<Self> {
        let Counts { width, height, depth, layers, faces } = counts;
        let size = checked_size(width.into(), height.into())?;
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
        let is_8_bit = encoding.is_integer() && encoding.largest_code() == 255;
        let is_linear_by_default = is_8_bit && curve == Some(Curve::Linear);
        let stated = Stated { curve, ..Stated::default() };
        let orientation = Orientation::UPRIGHT;
        Ok(Self {
            container,
            size,
            layers,
            faces,
            encoding,
            big_endian: false,
            stated,
            is_linear_by_default,
            orientation,
        })
    }

    fn images(&self) -> u64 {
        u64::from(self.layers * self.faces)
    }

    fn unpacker(&self, options: &ReadOptions) -> Unpacker {
        let curve = self.stated.curve_for(self.encoding, options);
        Unpacker::new(self.encoding, self.big_endian, curve.as_ref())
    }

    /// The picture of images that start at `start`, `image_stride` bytes apart.
    fn stored<'a>(
        self,
        source: Source<'a>,
        start: u64,
        image_stride: u64,
        row_stride: usize,
        options: &ReadOptions,
    ) -> Result<Picture<'a>> {
        let last_row = (self.encoding.stored_rows(self.size.1) as u64 - 1) * row_stride as u64;
        let last_image = (self.images() - 1) * image_stride;
        source
            .require(start, last_image + last_row + self.encoding.row_bytes(self.size.0) as u64)?;
        let (source, unpacker) = (Arc::new(source), self.unpacker(options));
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
        Ok(self.picture(layers, options))
    }

    fn picture<'a>(self, layers: Vec<Box<dyn Texels + 'a>>, options: &ReadOptions) -> Picture<'a> {
        let format = format!("{} ({})", self.container, self.encoding);
        let picture = if self.faces == 6 {
            Picture { layout: Some(Layout::Cube), ..Picture::of_layers(format, layers) }
        } else {
            let upright = layers.into_iter().map(|texels| self.orientation.apply(texels));
            Picture::of_layers(format, upright.collect())
        };
        let doubtful = self.is_linear_by_default && options.color_space.is_none();
        let mut picture = self.stated.label(picture, self.encoding, options);
        if doubtful {
            let message = "the format is not an sRGB one, so texels count as linear, as a GPU samples them; pass --color-space srgb if they hold an ordinary picture, or linear-rec709 to confirm";
            picture.warnings.push(Warning::new(WarningKind::IgnoredMetadata, message));
        }
        picture
    }
}

/// An array with only the layer of this number left in it.
pub(super) fn keep_layer<'a>(mut picture: Picture<'a>, number: &str) -> Result<Picture<'a>> {
    let count = picture.layers.len();
    let Some(index) = number.parse().ok().filter(|&index| index < count) else {
        return Err(Error::invalid(format!(
            "there is no layer {number:?}; give --layer a number from 0 to {}",
            count - 1
        )));
    };
    picture.layers = vec![picture.layers.swap_remove(index)];
    Ok(picture)
}

fn word(bytes: [u8; 4], big_endian: bool) -> u32 {
    if big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) }
}

fn read_words<const N: usize>(source: &Source, offset: u64, big_endian: bool) -> Result<[u32; N]> {
    let mut words = [[0; 4]; N];
    source.read_at(offset, words.as_flattened_mut())?;
    Ok(words.map(|bytes| word(bytes, big_endian)))
}

/// Finds `KTXorientation` among either version's keys: "S=r,T=d" in the first, "rd" in the second.
fn ktx_orientation(source: &Source, start: u64, len: u32, big_endian: bool) -> Result<Orientation> {
    if u64::from(len) > MAX_HEADER_BYTES {
        return Err(header_too_long());
    }
    let mut buffer = Vec::new();
    let mut rest = source.bytes_at(start, len as usize, &mut buffer)?;
    while let Some((&len, after)) = rest.split_first_chunk() {
        let len = word(len, big_endian) as usize;
        let Some(entry) = after.get(..len) else { break };
        if let Some(value) = entry.strip_prefix(b"KTXorientation\0") {
            let (flip_x, flip_y) = (value.contains(&b'l'), value.contains(&b'u'));
            return Ok(Orientation { flip_x, flip_y, transpose: false });
        }
        rest = after.get(len.next_multiple_of(4)..).unwrap_or_default();
    }
    Ok(Orientation::UPRIGHT)
}
