//! Monoids with their serial twins. The random values keep every result exact.

use std::array::from_fn;

use fastrand::Rng;
use shbake::gpu::primitives::Monoid;

pub struct Twin<T> {
    pub name: &'static str,
    pub monoid: Monoid,
    pub identity: T,
    pub combine: fn(T, T) -> T,
    pub random: fn(&mut Rng) -> T,
}

impl<T: Copy> Twin<T> {
    pub fn reduce(&self, items: &[T]) -> T {
        items.iter().copied().fold(self.identity, self.combine)
    }

    /// The exclusive scan, with the total after it.
    pub fn prefixes(&self, items: &[T]) -> Vec<T> {
        let mut prefixes = vec![self.identity];
        for (index, &item) in items.iter().enumerate() {
            prefixes.push((self.combine)(prefixes[index], item));
        }
        prefixes
    }
}

fn small_whole(rng: &mut Rng) -> f32 {
    rng.i8(-8..=8).into()
}

/// Values with ever new extremes, and now and then an infinity.
fn wide_float(rng: &mut Rng) -> f32 {
    let magnitude = if rng.u32(..50_000) == 0 { f32::INFINITY } else { 1.0 / (rng.f32() + 1e-9) };
    if rng.bool() { magnitude } else { -magnitude }
}

/// Sums that wrap.
pub fn sum_u32() -> Twin<u32> {
    Twin {
        name: "sum of u32",
        monoid: Monoid::sum::<u32>(),
        identity: 0,
        combine: u32::wrapping_add,
        random: |rng| rng.u32(..),
    }
}

pub fn min_u32() -> Twin<u32> {
    let monoid = Monoid::min::<u32>();
    Twin { name: "min of u32", monoid, identity: u32::MAX, combine: u32::min, ..sum_u32() }
}

pub fn max_i32() -> Twin<i32> {
    Twin {
        name: "max of i32",
        monoid: Monoid::max::<i32>(),
        identity: i32::MIN,
        combine: i32::max,
        random: |rng| rng.i32(..0),
    }
}

pub fn sum_f32() -> Twin<f32> {
    Twin {
        name: "sum of f32",
        monoid: Monoid::sum::<f32>(),
        identity: 0.0,
        combine: |a, b| a + b,
        random: small_whole,
    }
}

pub fn max_f32() -> Twin<f32> {
    Twin {
        name: "max of f32",
        monoid: Monoid::max::<f32>(),
        identity: f32::NEG_INFINITY,
        combine: f32::max,
        random: wide_float,
    }
}

pub fn min_vec4() -> Twin<[f32; 4]> {
    Twin {
        name: "min of vec4",
        monoid: Monoid::min::<[f32; 4]>(),
        identity: [f32::INFINITY; 4],
        combine: |a, b| from_fn(|part| a[part].min(b[part])),
        random: |rng| from_fn(|_| wide_float(rng)),
    }
}

pub fn sum_floats<const N: usize>() -> Twin<[f32; N]> {
    Twin {
        name: "sum of several f32",
        monoid: Monoid::sum::<[f32; N]>(),
        identity: [0.0; N],
        combine: |a, b| from_fn(|part| a[part] + b[part]),
        random: |rng| from_fn(|_| small_whole(rng)),
    }
}

pub fn max_integers<const N: usize>() -> Twin<[i32; N]> {
    Twin {
        name: "max of several i32",
        monoid: Monoid::max::<[i32; N]>(),
        identity: [i32::MIN; N],
        combine: |a, b| from_fn(|part| a[part].max(b[part])),
        random: |rng| from_fn(|_| rng.i32(..)),
    }
}

/// Maps x ↦ ax + b, which do not commute. An odd a forgets nothing that came before it.
pub fn affine() -> Twin<[u32; 2]> {
    let source = "struct Element { scale: u32, shift: u32 }
        fn identity() -> Element { return Element(1u, 0u); }
        fn combine(a: Element, b: Element) -> Element {
            return Element(a.scale * b.scale, a.shift * b.scale + b.shift);
        }";
    Twin {
        name: "affine maps",
        monoid: Monoid::from_wgsl(source).unwrap(),
        identity: [1, 0],
        combine: |a, b| [a[0].wrapping_mul(b[0]), a[1].wrapping_mul(b[0]).wrapping_add(b[1])],
        random: |rng| [rng.u32(..) | 1, rng.u32(..)],
    }
}

/// Affine maps of 11 values, in 48 bytes of nested types.
pub fn wide_affine() -> Twin<[u32; 12]> {
    let source = "struct Head { scale: u32, shifts: array<u32, 3> }
        struct Element { head: Head, shifts: array<vec4<u32>, 2> }
        fn identity() -> Element { var one: Element; one.head.scale = 1u; return one; }
        fn combine(a: Element, b: Element) -> Element {
            var c = b;
            c.head.scale *= a.head.scale;
            c.head.shifts[0] += a.head.shifts[0] * b.head.scale;
            c.head.shifts[1] += a.head.shifts[1] * b.head.scale;
            c.head.shifts[2] += a.head.shifts[2] * b.head.scale;
            c.shifts[0] += a.shifts[0] * b.head.scale;
            c.shifts[1] += a.shifts[1] * b.head.scale;
            return c;
        }";
    Twin {
        name: "wide affine maps",
        monoid: Monoid::from_wgsl(source).unwrap(),
        identity: from_fn(|part| u32::from(part == 0)),
        combine: |a, b| {
            from_fn(|at| a[at].wrapping_mul(b[0]).wrapping_add(if at == 0 { 0 } else { b[at] }))
        },
        random: |rng| from_fn(|part| rng.u32(..) | u32::from(part == 0)),
    }
}
