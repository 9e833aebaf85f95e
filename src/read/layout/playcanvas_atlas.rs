//! PlayCanvas's environment atlas, whose top half is a panorama inside a border.

use crate::Layout;
use crate::read::picture::Picture;
use crate::read::rows::Cropped;

/// An atlas has one texel of border for each of these.
const USUAL_SIZE: u32 = 512;

/// `None` where no atlas has this size.
pub(super) fn border((width, height): (u32, u32)) -> Option<u32> {
    (width == height && width.is_multiple_of(USUAL_SIZE)).then_some(width / USUAL_SIZE)
}

/// Leaves only the panorama, if the picture can be an atlas.
pub(super) fn crop(picture: &mut Picture, notes: &mut Vec<String>) {
    let (width, height) = picture.layers[0].size();
    let Some(border) = border((width, height)).filter(|_| picture.layout.is_none()) else { return };
    let (size, corner) = ((width - 2 * border, height / 2 - 2 * border), (border, border));
    let cropped = |texels| Box::new(Cropped { texels, size, corner }) as _;
    picture.layers = std::mem::take(&mut picture.layers).into_iter().map(cropped).collect();
    (picture.layout, picture.photo_sphere) = (Some(Layout::Panorama), None);
    notes.push("this is read as PlayCanvas's atlas, by the panorama in its top half".to_owned());
}
