//! The page: a title, the map, two rows of spheres and a legend.

use crate::{Light, Setting, Wording};
use glam::{IVec2, Mat3, Vec3, ivec2};

use super::canvas::{
    CHARACTER_WIDTH, Canvas, Color, FAINT, LINE_HEIGHT, TEXT, stops_to_show, tone_map,
};
use super::panorama::{self, Panorama};
use super::shading::Shading;

pub const MARGIN: i32 = 16;
pub const MAP_CORNER: IVec2 = ivec2(MARGIN, 64);
const SPHERE: i32 = 216;
pub const SPHERES_CORNER: IVec2 = ivec2(MARGIN, MAP_CORNER.y + panorama::SIZE.y + 44);
const SPHERE_STEP: IVec2 = IVec2::splat(SPHERE + 24);
const LEGEND_WIDTH: i32 = 288;
const SIZE: IVec2 = ivec2(panorama::SIZE.x + 2 * MARGIN, SPHERES_CORNER.y + 2 * SPHERE_STEP.y);

const NEGATIVE: Color = Vec3::new(1.0, 0.0, 1.0);
pub const SUN: Color = Vec3::new(1.0, 0.85, 0.1);

/// How many the legend has room for after the first.
const LISTED_SUNS: usize = 6;

/// The error, as a share of the peak, that gets the strongest colour.
const ERROR_RANGE: f32 = 0.1;

const AXES: [(Vec3, &str, Color); 6] = [
    (Vec3::X, "+X", Vec3::new(1.0, 0.5, 0.45)),
    (Vec3::NEG_X, "-X", Vec3::new(1.0, 0.5, 0.45)),
    (Vec3::Y, "+Y", Vec3::new(0.5, 0.9, 0.5)),
    (Vec3::NEG_Y, "-Y", Vec3::new(0.5, 0.9, 0.5)),
    (Vec3::Z, "+Z", Vec3::new(0.5, 0.7, 1.0)),
    (Vec3::NEG_Z, "-Z", Vec3::new(0.5, 0.7, 1.0)),
];

pub struct Sheet<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    pub map: &'a Panorama,
    pub shading: Shading<'a>,
    /// The suns to mark, whether or not the bake has taken them out.
    pub suns: &'a [Light],
    pub sun_extracted: bool,
    pub wording: Wording,
    /// The stops of the exposure, which the picture's own choice of brightness must not undo.
    pub exposure: f32,
}

impl Sheet<'_> {
    pub fn draw(&self) -> Canvas {
        let mut canvas = Canvas::new(SIZE);
        let gain = self.gain();
        draw_map(&mut canvas, MAP_CORNER, self.map, gain, self.suns);
        canvas.heading(ivec2(MARGIN, 14), self.title);
        canvas.text(ivec2(MARGIN, 39), self.subtitle, FAINT);
        self.draw_spheres(&mut canvas, gain);
        self.draw_legend(&mut canvas, ivec2(SIZE.x - MARGIN - LEGEND_WIDTH, SPHERES_CORNER.y));
        canvas
    }

    fn gain(&self) -> f32 {
        libm::exp2f(stops_to_show(self.shading.peak, self.exposure))
    }

    /// From the horizontal axis that is nearest to the main light, and from the opposite one.
    fn viewpoints(&self) -> [Vec3; 2] {
        let probe = self.shading.probe;
        let front = front_of(probe.sun.or_else(|| probe.sh.dominant_light()));
        [front, -front]
    }

    fn draw_spheres(&self, canvas: &mut Canvas, gain: f32) {
        let shading = &self.shading;
        let baked =
            |n| if shading.is_negative(n) { NEGATIVE } else { tone_map(shading.baked(n) * gain) };
        let exact = |n| tone_map(shading.exact(n).unwrap_or_default() * gain);
        let error = |n| error_color(shading.error(n).unwrap_or_default());
        let columns: [(&str, &(dyn Fn(Vec3) -> Color + Sync)); 3] = [
            (if shading.probe.sun.is_some() { "SH + sun" } else { "SH" }, &baked),
            ("Brute force", &exact),
            ("Error", &error),
        ];
        let shown = if shading.reference.is_some() { 3 } else { 1 };
        for (column, (heading, color)) in (0..shown).zip(columns) {
            let top = SPHERES_CORNER + ivec2(column, 0) * SPHERE_STEP;
            canvas.heading(top + ivec2((SPHERE - 9 * heading.len() as i32) / 2, -30), heading);
            for (row, front) in (0..).zip(self.viewpoints()) {
                let corner = top + ivec2(0, row) * SPHERE_STEP;
                let to_world = Mat3::from_cols(Vec3::Y.cross(front), Vec3::Y, front);
                canvas.sphere(corner, SPHERE, |normal| color(to_world * normal));
                if column == 0 {
                    mark_view(canvas, corner, to_world);
                }
            }
        }
    }

    fn draw_legend(&self, canvas: &mut Canvas, corner: IVec2) {
        let mut at = corner;
        let mut line = |canvas: &mut Canvas, text: &str, color: Color| {
            canvas.text(at, text, color);
            at.y += LINE_HEIGHT;
            at
        };
        let figures = self.shading.figures();
        if let Some((largest, typical)) = figures.errors {
            let bar = line(canvas, "Error, as a share of the peak", TEXT);
            canvas.fill(bar, ivec2(LEGEND_WIDTH, 13), |pixel| {
                error_color((pixel.x as f32 / LEGEND_WIDTH as f32 * 2.0 - 1.0) * ERROR_RANGE)
            });
            line(canvas, "", TEXT);
            let range = 100.0 * ERROR_RANGE;
            let half = (LEGEND_WIDTH / CHARACTER_WIDTH / 2) as usize;
            let ends = [format!("{range:.0}% too dark"), format!("{range:.0}% too bright")];
            line(canvas, &format!("{:<half$}{:>half$}", ends[0], ends[1]), FAINT);
            line(
                canvas,
                &format!("largest {:.1}%, RMS {:.1}%", 100.0 * largest, 100.0 * typical),
                TEXT,
            );
            line(canvas, "", TEXT);
        }
        if figures.negative > 0.0 {
            line(
                canvas,
                &format!("Negative on {:.1}% of normals", 100.0 * figures.negative),
                NEGATIVE,
            );
            let settings =
                [Setting::ExtractSun, Setting::Dering].map(|setting| (self.wording)(setting, None));
            let remedy = settings[usize::from(self.sun_extracted)..].join(" or ");
            line(canvas, &format!("try {remedy}"), FAINT);
        } else {
            line(canvas, "No negative irradiance", TEXT);
        }
        line(canvas, "", TEXT);
        if let [sun, others @ ..] = self.suns {
            line(canvas, if self.sun_extracted { "Sun" } else { "Sun, left in the SH" }, SUN);
            line(canvas, &format!("direction  {}", three_numbers(sun.direction)), FAINT);
            line(canvas, &format!("irradiance {}", three_numbers(sun.irradiance)), FAINT);
            line(canvas, &format!("radius     {:7.2}°", sun.angular_radius_degrees), FAINT);
            line(canvas, &format!("at         {}", place_of(sun)), FAINT);
            for (number, sun) in (2..).zip(others).take(LISTED_SUNS) {
                line(canvas, &format!("Sun {number} at   {}", place_of(sun)), SUN);
            }
            if others.len() > LISTED_SUNS {
                line(canvas, &format!("and {} more", others.len() - LISTED_SUNS), SUN);
            }
            line(canvas, "", TEXT);
        } else if self.sun_extracted {
            line(canvas, "No sun was found", TEXT);
            line(canvas, "", TEXT);
        }
        line(canvas, "The spheres are white and diffuse.", FAINT);
        line(
            canvas,
            &format!("Shown at {:+.0} stops, tone-mapped.", libm::log2f(self.gain())),
            FAINT,
        );
    }
}

