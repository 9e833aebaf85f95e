//! The kernels against closed forms and the float64 reference.

use std::f64::consts::PI;
use std::sync::LazyLock;

use half::f16;
use shbake::glam::DVec3;
use shbake::{Layout, Pixels, WarningKind};

use crate::support::backends::{Way, each_way};
use crate::support::maps;
use crate::support::reference::{self, assert_within_1e5};
use crate::support::{Outcome, Trial};

pub fn all() -> Vec<Trial> {
    macro_rules! tests {
        ($($test:ident),*) => { [$(each_way(concat!("bake::closed_forms::", stringify!($test)), $test)),*] };
    }
    let tests = tests![
        constant_panoramas,
        constant_cubes,
        one_bright_texel,
        one_plus_each_basis_function,
        noise_in_every_layout,
        every_half_float,
        bad_texels_are_replaced_and_counted
    ];
    tests.into_iter().flatten().collect()
}

/// Radiance L everywhere has c₀ = √(4π)·L and nothing else.
fn constant(way: Way, layout: Layout, width: u32, height: u32) {
    let colour = [0.3, 1.0, 7.0].map(f16::from_f64);
    let texels = vec![colour.map(f16::to_bits); width as usize * height as usize];
    let mut expected = [DVec3::ZERO; 9];
    expected[0] = DVec3::from(colour.map(f16::to_f64)) * (4.0 * PI).sqrt();
    let environment =
        maps::in_memory(layout, Pixels::rgb_f16(width, height, texels.as_flattened()));
    assert_within_1e5(&way.bake(&environment, 3), &expected, (width, height));
}

fn constant_panoramas(way: Way) -> Outcome {
    for (width, height) in
        [(2, 1), (4, 2), (6, 3), (33, 16), (514, 257), (2050, 1025), (65536, 9), (16384, 8192)]
    {
        constant(way, Layout::Panorama, width, height);
    }
    Ok(())
}

fn constant_cubes(way: Way) -> Outcome {
    for size in [1, 2, 3, 5, 16, 63, 64, 65, 513, 2048] {
        constant(way, Layout::Strip, size, 6 * size);
    }
    Ok(())
}

fn one_bright_texel(way: Way) -> Outcome {
    let (width, height) = (1024, 512);
    for (x, y) in [(300, 0), (0, 200), (width - 1, 200), (700, height - 1), (width - 1, height - 1)]
    {
        let mut texels = vec![[0.0; 3]; (width * height) as usize];
        texels[(y * width + x) as usize] = [1e6, 5e5, 2e5];
        let expected = reference::project(Layout::Panorama, width, &texels, 3);
        assert_within_1e5(
            &way.bake(&maps::floats(Layout::Panorama, width, &texels), 3),
            &expected,
            (x, y),
        );
    }
    Ok(())
}

/// The basis is orthonormal, so 1 + Yᵢ has c₀ = √(4π) and cᵢ = 1. Each channel takes another i.
fn one_plus_each_basis_function(way: Way) -> Outcome {
    static MAPS: LazyLock<Vec<Vec<[f32; 3]>>> = LazyLock::new(|| {
        let texel = |first: usize, i: u32| {
            let theta = PI * (f64::from(i / 1024) + 0.5) / 512.0;
            let phi = PI * ((f64::from(i % 1024) + 0.5) / 512.0 - 1.0);
            let d = DVec3::new(theta.sin() * phi.cos(), theta.cos(), theta.sin() * phi.sin());
            [0, 1, 2].map(|channel| (1.0 + reference::basis(first + channel, d)) as f32)
        };
        [0, 3, 6].map(|first| (0..1024 * 512).map(|i| texel(first, i)).collect()).into()
    });
    for (first, texels) in [0, 3, 6].into_iter().zip(&*MAPS) {
        let mut expected = [DVec3::ZERO; 9];
        expected[0] = DVec3::splat((4.0 * PI).sqrt());
        for channel in 0..3 {
            expected[first + channel][channel] += 1.0;
        }
        assert_within_1e5(
            &way.bake(&maps::floats(Layout::Panorama, 1024, texels), 3),
            &expected,
            first,
        );
    }
    Ok(())
}

