//! Sampling tables: their shape, their distribution, and their file.

use std::f64::consts::PI;

use shbake::glam::{DVec3, Vec3};
use shbake::lights::{SamplingTables, TableOptions};
use shbake::{ErrorKind, Layout};

use crate::support::backends::{Way, every_way};
use crate::support::sky::{LAYOUTS, LUMINANCE, Sky, daylight};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    let mut trials = every_way![
        density_follows_luminance_in_every_layout,
        a_black_map_is_uniform,
        a_sun_starves_no_lit_texel,
        samples_pass_a_chi_square_test,
        sampling_inverts,
    ];
    trials.extend(trials![version_1_still_opens, damaged_files_are_refused]);
    trials
}

pub fn tabulate(way: Way, sky: &Sky, width: Option<u32>) -> SamplingTables {
    let mut options = TableOptions::default();
    options.width = width;
    let made = way.baker().sampling_tables(&sky.environment(), &options).unwrap();
    way.assert_ran(&made.report);
    let tables = made.tables;
    for row in tables.conditional().chunks(tables.width() as usize).chain([tables.marginal()]) {
        assert!(row[0] >= 0.0 && row.is_sorted() && row.ends_with(&[1.0]));
    }
    tables
}

/// Daylight with a sun and a black quarter.
pub fn patchy(size: u32) -> Sky {
    let radiance = |d: DVec3| if d.y < 0.0 && d.z < 0.0 { DVec3::ZERO } else { daylight(d) };
    Sky::paint(Layout::Panorama, size, radiance).with_disc(
        DVec3::new(0.6, 0.8, 0.0),
        9.0,
        DVec3::splat(5.0),
    )
}

fn density_follows_luminance_in_every_layout(way: Way) -> Outcome {
    for (layout, width) in LAYOUTS.into_iter().zip([300, 128, 90, 64, 201]) {
        let sky = Sky::paint(layout, 100, daylight);
        let (tables, light) = (tabulate(way, &sky, Some(width)), LUMINANCE.dot(sky.light()));
        assert_eq!((tables.width(), tables.height()), (width, width.div_ceil(2)));
        // A mirror ball has next to no texels around −Z.
        for (rgb, d, _) in sky.each().filter(|(_, d, _)| d.z > -0.8) {
            let ratio = f64::from(tables.pdf(d.as_vec3())) * light / LUMINANCE.dot(rgb);
            assert!((ratio - 1.0).abs() < 0.06, "{layout}: {ratio} at {d}");
        }
    }
    let sky = patchy(64);
    let (tables, light) = (tabulate(way, &sky, None), LUMINANCE.dot(sky.light()));
    for (rgb, d, _) in sky.each() {
        let expected = LUMINANCE.dot(rgb) / light;
        assert!((f64::from(tables.pdf(d.as_vec3())) - expected).abs() <= 5e-3 * expected, "{d}");
    }
    Ok(())
}

fn a_black_map_is_uniform(way: Way) -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 32, |_| DVec3::ZERO);
    for width in [1, 2, 64] {
        let tables = tabulate(way, &sky, Some(width));
        assert!(sky.each().all(|(_, d, _)| (f64::from(tables.pdf(d.as_vec3())) * 4.0 * PI - 1.0).abs() < 1e-4));
    }
    Ok(())
}

fn a_sun_starves_no_lit_texel(way: Way) -> Outcome {
    for (layout, width, sun) in [
        (Layout::Panorama, None, 1e6),
        (Layout::Panorama, Some(100), 1e12),
        (Layout::Strip, None, 1e6),
    ] {
        let radiance = |d: DVec3| DVec3::splat(if d.x > 0.98 { sun } else { f64::from(d.z > 0.0) });
        let sky = Sky::paint(layout, 512, radiance);
        let tables = tabulate(way, &sky, width);
        assert!(
            sky.each().all(|(rgb, d, _)| rgb.x == 0.0 || tables.pdf(d.as_vec3()) > 0.0),
            "{layout}"
        );
        assert_eq!(tables.pdf(Vec3::NEG_Z), 0.0);
    }
    Ok(())
}