/// The horizontal axis that is nearest to a light.
pub fn front_of(light: Option<Light>) -> Vec3 {
    let [x, _, z] = light.map_or([0.0, 0.0, 1.0], |light| light.direction);
    if x.abs() > z.abs() { Vec3::X * x.signum() } else { Vec3::Z * z.signum() }
}

pub fn place_of(sun: &Light) -> String {
    let [around, up] =
        [sun.azimuth_degrees().round() % 360.0, sun.elevation_degrees().round() + 0.0];
    format!("azimuth {around}°, {up}° up")
}

/// A panorama, times `gain`, with its axes and its suns marked.
pub fn draw_map(canvas: &mut Canvas, corner: IVec2, map: &Panorama, gain: f32, suns: &[Light]) {
    canvas.fill(corner, panorama::SIZE, |texel| tone_map(map.at(texel) * gain));
    let inside = |texel: IVec2| corner + texel.clamp(ivec2(16, 8), panorama::SIZE - ivec2(16, 9));
    for (axis, name, color) in AXES {
        canvas.tag(inside(panorama::texel(axis)), name, color);
    }
    // −X lies on both edges.
    canvas.tag(inside(ivec2(0, panorama::SIZE.y / 2)), AXES[1].1, AXES[1].2);
    for (number, sun) in (1..).zip(suns) {
        let centre = panorama::texel(sun.direction.into());
        let radius = (sun.angular_radius_degrees / 180.0 * panorama::SIZE.y as f32) as i32 + 10;
        canvas.ring(corner + centre, radius, SUN);
        // One on the seam lies on both edges too.
        let opposite = centre.with_x(panorama::SIZE.x - 1 - centre.x);
        if centre.x.min(opposite.x) == 0 {
            canvas.ring(corner + opposite, radius, SUN);
        }
        let side = if centre.y < panorama::SIZE.y / 8 { 1 } else { -1 };
        let name = if suns.len() > 1 { format!("sun {number}") } else { "sun".into() };
        canvas.tag(inside(centre + ivec2(0, side * (radius + 13))), &name, SUN);
    }
}

/// Says, in the corners beside a sphere, where it is seen from and which axis points right.
fn mark_view(canvas: &mut Canvas, corner: IVec2, to_world: Mat3) {
    for (axis, name, color) in AXES {
        if axis == to_world.z_axis {
            canvas.text(corner - ivec2(0, 10), &format!("from {name}"), color);
        } else if axis == to_world.x_axis {
            canvas.text(corner + ivec2(SPHERE - 32, SPHERE - 13), &format!("{name} »"), color);
        }
    }
}

fn error_color(error: f32) -> Color {
    let strongest =
        if error < 0.0 { Vec3::new(0.15, 0.55, 1.0) } else { Vec3::new(1.0, 0.55, 0.1) };
    Vec3::splat(0.25).lerp(strongest, (error.abs() / ERROR_RANGE).min(1.0))
}

fn three_numbers(values: [f32; 3]) -> String {
    let number = |value: f32| {
        if value.abs() < 1000.0 { format!("{value:7.3}") } else { format!("{value:7.1e}") }
    };
    values.map(number).join(" ")
}
