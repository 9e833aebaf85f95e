//! The layouts as users name them.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// How an image covers the sphere. `docs/conventions.md` gives each layout's directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// An equirectangular (latitude-longitude) image, usually 2:1.
    Panorama,
    /// Six square images, one for each face of a cube.
    Faces,
    /// A cubemap in a DDS or KTX container.
    Cube,
    /// An unfolded cube, 4:3 or 3:4.
    Cross,
    /// Six faces in a row or a column, in the order +X −X +Y −Y +Z −Z.
    Strip,
    /// OpenEXR's own cubemap, a 1:6 column.
    ExrCube,
    /// A light probe whose radius grows evenly with the angle.
    Angular,
    /// A photograph of a mirrored sphere.
    MirrorBall,
    /// An unfolded octahedron with +Y at its centre.
    Octahedral,
    /// Six faces row by row in 3:2 or 2:3, in the order +X −X +Y −Y +Z −Z.
    Sheet,
    /// Blender's old environment map: −X −Z +X above −Y +Y +Z.
    BlenderSheet,
    /// The upper half of a panorama, usually 4:1. The ground is black.
    Dome,
    /// Two eyes' panoramas, one above the other. The upper one counts.
    OverUnder,
}

impl Layout {
    /// Every layout.
    pub const ALL: &[Layout] = &[
        Self::Panorama,
        Self::Faces,
        Self::Cube,
        Self::Cross,
        Self::Strip,
        Self::ExrCube,
        Self::Angular,
        Self::MirrorBall,
        Self::Octahedral,
        Self::Sheet,
        Self::BlenderSheet,
        Self::Dome,
        Self::OverUnder,
    ];

    /// The name in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Panorama => "panorama",
            Self::Faces => "faces",
            Self::Cube => "cube",
            Self::Cross => "cross",
            Self::Strip => "strip",
            Self::ExrCube => "exr-cube",
            Self::Angular => "angular",
            Self::MirrorBall => "mirror-ball",
            Self::Octahedral => "octahedral",
            Self::Sheet => "sheet",
            Self::BlenderSheet => "blender-sheet",
            Self::Dome => "dome",
            Self::OverUnder => "over-under",
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if matches!(name, "equirect" | "latlong") {
            return Ok(Self::Panorama);
        }
        Self::ALL.iter().copied().find(|layout| layout.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|layout| layout.name()).collect();
            Error::invalid(format!("{name:?} is not a layout; choose from {}", names.join(", ")))
        })
    }
}
