//! BC6H keeps the light, has no specks, and is as close as Intel's encoder.

use block_compression::{BC6HSettings, CompressionVariant, encode};
use half::f16;
use serde_json::Map;
use shbake::glam::{DVec2, Vec3};
use shbake::ibl::{BakedFolder, Container, Ibl, IblOptions, Mip, Part, TexelFormat};
use shbake::{Environment, Layout, ReadOptions};

use super::convolution::bake;
use super::encodings::read_as_mirror;
use crate::support::backends::{Way, both_devices};
use crate::support::command::Scratch;
use crate::support::ggx::light;
use crate::support::sky::{Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Skip, Trial};

pub fn all() -> Vec<Trial> {
    let on_both = both_devices![
        real_maps_keep_their_light_without_specks,
        hard_blocks_have_no_specks,
        flat_colours_are_exact
    ];
    support::joined([on_both, support::trials![every_texture_of_the_corpus_is_clean]])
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
pub fn round_trip(way: Way, ibl: &Ibl) -> (&Mip, Vec<[f32; 3]>) {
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

pub fn assert_keeps_light_without_specks(mip: &Mip, decoded: &[[f32; 3]], case: &str) {
    assert_has_no_specks(mip, decoded, case);
    let error = lost_light(mip, decoded);
    assert!(error < 0.01, "{case}: the light is off by {error}");
}

pub fn lost_light(mip: &Mip, decoded: &[[f32; 3]]) -> f64 {
    relative_error(light(mip.size, decoded), light(mip.size, &mip.texels))
}

pub fn assert_has_no_specks(mip: &Mip, decoded: &[[f32; 3]], case: &str) {
    let black = black_level(mip) as f32;
    for (&found, &wanted) in decoded.iter().zip(&mip.texels) {
        let [found_peak, peak] = [found, wanted].map(|rgb| Vec3::from(rgb).max_element() + black);
        assert!(found_peak <= 3.0 * peak, "{case}: {wanted:?} became {found:?}");
    }
}

/// The sum of the squared logarithms of the ratios.
pub fn error_of(mip: &Mip, decoded: &[[f32; 3]]) -> f64 {
    let black = black_level(mip);
    let ratios = decoded
        .iter()
        .zip(&mip.texels)
        .map(|(&found, &wanted)| (wide(found) + black) / (wide(wanted) + black));
    ratios.map(|ratio| ratio.map(f64::ln).length_squared()).sum()
}

/// Ours, and that of Intel's encoder.
fn errors(mip: &Mip, ours: &[[f32; 3]]) -> DVec2 {
    let size = mip.size;
    let halves =
        Vec::from_iter(mip.texels.iter().flat_map(|&[r, g, b]| [r, g, b, 1.0].map(f16::from_f32)));
    let (variant, mut blocks) =
        (CompressionVariant::BC6H(BC6HSettings::basic()), vec![0; mip.texels.len()]);
    encode::compress_rgba16(variant, &halves, &mut blocks, size, 6 * size, 4 * size);
    DVec2::new(error_of(mip, ours), error_of(mip, &decode(&blocks, size)))
}

/// Those of some real maps, clipped to what half floats hold.
pub fn real_skyboxes() -> Result<[(&'static str, Ibl); 4], Skip> {
    let corpus = support::corpus()?;
    let names = [
        "blender_sunrise.exr",
        "spruit_sunrise_1k.hdr",
        "small_hangar_01_1k.exr",
        "grace_cross.hdr",
    ];
    Ok(names.map(|name| {
        let mut ibl =
            skybox_of(&Environment::open(corpus.join(name), &ReadOptions::default()).unwrap(), 64);
        let texels = ibl.skybox.as_mut().unwrap().texels.as_flattened_mut();
        texels.iter_mut().for_each(|value| *value = value.min(65504.0));
        (name, ibl)
    }))
}

fn real_maps_keep_their_light_without_specks(way: Way) -> Outcome {
    for (name, ibl) in real_skyboxes()? {
        let (mip, ours) = round_trip(way, &ibl);
        assert_keeps_light_without_specks(mip, &ours, name);

        let [ours, intels] = errors(mip, &ours).into();
        assert!(ours <= intels, "{name}: {ours} against {intels}");
    }
    Ok(())
}

pub fn corpus_maps() -> Result<Vec<(String, Environment<'static>)>, Skip> {
    let corpus = support::corpus()?;
    let expected: Map<_, _> =
        serde_json::from_slice(&std::fs::read(corpus.join("expected.json")).unwrap()).unwrap();
    let open = |(name, entry): (String, serde_json::Value)| {
        let mut read = ReadOptions::default();
        read.layout = entry["layout"].as_str().unwrap().parse().ok();
        let environment = Environment::open(corpus.join(&name), &read).unwrap();
        (name, environment)
    };
    Ok(expected.into_iter().map(open).collect())
}

/// Five specular mips, the diffuse cube and the skybox, as they are read back.
pub fn stored_cubes(environment: &Environment<'_>, format: TexelFormat) -> Vec<Mip> {
    let (mut options, scratch) = (IblOptions::default(), Scratch::new());
    (options.texel_format, options.size, options.skybox_size) = (Some(format), 128, Some(256));
    options.mips = Some(5);
    let files = Way::Cpu.baker().ibl_files(environment, &options, "sky").unwrap();
    files.into_bytes().unwrap().into_iter().for_each(|(name, bytes)| scratch.write(name, bytes));
    let mut mips = BakedFolder::open(scratch.path("")).unwrap().specular;
    mips.extend(["diffuse", "skybox"].map(|part| read_as_mirror(&scratch, part).0));
    mips
}

/// Beside the same textures in half floats, whose suns are spread and clipped alike.
fn every_texture_of_the_corpus_is_clean() -> Outcome {
    let mut worst = 0.0f64;
    for (name, environment) in corpus_maps()? {
        let [halves, blocks] = [TexelFormat::Rgba16F, TexelFormat::Bc6h]
            .map(|format| stored_cubes(&environment, format));
        for (mip, ours) in halves.iter().zip(&blocks) {
            let case = format!("{name} {mip:?}");
            assert_keeps_light_without_specks(mip, &ours.texels, &case);
        }
        let of_mips = Vec::from_iter(
            halves.iter().zip(&blocks).take(6).map(|(mip, ours)| errors(mip, &ours.texels)),
        );
        for (texture, DVec2 { x: ours, y: intels }) in
            [("specular", of_mips[..5].iter().sum()), ("diffuse", of_mips[5])]
        {
            println!("{name}, {texture}: {:.3} of Intel's error", (ours / intels).sqrt());
            worst = worst.max(ours / intels);
        }
    }
    assert!(worst <= 1.0);
    Ok(())
}

/// Noise, suns, and channels at 0.
pub fn hard_skyboxes() -> impl Iterator<Item = Ibl> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..60).map(move |case| {
        painted(16, |_| {
            let level = match case % 3 {
                0 => 1.0 + random.f32(),
                1 => (6.0 * random.f32()).exp2() / 8.0,
                _ if random.u16(..400) == 0 => 3000.0 + 6e4 * random.f32(),
                _ => 1.0,
            };
            // A channel at 0 is dozens of stops from the others.
            let blue = if random.u8(..6) == 0 { 0.0 } else { 0.3 };
            [level, 0.6 * level, blue * level]
        })
    })
}

fn hard_blocks_have_no_specks(way: Way) -> Outcome {
    for (case, ibl) in hard_skyboxes().enumerate() {
        let (mip, decoded) = round_trip(way, &ibl);
        assert_keeps_light_without_specks(mip, &decoded, &format!("case {case}"));
    }
    Ok(())
}

/// Each block has one colour.
pub fn flat_skybox() -> Ibl {
    let mut random = fastrand::Rng::with_seed(2);
    let mut colours = Vec::from_iter(
        (0..6 * 64).map(|_| [(); 3].map(|()| f16::from_bits(random.u16(..0x7c00)).to_f32())),
    );
    colours[..3].copy_from_slice(&[[0.0; 3], [65504.0; 3], [1.0, 0.0, 65504.0]]);
    painted(32, |texel| colours[(texel / 128 * 8 + texel % 32 / 4) as usize])
}

fn flat_colours_are_exact(way: Way) -> Outcome {
    let ibl = flat_skybox();
    let (mip, decoded) = round_trip(way, &ibl);
    decoded.iter().zip(&mip.texels).for_each(|(found, wanted)| assert_eq!(found, wanted));
    Ok(())
}
