//! The texels around a direction. So few are touched that both back ends do this on the CPU.

use glam::{DVec3, Vec3};

use crate::Result;
use crate::simd::vectorized;
use crate::sphere::RUN;
use crate::texels::map_bands;
use crate::texels::{Band, Texels};
use crate::texels::{FloatRun, runs};
use crate::texels::{Glints, Meter};

/// The texels whose centre is within an angle of an axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    pub axis: Vec3,
    /// The squared chord of that angle, which unlike its cosine stays precise when it is small.
    pub reach: f32,
}

impl Cone {
    pub fn new(axis: DVec3, angle: f64) -> Self {
        let chord = 2.0 * libm::sin(angle.min(std::f64::consts::PI) / 2.0);
        Self { axis: axis.as_vec3(), reach: (chord * chord) as f32 }
    }

    pub fn holds(&self, direction: DVec3) -> bool {
        direction.as_vec3().distance_squared(self.axis) <= self.reach
    }

    /// False only where no texel of the row is inside.
    pub(super) fn may_touch(&self, meter: &Meter, y: u32) -> bool {
        meter.rows.get(y as usize).is_none_or(|&[sin, cos, ..]| {
            let outward = (self.axis.x * self.axis.x + self.axis.z * self.axis.z).sqrt();
            let (across, up) = (sin - outward, cos - self.axis.y);
            across * across + up * up <= 1.01 * self.reach
        })
    }

    /// The squared chords from the axis to a run's texels, if any is inside.
    #[inline(always)]
    pub(super) fn distances(&self, run: &mut FloatRun, meter: &Meter) -> Option<[f32; RUN]> {
        run.find_directions(meter);
        let (mut distances, mut any) = ([0.0; RUN], false);
        for (i, distance) in distances[..run.count()].iter_mut().enumerate() {
            let direction = Vec3::new(run.geometry.x[i], run.geometry.y[i], run.geometry.z[i]);
            *distance = (direction - self.axis).length_squared();
            any |= *distance <= self.reach;
        }
        any.then_some(distances)
    }
}

/// Integrals of one quantity, alone and against the offset from a cone's axis and its square.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub total: f64,
    pub offset: DVec3,
    pub spread: f64,
}

impl Moments {
    pub fn plus(self, other: Self, scale: f64) -> Self {
        Self {
            total: self.total + scale * other.total,
            offset: self.offset + scale * other.offset,
            spread: self.spread + scale * other.spread,
        }
    }
}

/// Integrals over a cone, or over the ring between two.
#[derive(Clone, Copy, Default)]
pub(crate) struct ConeSums {
    pub rgb: DVec3,
    pub light: Moments,
    pub area: Moments,
}

/// A cone and the ring around it.
#[derive(Clone, Copy)]
pub(crate) struct RingedCone {
    pub inner: Cone,
    /// It has the same axis.
    pub outer: Cone,
    /// These count in neither.
    pub glints: Glints,
    /// Texels from this luminance up are other lights, and do not count in the ring.
    pub ring_limit: f32,
    /// Nor does anything below this horizon.
    pub up: Option<Vec3>,
}

/// The sums inside the cone, and those of the ring.
pub(crate) fn cone_sums(
    texels: &dyn Texels,
    meter: &Meter,
    cone: RingedCone,
) -> Result<[ConeSums; 2]> {
    let bands = map_bands(texels, |band| vectorized!(_ => band_sums(&band, meter, cone)))?;
    let total = |part: usize| {
        bands.iter().fold(ConeSums::default(), |total, sums| ConeSums {
            rgb: total.rgb + sums[part].rgb,
            light: total.light.plus(sums[part].light, 1.0),
            area: total.area.plus(sums[part].area, 1.0),
        })
    };
    Ok([total(0), total(1)])
}

#[inline(always)]
fn band_sums(band: &Band<'_>, meter: &Meter, cone: RingedCone) -> [ConeSums; 2] {
    let RingedCone { inner, outer, glints, ring_limit, up } = cone;
    let (mut run, mut sums) = (FloatRun::new(), [ConeSums::default(); 2]);
    for y in band.row_range().filter(|&y| outer.may_touch(meter, y)) {
        for columns in runs(meter.mapping.span(y)) {
            run.place(columns, y);
            let Some(distances) = outer.distances(&mut run, meter) else { continue };
            run.load(meter, band);
            for i in (0..run.count()).filter(|&i| distances[i] <= outer.reach) {
                let direction = Vec3::new(run.geometry.x[i], run.geometry.y[i], run.geometry.z[i]);
                let is_in_ring = distances[i] > inner.reach;
                if glints.include(distances[i], run.luminance[i])
                    || is_in_ring && run.luminance[i] >= ring_limit
                    || up.is_some_and(|up| up.dot(direction) < 0.0)
                {
                    continue;
                }
                let offset = (direction - inner.axis).as_dvec3();
                let unit = Moments { total: 1.0, offset, spread: distances[i].into() };
                let solid_angle = f64::from(run.geometry.solid_angle[i]);
                let sums = &mut sums[usize::from(is_in_ring)];
                sums.rgb += Vec3::from(run.texel(i)).as_dvec3() * solid_angle;
                sums.light = sums.light.plus(unit, f64::from(run.luminance[i]) * solid_angle);
                sums.area = sums.area.plus(unit, solid_angle);
            }
        }
    }
    sums
}
