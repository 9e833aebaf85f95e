//! The roughness at which a shader reads each specular mip.

use std::fmt;
use std::str::FromStr;

use super::Engine;
use crate::{Error, Result};

/// Which perceptual roughness each specular mip is filtered for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RoughnessCurve {
    /// Equal steps from 0 to 1.
    Linear,
    /// Smaller steps where surfaces are glossy, which is where a blend of two mips is furthest off.
    Glossy,
    /// That of an engine's own shader.
    Of(Engine),
}

impl RoughnessCurve {
    /// Every curve. Engines that filter a sky for themselves have none.
    pub fn all() -> Vec<Self> {
        let of_engines = Engine::ALL.iter().map(|&engine| Self::Of(engine));
        let of_engines = of_engines.filter(|curve| curve.shape().is_some());
        [Self::Linear, Self::Glossy].into_iter().chain(of_engines).collect()
    }

    /// The name in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Glossy => "glossy",
            Self::Of(engine) => engine.name(),
        }
    }

    pub(crate) fn shape(self) -> Option<Curve> {
        match self {
            Self::Linear => Some(Curve::LINEAR),
            Self::Glossy => Some(Curve::GLOSSY),
            Self::Of(engine) => engine.profile().textures.curve,
        }
    }
}

impl fmt::Display for RoughnessCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for RoughnessCurve {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::all().into_iter().find(|curve| curve.name() == name).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().into_iter().map(Self::name)).join(", ");
            Error::invalid(format!("{name:?} is not a roughness curve; choose from {names}"))
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Curve {
    pub mips: MipCount,
    pub(super) roughness: fn(MipPlace) -> f64,
}

/// How many mips there are, from the size of the first.
#[derive(Clone, Copy)]
pub(crate) enum MipCount {
    /// The shader takes any number. By default they go down to this size.
    DownTo(fn(u32) -> u32),
    /// The shader takes all down to one texel, and gets to a roughness of 1 only if there are so many.
    Every { least: u32 },
    /// The shader takes just so many, of sizes that it has chosen.
    Fixed(&'static [u32]),
}

/// A mip past the first.
#[derive(Clone, Copy)]
pub(super) struct MipPlace {
    pub mip: f64,
    /// Of the way to the last one.
    pub share: f64,
    /// Of the first one.
    pub size: f64,
}

impl Curve {
    /// More mips blend less between roughnesses, but small faces are far off on the dark side of a sun.
    /// Each curve goes down to the size that gives the least error as shaded. Fewer than four mips would
    /// blend a mirror into rough surfaces.
    pub const LINEAR: Self =
        Self { mips: MipCount::DownTo(|size| (size / 8).min(4)), roughness: |at| at.share };

    /// For a shader that reads a roughness r at the share r (2 − r) of its mips.
    pub(super) const PARABOLA: Self = Self {
        mips: MipCount::DownTo(|size| (size / 8).min(8)),
        roughness: |at| 1.0 - (1.0 - at.share).sqrt(),
    };

    /// Straight lines through 0, 0.1, 0.2, 0.36, 0.6 and 1, as in `shading/shbake_ibl.wgsl`.
    const GLOSSY: Self = Self {
        roughness: |MipPlace { share: t, .. }| {
            (0.5 * t).max(0.8 * t - 0.12).max(1.2 * t - 0.36).max(2.0 * t - 1.0)
        },
        ..Self::PARABOLA
    };

    /// Those of a cube of this size.
    pub fn roughnesses(&self, size: u32, count: usize) -> impl Iterator<Item = f32> {
        (0..count).map(move |mip| {
            let (mip, last) = (mip as f64, (count - 1) as f64);
            let place = MipPlace { mip, share: mip / last, size: size.into() };
            if mip == 0.0 { 0.0 } else { (self.roughness)(place).min(1.0) as f32 }
        })
    }
}

impl MipCount {
    /// The size of each mip. `count` is at most that of all mips.
    pub fn sizes(self, size: u32, count: Option<u32>) -> Vec<u32> {
        let halvings = |usual| (0..count.unwrap_or(usual)).map(|mip| size >> mip).collect();
        match self {
            Self::DownTo(smallest) => halvings((size / smallest(size)).ilog2() + 1),
            Self::Every { .. } => halvings(size.ilog2() + 1),
            Self::Fixed(sizes) => halvings(size.ilog2().min(sizes.len() as u32 - 1) + 1),
        }
    }
}
