//! The attributes that say where a part's texels are and what they mean.
//!
//! `exr` parses each value. The walk over the attributes is ours, because `exr` drops the number of
//! a compression that it does not know, and would parse previews and other values that no bake needs.

use std::io::{self, BufRead, Read};

use exr::io::{Data, PeekRead};
use exr::math::Vec2;
use exr::meta::Requirements;
use exr::meta::attribute::{
    self, ChannelDescription, ChannelList, EnvironmentMap, IntegerBounds, TileDescription,
};

use crate::color::primaries::{self, Chromaticities};
use crate::read::picture::MAX_HEADER_BYTES;
use crate::read::source::FileBytes;
use crate::{Error, ErrorKind, Result};

pub(super) struct Header {
    pub parts: Vec<ExrPart>,
    /// Whether each chunk starts with the number of its part.
    pub multipart: bool,
    /// Where the first part's table of offsets starts.
    pub end: u64,
}

#[derive(Default)]
pub(super) struct ExrPart {
    pub name: String,
    pub channels: Vec<ChannelDescription>,
    pub compression: u8,
    pub data_window: IntegerBounds,
    pub display_window: IntegerBounds,
    pub tile_size: Option<Vec2<usize>>,
    pub deep: bool,
    /// The length of the table of offsets, which only files with several parts have to state.
    pub chunk_count: u32,
    pub environment: Option<EnvironmentMap>,
    pub primaries: Option<Chromaticities>,
    /// The Color Interop Forum's name for the colour space, which newer writers state instead.
    pub color_interop_id: Option<String>,
}

pub(super) fn read(source: &FileBytes<'_>) -> Result<Header> {
    let mut input = source.reader().take(MAX_HEADER_BYTES);
    let parts = read_parts(&mut input);
    let end = MAX_HEADER_BYTES - input.limit();
    match parts {
        Ok((parts, multipart)) => Ok(Header { parts, multipart, end }),
        Err(_) if end == MAX_HEADER_BYTES => Err(Error::new(
            ErrorKind::TooLarge,
            "the header is past the limit of 1 MiB; export the file without its preview and metadata",
        )),
        Err(_) if end == source.len() => Err(Error::truncated()),
        Err(error) => Err(error),
    }
}

fn read_parts(input: &mut impl BufRead) -> Result<(Vec<ExrPart>, bool)> {
    exr::meta::magic_number::validate_exr(input).map_err(damaged)?;
    let flags = Requirements::read(input).map_err(damaged)?;
    flags.validate().map_err(damaged)?;
    let mut parts = vec![read_part(input, flags)?];
    if flags.has_multiple_layers {
        while input.fill_buf().map_err(Error::reading)?.first() != Some(&0) {
            parts.push(read_part(input, flags)?);
        }
        input.consume(1);
    }
    Ok((parts, flags.has_multiple_layers))
}

fn read_part(input: &mut impl BufRead, flags: Requirements) -> Result<ExrPart> {
    let mut missing = vec!["channels", "compression", "dataWindow", "displayWindow"];
    if flags.has_multiple_layers {
        missing.extend(["chunkCount", "type"]);
    }
    let mut part =
        ExrPart { deep: flags.has_deep_data && !flags.has_multiple_layers, ..ExrPart::default() };
    let mut tiled = flags.is_single_layer_and_tiled;
    while let Some(Attribute { name, kind, value }) =
        read_attribute(input).map_err(Error::reading)?
    {
        let value = &mut value.as_slice();
        match (name.as_str(), kind.as_str()) {
            ("channels", "chlist") => {
                let channels = ChannelList::read(&mut PeekRead::new(value)).map_err(damaged)?;
                part.channels = channels.list.into_vec();
            }
            ("compression", "compression") => {
                part.compression = u8::read_le(value).map_err(damaged)?;
            }
            ("dataWindow", "box2i") => part.data_window = read_window(value)?,
            ("displayWindow", "box2i") => part.display_window = read_window(value)?,
            ("tiles", "tiledesc") => {
                let tiles = TileDescription::read(value).map_err(damaged)?;
                tiles.validate().map_err(damaged)?;
                part.tile_size = Some(tiles.tile_size);
            }
            ("chunkCount", "int") => part.chunk_count = u32::read_le(value).map_err(damaged)?,
            ("name", "string") => part.name = String::from_utf8_lossy(value).into_owned(),
            // With one part the flags decide: tools copy this attribute along when they retile.
            ("type", "string") if flags.has_multiple_layers => {
                tiled = matches!(*value, b"tiledimage" | b"deeptile");
                part.deep = value.starts_with(b"deep");
            }
            ("envmap", "envmap") => part.environment = EnvironmentMap::read(value).ok(),
            ("chromaticities", "chromaticities") => part.primaries = read_primaries(value)?,
            ("colorInteropID", "string") => {
                part.color_interop_id = Some(String::from_utf8_lossy(value).into_owned());
            }
            _ => continue,
        }
        missing.retain(|required| *required != name);
    }
    part.tile_size = part.tile_size.filter(|_| tiled);
    if tiled && part.tile_size.is_none() {
        missing.push("tiles");
    }
    match missing.first() {
        Some(name) => Err(Error::corrupt(format!("the header has no {name} attribute"))),
        None => Ok(part),
    }
}

struct Attribute {
    name: String,
    kind: String,
    value: Vec<u8>,
}

/// The next attribute, or none at the end of a part's header.
fn read_attribute(input: &mut impl BufRead) -> io::Result<Option<Attribute>> {
    let name = read_text(input)?;
    if name.is_empty() {
        return Ok(None);
    }
    let kind = read_text(input)?;
    let mut size = [0; 4];
    input.read_exact(&mut size)?;
    let size = u64::from(u32::from_le_bytes(size));
    let mut value = Vec::new();
    if input.take(size).read_to_end(&mut value)? as u64 != size {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Some(Attribute { name, kind, value }))
}

fn read_text(input: &mut impl BufRead) -> io::Result<String> {
    let mut text = Vec::new();
    input.read_until(0, &mut text)?;
    let text = text.strip_suffix(&[0]).ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok(String::from_utf8_lossy(text).into_owned())
}

/// A window whose corners are swapped is empty, where `exr` would turn it round.
fn read_window(value: &mut &[u8]) -> Result<IntegerBounds> {
    let mut corners = [0; 4];
    i32::read_slice_le(value, &mut corners).map_err(damaged)?;
    let [left, top, right, bottom] = corners;
    let length = |first: i32, last: i32| {
        usize::try_from(i64::from(last) - i64::from(first) + 1).unwrap_or_default()
    };
    Ok(IntegerBounds::new((left, top), (length(left, right), length(top, bottom))))
}

/// All zeros mean that no primaries were stated.
fn read_primaries(value: &mut &[u8]) -> Result<Option<Chromaticities>> {
    let stated = attribute::Chromaticities::read(value).map_err(damaged)?;
    let points = [stated.red, stated.green, stated.blue, stated.white]
        .map(|Vec2(x, y)| [f64::from(x), f64::from(y)]);
    Ok((points != [[0.0; 2]; 4]).then(|| primaries::stated(points)))
}

fn damaged(error: exr::error::Error) -> Error {
    match error {
        exr::error::Error::Io(error) => Error::reading(error),
        exr::error::Error::NotSupported(what) => Error::new(
            ErrorKind::Unsupported,
            format!(
                "this kind of OpenEXR file cannot be read ({what}); export it as a plain image"
            ),
        ),
        error => Error::damaged("the OpenEXR header is damaged", error),
    }
}
