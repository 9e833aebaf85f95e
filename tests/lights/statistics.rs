//! `info` and the clamps, against a float64 sort of every texel.

use std::f64::consts::PI;

use shbake::glam::DVec3;
use shbake::lights::{Clamp, Statistics};
use shbake::{BakeOptions, ColorSpace, Environment, Layout, Pixels, ReadOptions};

use crate::support::backends::{Way, every_way};
use crate::support::sky::{LAYOUTS, LUMINANCE, Sky, daylight, relative_error, wide};
use crate::support::{Outcome, Trial};
use crate::support::{maps, reference};

pub fn all() -> Vec<Trial> {
    every_way![
        figures_match_a_full_sort,
        percentiles_are_exact_where_a_bin_is_too_full_to_sort,
        black_and_bad_texels,
        luminance_follows_the_primaries,
        clipping_is_told_from_a_whole_sun,
        clamps_keep_hue_and_report_the_loss,
    ]
}

fn info(way: Way, environment: &Environment<'_>) -> Statistics {
    let info = way.baker().info(environment).unwrap();
    way.assert_ran(&info.report);
    info.statistics
}

fn noisy(layout: Layout, size: u32) -> Sky {
    let mut random = fastrand::Rng::with_seed(size.into());
    Sky::paint(layout, size, |d| daylight(d) * (8.0 * random.f64().powi(4)).exp())
}

/// Rounding may tip a rank onto the next texel, so this checks the share on each side.
fn assert_is_percentile(sky: &Sky, percent: f32, found: f32) {
    let share = |limit: f64| {
        let below = sky.each().filter(|(rgb, ..)| LUMINANCE.dot(*rgb) <= limit);
        100.0 * below.map(|(.., area)| area).sum::<f64>() / (4.0 * PI)
    };
    let (under, over) =
        (share(f64::from(found) * (1.0 - 4e-7)), share(f64::from(found) * (1.0 + 4e-7)));
    let percent = f64::from(percent);
    assert!(
        under < percent + 1e-4 && over > percent - 1e-4 && under < over,
        "{}: {found} spans {under} to {over}, not {percent}",
        sky.layout
    );
}

fn figures_match_a_full_sort(way: Way) -> Outcome {
    for sky in LAYOUTS.map(|layout| noisy(layout, 150)) {
        let found = info(way, &sky.environment());
        let luminances = sky.each().map(|(rgb, d, _)| (LUMINANCE.dot(rgb), d));
        let (least, _) = luminances.clone().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let (most, brightest) = luminances.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let mean = LUMINANCE.dot(sky.light()) / (4.0 * PI);
        let stops = (most / least).log2();
        for (found, expected) in [
            (found.minimum, least),
            (found.maximum, most),
            (found.mean, mean),
            (found.range_stops, stops),
        ] {
            assert!(
                (f64::from(found) / expected - 1.0).abs() < 1e-5,
                "{}: {found}, not {expected}",
                sky.layout
            );
        }
        assert!(wide(found.brightest_direction).distance(brightest) < 1e-6);
        assert_eq!(
            found.percentiles.iter().map(|pair| pair.0).collect::<Vec<_>>(),
            [50.0, 90.0, 99.0, 99.9]
        );
        for (percent, luminance) in found.percentiles {
            assert_is_percentile(&sky, percent, luminance);
        }
    }
    Ok(())
}

fn percentiles_are_exact_where_a_bin_is_too_full_to_sort(way: Way) -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 1500, |d| DVec3::splat(1.001 + 0.0005 * d.x));
    for (percent, luminance) in info(way, &sky.environment()).percentiles {
        // x is even over the sphere.
        let expected = 1.001 + 0.0005 * (f64::from(percent) / 50.0 - 1.0);
        assert!(
            (f64::from(luminance) - expected).abs() < 4e-7,
            "{percent}: {luminance}, not {expected}"
        );
    }
    Ok(())
}

