//! An sRGB picture to draw text, marks and shaded shapes on.

use std::convert::Infallible;

use embedded_graphics::mono_font::iso_8859_1::{FONT_8X13, FONT_9X18_BOLD};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use glam::{IVec2, Vec2, Vec3};
use image::{Rgb, RgbImage};
use rayon::prelude::*;

use crate::color::to_srgb_f32;
use crate::write::ToneMap;
use crate::write::image::picture;
use crate::write::output::DRAWN;

/// sRGB from 0 to 1.
pub type Color = Vec3;

pub const BACKGROUND: Color = Vec3::splat(0.11);
pub const TEXT: Color = Vec3::splat(0.92);
pub const FAINT: Color = Vec3::splat(0.62);

pub const CHARACTER_WIDTH: i32 = FONT_8X13.character_size.width as i32;
pub const LINE_HEIGHT: i32 = 19;

/// Linear light as a colour. Reinhard's curve takes 1 to a light grey, and clips nothing.
pub fn tone_map(light: Vec3) -> Color {
    light.map(|linear| to_srgb_f32(ToneMap::Reinhard.apply(linear.max(0.0))))
}

/// The stops at which a map is shown whose best lit white surface has this radiance, after an exposure that the
/// picture must not undo. They are 0, so that night looks dark, unless that would leave all black or all white.
pub fn stops_to_show(level: f32, exposure: f32) -> f32 {
    let own = libm::log2f(level) - exposure;
    if own.is_finite() { (own.clamp(-5.0, 3.0) - own).round() + 0.0 } else { 0.0 }
}

pub struct Canvas(RgbImage);

impl Canvas {
    pub fn new(size: IVec2) -> Self {
        Self(RgbImage::from_pixel(size.x as u32, size.y as u32, Rgb(bytes(BACKGROUND))))
    }

    /// Fills a box. `color` gets each pixel's place within it, and runs on the current rayon pool.
    pub fn fill(&mut self, corner: IVec2, size: IVec2, color: impl Fn(IVec2) -> Color + Sync) {
        let stride = 3 * self.0.width() as usize;
        let rows = self.0.par_chunks_mut(stride).skip(corner.y as usize).take(size.y as usize);
        rows.enumerate().for_each(|(y, row)| {
            let pixels = &mut row.as_chunks_mut().0[corner.x as usize..][..size.x as usize];
            for (x, pixel) in (0..).zip(pixels) {
                *pixel = bytes(color(IVec2::new(x, y as i32)));
            }
        });
    }

    /// Draws a sphere. `color` gets the normal, with x to the right, y up and z toward the viewer.
    pub fn sphere(&mut self, corner: IVec2, diameter: i32, color: impl Fn(Vec3) -> Color + Sync) {
        let radius = diameter as f32 / 2.0;
        self.fill(corner, IVec2::splat(diameter), |pixel| {
            let point = (pixel.as_vec2() + 0.5 - radius) * Vec2::new(1.0, -1.0) / (radius - 0.5);
            let covered = ((1.0 - point.length()) * radius + 0.5).min(1.0);
            if covered <= 0.0 {
                return BACKGROUND;
            }
            let normal = point.extend((1.0 - point.length_squared()).max(0.0).sqrt()).normalize();
            BACKGROUND.lerp(color(normal), covered)
        });
    }

    /// One line of Latin-1 from its top left corner. Other characters become question marks.
    pub fn text(&mut self, corner: IVec2, text: &str, color: Color) {
        self.write(corner, text, &FONT_8X13, color);
    }

    pub fn heading(&mut self, corner: IVec2, text: &str) {
        self.write(corner, text, &FONT_9X18_BOLD, TEXT);
    }

    /// Text about a centre, on a dark plate so that it shows over a picture.
    pub fn tag(&mut self, centre: IVec2, text: &str, color: Color) {
        let size = IVec2::new(text.chars().count() as i32 * CHARACTER_WIDTH + 6, 17);
        let plate = Rectangle::new(point(centre - size / 2), Size::new(size.x as u32, 17));
        let Ok(()) = self.fill_solid(&plate, pixel_color(BACKGROUND));
        self.text(centre - size / 2 + IVec2::new(3, 2), text, color);
    }

    /// A ring with a dark edge, so that it shows over a picture.
    pub fn ring(&mut self, centre: IVec2, radius: i32, color: Color) {
        for (color, width) in [(BACKGROUND, 4), (color, 2)] {
            let style = PrimitiveStyle::with_stroke(pixel_color(color), width);
            let circle = Circle::with_center(point(centre), 2 * radius as u32 + 1);
            let Ok(()) = circle.into_styled(style).draw(self);
        }
    }

    fn write(&mut self, corner: IVec2, text: &str, font: &MonoFont<'_>, color: Color) {
        let line = text.replace(char::is_control, "?");
        let style = MonoTextStyle::new(font, pixel_color(color));
        let Ok(_) = Text::with_baseline(&line, point(corner), style, Baseline::Top).draw(self);
    }

    pub fn to_png(&self) -> Vec<u8> {
        picture::png(&self.0, self.0.dimensions().into(), DRAWN)
    }
}

fn bytes(color: Color) -> [u8; 3] {
    color.to_array().map(|value| (value * 255.0 + 0.5) as u8)
}

fn pixel_color(color: Color) -> Rgb888 {
    let [r, g, b] = bytes(color);
    Rgb888::new(r, g, b)
}

fn point(at: IVec2) -> Point {
    Point::new(at.x, at.y)
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(self.0.width(), self.0.height())
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, color) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                *pixel = Rgb([color.r(), color.g(), color.b()]);
            }
        }
        Ok(())
    }
}
