//! What a shader multiplies each stored row by, as a polynomial of the normal.

use std::collections::BTreeMap;

use crate::engine::Values;
use crate::engine::one_hot;
use crate::sh::basis::{COSINE_LOBE, RECURRENCE};

/// The factor of each product of powers of x, y and z.
#[derive(Clone, Default)]
pub(super) struct Polynomial(BTreeMap<[usize; 3], f64>);

const ONE: [usize; 3] = [0, 0, 0];
const X: [usize; 3] = [1, 0, 0];
const Y: [usize; 3] = [0, 1, 0];
const Z: [usize; 3] = [0, 0, 1];

impl Polynomial {
    /// For each row, the polynomial w such that E(n)/π = Σ row × w(n).
    pub fn row_weights(values: Values, bands: usize) -> Vec<Self> {
        let count = bands * bands;
        let basis: Vec<_> = (0..count).map(Self::harmonic).collect();
        let weight = |row| {
            let radiance = values.decode(&one_hot(row, count));
            let term = |i: usize| (radiance[i].x * COSINE_LOBE[i.isqrt()], ONE, &basis[i]);
            Self::sum((0..count).map(term))
        };
        (0..count).map(weight).collect()
    }

    /// The recurrences of `basis::evaluate`, on polynomials in place of numbers.
    fn harmonic(index: usize) -> Self {
        let band = index.isqrt();
        let (centre, order) = (band * band + band, index.abs_diff(band * band + band));
        let (mut re, mut im) = (Self([(ONE, RECURRENCE[order][order].0)].into()), Self::default());
        for _ in 0..order {
            (re, im) = (
                Self::sum([(1.0, X, &re), (-1.0, Y, &im)]),
                Self::sum([(1.0, Y, &re), (1.0, X, &im)]),
            );
        }
        let (mut p, mut before) = (if index < centre { im } else { re }, Self::default());
        for l in order + 1..=band {
            let (a, b) = RECURRENCE[l][order];
            (p, before) = (Self::sum([(a, Z, &p), (-b, ONE, &before)]), p);
        }
        p
    }

    /// Σ factor × monomial × polynomial.
    fn sum<'a>(terms: impl IntoIterator<Item = (f64, [usize; 3], &'a Self)>) -> Self {
        let mut sum = BTreeMap::new();
        for (factor, monomial, polynomial) in terms {
            for (powers, value) in &polynomial.0 {
                let powers = [0, 1, 2].map(|axis| powers[axis] + monomial[axis]);
                *sum.entry(powers).or_default() += factor * value;
            }
        }
        sum.retain(|_, value: &mut f64| value.abs() > 1e-12);
        Self(sum)
    }

    /// An expression in `n`, or nothing for zero.
    pub fn expression(&self) -> Option<String> {
        let term = |(powers, factor): (&[usize; 3], &f64)| {
            let variables = (0..3).flat_map(|axis| vec![["n.x", "n.y", "n.z"][axis]; powers[axis]]);
            let magnitude = format!("{:?}", factor.abs() as f32);
            let mut parts: Vec<&str> = variables.collect();
            if magnitude != "1.0" || parts.is_empty() {
                parts.insert(0, &magnitude);
            }
            format!("{} {}", if *factor < 0.0 { '-' } else { '+' }, parts.join(" * "))
        };
        let text = self.0.iter().rev().map(term).collect::<Vec<_>>().join(" ");
        let (sign, rest) = text.split_once(' ')?;
        Some(if sign == "-" { format!("-{rest}") } else { rest.to_owned() })
    }
}
