//! The sun on a caller's device, on painted skies whose sun is known and beside the CPU's on real ones.

use shbake::glam::DVec3;
use shbake::gpu::probes::{PROBE_SIZE, ProbeRows, SKY_SIZE, Source, SunFinder};
use shbake::gpu::wgpu::Features;
use shbake::write::{Convention, Engine};
use shbake::{BakeOptions, ConvertOptions, Environment, Layout, Light, Probe, ReadOptions};

use super::maps::assert_within;
use super::rig::{Rig, UNTOUCHED, on_both_paths, source_of};
use crate::support::backends::Way;
use crate::support::sky::{Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_sun_is_found_on_seams_poles_and_corners,
        hard_skies_give_the_sun_of_the_cpu,
        a_shader_lights_from_the_output,
        every_real_map_gives_the_sun_of_the_cpu,
    ]
}

const SUNLIGHT: DVec3 = DVec3::new(9.0, 7.0, 4.0);

/// The rest and the sun. The rows around them have to stay as they are.
fn find(
    rig: &Rig,
    finder: &SunFinder,
    sky: &Sky,
    convention: Convention,
) -> (ProbeRows, Option<Light>) {
    let (texture, output) = (rig.sky(sky), rig.blank(9 * 4));
    rig.submit(|encoder| {
        finder.record(encoder, &source_of(&texture), output.slice(PROBE_SIZE..), convention)
    })
    .unwrap();
    let [before, rest, sun, after] = rig.download::<ProbeRows>(&output)[..] else { unreachable!() };
    assert_eq!([before, after], [[UNTOUCHED; 9]; 2]);
    (rest, SunFinder::light(&sun))
}

fn on_cpu(sky: &Sky) -> Probe {
    let mut options = BakeOptions::default();
    options.extract_sun = true;
    Way::Cpu.baker().bake(&sky.environment(), &options).unwrap().lighting.probes.remove(0)
}

fn degrees_between(a: [f32; 3], b: impl Into<DVec3>) -> f64 {
    wide(a).distance(b.into()).to_degrees()
}

fn a_sun_is_found_on_seams_poles_and_corners() -> Outcome {
    let cases = [
        (Layout::Panorama, DVec3::new(0.5, 0.6, 0.62), 1.0, 1e5),
        (Layout::Panorama, DVec3::new(-1.0, 0.3, 0.001), 2.0, 1.0),
        (Layout::Panorama, DVec3::Y, 2.0, 1.0),
        (Layout::Panorama, DVec3::new(0.05, -1.0, 0.0), 4.0, 1.0),
        (Layout::Strip, DVec3::new(1.0, 1.0, -1.0), 2.0, 0.1),
        (Layout::Strip, DVec3::new(-1.0, 0.2, -1.0), 0.5, 30.0),
        (Layout::Strip, DVec3::NEG_Y, 8.0, 1.0),
    ];
    on_both_paths(|rig| {
        let (finder, convention) =
            (SunFinder::new(&rig.context).unwrap(), Convention::from(Engine::Bevy));
        for case @ (layout, toward, radius, strength) in cases {
            let (clear, toward) = (Sky::paint(layout, 256, daylight), toward.normalize());
            let without =
                convention.coefficients(Way::Cpu.bake(&clear.environment(), 3).sh(), layout);
            let (rest, sun) = find(
                rig,
                &finder,
                &clear.with_disc(toward, radius, strength * SUNLIGHT),
                convention,
            );
            let sun = sun.unwrap_or_else(|| panic!("{case:?}, {}: no sun", rig.path));
            let toward = wide(convention.axes(layout).apply(toward.as_vec3()));
            assert!(degrees_between(sun.direction, toward) < 0.1, "{case:?}: {sun:?}");
            assert!(
                relative_error(wide(sun.irradiance), strength * SUNLIGHT) < 0.01,
                "{case:?}: {sun:?}"
            );
            assert!(
                (f64::from(sun.angular_radius_degrees) - radius).abs() < 0.25,
                "{case:?}: {sun:?}"
            );
            assert_within(&rest, &without.unwrap(), 1e-3, &format!("{case:?}"));
        }
    })
}

/// Returns whether there is a sun.
fn assert_as_on_cpu(rig: &Rig, finder: &SunFinder, sky: &Sky, case: &str) -> bool {
    let ((rest, sun), expected) = (find(rig, finder, sky, Convention::default()), on_cpu(sky));
    assert_eq!(sun.is_some(), expected.sun.is_some(), "{case}: {sun:?} for {:?}", expected.sun);
    if let Some((sun, expected)) = sun.zip(expected.sun) {
        let degrees = degrees_between(sun.direction, wide(expected.direction));
        let error = relative_error(wide(sun.irradiance), wide(expected.irradiance));
        println!("{case}: off by {degrees:.3}° and {:.2}%", 100.0 * error);
        assert!(degrees < 0.3 && error < 0.03, "{case}: {sun:?} for {expected:?}");
    }
    if sky.light() != DVec3::ZERO {
        assert_within(
            &rest,
            expected.sh.coefficients(),
            if sun.is_some() { 0.03 } else { 1e-5 },
            case,
        );
    }
    sun.is_some()
}

