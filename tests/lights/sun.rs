//! Sun extraction, on painted skies whose sun is known and on real ones.

use shbake::glam::DVec3;
use shbake::{BakeOptions, Environment, Layout, Light, Probe, ReadOptions, Sh};

use crate::support::backends::{Way, every_way};
use crate::support::reference;
use crate::support::sky::{LAYOUTS, Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Trial};

const SUNLIGHT: DVec3 = DVec3::new(9.0, 7.0, 4.0);

pub fn all() -> Vec<Trial> {
    every_way![
        a_sun_is_found_in_every_layout,
        seams_poles_and_corners_hold_one_sun,
        the_stronger_of_two_lamps_wins,
        a_large_lamp_hides_no_sun,
        broad_light_is_no_sun,
        real_suns_and_their_rest_add_up,
    ]
}

fn extract(way: Way, environment: &Environment<'_>) -> Probe {
    let mut options = BakeOptions::default();
    options.extract_sun = true;
    let mut baked = way.baker().bake(environment, &options).unwrap();
    way.assert_ran(&baked.report);
    assert!(baked.lighting.sun_extracted);
    baked.lighting.probes.remove(0)
}

fn rows(sh: &Sh) -> Vec<DVec3> {
    sh.coefficients().iter().copied().map(wide).collect()
}

fn assert_is(
    sun: Option<Light>,
    direction: DVec3,
    irradiance: DVec3,
    case: impl std::fmt::Debug,
) -> Light {
    let sun = sun.unwrap_or_else(|| panic!("{case:?}: no sun"));
    let off = wide(sun.direction).distance(direction).to_degrees();
    let error = relative_error(wide(sun.irradiance), irradiance);
    assert!(off <= 0.1 && error <= 0.01, "{case:?}: off by {off}° and {error}: {sun:?}");
    sun
}

fn a_sun_is_found_in_every_layout(way: Way) -> Outcome {
    let direction = DVec3::new(0.5, 0.6, 0.62).normalize();
    for (layout, radius, strength) in
        [(0, 1.0, 1.0), (1, 0.5, 30.0), (2, 2.0, 0.1), (3, 4.0, 1.0), (4, 1.5, 1e5)]
    {
        let layout = LAYOUTS[layout];
        let clear = Sky::paint(layout, 400, daylight);
        let without = rows(way.bake(&clear.environment(), 3).sh());
        let sky = clear.with_disc(direction, radius, SUNLIGHT * strength);
        let probe = extract(way, &sky.environment());
        let sun = assert_is(probe.sun, direction, SUNLIGHT * strength, layout);
        assert!((f64::from(sun.angular_radius_degrees) - radius).abs() < 0.15, "{layout}: {sun:?}");
        assert!(reference::error(&rows(&probe.sh), &without) < 1e-4, "{layout}: the hole shows");
    }
    Ok(())
}

fn seams_poles_and_corners_hold_one_sun(way: Way) -> Outcome {
    let cases = [
        (Layout::Panorama, DVec3::new(-1.0, 0.3, 0.001)),
        (Layout::Panorama, DVec3::Y),
        (Layout::Panorama, DVec3::new(0.01, -1.0, 0.0)),
        (Layout::Strip, DVec3::new(1.0, 1.0, -1.0)),
        (Layout::Strip, DVec3::new(-1.0, 0.2, -1.0)),
        (Layout::Octahedral, DVec3::NEG_Y),
        (Layout::Angular, DVec3::Z),
    ];
    for (layout, direction) in cases {
        let sky = Sky::paint(layout, 256, daylight).with_disc(direction.normalize(), 2.0, SUNLIGHT);
        assert_is(
            extract(way, &sky.environment()).sun,
            direction.normalize(),
            SUNLIGHT,
            (layout, direction),
        );
    }
    Ok(())
}

