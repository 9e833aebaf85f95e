//! The prefilter on a caller's device, against brute force and against the CPU's `ibl`.

use half::f16;
use shbake::glam::DVec3;
use shbake::gpu::probes::{Prefilter, PrefilterOptions, Reflections, SKY_SIZE, Source, SunFinder};
use shbake::gpu::wgpu::{self, Texture, TextureFormat, TextureUsages};
use shbake::ibl::{IblOptions, Part, Quality, RoughnessCurve};
use shbake::write::{Convention, Engine};
use shbake::{ErrorKind, Layout};

use super::maps::{self, Map};
use super::rig::{Rig, describe, on_both_paths, source_of};
use crate::support::backends::Way;
use crate::support::ggx::{Expected, REAL_MAPS, convolve, light, patch};
use crate::support::sky::{Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        the_mips_are_those_of_ibl,
        real_maps_are_within_two_percent,
        a_moving_sun_keeps_its_light_and_does_not_flicker,
        every_format_holds_the_light,
        parts_give_the_whole_and_allocate_nothing,
        a_cube_of_an_atlas_fills_one_of_an_array,
        misuse_is_an_error,
    ]
}

const SUNLIGHT: DVec3 = DVec3::new(9.0, 7.0, 4.0);

type Cube = Vec<[f32; 3]>;

fn options_of(size: u32) -> PrefilterOptions {
    let mut options = PrefilterOptions::default();
    (options.size, options.diffuse_size, options.format) = (size, 8, TextureFormat::Rgba32Float);
    options
}

fn sunny(layout: Layout, size: u32) -> Sky {
    Sky::paint(layout, size, daylight).with_disc(DVec3::new(0.48, 0.6, -0.64), 3.0, SUNLIGHT)
}

/// Decodes a texel by its format's definition.
fn texel(format: TextureFormat, bytes: &[u8]) -> [f32; 3] {
    let word = |at: usize| u32::from_le_bytes(bytes[4 * at..][..4].try_into().unwrap());
    let half = |bits: u32| f16::from_bits(bits as u16).to_f32();
    let first = word(0);
    match format {
        TextureFormat::Rgba32Float => [0, 1, 2].map(|at| f32::from_bits(word(at))),
        TextureFormat::Rgba16Float => [first, first >> 16, word(1)].map(half),
        TextureFormat::Rg11b10Ufloat => {
            [(first & 0x7ff) << 4, (first >> 11 & 0x7ff) << 4, first >> 22 << 5].map(half)
        }
        _ => [0, 9, 18].map(|at| (first >> at & 511) as f32 * 2f32.powi((first >> 27) as i32 - 24)),
    }
}

/// Each mip, and then the diffuse cube.
fn cubes(rig: &Rig, Reflections { specular, diffuse, cube, .. }: &Reflections) -> Vec<Cube> {
    let mips = (0..specular.mip_level_count()).map(|mip| (specular, mip));
    let read = |(texture, mip): (&Texture, u32)| {
        let (format, bytes) = (texture.format(), rig.cube_bytes(texture, mip, *cube));
        bytes
            .chunks(format.block_copy_size(None).unwrap() as usize)
            .map(|it| texel(format, it))
            .collect()
    };
    mips.chain([(diffuse, 0)]).map(read).collect()
}

fn filtered(rig: &Rig, source: &Source<'_>, options: &PrefilterOptions) -> Vec<Cube> {
    let prefilter = Prefilter::new(&rig.context, source, options).unwrap();
    let reflections = prefilter.create_reflections();
    rig.submit(|encoder| prefilter.record(encoder, source, &reflections)).unwrap();
    cubes(rig, &reflections)
}

fn size_of_cube(cube: &Cube) -> u32 {
    (cube.len() as u32 / 6).isqrt()
}

fn relative_rms(found: &Cube, expected: &Cube) -> f64 {
    assert_eq!(found.len(), expected.len());
    let off = found.iter().zip(expected).map(|(&a, &b)| wide(a).distance_squared(wide(b)));
    (off.sum::<f64>() / expected.iter().map(|&rgb| wide(rgb).length_squared()).sum::<f64>()).sqrt()
}

