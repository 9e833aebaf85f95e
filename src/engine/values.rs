//! From radiance coefficients to the numbers that a convention stores, and back. Axes play no part.

use std::f64::consts::{FRAC_1_PI, PI};

use glam::DVec3;

use crate::names::named_enum;
use crate::sh::basis::{self, COSINE_LOBE};

named_enum! {
    /// What exported coefficients describe.
    #[derive(Default)]
    pub enum Quantity as "a quantity" {
        /// The light that arrives from each direction.
        #[default]
        Radiance = "radiance",
        /// The irradiance E for each normal.
        Irradiance = "irradiance",
        /// E/π, which a white diffuse surface shows.
        Diffuse = "diffuse",
        /// E/π as factors of 1, y, z, x, xy, yz, 3z² − 1, xz and x² − y². At most 3 bands.
        Polynomial = "polynomial",
    }
}

/// An engine's last step, after the quantity and the signs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum LastStep {
    #[default]
    Plain,
    OverPi,
    /// The rows are in the frame of the engine's cubemaps, whose x is the opposite of its world's.
    MirroredX,
    PlayCanvas,
    /// Factors of x, y, z, xx, yy, zz, yz, zx and xy, with the cosine lobe applied a second time.
    Babylon,
}

const PLAYCANVAS_ORDER: [usize; 9] = [0, 3, 1, 2, 7, 5, 4, 6, 8];
const POLYNOMIALS: [&str; 9] = ["1", "y", "z", "x", "xy", "yz", "3zz-1", "xz", "xx-yy"];
const BABYLON_TERMS: [&str; 9] = ["x", "y", "z", "xx", "yy", "zz", "yz", "zx", "xy"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Values {
    pub quantity: Quantity,
    pub last_step: LastStep,
    pub condon_shortley: bool,
}

impl Values {
    /// Packings that reorder the rows always have nine of them.
    pub fn is_reordered(self) -> bool {
        matches!(self.last_step, LastStep::PlayCanvas | LastStep::Babylon)
    }

    pub fn stored_bands(self, bands: usize) -> usize {
        if self.is_reordered() { 3 } else { bands }
    }

    /// Whether [`Self::decode`] gets all of these bands back. The cosine lobe erases band 3.
    pub fn is_reversible(self, bands: usize) -> bool {
        (0..bands * bands).all(|i| self.factor(i) != 0.0)
    }

    fn factor(self, i: usize) -> f64 {
        let lobe = COSINE_LOBE[i.isqrt()];
        let quantity = match self.quantity {
            Quantity::Radiance => 1.0,
            Quantity::Irradiance => PI * lobe,
            Quantity::Diffuse => lobe,
            Quantity::Polynomial => basis::polynomial_factors()[i] * lobe,
        };
        let last_step = match self.last_step {
            LastStep::Plain | LastStep::PlayCanvas => 1.0,
            LastStep::OverPi => FRAC_1_PI,
            LastStep::MirroredX => mirrored_sign(i),
            LastStep::Babylon => lobe,
        };
        // l² + l is even, so an index is odd exactly when its order m is.
        let sign = if self.condon_shortley && i % 2 == 1 { -1.0 } else { 1.0 };
        quantity * last_step * sign
    }

    pub fn encode(self, radiance: &[DVec3]) -> Vec<DVec3> {
        let mut r: Vec<_> = radiance.iter().enumerate().map(|(i, &c)| c * self.factor(i)).collect();
        r.resize(self.stored_bands(r.len().isqrt()).pow(2), DVec3::ZERO);
        match self.last_step {
            LastStep::Plain | LastStep::OverPi | LastStep::MirroredX => r,
            LastStep::PlayCanvas => PLAYCANVAS_ORDER.map(|i| r[i]).to_vec(),
            LastStep::Babylon => {
                let (xx, yy, zz) = (r[0] - r[6] + r[8], r[0] - r[6] - r[8], r[0] + 2.0 * r[6]);
                vec![r[3], r[1], r[2], xx, yy, zz, r[5], r[7], r[4]]
            }
        }
    }

    /// The inverse of [`Self::encode`], with zeros for the bands that it erased.
    pub fn decode(self, stored: &[DVec3]) -> Vec<DVec3> {
        let mut r = stored.to_vec();
        match (self.last_step, stored) {
            (LastStep::PlayCanvas, _) => {
                PLAYCANVAS_ORDER.iter().zip(stored).for_each(|(&i, &row)| r[i] = row);
            }
            (LastStep::Babylon, &[x, y, z, xx, yy, zz, yz, zx, xy]) => {
                let mean = (xx + yy + zz) / 3.0;
                r = vec![mean, y, z, x, xy, yz, (zz - mean) / 2.0, zx, (xx - yy) / 2.0];
            }
            _ => {}
        }
        let undo = |(i, row): (usize, DVec3)| match self.factor(i) {
            0.0 => DVec3::ZERO,
            factor => row / factor,
        };
        r.into_iter().enumerate().map(undo).collect()
    }

    /// What a stored row stands for: its polynomial, or its band and order.
    pub fn label(self, row: usize) -> String {
        match (self.last_step, self.quantity) {
            (LastStep::Babylon, _) => BABYLON_TERMS[row].into(),
            (LastStep::PlayCanvas, _) => POLYNOMIALS[PLAYCANVAS_ORDER[row]].into(),
            (_, Quantity::Polynomial) => POLYNOMIALS[row].into(),
            _ => harmonic_label(row),
        }
    }

    /// The numbers in words, for tables and comments.
    pub fn description(self) -> String {
        let quantity = match (self.last_step, self.quantity) {
            (LastStep::Babylon, _) => "Babylon's SphericalPolynomial",
            (LastStep::OverPi, _) => "radiance/pi",
            (LastStep::MirroredX, _) => "irradiance E at (-x, y, z)",
            (_, Quantity::Radiance) => "radiance",
            (_, Quantity::Irradiance) => "irradiance E",
            (_, Quantity::Diffuse) => "diffuse E/pi",
            (_, Quantity::Polynomial) => "polynomial of E/pi",
        };
        let sign = if self.condon_shortley { "with" } else { "without" };
        format!("{quantity}, {sign} the Condon-Shortley sign")
    }
}

/// What a harmonic is multiplied by when x is negated. That takes the azimuth φ to π − φ, so cos mφ
/// changes its sign for odd m, and sin mφ for even m.
fn mirrored_sign(index: usize) -> f64 {
    let is_sine = index < index.isqrt() * (index.isqrt() + 1);
    if (index % 2 == 1) == is_sine { 1.0 } else { -1.0 }
}

/// `L00`, `L1-1`, `L10` and so on.
pub(crate) fn harmonic_label(index: usize) -> String {
    let band = index.isqrt();
    format!("L{band}{}", index as isize - (band * band + band) as isize)
}
