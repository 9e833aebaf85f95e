//! The page of a folder from `ibl`: its skybox, and spheres from mirror to rough beside a reference.

use glam::{IVec2, Mat3, Vec3, ivec2};

use super::canvas::{Canvas, FAINT, stops_to_show, tone_map};
use super::ggx::{GgxLobe, disc_of, point_of, points_of};
use super::panorama::{self, Panorama};
use super::sheet::{MAP_CORNER, MARGIN, SPHERES_CORNER, draw_map, front_of};
use crate::Light;
use crate::ibl::{BakedFolder, Mip};

const ROUGHNESSES: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
const SPHERE: i32 = 192;
const SPHERE_STEP: IVec2 = ivec2(SPHERE + 16, SPHERE + 24);

/// Without a `skybox`, the sharpest mip takes its place.
pub fn draw(folder: &BakedFolder, skybox: Option<Panorama>, title: &str, exposure: f32) -> Canvas {
    let (mips, suns) = (&folder.specular, &folder.suns);
    let mut canvas =
        Canvas::new(ivec2(panorama::SIZE.x + 2 * MARGIN, SPHERES_CORNER.y + 2 * SPHERE_STEP.y));
    let of_sky = mips[mips.len() - 1].texels.as_flattened().iter().copied().fold(0.0, f32::max);
    let of_suns = suns.iter().map(Light::luminance).sum::<f64>() / std::f64::consts::PI;
    let stops = stops_to_show(of_sky + of_suns as f32, 0.0) + exposure;
    let gain = libm::exp2f(stops);
    let about = format!(
        "{}, and white metal under the {}² specular cubemap of {} mips{}, at {stops:+.1} stops",
        if skybox.is_some() { "The skybox" } else { "The sharpest mip" },
        mips[0].size,
        mips.len(),
        ["", " and its sun", " and its suns"][suns.len().min(2)],
    );
    let map = skybox.unwrap_or_else(|| Panorama::paint(|toward| folder.sample(&mips[0], toward)));
    draw_map(&mut canvas, MAP_CORNER, &map, gain, suns);
    canvas.heading(ivec2(MARGIN, 14), title);
    canvas.text(ivec2(MARGIN, 39), &about, FAINT);

    let front = front_of(folder.sun);
    let to_world = Mat3::from_cols(Vec3::Y.cross(front), Vec3::Y, front);
    let discs = Vec::from_iter(suns.iter().flat_map(disc_of));
    for (column, roughness) in (0..).zip(ROUGHNESSES) {
        let top = SPHERES_CORNER + ivec2(column, 0) * SPHERE_STEP;
        canvas.heading(top + ivec2(33, -30), &format!("Roughness {roughness:.2}"));
        let (alpha, (sharper, rougher, blend)) =
            (roughness * roughness, mips_around(mips, roughness));
        let baked = |toward: Vec3| {
            let sky = folder.sample(sharper, toward).lerp(folder.sample(rougher, toward), blend);
            sky + suns.iter().map(|sun| highlight(sun, alpha, toward)).sum::<Vec3>()
        };
        // Wider lobes need fewer points.
        let (lobe, points) =
            (GgxLobe::new(alpha), points_of(&mips[0], if alpha < 0.2 { 32 } else { 16 }));
        let exact = |toward: Vec3| match roughness {
            0.0 => folder.sample(&mips[0], toward) + lobe.sum(&discs, toward),
            _ => lobe.sum(&points, folder.in_cube(toward)) + lobe.sum(&discs, toward),
        };
        let rows: [(&str, &(dyn Fn(Vec3) -> Vec3 + Sync)); 2] =
            [("Baked", &baked), ("Brute force", &exact)];
        for (row, (name, radiance)) in (0..).zip(rows) {
            let corner = top + ivec2(0, row) * SPHERE_STEP;
            canvas.sphere(corner, SPHERE, |normal| {
                tone_map(radiance(to_world * Vec3::NEG_Z.reflect(normal)) * gain)
            });
            if column == 0 {
                canvas.text(corner - ivec2(0, 12), name, FAINT);
            }
        }
    }
    canvas
}

/// As a shader has it: one point, under a lobe that the sun's disc widens.
fn highlight(sun: &Light, alpha: f32, toward: Vec3) -> Vec3 {
    let widened = libm::hypotf(alpha, sun.angular_radius_degrees.to_radians() / 2.0);
    GgxLobe::new(widened).sum(&[point_of(sun)], toward)
}

/// The two mips that a sampler would blend for a roughness, and the second one's share.
fn mips_around(mips: &[Mip], roughness: f32) -> (&Mip, &Mip, f32) {
    let next = mips.iter().position(|mip| mip.roughness >= roughness).unwrap_or(mips.len() - 1);
    let (sharper, rougher) = (&mips[next.saturating_sub(1)], &mips[next]);
    let span = (rougher.roughness - sharper.roughness).max(f32::EPSILON);
    (sharper, rougher, ((roughness - sharper.roughness) / span).clamp(0.0, 1.0))
}