fn the_mips_are_those_of_ibl() -> Outcome {
    let cases = [
        (Layout::Strip, 128, Convention::default(), None, false),
        (Layout::Panorama, 96, Engine::Bevy.into(), Some(RoughnessCurve::Glossy), true),
        // This one is enlarged.
        (Layout::Strip, 24, Engine::Three.into(), None, false),
    ];
    on_both_paths(|rig| {
        let finder = SunFinder::new(&rig.context).unwrap();
        for (layout, size, convention, curve, takes_sun) in cases {
            let (sky, mut options, mut ibl) =
                (sunny(layout, size), options_of(32), IblOptions::default());
            (options.convention, options.roughness_curve) = (convention, curve);
            (ibl.convention, ibl.roughness_curve, ibl.size) = (convention, curve, 32);
            (ibl.quality, ibl.diffuse_size, ibl.light.extract_sun) =
                (Quality::Fast, Some(8), takes_sun);
            let texture = rig.sky(&sky);
            let mut source = source_of(&texture);
            if takes_sun {
                let found = rig.blank(SKY_SIZE as usize / 16);
                rig.submit(|encoder| finder.record(encoder, &source, found.slice(..), convention))
                    .unwrap();
                source = source.without_sun(&finder);
            }
            let found = filtered(rig, &source, &options);
            ibl.parts = Some(vec![Part::Specular, Part::Diffuse]);
            let expected = Way::Cpu.baker().ibl(&sky.environment(), &ibl).unwrap();
            let roughnesses = Vec::from_iter(expected.specular.iter().map(|mip| mip.roughness));
            assert_eq!(options.roughnesses().unwrap(), roughnesses);
            for (found, mip) in found.iter().zip(expected.specular.iter().chain(&expected.diffuse))
            {
                let off = relative_rms(found, &mip.texels);
                assert!(off < 2e-3, "{layout} {size}, {mip:?}, {}: {off}", rig.path);
            }
        }
    })
}

fn real_maps_are_within_two_percent() -> Outcome {
    let rig = Rig::plain()?;
    for name in REAL_MAPS {
        let sky = Sky::open(&support::corpus()?.join(name));
        let texture = rig.sky(&sky);
        for size in [128, 256] {
            let mut options = options_of(size);
            options.diffuse_size = 32;
            let roughnesses = options.roughnesses().unwrap().into_iter().chain([1.0]);
            let mut worst = 0.0f64;
            for (cube, roughness) in
                filtered(&rig, &source_of(&texture), &options).iter().zip(roughnesses).skip(1)
            {
                let expected = Expected::new(&sky, size_of_cube(cube), roughness, |d| d);
                worst = worst.max(expected.relative_rms_error(cube));
            }
            println!("{name} at {size}: at most {:.2}% RMS", 100.0 * worst);
            assert!(worst <= 0.02);
        }
    }
    Ok(())
}

