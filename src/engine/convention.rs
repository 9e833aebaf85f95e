//! Which numbers an export holds: its axes, its quantity and its signs.

use std::collections::HashMap;

use glam::DVec3;

use super::light::{ExportedLight, Units};
use super::values::{LastStep, Values};
use super::{Axes, Engine, Quantity, Textures};
use crate::sh::check_bands;
use crate::sh::rotate::Rotation;
use crate::{Error, Layout, Light, Result, Sh};

/// The meaning of exported numbers: shbake's own (the default), an [`Engine`]'s, or a custom one.
///
/// ```
/// use shbake::write::{Convention, Engine};
/// use shbake::{Layout, Sh};
///
/// let white = Sh::ambient([1.0, 1.0, 1.0], 3)?;
/// let rows = Convention::from(Engine::Filament).coefficients(&white, Layout::Panorama)?;
/// assert!((rows[0][0] - 1.0).abs() < 1e-6);
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Convention(ConventionKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ConventionKind {
    Engine(Engine),
    Custom(Axes, Values),
}

impl Default for Convention {
    fn default() -> Self {
        Self::custom(Axes::default(), Quantity::Radiance, false)
    }
}

impl From<Engine> for Convention {
    fn from(engine: Engine) -> Self {
        Self(ConventionKind::Engine(engine))
    }
}

impl Convention {
    /// A convention for an engine that is not in the table. The Condon-Shortley sign negates the
    /// coefficients of odd order m.
    pub fn custom(axes: Axes, quantity: Quantity, condon_shortley: bool) -> Self {
        Self(ConventionKind::Custom(
            axes,
            Values { quantity, last_step: LastStep::Plain, condon_shortley },
        ))
    }

    /// The name in JSON: `shbake`, an engine's, or `custom`.
    pub fn name(self) -> &'static str {
        match self.0 {
            ConventionKind::Engine(engine) => engine.name(),
            ConventionKind::Custom(..) if self == Self::default() => "shbake",
            ConventionKind::Custom(..) => "custom",
        }
    }

    /// The engine, if this is one's convention.
    pub fn engine(self) -> Option<Engine> {
        match self.0 {
            ConventionKind::Engine(engine) => Some(engine),
            ConventionKind::Custom(..) => None,
        }
    }

    /// The axes for a map of this layout.
    pub fn axes(self, layout: Layout) -> Axes {
        match self.0 {
            ConventionKind::Engine(engine) => engine.axes(layout),
            ConventionKind::Custom(axes, _) => axes,
        }
    }

    /// From shbake's frame to the directions of a texture with the layout `stored`, for a map with the layout
    /// `source`. An engine turns what it loads, which this undoes.
    pub(crate) fn sampler_axes(self, stored: Layout, source: Layout) -> glam::DMat3 {
        let on_loading = self.engine().map(|engine| engine.axes(stored)).unwrap_or_default();
        on_loading.inverse().matrix() * self.axes(source).matrix()
    }

    pub(crate) fn values(self) -> Values {
        match self.0 {
            ConventionKind::Engine(engine) => engine.profile().values,
            ConventionKind::Custom(_, values) => values,
        }
    }

    pub(crate) fn textures(self) -> Textures {
        self.engine().map_or(Textures::ANY, |engine| engine.profile().textures)
    }

    /// Checks that the convention can state this many bands.
    pub fn check(self, bands: usize) -> Result<()> {
        check_bands(bands)?;
        if self.values().quantity == Quantity::Polynomial && bands > 3 {
            let subject = self.engine().map_or("the polynomial quantity", Engine::name);
            return Err(Error::invalid(format!(
                "{subject} takes at most 3 bands, not {bands}; ask for fewer, or export radiance"
            )));
        }
        Ok(())
    }

    /// The RGB rows that an export holds for light that was baked from a map of this layout.
    ///
    /// There are `bands²` of them, but always nine for Babylon and PlayCanvas.
    pub fn coefficients(self, sh: &Sh, layout: Layout) -> Result<Vec<[f32; 3]>> {
        Encoders::new(self, sh.bands())?.rows(sh, layout)
    }

    /// A sun or another light of a map of this layout, in the convention's axes and units.
    pub fn light(self, light: &Light, layout: Layout) -> ExportedLight {
        let units = self.engine().map_or(Units::Linear, |engine| engine.profile().units);
        ExportedLight::new(light, self.axes(layout), units)
    }

    /// [`Self::coefficients`] for three bands as a matrix: row i = Σⱼ `matrix[i][j]` × coefficient j.
    #[cfg(feature = "gpu")]
    pub(crate) fn matrix(self, layout: Layout) -> [[f32; 9]; 9] {
        let encoder = RowEncoder::new(self, 3, layout);
        let columns: Vec<_> = (0..9).map(|j| encoder.encode(&one_hot(j, 9))).collect();
        std::array::from_fn(|i| std::array::from_fn(|j| columns[j][i].x as f32))
    }
}

/// A convention made ready for probes with one number of bands, from maps of any layouts.
pub(crate) struct Encoders {
    convention: Convention,
    bands: usize,
    known: HashMap<Layout, RowEncoder>,
}

impl Encoders {
    pub fn new(convention: Convention, bands: usize) -> Result<Self> {
        convention.check(bands).map(|()| Self { convention, bands, known: HashMap::new() })
    }

    pub fn rows(&mut self, sh: &Sh, layout: Layout) -> Result<Vec<[f32; 3]>> {
        let new = || RowEncoder::new(self.convention, self.bands, layout);
        self.known.entry(layout).or_insert_with(new).rows(sh)
    }
}

/// The same for one layout.
struct RowEncoder {
    rotation: Rotation,
    values: Values,
}

impl RowEncoder {
    fn new(convention: Convention, bands: usize, layout: Layout) -> Self {
        let rotation = Rotation::new(convention.axes(layout).matrix(), bands);
        Self { rotation, values: convention.values() }
    }

    fn encode(&self, radiance: &[DVec3]) -> Vec<DVec3> {
        self.values.encode(&self.rotation.apply(radiance))
    }

    fn rows(&self, sh: &Sh) -> Result<Vec<[f32; 3]>> {
        // Adding zero turns −0 into 0.
        let rows = self.encode(&sh.to_f64()).into_iter().map(|row| row.as_vec3() + 0.0);
        rows.map(|row| if row.is_finite() { Ok(row.to_array()) } else { Err(Error::too_bright()) })
            .collect()
    }
}

/// `count` rows that are zero, but for ones in the row `index`.
pub(crate) fn one_hot(index: usize, count: usize) -> Vec<DVec3> {
    (0..count).map(|i| if i == index { DVec3::ONE } else { DVec3::ZERO }).collect()
}
