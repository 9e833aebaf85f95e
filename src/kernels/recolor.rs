//! New colours for an image that is in memory as a whole.

use glam::{DMat3, DVec3, Vec3};
use rayon::prelude::*;

use crate::color::{LUMINANCE, within_gamut};
use crate::sphere::Mapping;
use crate::{Error, Result};

/// Negative luminance that adds up to less than this share of the light simply counts as black.
pub(super) const NOTABLE_DEBT: f64 = 1e-4;

/// A texel that owes less than this share of the light is not worth a search for its lenders.
const LEAST_LOCAL_DEBT: f64 = 1e-6;

/// Applies a colour matrix, and leaves no negative channel, which few formats could hold. The
/// light keeps its luminance.
pub(crate) fn recolor(texels: &mut [[f32; 3]], mapping: &Mapping, matrix: DMat3) -> Result<()> {
    // The sign is the top bit, so negative values are above infinity here.
    let highest = |texels: &[[f32; 3]]| {
        bytemuck::cast_slice::<_, u32>(texels).iter().fold(0, |highest, &bits| bits.max(highest))
    };
    let is_plain = |texels: &mut [[f32; 3]]| {
        if matrix != DMat3::IDENTITY {
            texels.iter_mut().for_each(|texel| *texel = narrow(matrix * widen(*texel)));
        }
        highest(texels) < f32::INFINITY.to_bits()
    };
    if texels.par_chunks_mut(1 << 16).map(is_plain).reduce(|| true, |a, b| a & b) {
        return Ok(());
    }
    if !texels.par_iter().all(|&texel| Vec3::from(texel).is_finite()) {
        return Err(Error::too_bright());
    }
    let has_debts = texels.par_iter().any(|&texel| LUMINANCE.dot(widen(texel)) < 0.0);
    let scale = if has_debts { repay(texels, mapping) } else { 1.0 };
    texels.par_iter_mut().for_each(|texel| *texel = narrow(within_gamut(widen(*texel) * scale)));
    Ok(())
}

/// A sharpening filter leaves a ring of negative luminance around a sun, and the sun brighter by as
/// much. Making the ring black would add that light, so it is taken back from the brightest texels
/// nearby. Returns what all the texels are to be scaled by for the debts that remain.
fn repay(texels: &mut [[f32; 3]], mapping: &Mapping) -> f64 {
    let [light, debt] = light_and_debt(texels, mapping);
    if debt < NOTABLE_DEBT * light {
        return 1.0;
    }
    // A map that is negative over wide parts would otherwise be crossed for each of their texels.
    let mut visits_left = 16 * texels.len() + (1 << 20);
    let places = (0..mapping.height).flat_map(|y| (0..mapping.width).map(move |x| (x, y)));
    for (index, (x, y)) in places.enumerate() {
        if LUMINANCE.dot(widen(texels[index])) >= 0.0 {
            continue;
        }
        let owed = -widen(texels[index]) * mapping.solid_angle(x, y);
        if LUMINANCE.dot(owed) < LEAST_LOCAL_DEBT * light {
            continue;
        }
        let widest = (mapping.width / 32).max(6);
        for radius in (0..).map(|step| 3 << step).take_while(|&radius| radius <= widest) {
            let Some(left) = visits_left.checked_sub((2 * radius as usize + 1).pow(2)) else {
                break;
            };
            visits_left = left;
            if borrow(texels, mapping, (x, y), radius, owed) {
                texels[index] = [0.0; 3];
                break;
            }
        }
    }
    let [light, debt] = light_and_debt(texels, mapping);
    (1.0 - debt / light.max(f64::MIN_POSITIVE)).max(0.0)
}

/// Takes light from the texels within a radius of a place, by the square of their luminance, unless
/// one would lose over half of its own. They are near enough to count as equal in size.
fn borrow(
    texels: &mut [[f32; 3]],
    mapping: &Mapping,
    (x, y): (u32, u32),
    radius: u32,
    owed: DVec3,
) -> bool {
    let (top, height) = (y - y % mapping.face_height(), mapping.face_height());
    let rows = y.saturating_sub(radius).max(top)..(y + radius + 1).min(top + height);
    let columns = x.saturating_sub(radius)..(x + radius + 1).min(mapping.width);
    let lenders = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
    let index = |(x, y): (u32, u32)| y as usize * mapping.width as usize + x as usize;
    let level = |texel: [f32; 3]| LUMINANCE.dot(widen(texel)).max(0.0);
    let levels = lenders.clone().map(|place| level(texels[index(place)]));
    let (squares, brightest) =
        levels.fold((0.0, 0.0), |(sum, most), own| (sum + own * own, own.max(most)));
    let per_square = owed / (squares * mapping.solid_angle(x, y));
    if squares == 0.0 || LUMINANCE.dot(per_square) * brightest > 0.5 {
        return false;
    }
    for texel in lenders.map(index) {
        texels[texel] =
            narrow(widen(texels[texel]) - per_square * level(texels[texel]) * level(texels[texel]));
    }
    true
}

/// Roughly ∫ luminance dω over the texels where that is positive, and its size where it is negative.
fn light_and_debt(texels: &[[f32; 3]], mapping: &Mapping) -> [f64; 2] {
    let row = |(y, row): (usize, &[[f32; 3]])| {
        let mut sums = [0.0; 2];
        for (columns, solid_angle) in mapping.stretches(y as u32) {
            for level in columns.map(|x| LUMINANCE.dot(widen(row[x as usize]))) {
                sums[usize::from(level < 0.0)] += level.abs() * solid_angle;
            }
        }
        sums
    };
    let rows: Vec<_> = texels.par_chunks(mapping.width as usize).enumerate().map(row).collect();
    [0, 1].map(|part| rows.iter().map(|row| row[part]).sum())
}

fn widen(texel: [f32; 3]) -> DVec3 {
    Vec3::from(texel).as_dvec3()
}

fn narrow(rgb: DVec3) -> [f32; 3] {
    rgb.as_vec3().to_array()
}
