//! BC6H keeps the light, has no specks, and is as close as Intel's encoder.

use block_compression::{BC6HSettings, CompressionVariant, encode};
use half::f16;
use shbake::glam::{DVec3, Vec3};
use shbake::ibl::{Container, Ibl, Mip, Part, TexelFormat};
use shbake::{Environment, Layout, ReadOptions};

use super::convolution::{bake, light};
use crate::support::backends::{Way, both_devices};
use crate::support::sky::{Sky, daylight, relative_error};
use crate::support::{self, Outcome, Trial};

pub fn all() -> Vec<Trial> {
    both_devices![
        real_maps_keep_their_light_without_specks,
        hard_blocks_have_no_specks,
        flat_colours_are_exact
    ]
}

fn skybox_of(environment: &Environment<'_>, size: u32) -> Ibl {
    bake(Way::Cpu, environment, |options| {
        (options.parts, options.skybox_size) = (Some(vec![Part::Skybox]), Some(size));
        (options.container, options.texel_format) = (Some(Container::Dds), Some(TexelFormat::Bc6h));
    })
}

/// A skybox whose texels are `paint` of their number.
fn painted(size: u32, mut paint: impl FnMut(u32) -> [f32; 3]) -> Ibl {
    let mut ibl = skybox_of(&Sky::paint(Layout::Panorama, 8, daylight).environment(), size);
    ibl.skybox.as_mut().unwrap().texels = (0..6 * size * size).map(&mut paint).collect();
    ibl
}

fn decode(blocks: &[u8], size: u32) -> Vec<[f32; 3]> {
    let (size, mut texels) = (size as usize, vec![[0.0; 3]; blocks.len()]);
    for (number, block) in blocks.chunks(16).enumerate() {
        let corner = 4 * (number / (size / 4) * size + number % (size / 4));
        bcdec_rs::bc6h_float(block, texels[corner..].as_flattened_mut(), 3 * size, false);
    }
    texels
}

/// The skybox, which has to fit half floats as it is, and what its file decodes to.
fn round_trip(way: Way, ibl: &Ibl) -> (&Mip, Vec<[f32; 3]>) {
    let (encoded, mip) =
        (way.baker().encode_ibl(ibl, "sky").unwrap(), ibl.skybox.as_ref().unwrap());
    assert_eq!((encoded.intensity, &encoded.warnings[..]), (1.0, &[][..]));
    let (_, file) = &encoded.files[0];
    (mip, decode(&file[file.len() - mip.texels.len()..], mip.size))
}

/// Texels that are a thousandth as bright as the mean count as black.
fn black_level(mip: &Mip) -> f64 {
    1e-3 * light(mip.size, &mip.texels).max_element() / (4.0 * std::f64::consts::PI)
}

fn assert_keeps_light_without_specks(mip: &Mip, decoded: &[[f32; 3]], case: &str) {
    let error = relative_error(light(mip.size, decoded), light(mip.size, &mip.texels));
    assert!(error < 0.01, "{case}: the light is off by {error}");
    let black = black_level(mip) as f32;
    for (&found, &wanted) in decoded.iter().zip(&mip.texels) {
        let [found_peak, peak] = [found, wanted].map(|rgb| Vec3::from(rgb).max_element() + black);
        assert!(found_peak <= 3.0 * peak, "{case}: {wanted:?} became {found:?}");
    }
}

fn real_maps_keep_their_light_without_specks(way: Way) -> Outcome {
    for name in [
        "blender_sunrise.exr",
        "spruit_sunrise_1k.hdr",
        "small_hangar_01_1k.exr",
        "grace_cross.hdr",
    ] {
        let environment =
            Environment::open(support::corpus()?.join(name), &ReadOptions::default()).unwrap();
        let mut ibl = skybox_of(&environment, 64);
        let texels = ibl.skybox.as_mut().unwrap().texels.as_flattened_mut();
        texels.iter_mut().for_each(|value| *value = value.min(65504.0));
        let (mip, ours) = round_trip(way, &ibl);
        assert_keeps_light_without_specks(mip, &ours, name);

        let halves = Vec::from_iter(
            mip.texels.iter().flat_map(|&[r, g, b]| [r, g, b, 1.0].map(f16::from_f32)),
        );
        let (variant, mut blocks) =
            (CompressionVariant::BC6H(BC6HSettings::basic()), vec![0; mip.texels.len()]);
        encode::compress_rgba16(variant, &halves, &mut blocks, 64, 6 * 64, 4 * 64);
        let wanted = Vec::from_iter(mip.texels.iter().map(|rgb| Vec3::from(*rgb).as_dvec3()));
        let black = DVec3::splat(black_level(mip));
        let error = |texels: &[[f32; 3]]| {
            let ratios = texels
                .iter()
                .zip(&wanted)
                .map(|(&found, wanted)| (Vec3::from(found).as_dvec3() + black) / (wanted + black));
            ratios.map(|ratio| ratio.map(f64::ln).length_squared()).sum::<f64>().sqrt()
        };
        let [ours, intels] = [error(&ours), error(&decode(&blocks, 64))];
        assert!(ours <= intels, "{name}: {ours} against {intels}");
    }
    Ok(())
}

fn hard_blocks_have_no_specks(way: Way) -> Outcome {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..60 {
        let ibl = painted(16, |_| {
            let level = match case % 3 {
                0 => 1.0 + random.f32(),
                1 => (6.0 * random.f32()).exp2() / 8.0,
                _ if random.u16(..400) == 0 => 3000.0 + 6e4 * random.f32(),
                _ => 1.0,
            };
            // A channel at 0 is dozens of stops from the others.
            let blue = if random.u8(..6) == 0 { 0.0 } else { 0.3 };
            [level, 0.6 * level, blue * level]
        });
        let (mip, decoded) = round_trip(way, &ibl);
        assert_keeps_light_without_specks(mip, &decoded, &format!("case {case}"));
    }
    Ok(())
}

fn flat_colours_are_exact(way: Way) -> Outcome {
    let mut random = fastrand::Rng::with_seed(2);
    let mut colours = Vec::from_iter(
        (0..6 * 64).map(|_| [(); 3].map(|()| f16::from_bits(random.u16(..0x7c00)).to_f32())),
    );
    colours[..3].copy_from_slice(&[[0.0; 3], [65504.0; 3], [1.0, 0.0, 65504.0]]);
    let ibl = painted(32, |texel| colours[(texel / 128 * 8 + texel % 32 / 4) as usize]);
    let (mip, decoded) = round_trip(way, &ibl);
    decoded.iter().zip(&mip.texels).for_each(|(found, wanted)| assert_eq!(found, wanted));
    Ok(())
}