fn hard_skies_give_the_sun_of_the_cpu() -> Outcome {
    let rig = Rig::new(Features::SUBGROUP, Default::default())?;
    let (finder, toward) = (SunFinder::new(&rig.context).unwrap(), DVec3::new(0.8, 0.36, 0.48));
    let paint = |layout, peak: f64, width: f64, most: f64| {
        let glow = |d: DVec3| (-0.5 * (d.angle_between(toward).to_degrees() / width).powi(2)).exp();
        Sky::paint(layout, 256, |d| daylight(d) + (peak * glow(d)).min(most))
    };
    let clear = || Sky::paint(Layout::Strip, 256, daylight);
    let mut glint = clear().with_disc(toward, 0.8, SUNLIGHT);
    let place = DVec3::new(0.8, 0.43, 0.48).normalize();
    let nearest =
        glint.each().enumerate().max_by(|(_, a), (_, b)| a.1.dot(place).total_cmp(&b.1.dot(place)));
    glint.texels[nearest.unwrap().0] = [3e4; 3];
    let lamp = || clear().with_disc(DVec3::X, 14.0, 5.0 * SUNLIGHT);
    for (case, sky, has_sun) in [
        ("a glint", glint, true),
        (
            "two lamps",
            clear().with_disc(toward, 3.0, SUNLIGHT).with_disc(DVec3::Z, 0.8, 0.9 * SUNLIGHT),
            true,
        ),
        ("a large lamp", lamp(), false),
        ("a sun beside that", lamp().with_disc(DVec3::Z, 0.7, SUNLIGHT), true),
        ("clipped", paint(Layout::Panorama, 500.0, 1.5, 10.0), true),
        ("thin cloud", paint(Layout::Strip, 80.0, 3.0, 80.0), true),
        ("thicker cloud", paint(Layout::Panorama, 14.0, 4.0, 14.0), true),
        ("a speck", clear().with_disc(DVec3::X, 0.7, 0.005 * SUNLIGHT), false),
        ("black", Sky::paint(Layout::Panorama, 4, |_| DVec3::ZERO), false),
        ("one row", Sky::paint(Layout::Panorama, 1, daylight), false),
    ] {
        assert_eq!(assert_as_on_cpu(&rig, &finder, &sky, case), has_sun, "{case}");
    }
    Ok(())
}

fn a_shader_lights_from_the_output() -> Outcome {
    let (rig, toward) = (Rig::plain()?, DVec3::new(0.8, 0.36, 0.48));
    let sky = Sky::paint(Layout::Strip, 128, daylight).with_disc(toward, 1.0, SUNLIGHT);
    let (texture, output) = (rig.sky(&sky), rig.blank(SKY_SIZE as usize / 16));
    let finder = SunFinder::new(&rig.context).unwrap();
    rig.submit(|encoder| {
        finder.record(encoder, &Source::cubes(&texture), output.slice(..), Convention::default())
    })
    .unwrap();
    let shader = format!(
        "{}
        @group(0) @binding(0) var<storage, read_write> normals: array<vec4<f32>>;
        @group(0) @binding(1) var<storage, read> skies: array<ShbakeSky>;
        @compute @workgroup_size(1)
        fn main(@builtin(global_invocation_id) id: vec3<u32>) {{
            let sky = skies[arrayLength(&skies) - 1u];
            let n = normals[id.x].xyz;
            normals[id.x] = vec4(shbake_diffuse_from_radiance(sky.rest, n) + shbake_diffuse_from_sun(sky, n), sky.has_sun);
        }}",
        shbake::wgsl::SHADE
    );
    let normals = [toward, -toward, DVec3::Y, DVec3::Z].map(|n| n.as_vec3().extend(0.0).to_array());
    let lit = support::gpu()?.run(&shader, &normals, &[&rig.download::<u8>(&output)], 4);
    for ([x, y, z, _], [r, g, b, has_sun]) in normals.into_iter().zip(lit) {
        let exact = sky.each().map(|(rgb, d, area)| rgb * area * wide([x, y, z]).dot(d).max(0.0));
        assert!(
            relative_error(wide([r, g, b]), exact.sum::<DVec3>() / std::f64::consts::PI) < 0.005
        );
        assert_eq!(has_sun, 1.0);
    }
    Ok(())
}

/// As the cubes of 256² that engines render.
fn every_real_map_gives_the_sun_of_the_cpu() -> Outcome {
    let rig = Rig::new(Features::SUBGROUP, Default::default())?;
    let (finder, mut suns) = (SunFinder::new(&rig.context).unwrap(), 0);
    let mut options = ConvertOptions::new(Layout::Faces);
    options.size = Some(256);
    for entry in std::fs::read_dir(support::corpus()?).unwrap() {
        let path = entry.unwrap().path();
        if !path.extension().is_some_and(|extension| extension == "hdr" || extension == "exr") {
            continue;
        }
        let mut read = ReadOptions::default();
        read.layout = path.ends_with("grace_probe.hdr").then_some(Layout::Angular);
        // Some are test pictures of no map's shape.
        let map = Environment::open(&path, &read).or_else(|_| {
            read.layout = Some(Layout::Panorama);
            Environment::open(&path, &read)
        });
        let map = map.unwrap();
        let faces = Way::Cpu.baker().convert(&map, &options).unwrap().images;
        let texels = faces.iter().flat_map(|face| face.texels()).copied().collect();
        let sky = Sky { texels, ..Sky::paint(Layout::Strip, 512, |_| DVec3::ZERO) };
        suns += u32::from(assert_as_on_cpu(
            &rig,
            &finder,
            &sky,
            &path.file_name().unwrap().to_string_lossy(),
        ));
    }
    assert!(suns >= 3, "{suns}");
    Ok(())
}
