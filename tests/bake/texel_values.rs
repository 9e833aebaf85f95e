//! Texels that are NaN, infinite, negative, clipped, or of an extreme size.

use half::f16;
use shbake::glam::{DVec3, Vec3};
use shbake::ibl::{IblOptions, Part};
use shbake::lights::{Clamp, CutOptions};
use shbake::{
    Adjustments, BadTexels, BakeOptions, Baked, ConvertOptions, Environment, ErrorKind, Layout,
    Pixels, ReadOptions, WarningKind,
};

use crate::support::backends::{Way, every_way};
use crate::support::reference::{self, assert_within_1e5};
use crate::support::scene::{self, Grid, assert_close, rows};
use crate::support::sky::{LUMINANCE, Sky, daylight, relative_error, wide};
use crate::support::{Outcome, Trial, maps, trials};

pub fn all() -> Vec<Trial> {
    let mut all = trials![
        infinity_is_a_light_a_firefly_or_a_question,
        a_map_that_is_mostly_bad_needs_a_choice,
        negative_junk_is_a_bad_texel,
        a_sun_that_rings_keeps_its_light,
        clipped_and_black_maps_get_a_warning,
        dim_halves_are_converted_to_floats,
        colours_outside_the_gamut_keep_their_luminance,
        deringing_copes_with_colours_outside_the_gamut,
        a_clamp_leaves_an_extracted_sun_whole,
        an_octahedral_map_keeps_a_low_suns_light,
    ];
    all.extend(every_way![holes_in_a_gradient_are_filled_exactly, any_size_of_texel_is_summed]);
    all
}

fn open(
    layout: Layout,
    width: u32,
    texels: &[[f32; 3]],
    bad: Option<BadTexels>,
) -> Environment<'_> {
    let mut options = ReadOptions::default();
    (options.layout, options.bad_texels) = (Some(layout), bad);
    let pixels = Pixels::rgb_f32(width, texels.len() as u32 / width, texels.as_flattened());
    Environment::from_pixels(pixels, &options).unwrap()
}

fn bake(environment: &Environment<'_>) -> shbake::Result<Baked> {
    Way::Cpu.baker().bake(environment, &BakeOptions::default())
}

fn kinds(baked: &Baked) -> Vec<WarningKind> {
    baked.report.warnings.iter().map(shbake::Warning::kind).collect()
}

fn holes_in_a_gradient_are_filled_exactly(way: Way) -> Outcome {
    for (layout, width, height) in [(Layout::Panorama, 96, 48), (Layout::Strip, 40, 240)] {
        let ramp = |i: u32| [1 + i % width, 1 + i / width % 40, 9].map(|value| value as f32);
        let whole = Vec::from_iter((0..width * height).map(ramp));
        let mut stored = whole.clone();
        // A block across several bands, a whole row, and single channels.
        (0..20 * 11)
            .for_each(|i| stored[((5 + i / 11) * width + 7 + i % 11) as usize] = [f32::NAN; 3]);
        stored[(30 * width) as usize..][..width as usize].fill([f32::NAN; 3]);
        stored[(3 * width + 30) as usize][1] = f32::NEG_INFINITY;
        stored[(8 * width + 33) as usize][0] = f32::NAN;
        let baked = way.bake(&open(layout, width, &stored, None), 3);
        assert_within_1e5(&baked, &reference::project(layout, width, &whole, 3), layout);
        assert!(kinds(&baked).contains(&WarningKind::BadTexels));
    }
    Ok(())
}

fn infinity_is_a_light_a_firefly_or_a_question() -> Outcome {
    const INFINITE: [f32; 3] = [f32::INFINITY; 3];
    let sky = |level: f32, changes: &[(usize, [f32; 3])]| {
        let mut texels = vec![[level; 3]; 256 * 128];
        changes.iter().for_each(|&(offset, rgb)| texels[64 * 256 + 99 + offset] = rgb);
        texels
    };
    let check = |stored: &[[f32; 3]], bad, meant: &[[f32; 3]]| {
        let baked = bake(&open(Layout::Panorama, 256, stored, bad)).unwrap();
        assert_within_1e5(&baked, &reference::project(Layout::Panorama, 256, meant, 3), bad);
        kinds(&baked).contains(&WarningKind::Clipped)
    };
    let limited =
        |texels: &[[f32; 3]]| Vec::from_iter(texels.iter().map(|rgb| rgb.map(|v| v.min(65504.0))));
    for light in [
        sky(1.0, &[(0, INFINITE), (1, INFINITE), (2, [30000.0; 3])]),
        sky(1.0, &[(0, [f32::INFINITY, 50000.0, 9000.0])]),
    ] {
        assert!(check(&light, None, &limited(&light)));
    }
    // At 65504 this texel would add 39 to the light, and a sky of 400 has 5000.
    assert!(!check(&sky(400.0, &[(0, INFINITE)]), None, &sky(400.0, &[])));
    let stray = sky(200.0, &[(0, INFINITE)]);
    let error = bake(&open(Layout::Panorama, 256, &stray, None)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Ambiguous);
    let patch = sky(1.0, &[0, 1, 256, 257].map(|offset| (offset, INFINITE)));
    assert_eq!(
        bake(&open(Layout::Panorama, 256, &patch, None)).unwrap_err().kind(),
        ErrorKind::Ambiguous
    );
    // Among floats that are brighter than any half, it is no darker than they are.
    assert!(check(&sky(1e6, &[(0, INFINITE)]), None, &sky(1e6, &[])));
    check(&stray, Some(BadTexels::Fill), &sky(200.0, &[]));
    check(&stray, Some(BadTexels::Limit), &limited(&stray));
    Ok(())
}

