//! The page of a folder from `ibl`: its sharpest mip, and spheres from mirror to rough.

use crate::ibl::{BakedFolder, Mip};
use glam::{IVec2, Mat3, Vec3, ivec2};

use super::canvas::{Canvas, FAINT, tone_map};
use super::panorama::{self, Panorama};
use super::sheet::{MAP_CORNER, MARGIN, SPHERES_CORNER, draw_map};

const ROUGHNESSES: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
const SPHERE: i32 = 192;
const SPHERE_STEP: IVec2 = ivec2(SPHERE + 16, SPHERE + 24);
const VIEWS: [(Vec3, &str); 2] = [(Vec3::X, "from +X"), (Vec3::NEG_X, "from -X")];

pub fn draw(folder: &BakedFolder, title: &str, exposure: f32) -> Canvas {
    let mips = &folder.specular;
    let mut canvas =
        Canvas::new(ivec2(panorama::SIZE.x + 2 * MARGIN, SPHERES_CORNER.y + 2 * SPHERE_STEP.y));
    let peak = mips[mips.len() - 1].texels.as_flattened().iter().copied().fold(1e-20, f32::max);
    let gain = 3.0 * libm::exp2f(exposure) / peak;
    let sun = if folder.sun.is_some() { "; the extracted sun is only marked" } else { "" };
    let stops = libm::log2f(gain);
    let about = format!(
        "{}² specular cubemap, {} mips, on white metal at {stops:+.1} stops{sun}",
        mips[0].size,
        mips.len()
    );
    canvas.heading(ivec2(MARGIN, 14), title);
    canvas.text(ivec2(MARGIN, 39), &about, FAINT);
    let map = Panorama::paint(|direction| folder.sample(&mips[0], direction));
    draw_map(&mut canvas, MAP_CORNER, &map, gain, folder.sun);

    for (column, roughness) in (0..).zip(ROUGHNESSES) {
        let top = SPHERES_CORNER + ivec2(column, 0) * SPHERE_STEP;
        canvas.heading(top + ivec2(33, -30), &format!("Roughness {roughness:.2}"));
        let (sharper, rougher, blend) = mips_around(mips, roughness);
        for (row, (front, name)) in (0..).zip(VIEWS) {
            let corner = top + ivec2(0, row) * SPHERE_STEP;
            let to_world = Mat3::from_cols(Vec3::Y.cross(front), Vec3::Y, front);
            canvas.sphere(corner, SPHERE, |normal| {
                let reflected = to_world * Vec3::NEG_Z.reflect(normal);
                tone_map(
                    folder
                        .sample(sharper, reflected)
                        .lerp(folder.sample(rougher, reflected), blend)
                        * gain,
                )
            });
            if column == 0 {
                canvas.text(corner - ivec2(0, 10), name, FAINT);
            }
        }
    }
    canvas
}

/// The two mips that a sampler would blend for a roughness, and the second one's share.
fn mips_around(mips: &[Mip], roughness: f32) -> (&Mip, &Mip, f32) {
    let next = mips.iter().position(|mip| mip.roughness >= roughness).unwrap_or(mips.len() - 1);
    let (sharper, rougher) = (&mips[next.saturating_sub(1)], &mips[next]);
    let span = (rougher.roughness - sharper.roughness).max(f32::EPSILON);
    (sharper, rougher, ((roughness - sharper.roughness) / span).clamp(0.0, 1.0))
}
