//! Many maps on one page and at one exposure, so that the odd one out shows.

use std::f32::consts::{FRAC_1_PI, PI};

use glam::{IVec2, Mat3, Vec3, ivec2};

use super::canvas::{CHARACTER_WIDTH, Canvas, Color, FAINT, TEXT, stops_to_show, tone_map};
use super::panorama;
use super::sheet::{MAP_CORNER, MARGIN, SUN, place_of};
use crate::color::LUMINANCE;
use crate::sphere::Mapping;
use crate::{Probe, Report};

pub(super) const MAP: IVec2 = ivec2(320, 160);
const SPHERE: i32 = 52;
const ROW: i32 = 16;

/// The lines that a tile has for its warnings or its error.
const TROUBLE_LINES: usize = 3;
const TILE: IVec2 = ivec2(MAP.x + 24, MAP.y + 24 + ROW * (3 + TROUBLE_LINES as i32));

/// A level this many stops from the median is marked.
const ODD_STOPS: f32 = 2.0;
const TROUBLE: Color = Vec3::new(1.0, 0.45, 0.35);

/// One map of a [contact sheet](crate::Baker::contact_sheet).
#[derive(Clone, Debug)]
pub struct Thumbnail {
    pub(super) name: String,
    pub(super) view: Option<View>,
    /// Its warnings, or why it cannot be shown.
    pub(super) trouble: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct View {
    /// A panorama of the size [`MAP`].
    pub texels: Vec<[f32; 3]>,
    pub probe: Probe,
    pub report: Report,
}

impl Thumbnail {
    /// The place of a map that could not be read.
    pub fn failed(name: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { name: name.into(), view: None, trouble: vec![cause.into()] }
    }

    /// Its warnings, and what did the work. One that failed has none.
    pub fn report(&self) -> Option<&Report> {
        self.view.as_ref().map(|view| &view.report)
    }
}

impl View {
    /// The luminance of E(+Y).
    fn level(&self) -> f32 {
        let grid = Mapping::panorama(MAP.x as u32, MAP.y as u32);
        let rows = (0..).zip(self.texels.chunks(MAP.x as usize).take(MAP.y as usize / 2));
        let light = rows.map(|(y, row)| {
            let sum = row.iter().map(|&rgb| Vec3::from(rgb).as_dvec3()).sum();
            LUMINANCE.dot(sum) * grid.solid_angle(0, y) * grid.direction(0, y).y
        });
        light.sum::<f64>() as f32
    }
}

/// `exposure` has been applied to the maps.
pub(super) fn draw(thumbnails: &[Thumbnail], title: &str, exposure: f32) -> Canvas {
    let count = thumbnails.len() as i32;
    let columns = ((count as f32).sqrt().ceil() as i32).clamp(3, 8);
    let rows = (count + columns - 1) / columns;
    let mut canvas = Canvas::new(MAP_CORNER + TILE * ivec2(columns, rows) + ivec2(MARGIN - 24, 0));
    let mut levels = Vec::from_iter(thumbnails.iter().flat_map(|it| &it.view).map(View::level));
    levels.retain(|&level| level > 0.0);
    levels.sort_by(f32::total_cmp);
    let median = levels.get(levels.len() / 2).copied().unwrap_or(PI);
    let stops = stops_to_show(median * FRAC_1_PI, exposure);
    canvas.heading(ivec2(MARGIN, 14), title);
    let about = format!(
        "All at {:+.1} stops, tone-mapped. The level is the luminance of E(+Y), in stops from the median of {}.",
        stops + exposure,
        figure(median)
    );
    canvas.text(ivec2(MARGIN, 39), &about, FAINT);
    for (index, thumbnail) in (0..).zip(thumbnails) {
        let corner = MAP_CORNER + TILE * ivec2(index % columns, index / columns);
        draw_tile(&mut canvas, corner, thumbnail, libm::exp2f(stops), median);
    }
    canvas
}

fn draw_tile(canvas: &mut Canvas, corner: IVec2, thumbnail: &Thumbnail, gain: f32, median: f32) {
    let line = |number: i32| corner + ivec2(0, MAP.y + 6 + ROW * number);
    let width = (MAP.x / CHARACTER_WIDTH) as usize;
    let name = ending(&thumbnail.name, ((MAP.x - SPHERE) / CHARACTER_WIDTH) as usize);
    canvas.text(line(0), &name, TEXT);
    for (number, text) in (3..).zip(wrapped(&thumbnail.trouble, width)) {
        canvas.text(line(number) + ivec2(0, 4), &text, TROUBLE);
    }
    let Some(view @ View { texels, probe, .. }) = &thumbnail.view else {
        canvas.fill(corner, MAP, |_| TROUBLE * 0.35);
        return canvas.tag(corner + MAP / 2, "cannot be read", TROUBLE);
    };
    canvas.fill(corner, MAP, |at| {
        tone_map(Vec3::from(texels[(at.y * MAP.x + at.x) as usize]) * gain)
    });
    for sun in probe.suns() {
        canvas.ring(corner + panorama::texel(sun.direction.into()) * MAP / panorama::SIZE, 7, SUN);
    }
    // As it looks to a viewer who faces the middle of the map.
    let to_world = Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::NEG_X);
    canvas.sphere(corner + ivec2(MAP.x - SPHERE, MAP.y + 4), SPHERE, |normal| {
        tone_map(probe.irradiance(to_world * normal) * (FRAC_1_PI * gain))
    });
    let sun = match (probe.sun, probe.other_suns.len()) {
        (None, _) => "no sun".into(),
        (Some(sun), 0) => format!("sun at {}", place_of(&sun)),
        (Some(sun), more) => format!("{} suns, {}", more + 1, place_of(&sun)),
    };
    canvas.text(line(1), &sun, FAINT);
    let (level, off) = (view.level(), libm::log2f(view.level() / median));
    let text =
        if level > 0.0 { format!("level {} ({off:+.1})", figure(level)) } else { "level 0".into() };
    canvas.text(line(2), &text, if off.abs() < ODD_STOPS { FAINT } else { SUN });
}

fn figure(value: f32) -> String {
    if (0.01..1e4).contains(&value) { format!("{value:.2}") } else { format!("{value:.1e}") }
}

/// The end of a path tells more than its start.
fn ending(name: &str, width: usize) -> String {
    match name.chars().count() {
        count if count <= width => name.into(),
        count => "...".chars().chain(name.chars().skip(count + 3 - width)).collect(),
    }
}

/// The messages share [`TROUBLE_LINES`] lines, and each is cut off where its share ends.
fn wrapped(messages: &[String], width: usize) -> Vec<String> {
    let share = (TROUBLE_LINES / messages.len().max(1)).max(1);
    let lines_of = |message: &String| {
        let mut lines = Vec::<String>::new();
        for word in message.split(' ') {
            match lines
                .last_mut()
                .filter(|line| line.chars().count() + word.chars().count() < width)
            {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(word.chars().take(width).collect()),
            }
        }
        if lines.len() > share {
            lines.truncate(share);
            lines[share - 1] =
                lines[share - 1].chars().take(width - 3).chain("...".chars()).collect();
        }
        lines
    };
    messages.iter().flat_map(lines_of).take(TROUBLE_LINES).collect()
}
