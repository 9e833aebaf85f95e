//! Decides how a picture covers the sphere, and re-addresses every cube to one column of faces.

pub(super) mod face_names;
mod faces;
mod net;
mod photo_sphere;
mod playcanvas_atlas;
mod seams;
mod unfolded;

use std::path::PathBuf;
use std::sync::Arc;

use glam::DMat3;

pub(super) use faces::{Opener, are_whole_maps, open_faces};
use net::Net;
pub(super) use photo_sphere::PhotoSphere;
pub(super) use unfolded::Arrangement;
use unfolded::Folded;

use super::picture::{Layers, MAX_FACE_SIZE, Picture, too_large};
use super::rows::{Cropped, Framed};
use super::{Decode, ReadOptions};
use crate::sphere::cube::FACE_NAMES;
use crate::sphere::{Mapping, Projection};
use crate::texels::Texels;
use crate::{Error, ErrorKind, Layout, Result, Setting, Shape, message};

/// Finds the panorama in an atlas or around a photo sphere, unless the user names a layout. Returns
/// the turn from the stored directions to level ones.
pub(super) fn place(
    picture: &mut Picture,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<DMat3> {
    if options.layout.is_some() {
        return Ok(DMat3::IDENTITY);
    }
    if options.decode == Some(Decode::Rgbp) && picture.has_alpha {
        playcanvas_atlas::crop(picture, notes);
    }
    picture.photo_sphere.take().map_or(Ok(DMat3::IDENTITY), |sphere| sphere.place(picture, notes))
}

/// Takes the layout that the user asks for, or else the stated one, or else the shape's.
pub(super) fn choose(picture: &Picture, asked: Option<Layout>) -> Result<Shape> {
    let (width, height) = picture.layers[0].size();
    let shape = match (picture.layout, asked) {
        (Some(layout @ (Layout::Faces | Layout::Cube)), asked) => match asked {
            None | Some(Layout::Faces | Layout::Cube) => Shape::new(layout, width, width),
            Some(asked) => {
                return Err(misfit(message!(
                    "this is a cube's six faces, not the layout {asked}; leave out ",
                    Setting::Layout.unset()
                )));
            }
        },
        (_, Some(asked)) => fit(Shape::new(asked, width, height))?,
        // Tools copy an EXR's `envmap` attribute along when they reshape the image.
        (Some(stated), None) => match (fit(Shape::new(stated, width, height)), guess(picture)) {
            (Ok(_), Ok(cube @ (Layout::Cross | Layout::Strip))) if stated == Layout::Panorama => {
                return Err(Error::ambiguous(message!(
                    "the file says that it is a panorama, but {width}×{height} is the shape of a cube's {cube}; pass ",
                    Setting::Layout.to([cube]),
                    " or ",
                    Setting::Layout.to(["panorama"])
                )));
            }
            (Ok(shape), _) => shape,
            (Err(_), guessed) => Shape::new(guessed?, width, height),
        },
        (None, None) => Shape::new(guess(picture)?, width, height),
    };
    let within_limits = match face_size(shape) {
        Some(size) => size <= MAX_FACE_SIZE,
        None => width <= 65536 && panorama_height(shape) <= 32768,
    };
    if within_limits { Ok(shape) } else { Err(too_large(shape.width.into(), shape.height.into())) }
}

fn guess(picture: &Picture) -> Result<Layout> {
    let (width, height) = picture.layers[0].size();
    let fits = |&layout: &Layout| Net::of(Shape::new(layout, width, height)).is_some();
    if let Some(layout) = [Layout::Cross, Layout::Strip].into_iter().find(fits) {
        return Ok(layout);
    }
    if width == height {
        let atlas = playcanvas_atlas::border((width, height))
            .filter(|_| picture.has_alpha)
            .map(|_| message!(", or ", Setting::Decode.to(["rgbp"]), " for PlayCanvas's atlas"));
        return Err(Error::ambiguous(message!(
            "a square image ({width}×{height}) can be several layouts; pass ",
            Setting::Layout.to(["angular", "mirror-ball", "octahedral", "over-under", "panorama"]),
            atlas.unwrap_or_default(),
            ", or, if it is one face of a cube, give the folder or all six faces"
        )));
    }
    if width > height && width.abs_diff(2 * height) <= 4 {
        return Ok(Layout::Panorama);
    }
    let sheets = Vec::from_iter([Layout::Sheet, Layout::BlenderSheet].into_iter().filter(fits));
    let likelier = if !sheets.is_empty() {
        message!("if it holds a cube's six faces, pass ", Setting::Layout.to(sheets), "; ")
    } else if width >= 3 * height {
        message!("if it is a sky without a ground, pass ", Setting::Layout.to(["dome"]), "; ")
    } else {
        Default::default()
    };
    Err(misfit(message!(
        "{width}×{height} is not a panorama (2:1), a cross (4:3 or 3:4), a strip (6:1 or 1:6) or a square; ",
        likelier,
        "if it covers the whole sphere as a stretched panorama, pass ",
        Setting::Layout.to(["panorama"])
    )))
}

/// Checks a single image against the layout that it is said to have.
fn fit(shape: Shape) -> Result<Shape> {
    let Shape { layout, width, height } = shape;
    let needed = match layout {
        Layout::Panorama | Layout::Dome => return Ok(shape),
        Layout::OverUnder if height.is_multiple_of(2) => return Ok(shape),
        Layout::Angular | Layout::MirrorBall | Layout::Octahedral if width == height => {
            return Ok(shape);
        }
        Layout::Faces => "a folder or six files",
        _ if Net::of(shape).is_some() => return Ok(shape),
        Layout::OverUnder => "an even height",
        Layout::Sheet => "a 3:2 or 2:3 image",
        Layout::BlenderSheet => "a 3:2 image",
        Layout::Angular | Layout::MirrorBall | Layout::Octahedral => "a square image",
        Layout::Cross => "a 4:3 or 3:4 image",
        Layout::Strip => "a 6:1 or 1:6 image",
        Layout::ExrCube => "a 1:6 image",
        Layout::Cube => "a DDS or KTX cubemap",
    };
    Err(misfit(message!(
        "the layout {layout} needs {needed}, but this is one image of {width}×{height}; check ",
        Setting::Layout.set()
    )))
}

fn misfit(message: impl Into<crate::error::Message>) -> Error {
    Error::new(ErrorKind::Layout, message)
}

fn face_size(shape: Shape) -> Option<u32> {
    match shape.layout {
        Layout::Cube => Some(shape.width),
        _ => Net::of(shape).map(|net| net.face_size),
    }
}

pub(super) fn mapping(shape: Shape) -> Mapping {
    match (shape.layout, face_size(shape)) {
        (Layout::ExrCube, Some(size)) => Mapping::edge_cube(size),
        (_, Some(size)) => Mapping::cube(size),
        (Layout::Angular, _) => Mapping::square(Projection::Angular, shape.width),
        (Layout::MirrorBall, _) => Mapping::square(Projection::MirrorBall, shape.width),
        (Layout::Octahedral, _) => Mapping::square(Projection::Octahedral, shape.width),
        _ => Mapping::panorama(shape.width, panorama_height(shape)),
    }
}

fn panorama_height(shape: Shape) -> u32 {
    match shape.layout {
        Layout::Dome => 2 * shape.height,
        Layout::OverUnder => shape.height / 2,
        _ => shape.height,
    }
}

/// Turns a picture's layers into images of the shape's [`mapping`].
pub(super) fn arrange<'a>(
    layers: Layers<'a>,
    shape: Shape,
    faces_are_upside_down: bool,
) -> (Layers<'a>, Option<Arc<Arrangement>>) {
    let Some(net) = Net::of(shape) else {
        let (size, corner) = ((shape.width, panorama_height(shape)), (0, 0));
        let whole = |texels| -> Box<dyn Texels + 'a> {
            match shape.layout {
                Layout::Dome => Box::new(Framed { texels, size, corner }),
                Layout::OverUnder => Box::new(Cropped { texels, size, corner }),
                _ => texels,
            }
        };
        return (layers.into_iter().map(whole).collect(), None);
    };
    let net = if faces_are_upside_down { net.upside_down() } else { net };
    let arrangement = Arrangement::new(net, layers.len() == 1 && shape.layout != Layout::ExrCube);
    let fold = |texels| Box::new(Folded { texels, arrangement: arrangement.clone() }) as _;
    (layers.into_iter().map(fold).collect(), Some(arrangement))
}

/// Where the texel at (x, y) of the shape's [`mapping`] is in the input.
pub(super) fn describe_texel(
    shape: Shape,
    arrangement: Option<&Arrangement>,
    files: &[PathBuf],
    (x, y): (u32, u32),
) -> String {
    let Some(size) = face_size(shape) else { return format!("({x}, {y})") };
    let (face, y) = ((y / size) as usize, y % size);
    match (arrangement.map(|known| known.net().stored_position(face, x, y)), files) {
        (Some((x, y)), [_, _, ..]) => {
            format!("({x}, {}) of {}", y % size, files[(y / size) as usize].display())
        }
        (Some((x, y)), _) => format!("({x}, {y})"),
        (None, _) => format!("({x}, {y}) of the {} face", FACE_NAMES[face]),
    }
}