fn a_map_that_is_mostly_bad_needs_a_choice() -> Outcome {
    let mut cube = vec![[2.0; 3]; 6 * 8 * 8];
    cube[64..128].fill([f32::NAN; 3]);
    let message =
        bake(&open(Layout::Strip, 8, &cube, None)).unwrap_err().worded(crate::support::as_flag);
    assert!(message.contains("--bad-texels fill") && message.contains("--bad-texels limit"));
    for (bad, mean) in [(BadTexels::Fill, 2.0), (BadTexels::Limit, 2.0 * 5.0 / 6.0)] {
        let found = rows(bake(&open(Layout::Strip, 8, &cube, Some(bad))).unwrap().sh())[0];
        assert!(relative_error(found * scene::normalisation(0), DVec3::splat(mean)) < 1e-5);
    }
    Ok(())
}

fn negative_junk_is_a_bad_texel() -> Outcome {
    let whole = vec![[0.5, 0.25, 1.0]; 64 * 32];
    for junk in [[-65504.0; 3], [0.5, f32::MIN, 1.0], [-9.0; 3]] {
        let mut stored = whole.clone();
        stored[1000] = junk;
        let baked = bake(&open(Layout::Panorama, 64, &stored, None)).unwrap();
        assert_within_1e5(&baked, &reference::project(Layout::Panorama, 64, &whole, 3), junk);
        assert_eq!(kinds(&baked), [WarningKind::BadTexels]);
        stored[1024..].fill(junk);
        let error = bake(&open(Layout::Panorama, 64, &stored, None)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Ambiguous);
    }
    Ok(())
}

/// As a Lanczos filter leaves it. The ring is a fifth of all the light.
fn a_sun_that_rings_keeps_its_light() -> Outcome {
    let mut texels = vec![[1.0; 3]; 256 * 128];
    let sun = 50 * 256 + 99;
    texels[sun] = [40000.0, 30000.0, 20000.0];
    for ring in [sun - 2, sun + 2, sun - 512, sun + 512] {
        texels[ring] = [-3500.0, -2600.0, -1700.0];
    }
    let map = open(Layout::Panorama, 256, &texels, None);
    let expected = reference::project(Layout::Panorama, 256, &texels, 3);
    for (layout, size) in [(Layout::Panorama, 256), (Layout::Panorama, 1024), (Layout::Strip, 64)] {
        let mut options = ConvertOptions::new(layout);
        (options.size, options.vertical) = (Some(size), layout == Layout::Strip);
        let image = Way::Cpu.baker().convert(&map, &options).unwrap().images.remove(0);
        assert!(image.texels().as_flattened().iter().all(|&value| value >= 0.0));
        assert_close(
            &reference::project(layout, size, image.texels(), 3),
            &expected,
            0.01,
            layout.name(),
        );
    }
    let mut options = BakeOptions::default();
    options.clamp = Some(Clamp::Luminance(2.0));
    let clamped = rows(Way::Cpu.baker().bake(&map, &options).unwrap().sh())[0];
    assert!(relative_error(clamped * scene::normalisation(0), DVec3::ONE) < 1e-3);
    Ok(())
}

