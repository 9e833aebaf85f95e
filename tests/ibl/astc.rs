//! ASTC, as ARM's own decoder reads it.

use std::io::Read;

use shbake::ibl::{Ibl, Part, TexelFormat};
use shbake::{Baker, ConvertOptions, Environment, Layout, ReadOptions};

use super::bc6h::{self, assert_keeps_light_without_specks, error_of};
use super::convolution::bake;
use crate::export::tools::run;
use crate::support::backends::{Way, both_devices};
use crate::support::command::Scratch;
use crate::support::sky::{Sky, daylight};
use crate::support::{self, Outcome, Skip, Trial, program};

pub fn all() -> Vec<Trial> {
    let on_both =
        both_devices![real_maps_are_near_bc6h, hard_blocks_have_no_specks, flat_colours_are_exact];
    let others = support::trials![
        any_block_is_read_as_arm_reads_it,
        every_texture_of_the_corpus_is_near_bc6h
    ];
    support::joined([on_both, others])
}

/// Six faces of this size, one below the other.
fn decode_with_astcenc(blocks: &[u8], size: u32) -> Result<Vec<[f32; 3]>, Skip> {
    let (scratch, sizes) = (Scratch::new(), [size, 6 * size, 1].map(u32::to_le_bytes));
    let header =
        [&[0x13, 0xab, 0xa1, 0x5c, 4, 4, 1], &sizes[0][..3], &sizes[1][..3], &sizes[2][..3]];
    scratch.write("in.astc", [&header.concat(), blocks].concat());
    run(
        program("astcenc")?,
        &scratch.path(""),
        &["-dh", "in.astc", "out.exr", "-silent", "-j", "1"],
    );
    let image = exr::prelude::read_first_rgba_layer_from_file(
        scratch.path("out.exr"),
        |size, _| vec![[0.0; 3]; size.area()],
        move |texels, at, (r, g, b, _): (f32, f32, f32, f32)| {
            texels[at.y() * size as usize + at.x()] = [r, g, b]
        },
    );
    Ok(image.unwrap().layer_data.channel_data.pixels)
}

/// The KTX2 file of another bake's skybox.
fn encode(way: Way, other: &Ibl) -> Vec<u8> {
    let mut ibl =
        bake(Way::Cpu, &Sky::paint(Layout::Panorama, 8, daylight).environment(), |options| {
            (options.parts, options.texel_format) =
                (Some(vec![Part::Skybox]), Some(TexelFormat::Astc));
        });
    ibl.skybox.clone_from(&other.skybox);
    let mut encoded = way.baker().encode_ibl(&ibl, "sky").unwrap();
    assert_eq!(encoded.intensity, 1.0);
    encoded.files.remove(0).1
}

fn round_trip(way: Way, ibl: &Ibl) -> Result<Vec<[f32; 3]>, Skip> {
    let (file, mut blocks) = (encode(way, ibl), Vec::new());
    let reader = ktx2::Reader::new(&file).unwrap();
    assert_eq!(reader.header().format, Some(ktx2::Format::ASTC_4x4_SFLOAT_BLOCK));
    let level = reader.levels().next().unwrap().data;
    ruzstd::decoding::StreamingDecoder::new(level).unwrap().read_to_end(&mut blocks).unwrap();
    assert_eq!(blocks.len(), ibl.skybox.as_ref().unwrap().texels.len());
    decode_with_astcenc(&blocks, reader.header().pixel_width)
}

fn real_maps_are_near_bc6h(way: Way) -> Outcome {
    for (name, ibl) in bc6h::real_skyboxes()? {
        let ((mip, as_bc6h), decoded) = (bc6h::round_trip(Way::Cpu, &ibl), round_trip(way, &ibl)?);
        assert_keeps_light_without_specks(mip, &decoded, name);
        let ratio = (error_of(mip, &decoded) / error_of(mip, &as_bc6h)).sqrt();
        println!("{name}: {ratio:.2} times the error of BC6H");
        assert!(ratio <= 2.0, "{name}");
    }
    Ok(())
}