/// It crosses a cube's corner in thirds of a texel. Flicker is error that changes from frame to frame.
fn a_moving_sun_keeps_its_light_and_does_not_flicker() -> Outcome {
    let (rig, options) = (Rig::plain()?, options_of(64));
    let frame = |step: u32| {
        let toward = DVec3::new(0.97 + 0.011 * f64::from(step), 1.0, 0.99).normalize();
        Sky::paint(Layout::Strip, 128, |_| DVec3::ONE).with_disc(toward, 0.6, 100.0 * SUNLIGHT)
    };
    let prefilter =
        Prefilter::new(&rig.context, &Source::cubes(&rig.sky(&frame(0))), &options).unwrap();
    let (reflections, mut last_errors) = (prefilter.create_reflections(), Vec::new());
    for sky in (0..6).map(frame) {
        let texture = rig.sky(&sky);
        rig.submit(|encoder| prefilter.record(encoder, &Source::cubes(&texture), &reflections))
            .unwrap();
        let (cubes, source) = (cubes(&rig, &reflections), Vec::from_iter(sky.each()));
        for cube in &cubes {
            assert!(relative_error(light(size_of_cube(cube), cube), sky.light()) < 0.01);
        }
        let roughnesses = options.roughnesses().unwrap();
        let near_the_sun = cubes.iter().zip(roughnesses).skip(1).flat_map(|(cube, roughness)| {
            let (size, source) = (size_of_cube(cube), &source);
            // The first texels of +X, which end at that corner.
            (0..size as usize).step_by(2).map(move |i| {
                wide(cube[i]).x / convolve(source, patch(size, i).0, roughness).x - 1.0
            })
        });
        let errors = Vec::from_iter(near_the_sun);
        assert!(errors.iter().all(|error| error.abs() < 0.05), "a firefly: {errors:.3?}");
        let flicker = errors
            .iter()
            .zip(&last_errors)
            .map(|(a, b): (_, &f64)| (a - b).abs())
            .fold(0.0, f64::max);
        assert!(flicker < 0.01, "{flicker}");
        last_errors = errors;
    }
    Ok(())
}

fn every_format_holds_the_light() -> Outcome {
    let (rig, mut sky) = (Rig::plain()?, sunny(Layout::Strip, 32));
    sky.texels[7] = [f32::NAN, -1e3, f32::NEG_INFINITY];
    let (texture, mut options) = (rig.sky(&sky), options_of(16));
    let exact = filtered(&rig, &Source::cubes(&texture), &options);
    assert_eq!(exact[0][7], [0.0; 3]);
    assert!(exact.concat().as_flattened().iter().all(|value| value.is_finite() && *value >= 0.0));
    options.intensity = 1.0 / 1024.0;
    for (format, step, largest) in [
        (TextureFormat::Rgba16Float, 1.0 / 1024.0, 65504.0),
        (TextureFormat::Rg11b10Ufloat, 1.0 / 32.0, 64512.0),
        (TextureFormat::Rgb9e5Ufloat, 1.0 / 256.0, 65408.0),
    ] {
        options.format = format;
        let found = filtered(&rig, &Source::cubes(&texture), &options).concat();
        assert!(found.as_flattened().contains(&(largest as f32)), "the sun clips");
        for (&found, exact) in found.iter().zip(exact.concat()) {
            let exact = (1024.0 * wide(exact)).min(DVec3::splat(largest));
            let off = (wide(found) - exact).abs().max_element();
            assert!(off <= 0.51 * step * exact.max_element(), "{format:?}: {found:?} for {exact}");
        }
    }
    Ok(())
}

fn parts_give_the_whole_and_allocate_nothing() -> Outcome {
    let (rig, options) = (Rig::plain()?, options_of(16));
    let [day, later] = [1, 2].map(|seed| rig.layers(&[Map::cube(16, seed)]));
    let whole = filtered(&rig, &Source::cubes(&day), &options);
    let prefilter = Prefilter::new(&rig.context, &Source::cubes(&day), &options).unwrap();
    for parts in [2, 5, 40] {
        let reflections = prefilter.create_reflections();
        for part in 0..parts {
            if part + 1 == parts {
                assert!(cubes(&rig, &reflections).concat().iter().all(|rgb| *rgb == [0.0; 3]));
            }
            let source = Source::cubes(if part == 0 { &day } else { &later });
            rig.submit(|encoder| {
                prefilter.record_part(encoder, &source, &reflections, part, parts)
            })
            .unwrap();
        }
        assert!(cubes(&rig, &reflections) == whole, "in {parts} parts");
    }

    let fresh = Prefilter::new(&rig.context, &Source::cubes(&day), &options).unwrap();
    let (reflections, mut encoder) =
        (fresh.create_reflections(), rig.device.create_command_encoder(&Default::default()));
    let before = rig.allocations()?;
    fresh.record(&mut encoder, &Source::cubes(&later), &reflections).unwrap();
    assert_eq!(rig.allocations()?, before);
    Ok(())
}

