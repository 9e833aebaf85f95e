//! Well-known primaries, and the matrix from any primaries to Rec.709.

use glam::{DMat3, DVec3};

use crate::{Error, ErrorKind, Result, Setting, message};

/// CIE xy coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chromaticities {
    pub red: [f64; 2],
    pub green: [f64; 2],
    pub blue: [f64; 2],
    pub white: [f64; 2],
    /// Whether the white is one that the scene's whites have, and not only a scale for the channels.
    is_adapted: bool,
}

const D65: [f64; 2] = [0.3127, 0.3290];
const ACES_WHITE: [f64; 2] = [0.32168, 0.33767];

pub const REC709: Chromaticities = from_xy([[0.64, 0.33], [0.30, 0.60], [0.15, 0.06], D65]);
pub const REC2020: Chromaticities = from_xy([[0.708, 0.292], [0.170, 0.797], [0.131, 0.046], D65]);
pub const P3: Chromaticities = from_xy([[0.68, 0.32], [0.265, 0.69], [0.15, 0.06], D65]);
pub const ADOBE_RGB: Chromaticities = from_xy([[0.64, 0.33], [0.21, 0.71], [0.15, 0.06], D65]);
pub const AP0: Chromaticities =
    from_xy([[0.7347, 0.2653], [0.0, 1.0], [0.0001, -0.077], ACES_WHITE]);
pub const AP1: Chromaticities =
    from_xy([[0.713, 0.293], [0.165, 0.83], [0.128, 0.044], ACES_WHITE]);
pub const DCI_P3: Chromaticities = Chromaticities { white: [0.314, 0.351], ..P3 };
pub const BT601_625: Chromaticities = Chromaticities { green: [0.29, 0.60], ..REC709 };
pub const BT601_525: Chromaticities = from_xy([[0.63, 0.34], [0.31, 0.595], [0.155, 0.07], D65]);
/// Radiance adapts XYZ to its own white of equal energy.
pub const RADIANCE_XYZ: Chromaticities =
    from_xy([[1.0, 0.0], [0.0, 1.0], [0.0, 0.0], [1.0 / 3.0; 2]]);
/// Everywhere else, XYZ values are absolute.
pub const XYZ: Chromaticities = Chromaticities { is_adapted: false, ..RADIANCE_XYZ };

/// From XYZ to the cone responses of the Bradford adaptation.
const BRADFORD: DMat3 = DMat3::from_cols_array(&[
    0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296,
]);

pub const fn from_xy([red, green, blue, white]: [[f64; 2]; 4]) -> Chromaticities {
    Chromaticities { red, green, blue, white, is_adapted: true }
}

/// Coordinates from a file, which may be those of XYZ itself.
pub fn stated(xy: [[f64; 2]; 4]) -> Chromaticities {
    if alike(rgb_to_xyz(from_xy(xy)), DMat3::IDENTITY) { XYZ } else { from_xy(xy) }
}

/// The matrix to Rec.709, which takes the stated white to D65.
pub fn to_rec709(stated: Chromaticities) -> Result<DMat3> {
    let to_xyz = rgb_to_xyz(stated);
    let adaptation = if !stated.is_adapted {
        DMat3::IDENTITY
    } else {
        let gains = (BRADFORD * white_xyz(D65)) / (BRADFORD * white_xyz(stated.white));
        BRADFORD.inverse() * DMat3::from_diagonal(gains) * BRADFORD
    };
    let matrix = rgb_to_xyz(REC709).inverse() * adaptation * to_xyz;
    if !(matrix.is_finite() && (1e-4..1e4).contains(&matrix.determinant().abs())) {
        let stated = describe(stated);
        return Err(Error::new(
            ErrorKind::Corrupt,
            message!(
                "the stated {stated} span no colour space; name the right one with ",
                Setting::ColorSpace.set()
            ),
        ));
    }
    Ok(if alike(matrix, DMat3::IDENTITY) { DMat3::IDENTITY } else { matrix })
}

/// Whether two matrices differ by no more than files' rounding of the same primaries.
pub fn alike(a: DMat3, b: DMat3) -> bool {
    a.abs_diff_eq(b, 1e-3)
}

pub fn describe(stated: Chromaticities) -> String {
    let [red, green, blue, white] = [stated.red, stated.green, stated.blue, stated.white]
        .map(|[x, y]| format!("({x:.4}, {y:.4})"));
    format!("primaries {red} {green} {blue} and white {white}")
}

fn rgb_to_xyz(stated: Chromaticities) -> DMat3 {
    let [red, green, blue] = [stated.red, stated.green, stated.blue].map(xyz);
    let unscaled = DMat3::from_cols(red, green, blue);
    unscaled * DMat3::from_diagonal(unscaled.inverse() * white_xyz(stated.white))
}

fn xyz([x, y]: [f64; 2]) -> DVec3 {
    DVec3::new(x, y, 1.0 - x - y)
}

fn white_xyz(white: [f64; 2]) -> DVec3 {
    xyz(white) / white[1]
}