fn hard_blocks_have_no_specks(way: Way) -> Outcome {
    for (case, ibl) in bc6h::hard_skyboxes().enumerate() {
        let (mip, decoded) = (ibl.skybox.as_ref().unwrap(), round_trip(way, &ibl)?);
        bc6h::assert_has_no_specks(mip, &decoded, &format!("case {case}"));
        // A line from the sky to a sun has its ends in steps of an eighth of a stop, and one texel may hold
        // nearly all of the light.
        let has_sun = mip.texels.iter().any(|rgb| rgb[0] > 1000.0);
        let (error, most) = (
            bc6h::lost_light(mip, &decoded),
            if has_sun { 2f64.powf(1.0 / 16.0) - 1.0 } else { 0.01 },
        );
        assert!(error < most, "case {case}: the light is off by {error}");
    }
    Ok(())
}

fn flat_colours_are_exact(way: Way) -> Outcome {
    let ibl = bc6h::flat_skybox();
    assert!(round_trip(way, &ibl)? == ibl.skybox.unwrap().texels);
    Ok(())
}

/// Random bits, of which those that ARM's decoder takes for a block are kept.
fn any_block_is_read_as_arm_reads_it() -> Outcome {
    let (size, mut random) = (128, fastrand::Rng::with_seed(4));
    // Most modes have a grid that is too large, so these bits of the mode are chosen.
    let mode =
        |bits: u128| bits & !0x1cc | [0x40, 0, 0x14c, 0x18c, 0x10c][(bits >> 2) as usize % 5];
    let all = Vec::from_iter((0..6 * 64 * 64).map(|_| mode(random.u128(..)).to_le_bytes()));
    let texels = decode_with_astcenc(all.as_flattened(), 2 * size)?;
    let is_valid =
        |&(at, _): &(usize, _)| texels[at / 64 * 8 * size as usize + at % 64 * 4][0] >= 0.0;
    let valid =
        Vec::from_iter(all.into_iter().enumerate().filter(is_valid).map(|(_, block)| block));
    assert!(valid.len() > 3000, "{}", valid.len());
    let blocks = Vec::from_iter(valid.into_iter().cycle().take(6 * 32 * 32)).concat();

    // One of our own files, with other blocks and without Zstandard.
    let sky = Sky::paint(Layout::Panorama, 8, daylight);
    let own = encode(
        Way::Cpu,
        &bake(Way::Cpu, &sky.environment(), |options| options.skybox_size = Some(size)),
    );
    let start = own.len() - ktx2::Reader::new(&own).unwrap().levels().next().unwrap().data.len();
    let (mut file, scratch) = ([&own[..start], &blocks].concat(), Scratch::new());
    file[44..48].fill(0);
    file.copy_within(96..104, 88);
    scratch.write("any.ktx2", file);

    let map = Environment::open(scratch.path("any.ktx2"), &ReadOptions::default()).unwrap();
    let faces = Baker::default().convert(&map, &ConvertOptions::new(Layout::Faces)).unwrap().images;
    let ours = faces.iter().flat_map(|face| face.texels().as_flattened());
    for (at, (ours, arms)) in
        ours.zip(decode_with_astcenc(&blocks, size)?.as_flattened()).enumerate()
    {
        assert!((ours - arms).abs() <= 1e-5 * arms + 1e-9, "value {at}: {ours}, not {arms}");
    }
    Ok(())
}

fn every_texture_of_the_corpus_is_near_bc6h() -> Outcome {
    let mut worst = 0.0f64;
    for (name, environment) in bc6h::corpus_maps()? {
        let formats = [TexelFormat::Rgba16F, TexelFormat::Bc6h, TexelFormat::Astc];
        let [halves, as_bc6h, as_astc] =
            formats.map(|format| bc6h::stored_cubes(&environment, format));
        for (mip, ours) in halves.iter().zip(&as_astc) {
            assert_keeps_light_without_specks(mip, &ours.texels, &format!("{name} {mip:?}"));
        }
        // BC6H can store the skybox of a cube that was BC6H already with next to no error.
        let textures = &[0..5, 5..6, 6..7][..if name.contains("bc6h") { 2 } else { 3 }];
        let ratios = Vec::from_iter(textures.iter().map(|mips| {
            let error = |of: &[shbake::ibl::Mip]| {
                mips.clone().map(|at| error_of(&halves[at], &of[at].texels)).sum::<f64>()
            };
            (error(&as_astc) / error(&as_bc6h)).sqrt()
        }));
        println!("{name}: specular, diffuse and skybox have {ratios:.2?} times the error of BC6H");
        worst = ratios.into_iter().fold(worst, f64::max);
    }
    assert!(worst <= 2.0);
    Ok(())
}
