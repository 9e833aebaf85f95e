//! What is found out about an image's light while it is packed.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use crate::color::LUMINANCE;
use crate::kernels::recolor::NOTABLE_DEBT;
use crate::simd::vectorized;
use crate::sphere::cube;
use crate::{Error, Result};

/// `Element` in `shaders/kernels/pack/tally.wgsl`. The light is ∫ RGB dω, which is rough for an octahedral map.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tally {
    /// In the new colours.
    pub light: [f32; 3],
    /// The negative luminance that became black.
    pub debt: f32,
    /// After the gain and the clipping.
    pub kept: [f32; 3],
    /// The bits of the highest channel, before the gain. They order as the values do.
    pub peak: u32,
    /// What a GPU would read.
    pub stored: [f32; 3],
    /// Of one compressed block on the GPU, what its search has to beat.
    pub cost: f32,
}

impl Tally {
    pub fn total(parts: &[Self]) -> Self {
        let sum = |of: fn(&Self) -> [f32; 3]| {
            parts
                .iter()
                .map(|part| Vec3::from(of(part)).as_dvec3())
                .sum::<DVec3>()
                .as_vec3()
                .to_array()
        };
        Self {
            light: sum(|part| part.light),
            debt: parts.iter().map(|part| part.debt).sum(),
            kept: sum(|part| part.kept),
            peak: parts.iter().map(|part| part.peak).max().unwrap_or(0),
            stored: sum(|part| part.stored),
            cost: 0.0,
        }
    }

    pub fn peak(&self) -> f32 {
        f32::from_bits(self.peak)
    }

    pub fn check(self) -> Result<Self> {
        if self.peak().is_finite() { Ok(self) } else { Err(Error::too_bright()) }
    }

    /// Whether [`recolor`](crate::kernels::recolor::recolor), which sees the whole image, may do better.
    pub fn has_debts(&self) -> bool {
        f64::from(self.debt) > NOTABLE_DEBT / 8.0 * LUMINANCE.dot(Vec3::from(self.light).as_dvec3())
    }
}

/// The ∫ RGB dω of some rows of a cube, to first order in a texel's size.
pub(crate) fn light_of_rows(rows: &[[f32; 3]], first_row: u32, size: u32) -> DVec3 {
    let (mut areas, mut sums) = (vec![0.0; size as usize], [DVec3::ZERO; 4]);
    vectorized!(_ => for (y, row) in (first_row..).zip(rows.chunks(size as usize)) {
        for (x, area) in areas.iter_mut().enumerate() {
            *area = cube::relative_area(x as u32, y % size, size);
        }
        // Four sums, so that each addition need not wait for the last.
        for (texels, areas) in row.chunks(4).zip(areas.chunks(4)) {
            for ((sum, &rgb), &area) in sums.iter_mut().zip(texels).zip(areas) {
                *sum += Vec3::from(rgb).as_dvec3() * f64::from(area);
            }
        }
    });
    sums.iter().sum::<DVec3>() * (4.0 / f64::from(size * size))
}