fn clipped_and_black_maps_get_a_warning() -> Outcome {
    for (sun, is_clipped) in
        [([65504.0, 20000.0, 3000.0], true), ([10.0, 10.0, 65504.0], true), ([50000.0; 3], false)]
    {
        let mut texels = vec![[1.0; 3]; 64 * 32];
        texels[700] = sun;
        let halves =
            Vec::from_iter(texels.as_flattened().iter().map(|&v| f16::from_f32(v).to_bits()));
        let half = maps::in_memory(Layout::Panorama, Pixels::rgb_f16(64, 32, &halves));
        let radiance = Way::Cpu.baker().convert(&half, &ConvertOptions::new(Layout::Panorama));
        let radiance = radiance.unwrap().images[0].to_radiance();
        for map in [half, Environment::from_bytes(radiance, &ReadOptions::default()).unwrap()] {
            assert_eq!(Way::Cpu.baker().info(&map).unwrap().statistics.looks_clipped, is_clipped);
            assert_eq!(
                kinds(&bake(&map).unwrap()) == [WarningKind::Clipped],
                is_clipped,
                "{sun:?}"
            );
        }
    }
    assert_eq!(
        kinds(&bake(&maps::floats(Layout::Panorama, 8, &[[0.0; 3]; 32])).unwrap()),
        [WarningKind::Black]
    );
    Ok(())
}

fn any_size_of_texel_is_summed(way: Way) -> Outcome {
    for grid in [Grid::new(Layout::Panorama, 1024, 512), Grid::new(Layout::Strip, 256, 1536)] {
        for level in [1e36, 2e37, 1e-36] {
            let texels = grid.paint(|d| scene::radiance(d) * level, 0.0);
            let map = maps::floats(grid.layout, grid.width, &texels);
            let expected = Vec::from_iter(scene::coefficients().iter().map(|c| c * level));
            assert_close(
                &rows(way.bake(&map, 3).sh()),
                &expected,
                2e-5,
                &format!("{grid:?} {level}"),
            );
            if way != Way::Cpu || level < 1.0 {
                continue;
            }
            let (baker, mean) = (way.baker(), expected[0] * scene::normalisation(0));
            let mut options = ConvertOptions::new(Layout::Faces);
            options.size = Some(1);
            let faces = baker.convert(&map, &options).unwrap().images;
            let converted = faces.iter().map(|face| wide(face.texels()[0])).sum::<DVec3>() / 6.0;
            let light = baker.lights(&map, &CutOptions::new(1)).unwrap().lights[0].irradiance;
            assert!(relative_error(converted, mean) < 1e-3);
            assert!(relative_error(wide(light), mean * 4.0 * std::f64::consts::PI) < 1e-4);
            let found = f64::from(baker.info(&map).unwrap().statistics.mean);
            assert!((found / LUMINANCE.dot(mean) - 1.0).abs() < 1e-4);
        }
    }
    Ok(())
}

fn dim_halves_are_converted_to_floats() -> Outcome {
    // Three texels in four have the smallest half float, 6e-8, and the others none.
    let halves = Vec::from_iter((0..128 * 64).flat_map(|i| [u16::from(i % 4 > 0); 3]));
    let map = maps::in_memory(Layout::Panorama, Pixels::rgb_f16(128, 64, &halves));
    let mut options = ConvertOptions::new(Layout::Cross);
    options.size = Some(8);
    let file = Way::Cpu.baker().convert(&map, &options).unwrap().images[0].to_exr().unwrap();
    let found =
        rows(bake(&Environment::from_bytes(file, &ReadOptions::default()).unwrap()).unwrap().sh())
            [0];
    assert!(
        relative_error(found * scene::normalisation(0), DVec3::splat(0.75 / 16_777_216.0)) < 1e-3
    );
    Ok(())
}

/// ACEScg's green over a dim grey, and the same in Rec.709 by the published matrix.
fn neon() -> [Sky; 2] {
    [DVec3::Y, DVec3::new(-0.62179, 1.14080, -0.12897)].map(|green| {
        Sky::paint(
            Layout::Panorama,
            64,
            |d| if d.x > 0.5 { green * 9.0 } else { DVec3::splat(0.5) },
        )
    })
}