/// Counts samples in the map's own texels, against its own luminance.
fn samples_pass_a_chi_square_test(way: Way) -> Outcome {
    const SAMPLES: u32 = 400_000;
    // Each cell of the tables is four bins, so the spread within a cell is tested too.
    let (coarse, mut fine) = (patchy(8), Sky::paint(Layout::Panorama, 16, |_| DVec3::ZERO));
    fine.texels = (0..32 * 16).map(|i| coarse.texels[i / 64 * 16 + i % 32 / 2]).collect();
    let (tables, mut random) = (tabulate(way, &coarse, None), fastrand::Rng::with_seed(5));
    let mut counts = vec![0.0; fine.texels.len()];
    for _ in 0..SAMPLES {
        let d = tables.sample([random.f32(), random.f32()]).0.as_dvec3();
        let (x, y) = ((d.z.atan2(d.x) / PI + 1.0) * 16.0, d.y.acos() / PI * 16.0);
        counts[(y as usize).min(15) * 32 + (x as usize).min(31)] += 1.0;
    }
    let (light, mut chi_square, mut freedom) = (LUMINANCE.dot(fine.light()), 0.0, -1.0f64);
    for ((rgb, _, area), count) in fine.each().zip(counts) {
        let expected = f64::from(SAMPLES) * LUMINANCE.dot(rgb) * area / light;
        if expected == 0.0 {
            assert_eq!(count, 0.0);
        } else {
            chi_square += (count - expected).powi(2) / expected;
            freedom += 1.0;
        }
    }
    // Three standard deviations.
    assert!(chi_square < freedom + 3.0 * (2.0 * freedom).sqrt(), "{chi_square} for {freedom}");
    Ok(())
}

fn sampling_inverts(way: Way) -> Outcome {
    let (tables, mut random) = (tabulate(way, &patchy(48), None), fastrand::Rng::with_seed(6));
    for _ in 0..5000 {
        let numbers = [random.f32(), random.f32()];
        let (direction, pdf) = tables.sample(numbers);
        assert!(pdf > 0.0 && tables.pdf(direction) == pdf && direction.is_normalized());
        let back = tables.invert(direction).unwrap();
        assert!(
            (back[0] - numbers[0]).abs() < 1e-5 && (back[1] - numbers[1]).abs() < 1e-5,
            "{numbers:?} {back:?}"
        );
    }
    assert_eq!(tables.invert([0.0, -0.6, -0.8]), None);
    for edge in [0.0, 1.0, -1.0, f32::NAN, f32::INFINITY] {
        let (direction, pdf) = tables.sample([edge, edge]);
        assert!(direction.is_normalized() && pdf > 0.0);
    }
    Ok(())
}

const VERSION_1: &[u8] = include_bytes!("version-1.cdf");

fn version_1_still_opens() -> Outcome {
    let tables = SamplingTables::from_bytes(VERSION_1).unwrap();
    assert_eq!(tables.marginal(), [0.75, 1.0]);
    assert_eq!(tables.conditional(), [0.5, 0.5, 0.75, 1.0, 0.25, 0.5, 0.75, 1.0]);
    assert!((f64::from(tables.pdf([-1.0, 1.0, -1.0])) - 0.75 * 0.5 / (PI / 2.0)).abs() < 1e-7);
    assert_eq!(tables.to_bytes(), VERSION_1);
    Ok(())
}

fn damaged_files_are_refused() -> Outcome {
    assert!((0..VERSION_1.len()).all(|end| SamplingTables::from_bytes(&VERSION_1[..end]).is_err()));
    for (at, word, kind) in [
        (4, 2, ErrorKind::Unsupported),
        (8, u32::MAX, ErrorKind::Corrupt),
        (24, f32::NAN.to_bits(), ErrorKind::Corrupt),
        (28, 0, ErrorKind::Corrupt),
    ] {
        let mut bytes = VERSION_1.to_vec();
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        assert_eq!(SamplingTables::from_bytes(&bytes).unwrap_err().kind(), kind);
    }
    Ok(())
}