fn the_stronger_of_two_lamps_wins(way: Way) -> Outcome {
    let stronger = DVec3::new(1.0, 0.4, 0.2).normalize();
    // The weaker lamp is the smaller, and so has the brighter texels.
    for weaker in [DVec3::new(-0.5, 0.5, 0.7), DVec3::new(1.0, 0.4, 0.55)] {
        let sky = Sky::paint(Layout::Panorama, 256, daylight).with_disc(stronger, 3.0, SUNLIGHT);
        let sky = sky.with_disc(weaker.normalize(), 0.8, SUNLIGHT * 0.9);
        assert_is(extract(way, &sky.environment()).sun, stronger, SUNLIGHT, weaker);
    }
    Ok(())
}

fn a_large_lamp_hides_no_sun(way: Way) -> Outcome {
    for radius in [11.0, 14.0] {
        let sky =
            Sky::paint(Layout::Panorama, 256, daylight).with_disc(DVec3::X, radius, 5.0 * SUNLIGHT);
        assert_eq!(extract(way, &sky.environment()).sun, None, "{radius}");
        let sky = sky.with_disc(DVec3::Z, 0.7, SUNLIGHT);
        assert_is(extract(way, &sky.environment()).sun, DVec3::Z, SUNLIGHT, radius);
    }
    Ok(())
}

fn broad_light_is_no_sun(way: Way) -> Outcome {
    let skies = [
        Sky::paint(Layout::Panorama, 128, |d| DVec3::splat(1.0 + 2.0 * d.y.max(0.0))),
        Sky::paint(Layout::Panorama, 128, daylight).with_disc(DVec3::X, 20.0, SUNLIGHT * 100.0),
        Sky::paint(Layout::Strip, 128, daylight).with_disc(DVec3::X, 0.7, SUNLIGHT * 0.005),
        Sky::paint(Layout::Panorama, 4, |_| DVec3::ZERO),
        Sky::paint(Layout::Panorama, 1, daylight),
    ];
    for (case, sky) in skies.iter().enumerate() {
        let probe = extract(way, &sky.environment());
        assert_eq!(probe.sun, None, "case {case}");
        assert_eq!(&probe.sh, way.bake(&sky.environment(), 3).sh(), "case {case}");
    }
    Ok(())
}

fn real_suns_and_their_rest_add_up(way: Way) -> Outcome {
    for name in ["spruit_sunrise_1k.hdr", "blender_sunrise.exr"] {
        let path = support::corpus()?.join(name);
        let environment = Environment::open(&path, &ReadOptions::default()).unwrap();
        let (probe, full) = (extract(way, &environment), way.bake(&environment, 3));
        let sun = probe.sun.expect("a sun");
        let (direction, sunlight) = (wide(sun.direction), wide(sun.irradiance));
        let sum: Vec<_> = (0..)
            .zip(rows(&probe.sh))
            .map(|(i, rest)| rest + sunlight * reference::basis(i, direction))
            .collect();
        let expected = rows(full.sh());
        assert!(reference::error(&sum[..1], &expected[..1]) <= 1e-4, "{name}");
        assert!(reference::error(&sum, &expected) <= 1e-2, "{name}");

        let on_cpu = extract(Way::Cpu, &environment).sun.unwrap();
        assert!(
            direction.distance(wide(on_cpu.direction)) < 1e-4
                && relative_error(sunlight, wide(on_cpu.irradiance)) < 1e-4
        );
        if way != Way::Cpu {
            continue;
        }
        let (sky, normals) = (Sky::open(&path), Sky::paint(Layout::Strip, 16, |d| d));
        let (mut whole, mut split, mut total) = (0.0, 0.0, 0.0);
        for (_, n, area) in normals.each() {
            let exact: DVec3 =
                sky.each().map(|(rgb, d, area)| rgb * area * n.dot(d).max(0.0)).sum();
            let of = |sh: &Sh| sh.irradiance(n.as_vec3()).as_dvec3();
            whole += area * of(full.sh()).distance_squared(exact);
            split += area
                * (of(&probe.sh) + sunlight * n.dot(direction).max(0.0)).distance_squared(exact);
            total += area * exact.length_squared();
        }
        let [whole, split] = [whole, split].map(|error| 100.0 * (error / total).sqrt());
        println!(
            "{name}: RMS irradiance error {whole:.2}% as SH9, {split:.2}% with the sun extracted"
        );
        assert!(split < whole / 4.0);
    }
    Ok(())
}
