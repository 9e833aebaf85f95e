//! Another frame, as a signed permutation of shbake's axes.

use std::fmt;
use std::str::FromStr;

use glam::{DMat3, DVec3};

use crate::{Error, Result};

pub(crate) const X: i8 = 1;
pub(crate) const Y: i8 = 2;
pub(crate) const Z: i8 = 3;

/// An engine's x, y and z in terms of shbake's. Mirrored frames are allowed.
///
/// ```
/// let z_up: shbake::write::Axes = "x,-z,y".parse()?;
/// assert_eq!(z_up.apply([0.0, 1.0, 0.0]), [0.0, 0.0, 1.0]);
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Axes(pub(crate) [i8; 3]);

impl Axes {
    /// The engine's coordinates of a direction that is given in shbake's frame.
    pub fn apply(self, direction: impl Into<[f32; 3]>) -> [f32; 3] {
        let direction = direction.into();
        // Adding zero turns −0 into 0.
        self.0.map(|axis| direction[position(axis)] * f32::from(axis.signum()) + 0.0)
    }

    /// The axes that lead back to shbake's frame.
    #[must_use]
    pub fn inverse(self) -> Self {
        let mut inverse = [0; 3];
        for (axis, own) in self.0.into_iter().zip([X, Y, Z]) {
            inverse[position(axis)] = own * axis.signum();
        }
        Self(inverse)
    }

    /// [`Self::apply`] as a matrix: engine direction = matrix × shbake direction.
    pub(crate) fn matrix(self) -> DMat3 {
        let [x, y, z] = self.0.map(|axis| DVec3::AXES[position(axis)] * f64::from(axis.signum()));
        DMat3::from_cols(x, y, z).transpose()
    }
}

fn position(axis: i8) -> usize {
    usize::from(axis.unsigned_abs()) - 1
}

impl Default for Axes {
    /// shbake's own frame, `x,y,z`.
    fn default() -> Self {
        Self([X, Y, Z])
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name =
            |axis: i8| if axis < 0 { ["-x", "-y", "-z"] } else { ["x", "y", "z"] }[position(axis)];
        f.pad(&self.0.map(name).join(","))
    }
}

impl fmt::Debug for Axes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Axes({self})")
    }
}

impl FromStr for Axes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let axis = |part: &str| {
            let part = part.trim();
            // Tables of axes are often typeset with a true minus sign.
            let (sign, letter) = match part.strip_prefix(['-', '−']) {
                Some(letter) => (-1, letter),
                None => (1, part.strip_prefix('+').unwrap_or(part)),
            };
            match letter {
                "x" | "X" => Some(sign * X),
                "y" | "Y" => Some(sign * Y),
                "z" | "Z" => Some(sign * Z),
                _ => None,
            }
        };
        let axes = text.split(',').map(axis).collect::<Option<Vec<_>>>();
        axes.and_then(|axes| <[i8; 3]>::try_from(axes).ok())
            .filter(|axes| [X, Y, Z].iter().all(|&own| axes.iter().any(|axis| axis.abs() == own)))
            .map(Self)
            .ok_or_else(|| {
                Error::invalid(format!(
                    "{text:?} are not axes; name x, y and z once each, with any signs, as in x,-z,y"
                ))
            })
    }
}
