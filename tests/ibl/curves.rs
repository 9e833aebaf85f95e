//! Roughness curves, read as a shader reads them: between texels and between mips.

use rayon::prelude::*;
use shbake::glam::DVec3;
use shbake::ibl::{BakedFolder, IblOptions, Part, RoughnessCurve, TexelFormat};
use shbake::write::Engine;
use shbake::{Environment, Layout, ReadOptions};

use crate::export::reference::directions;
use crate::support::backends::Way;
use crate::support::command::Scratch;
use crate::support::ggx::convolve;
use crate::support::sky::{Sky, daylight};
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![each_mip_is_where_its_shader_looks, real_maps_are_close_as_shaded]
}

/// The level that a curve's shader reads, by the formulas in the engines' sources.
pub fn level_of(curve: RoughnessCurve, r: f64, size: u32, of_mips: &[f32]) -> f64 {
    let last = (of_mips.len() - 1) as f64;
    let level = match curve {
        RoughnessCurve::Glossy => {
            let steps = of_mips
                .windows(2)
                .map(|pair| (r - f64::from(pair[0])) / f64::from(pair[1] - pair[0]));
            steps.map(|share| share.clamp(0.0, 1.0)).sum()
        }
        RoughnessCurve::Of(Engine::Three | Engine::Filament) => last * r * (2.0 - r),
        RoughnessCurve::Of(Engine::Unity) => 6.0 * r * (1.7 - 0.7 * r),
        RoughnessCurve::Of(Engine::Babylon) => 0.8 * (f64::from(size) * r * r).log2(),
        RoughnessCurve::Of(Engine::PlayCanvas) => 5.5 * r,
        _ => last * r,
    };
    level.clamp(0.0, last)
}

pub fn folder_of(
    environment: &Environment<'_>,
    curve: RoughnessCurve,
    size: u32,
    mips: Option<u32>,
) -> BakedFolder {
    let (mut options, scratch) = (IblOptions::default(), Scratch::new());
    (options.roughness_curve, options.size, options.mips) = (Some(curve), size, mips);
    (options.parts, options.texel_format) =
        (Some(vec![Part::Specular]), Some(TexelFormat::Rgba16F));
    let files = Way::Cpu.baker().ibl_files(environment, &options, "sky").unwrap();
    files.into_bytes().unwrap().into_iter().for_each(|(name, bytes)| scratch.write(name, bytes));
    BakedFolder::open(scratch.path("")).unwrap()
}

pub fn roughnesses(folder: &BakedFolder) -> Vec<f32> {
    folder.specular.iter().map(|mip| mip.roughness).collect()
}

fn each_mip_is_where_its_shader_looks() -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 4, daylight);
    for curve in RoughnessCurve::all() {
        for (size, mips) in [(64, None), (16, Some(3))] {
            let of_mips = roughnesses(&folder_of(&sky.environment(), curve, size, mips));
            assert!(
                mips.map_or(of_mips.last() == Some(&1.0), |mips| of_mips.len() == mips as usize),
                "{curve}"
            );
            for (mip, &roughness) in
                of_mips.iter().enumerate().filter(|(_, roughness)| **roughness < 1.0)
            {
                let level = level_of(curve, roughness.into(), size, &of_mips);
                assert!((level - mip as f64).abs() < 1e-5, "{curve}: {of_mips:?}");
            }
        }
    }
    Ok(())
}

/// The error is the RMS of each direction's relative error, as a mean over roughnesses.
fn real_maps_are_close_as_shaded() -> Outcome {
    const DIRECTIONS: usize = 400;
    let of_engines = [
        Engine::Three,
        Engine::Filament,
        Engine::Unity,
        Engine::Babylon,
        Engine::PlayCanvas,
        Engine::Gltf,
    ];
    let linear = [5, 6, 7, 8, 9].map(|mips| (RoughnessCurve::Linear, Some(mips)));
    let usual = [RoughnessCurve::Glossy, RoughnessCurve::Linear]
        .into_iter()
        .chain(of_engines.map(RoughnessCurve::Of));
    let curves = Vec::from_iter(usual.map(|curve| (curve, None)).chain(linear));
    let steps = [0.08, 0.12, 0.16, 0.2, 0.28, 0.36, 0.44, 0.52, 0.6, 0.7, 0.85, 1.0];
    let lookups =
        Vec::from_iter(steps.into_iter().flat_map(|r| directions(DIRECTIONS).map(move |d| (r, d))));
    let mut errors = vec![Vec::new(); curves.len()];
    for name in [
        "spruit_sunrise_1k.hdr",
        "small_hangar_01_1k.exr",
        "dikhololo_night_1k.hdr",
        "blender_sunrise.exr",
    ] {
        let path = support::corpus()?.join(name);
        let source = Vec::from_iter(Sky::open(&path).each());
        let exact: Vec<DVec3> =
            lookups.par_iter().map(|&(r, d)| convolve(&source, d, r as f32)).collect();
        let environment = Environment::open(&path, &ReadOptions::default()).unwrap();
        for (&(curve, mips), errors) in curves.iter().zip(&mut errors) {
            let folder = folder_of(&environment, curve, 256, mips);
            let of_mips = roughnesses(&folder);
            let square = |(&(r, d), exact): (&(f64, DVec3), &DVec3)| {
                let level = level_of(curve, r, 256, &of_mips);
                let at = |mip: f64| {
                    folder.sample(&folder.specular[mip as usize], d.as_vec3()).as_dvec3()
                };
                at(level.floor()).lerp(at(level.ceil()), level.fract()).distance_squared(*exact)
                    / exact.length_squared()
            };
            let squares = Vec::from_iter(lookups.iter().zip(&exact).map(square));
            let rms = |squares: &[f64]| (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
            errors.push(squares.chunks(DIRECTIONS).map(rms).sum::<f64>() / steps.len() as f64);
            println!(
                "{name}, {curve} {mips:?}: the RMS over all roughnesses at once is {:.3}",
                rms(&squares)
            );
        }
    }
    curves
        .iter()
        .zip(&errors)
        .for_each(|((curve, mips), errors)| println!("{curve} {mips:?}: {errors:.3?}"));
    assert!(errors[0].iter().all(|&glossy| glossy <= 0.08));
    let total = |errors: &Vec<f64>| errors.iter().sum::<f64>();
    assert!(
        errors[8..].iter().all(|other| total(&errors[1]) <= total(other)),
        "linear has a better count"
    );
    Ok(())
}
