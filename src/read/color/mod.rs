//! What a picture's values mean. Curves come off texel by texel; primaries are converted once,
//! with a matrix on the result.

mod space;
mod stated;

use glam::DMat3;

pub use space::ColorSpace;
pub(super) use stated::Stated;

use crate::color::Curve;
use crate::color::primaries::{self, Chromaticities};
use crate::{Error, Result, Setting, message};

/// The colour space that a picture is read in.
#[derive(Clone, Debug)]
pub(crate) struct Colors {
    pub primaries: Chromaticities,
    pub curve: Curve,
    /// A curve that the file states for floats, which some writers mean and others do not.
    pub doubted: Option<Curve>,
}

impl Colors {
    /// Weighs the file's word against the user's and the defaults.
    pub fn choose(stated: &Stated, asked: Option<ColorSpace>, is_integer: bool) -> Result<Self> {
        let (primaries, curve) = asked.map_or((None, None), |a| (a.primaries(), a.curve()));
        if let (Some(what), None) = (&stated.not_understood, primaries) {
            return Err(Error::ambiguous(message!(
                "{what} cannot be followed; convert the map to linear Rec.709, or name its colour space with ",
                Setting::ColorSpace.set()
            )));
        }
        let is_doubted = !is_integer && !stated.holds_for_floats && asked.is_none();
        let (own, doubted) = match stated.curve.clone() {
            Some(curve) if is_doubted && curve != Curve::Linear => (None, Some(curve)),
            own => (own, None),
        };
        Ok(Self {
            primaries: primaries.or(stated.primaries).unwrap_or(primaries::REC709),
            curve: curve.or(own).unwrap_or(if is_integer { Curve::SRGB } else { Curve::Linear }),
            doubted,
        })
    }

    pub fn to_rec709(&self) -> Result<DMat3> {
        primaries::to_rec709(self.primaries)
    }

    /// For people: a [`ColorSpace`]'s name, or the curve and the primaries.
    pub fn describe(&self) -> String {
        match self.name_with(&self.curve) {
            Some(space) => space.to_string(),
            None => format!("{}, {}", self.curve, primaries::describe(self.primaries)),
        }
    }

    /// The named space with these primaries and a curve.
    pub fn name_with(&self, curve: &Curve) -> Option<ColorSpace> {
        let matrix = self.to_rec709().ok()?;
        ColorSpace::ALL.iter().copied().find(|space| {
            let theirs = space.primaries().and_then(|named| primaries::to_rec709(named).ok());
            space.curve().as_ref() == Some(curve)
                && theirs.is_some_and(|theirs| primaries::alike(theirs, matrix))
        })
    }
}