fn noise_in_every_layout(way: Way) -> Outcome {
    const SHAPES: [(Layout, u32, u32); 8] = [
        (Layout::Panorama, 22, 11),
        (Layout::Strip, 3, 18),
        (Layout::Strip, 66, 396),
        (Layout::Angular, 37, 37),
        (Layout::MirrorBall, 38, 38),
        (Layout::MirrorBall, 1, 1),
        (Layout::Octahedral, 21, 21),
        (Layout::Octahedral, 32, 32),
    ];
    static EXPECTED: LazyLock<[Vec<DVec3>; 8]> = LazyLock::new(|| {
        SHAPES.map(|(layout, width, height)| {
            reference::project(layout, width, &maps::noise(width * height, 7), 8)
        })
    });
    for ((layout, width, height), expected) in SHAPES.into_iter().zip(&*EXPECTED) {
        let texels = maps::noise(width * height, 7);
        let all_bands =
            if width == 22 || width == 3 { vec![1, 2, 3, 4, 5, 6, 7, 8] } else { vec![3, 8] };
        for bands in all_bands {
            let baked = way.bake(&maps::floats(layout, width, &texels), bands);
            assert_within_1e5(&baked, &expected[..bands * bands], (layout, width, bands));
        }
    }
    Ok(())
}

/// One map for each exponent, subnormals included, so that no range hides behind a brighter one.
fn every_half_float(way: Way) -> Outcome {
    for exponent in 0..31u16 {
        let texels: Vec<[u16; 3]> =
            (0..1024).map(|mantissa| [exponent << 10 | mantissa; 3]).collect();
        let mean =
            texels.iter().map(|texel| f16::from_bits(texel[0]).to_f64()).sum::<f64>() / 1024.0;
        let (width, height) = (1024, 1);
        let environment = maps::in_memory(
            Layout::Panorama,
            Pixels::rgb_f16(width, height, texels.as_flattened()),
        );
        assert_within_1e5(
            &way.bake(&environment, 1),
            &[DVec3::splat(mean * (4.0 * PI).sqrt())],
            exponent,
        );
    }
    Ok(())
}

fn bad_texels_are_replaced_and_counted(way: Way) -> Outcome {
    let (width, height) = (20, 10);
    let bad = [
        (183, f32::INFINITY, 65504.0),
        (47, f32::NAN, 0.0),
        (48, -f32::NAN, 0.0),
        (90, f32::NEG_INFINITY, 0.0),
        (3, -2.0, -2.0),
    ];
    let (mut stored, mut cleaned) = (vec![[64.0; 3]; 200], vec![[64.0; 3]; 200]);
    for (at, value, replacement) in bad {
        (stored[at][at % 3], cleaned[at][at % 3]) = (value, replacement);
    }
    let expected = reference::project(Layout::Panorama, width, &cleaned, 3);
    let texels: Vec<_> =
        stored.iter().map(|texel| texel.map(|value| f16::from_f32(value).to_bits())).collect();
    let mut options = shbake::ReadOptions::default();
    options.bad_texels = Some(shbake::BadTexels::Limit);
    for pixels in [
        Pixels::rgb_f32(width, height, stored.as_flattened()),
        Pixels::rgb_f16(width, height, texels.as_flattened()),
    ] {
        let baked = way.bake(&shbake::Environment::from_pixels(pixels, &options).unwrap(), 3);
        assert_within_1e5(&baked, &expected, "bad texels");
        let [warning] = &baked.report.warnings[..] else { panic!("{:?}", baked.report.warnings) };
        assert_eq!(warning.kind(), WarningKind::BadTexels);
        assert!(
            warning.to_string().starts_with("2 NaN and 2 infinite texels, the first at (7, 2)"),
            "{warning}"
        );
    }
    Ok(())
}