fn colours_outside_the_gamut_keep_their_luminance() -> Outcome {
    let [wide_gamut, negative] = neon();
    let mut options = ReadOptions::default();
    options.color_space = Some(shbake::ColorSpace::AcesCg);
    let aces = Environment::from_pixels(
        Pixels::rgb_f32(128, 64, wide_gamut.texels.as_flattened()),
        &options,
    );
    for map in [aces.unwrap(), negative.environment()] {
        let (mut convert, mut ibl) = (ConvertOptions::new(Layout::Strip), IblOptions::default());
        (convert.size, convert.vertical) = (Some(32), true);
        (ibl.size, ibl.parts) = (64, Some(vec![Part::Specular, Part::Diffuse, Part::Skybox]));
        let converted = Way::Cpu.baker().convert(&map, &convert).unwrap().images.remove(0);
        let ibl = Way::Cpu.baker().ibl(&map, &ibl).unwrap();
        let mips = ibl.specular.iter().chain(&ibl.diffuse).chain(&ibl.skybox);
        for (size, texels) in
            mips.map(|mip| (mip.size, &mip.texels[..])).chain([(32, converted.texels())])
        {
            assert!(texels.as_flattened().iter().all(|&value| value >= 0.0));
            let light =
                reference::project(Layout::Strip, size, texels, 1)[0] / scene::normalisation(0);
            let ratio = LUMINANCE.dot(light) / LUMINANCE.dot(negative.light());
            assert!((ratio - 1.0).abs() < 0.004, "{size}: {ratio}");
        }
    }
    Ok(())
}

fn deringing_copes_with_colours_outside_the_gamut() -> Outcome {
    let [_, sky] = neon();
    let mut adjustments = Adjustments::default();
    adjustments.dering = true;
    for bands in [1, 2, 3, 5] {
        let mut lighting = Way::Cpu.bake(&sky.environment(), bands).lighting;
        let before = rows(&lighting.probes[0].sh);
        assert!(lighting.has_negative_irradiance());
        let factor = f64::from(adjustments.apply(&mut lighting).unwrap()[0].dering_factor.unwrap());
        let after = &lighting.probes[0].sh;
        assert!(after.min_irradiance().min_element() >= 0.0, "{bands}");
        // The light keeps its luminance, most of its direction, and its hue.
        assert!(factor > if bands == 2 { 0.49 } else { 0.85 }, "{bands}: {factor}");
        for (i, (before, after)) in before.iter().zip(rows(after)).enumerate() {
            let kept = if i == 0 { 1.0 } else { factor };
            assert!((LUMINANCE.dot(after) - kept * LUMINANCE.dot(*before)).abs() < 1e-5);
        }
        let toward = after.irradiance(Vec3::X);
        assert!(toward.y > 2.0 * toward.z && toward.z > toward.x, "{bands}: {toward}");
    }
    Ok(())
}

fn a_clamp_leaves_an_extracted_sun_whole() -> Outcome {
    let (sun, lamp) = (DVec3::new(40.0, 35.0, 30.0), DVec3::splat(0.3));
    let sky = Sky::paint(Layout::Panorama, 256, daylight);
    let sky = sky.with_disc(DVec3::new(0.6, 0.8, 0.0), 1.0, sun).with_disc(DVec3::NEG_Z, 1.0, lamp);
    let plain = Sky::paint(Layout::Panorama, 256, daylight).light();
    for clamp in [Clamp::Luminance(2.0), Clamp::Percentile(99.9)] {
        let mut options = BakeOptions::default();
        (options.clamp, options.extract_sun) = (Some(clamp), true);
        let baked = Way::Cpu.baker().bake(&sky.environment(), &options).unwrap();
        assert!(relative_error(wide(baked.lighting.probes[0].sun.unwrap().irradiance), sun) < 1e-3);
        assert!(relative_error(rows(baked.sh())[0] / scene::normalisation(0), plain) < 1e-3);
        let share = LUMINANCE.dot(lamp) / LUMINANCE.dot(sky.light());
        assert!((f64::from(baked.clamped[0].removed_share) / share - 1.0).abs() < 0.02);
    }
    Ok(())
}

fn an_octahedral_map_keeps_a_low_suns_light() -> Outcome {
    // The horizon's fold, its corners, the lower seams and both poles.
    let places = [
        [1.0, 0.02, 0.4],
        [1.0, 0.0, 0.0],
        [1.0, 0.0, 1.0],
        [0.0, -1.0, 1.0],
        [0.0, 1.0, 0.0],
        [0.0, -1.0, 0.0],
    ];
    for place in places.map(|place| DVec3::from(place).normalize()) {
        let sky =
            Sky::paint(Layout::Panorama, 256, |_| DVec3::ZERO).with_disc(place, 0.5, DVec3::ONE);
        for size in [2, 3, 16, 17, 64] {
            let mut options = ConvertOptions::new(Layout::Octahedral);
            options.size = Some(size);
            let images = Way::Cpu.baker().convert(&sky.environment(), &options).unwrap().images;
            let found = rows(
                bake(&maps::floats(Layout::Octahedral, size, images[0].texels())).unwrap().sh(),
            )[0];
            let error = relative_error(found / scene::normalisation(0), DVec3::ONE);
            assert!(error < 0.005, "{place} at {size}: {error}");
        }
    }
    Ok(())
}
