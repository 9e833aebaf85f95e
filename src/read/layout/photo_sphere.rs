//! Google's Photo Sphere metadata: the part of the sphere that a picture covers, and its tilt.

use glam::{DMat3, DVec2};

use crate::read::picture::{Picture, checked_size, unsupported};
use crate::read::rows::Framed;
use crate::read::xmp::Xmp;
use crate::sh::rotate::euler;
use crate::{Error, ErrorKind, Layout, Result, Setting, message};

const NAMESPACE: &str = "http://ns.google.com/photos/1.0/panorama/";

const PROPERTIES: [&str; 8] = [
    "FullPanoWidthPixels",
    "FullPanoHeightPixels",
    "CroppedAreaImageWidthPixels",
    "CroppedAreaImageHeightPixels",
    "CroppedAreaLeftPixels",
    "CroppedAreaTopPixels",
    "PosePitchDegrees",
    "PoseRollDegrees",
];

#[derive(Clone)]
pub(crate) struct PhotoSphere {
    projection: Option<String>,
    /// The [`PROPERTIES`], with NaN for one that is no number.
    numbers: [Option<f64>; 8],
}

impl PhotoSphere {
    pub(in crate::read) fn read(xmp: &Xmp) -> Option<Self> {
        let projection = xmp.value(NAMESPACE, "ProjectionType").map(str::to_lowercase);
        let number = |name| xmp.value(NAMESPACE, name).filter(|text| !text.is_empty());
        let numbers =
            PROPERTIES.map(|name| number(name).map(|text| text.parse().unwrap_or(f64::NAN)));
        (projection.is_some() || numbers.iter().any(Option::is_some))
            .then_some(Self { projection, numbers })
    }

    /// Makes the picture a whole panorama, and returns the turn that levels it.
    pub(super) fn place(self, picture: &mut Picture, notes: &mut Vec<String>) -> Result<DMat3> {
        if let Some(other) = self.projection.filter(|name| name != "equirectangular") {
            return Err(unsupported(format_args!("a photo sphere in the projection {other:?}")));
        }
        if self.numbers.iter().flatten().any(|number| !number.is_finite()) {
            return Err(damaged());
        }
        let [full_width, full_height, width, height, left, top, pitch, roll] = self.numbers;
        let stored = picture.layers[0].size();
        let own = DVec2::new(stored.0.into(), stored.1.into());
        let crop = DVec2::new(width.unwrap_or(own.x), height.unwrap_or(own.y));
        let full_width = full_width.unwrap_or(crop.x);
        let half_turn =
            if height.is_some() && self.numbers[0].is_some() { full_width / 2.0 } else { crop.y };
        let full = DVec2::new(full_width, full_height.unwrap_or(half_turn));
        let corner = DVec2::new(left.unwrap_or_default(), top.unwrap_or_default());
        if crop.min_element() <= 0.0 || full.min_element() <= 0.0 {
            return Err(damaged());
        }

        // A picture that was resized often keeps its old numbers, which stitchers also round.
        let (size, corner) = ((full * own / crop).round(), (corner * own / crop).round());
        let slack = own * 0.002 + 1.0;
        if size.cmplt(own - slack).any()
            || !(-slack.y..=size.y - own.y + slack.y).contains(&corner.y)
        {
            return Err(damaged());
        }
        let size = size.max(own);
        let corner = (corner.x.rem_euclid(size.x) as u32, corner.y.min(size.y - own.y) as u32);
        let size = checked_size(size.x as u64, size.y as u64)?;
        if size != stored || corner != (0, 0) {
            picture.layers =
                vec![Box::new(Framed { texels: picture.layers.remove(0), size, corner })];
        } else if stored.0 == stored.1 || super::guess(picture).is_ok_and(|l| l != Layout::Panorama)
        {
            // Tools copy the metadata along when they make a cube of a panorama.
            return Ok(DMat3::IDENTITY);
        }
        picture.layout = Some(Layout::Panorama);
        if size != stored {
            notes.push(format!(
                "this photo sphere covers {}×{} of a panorama of {}×{}, and the rest counts as black",
                stored.0, stored.1, size.0, size.1
            ));
        }
        let [pitch, roll] = [pitch, roll].map(|degrees| degrees.unwrap_or_default() as f32);
        if [pitch, roll] != [0.0; 2] {
            notes.push(format!("levelled from the camera's pitch of {pitch}° and roll of {roll}°"));
        }
        // The camera looks along +X with +Z to its right. It was rolled, and then pitched.
        Ok(euler([0.0, 0.0, pitch]) * euler([0.0, roll, 0.0]))
    }
}

fn damaged() -> Error {
    Error::new(
        ErrorKind::Corrupt,
        message!(
            "its photo sphere metadata does not describe a part of a panorama; export it again, or pass ",
            Setting::Layout.to(["panorama"]),
            " if it covers the whole sphere"
        ),
    )
}