fn cube_array(rig: &Rig, size: u32, mip_level_count: u32, usage: TextureUsages) -> Texture {
    rig.device.create_texture(&wgpu::TextureDescriptor {
        mip_level_count,
        usage,
        ..describe([size, size, 18])
    })
}

fn a_cube_of_an_atlas_fills_one_of_an_array() -> Outcome {
    let (rig, options) = (Rig::plain()?, options_of(16));
    let probes = [1, 2, 3, 4].map(|seed| Map::cube(16, seed));
    let atlas = rig.texture(&describe([200, 33, 1]), &maps::atlas(&probes, [200, 33]));
    let (array, source) = (rig.layers(&probes), Source::atlas(&atlas, 16).probes(3..4));
    let prefilter = Prefilter::new(&rig.context, &source, &options).unwrap();
    let usage = TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
    let reflections =
        Reflections::new(&cube_array(&rig, 16, 4, usage), &cube_array(&rig, 8, 1, usage)).cube(1);
    rig.submit(|encoder| prefilter.record(encoder, &source, &reflections)).unwrap();
    let found = cubes(&rig, &reflections);
    assert!(found == filtered(&rig, &Source::cubes(&array).probes(3..4), &options));
    assert!(
        relative_rms(&found[0], &probes[3].texels.iter().map(|&[r, g, b, _]| [r, g, b]).collect())
            < 1e-3
    );
    assert!(cubes(&rig, &reflections.cube(2)).concat().iter().all(|rgb| *rgb == [0.0; 3]));
    Ok(())
}

fn misuse_is_an_error() -> Outcome {
    let (rig, options) = (Rig::plain()?, options_of(16));
    let [cube, larger] = [16, 17].map(|size| rig.layers(&[Map::cube(size, 1)]));
    let (array, source) = (rig.layers(&[Map::cube(4, 1), Map::cube(4, 2)]), Source::cubes(&cube));
    let says = |error: shbake::Error, cause: &str| {
        assert!(
            error.kind() == ErrorKind::InvalidArgument && error.to_string().contains(cause),
            "{error}"
        );
    };
    let refused = |change: fn(&mut PrefilterOptions), cause| {
        let mut options = options;
        change(&mut options);
        says(Prefilter::new(&rig.context, &source, &options).unwrap_err(), cause);
    };
    refused(|it| it.size = 100, "a power of two from 16 to 1024");
    refused(|it| it.mips = Some(6), "from 2 to 5");
    refused(|it| it.intensity = 0.0, "above 0");
    refused(|it| it.format = TextureFormat::Rgba8Unorm, "choose Rgba16Float");
    refused(
        |it| it.roughness_curve = Some(RoughnessCurve::Of(Engine::Godot)),
        "no roughness curve",
    );
    says(
        Prefilter::new(&rig.context, &Source::cubes(&array), &options).unwrap_err(),
        "one probe at a time",
    );

    let prefilter = Prefilter::new(&rig.context, &source, &options).unwrap();
    let (fit, copied) = (prefilter.create_reflections(), TextureUsages::COPY_DST);
    let with =
        |size, mips, usage| Reflections::new(&cube_array(&rig, size, mips, usage), &fit.diffuse);
    rig.submit(|encoder| {
        says(
            prefilter.record(encoder, &Source::cubes(&larger), &fit).unwrap_err(),
            "not a cube of 17×17",
        );
        says(prefilter.record_part(encoder, &source, &fit, 2, 2).unwrap_err(), "no part 2 of 2");
        for (reflections, cause) in [
            (with(16, 4, TextureUsages::TEXTURE_BINDING), "COPY_DST"),
            (with(32, 4, copied), "is 32×32"),
            (with(16, 3, copied), "has 3 mips"),
            (fit.clone().cube(1), "no cube 1"),
        ] {
            says(prefilter.record(encoder, &source, &reflections).unwrap_err(), cause);
        }
    });
    Ok(())
}