fn black_and_bad_texels(way: Way) -> Outcome {
    let mut texels = vec![[0.0; 3]; 32];
    let found = info(way, &maps::floats(Layout::Panorama, 8, &texels));
    assert_eq!((found.maximum, found.mean, found.range_stops, found.sun), (0.0, 0.0, 0.0, None));
    assert!(!found.looks_clipped && found.percentiles.iter().all(|pair| pair.1 == 0.0));

    texels[..6].copy_from_slice(&[
        [f32::NAN; 3],
        [-1.0; 3],
        [-2.0; 3],
        [-3.0; 3],
        [f32::INFINITY; 3],
        [65504.0 / 16.0; 3],
    ]);
    let mut options = shbake::ReadOptions::default();
    options.bad_texels = Some(shbake::BadTexels::Limit);
    let pixels = shbake::Pixels::rgb_f32(8, 4, texels.as_flattened());
    let found = info(way, &Environment::from_pixels(pixels, &options).unwrap());
    assert_eq!((found.nan_texels, found.infinite_texels, found.negative_texels), (1, 1, 3));
    assert!(found.minimum == 0.0 && (found.range_stops - 4.0).abs() < 1e-5);
    Ok(())
}

fn luminance_follows_the_primaries(way: Way) -> Outcome {
    let mut options = ReadOptions::default();
    options.color_space = Some("linear-rec2020".parse::<ColorSpace>().unwrap());
    let green = [0.0, 1.0, 0.0].repeat(8);
    let found =
        info(way, &Environment::from_pixels(Pixels::rgb_f32(4, 2, &green), &options).unwrap());
    // ITU-R BT.2020 gives green a luminance of 0.6780.
    assert!((found.mean - 0.6780).abs() < 1e-4, "{}", found.mean);
    Ok(())
}

fn clipping_is_told_from_a_whole_sun(way: Way) -> Outcome {
    let glow = |d: DVec3| daylight(d) + 3000.0 * (-60.0 * d.angle_between(DVec3::ONE)).exp();
    let cases: [(&dyn Fn(DVec3) -> DVec3, bool); 4] = [
        (&glow, false),
        (&|d| glow(d).min(DVec3::splat(16.0)), true),
        (&daylight, false),
        (&|_| DVec3::ONE, false),
    ];
    for (case, (radiance, expected)) in cases.into_iter().enumerate() {
        let sky = Sky::paint(Layout::Panorama, 256, radiance);
        assert_eq!(info(way, &sky.environment()).looks_clipped, expected, "case {case}");
    }
    Ok(())
}

fn clamps_keep_hue_and_report_the_loss(way: Way) -> Outcome {
    for (layout, clamp) in LAYOUTS
        .into_iter()
        .zip([Clamp::Percentile(90.0), Clamp::Luminance(3.0)].into_iter().cycle())
    {
        let mut sky = noisy(layout, 40);
        let mut options = BakeOptions::default();
        options.clamp = Some(clamp);
        let baked = way.baker().bake(&sky.environment(), &options).unwrap();
        let limit = baked.clamped[0].luminance;
        match clamp {
            Clamp::Percentile(percent) => assert_is_percentile(&sky, percent, limit),
            _ => assert_eq!(limit, 3.0),
        }
        let before = LUMINANCE.dot(sky.light());
        for texel in &mut sky.texels {
            let rgb = wide(*texel);
            *texel = (rgb * (f64::from(limit) / LUMINANCE.dot(rgb)).min(1.0)).as_vec3().into();
        }
        reference::assert_within_1e5(
            &baked,
            &reference::project(layout, sky.width, &sky.texels, 3),
            layout,
        );
        let removed = 1.0 - LUMINANCE.dot(sky.light()) / before;
        assert!(
            relative_error(
                DVec3::splat(baked.clamped[0].removed_share.into()),
                DVec3::splat(removed)
            ) < 1e-5
        );
    }
    Ok(())
}
