//! Cubes with mips, and pictures with a tone map.

use shbake::Layout;
use shbake::glam::DVec3;

use crate::ibl::loaders::write_radiance;
use crate::support::backends::{Way, both_devices};
use crate::support::command::{Scratch, coefficients, words};
use crate::support::sky::{Sky, daylight, relative_error};
use crate::support::{self, Outcome, Trial, reference, trials};

pub fn all() -> Vec<Trial> {
    support::joined([
        both_devices![every_mip_of_a_cube_has_the_maps_light],
        trials![
            pictures_follow_their_tone_map,
            a_picture_stays_as_it_is,
            other_peoples_images_are_kept
        ],
    ])
}

/// The texels of each mip, and the bytes of one.
fn mips_of(file: &[u8]) -> (Vec<Vec<[f32; 3]>>, usize) {
    let (mips, is_float): (Vec<Vec<u8>>, _) = match ktx2::Reader::new(file) {
        Ok(reader) => {
            let inflate = |level: ktx2::Level<'_>| {
                let mut bytes = Vec::with_capacity(level.uncompressed_byte_length as usize);
                ruzstd::decoding::FrameDecoder::new()
                    .decode_all_to_vec(level.data, &mut bytes)
                    .unwrap();
                assert_eq!(bytes.len() as u64, level.uncompressed_byte_length);
                bytes
            };
            let is_float = reader.header().format == Some(ktx2::Format::R32G32B32A32_SFLOAT);
            (reader.levels().map(inflate).collect(), is_float)
        }
        Err(_) => {
            let dds = ddsfile::Dds::read(file).unwrap();
            let is_float = dds.get_dxgi_format() == Some(ddsfile::DxgiFormat::R32G32B32A32_Float);
            let (mut mips, mut rest) =
                (vec![Vec::new(); dds.get_num_mipmap_levels() as usize], &dds.data[..]);
            for mip in (0..6).flat_map(|_| 0..dds.get_num_mipmap_levels() as usize) {
                let length =
                    (dds.get_width() as usize >> mip).pow(2) * if is_float { 16 } else { 8 };
                mips[mip].extend(rest.split_off(..length).unwrap());
            }
            assert!(rest.is_empty());
            (mips, is_float)
        }
    };
    let texel = |bytes: &[u8]| match is_float {
        true => [0, 1, 2].map(|c| f32::from_le_bytes(bytes.as_chunks().0[c])),
        false => [0, 1, 2].map(|c| half::f16::from_le_bytes(bytes.as_chunks().0[c]).to_f32()),
    };
    let size = if is_float { 16 } else { 8 };
    (mips.iter().map(|bytes| bytes.chunks(size).map(texel).collect()).collect(), size)
}

fn every_mip_of_a_cube_has_the_maps_light(way: Way) -> Outcome {
    let scratch = Scratch::new();
    let sky =
        Sky::paint(Layout::Panorama, 128, daylight).with_disc(DVec3::Z, 4.0, DVec3::splat(20.0));
    write_radiance(&sky, &scratch.path("sunny.hdr"));
    let light = Sky::open(&scratch.path("sunny.hdr")).light();
    for (file, stops, texel_bytes) in
        [("a.dds", 0, 8), ("a.ktx2", 0, 8), ("b.dds", -20, 16), ("b.ktx2", 12, 16)]
    {
        let line = format!("convert sunny.hdr --exposure={stops} -o {file}");
        scratch.run(&[&words(&line), way.flags()].concat());
        let (mips, size) = mips_of(&scratch.read(file));
        assert_eq!((mips.len(), size), (7, texel_bytes), "{file}");
        for (mip, texels) in (0..).zip(mips) {
            let cube = Sky { texels, ..Sky::paint(Layout::Strip, 128 >> mip, |_| DVec3::ZERO) };
            let error = relative_error(cube.light(), light * f64::from(stops).exp2());
            assert!(error < 0.01, "{file}, mip {mip}: {error}");
        }
        let [of_cube, of_map] =
            [file.into(), format!("sunny.hdr --exposure={stops}")].map(|input| {
                coefficients(&scratch.run(&words(&format!("{input} --format=json"))).json())
            });
        assert!(reference::error(&of_cube, &of_map) < 5e-3, "{file}");
    }
    Ok(())
}

fn pictures_follow_their_tone_map() -> Outcome {
    let (scratch, levels) = (Scratch::new(), [0.0, 0.015625, 0.25, 0.5, 1.0, 2.0, 16.0, 65536.0]);
    let texels = Vec::from_iter(levels.iter().flat_map(|&level| [[level as f32; 3]; 16]));
    write_radiance(
        &Sky { texels, ..Sky::paint(Layout::Panorama, 8, daylight) },
        &scratch.path("steps.hdr"),
    );
    let shoulder: fn(f64) -> f64 = |x| if x <= 0.6 { x } else { 1.0 - 0.16 / (x - 0.2) };
    for (flag, name, curve) in [
        ("", "shoulder", shoulder),
        (" --tone-map=reinhard", "reinhard", |x| x / (1.0 + x)),
        (" --tone-map=clip", "clip", |x| x.min(1.0)),
    ] {
        for (file, tolerance) in [("out.png", 0.6), ("out.jpeg", 4.0)] {
            let said =
                scratch.run(&words(&format!("convert steps.hdr --to=panorama -o {file}{flag}")));
            said.said(&[&format!("tone map {name}")]);
            let picture = image::open(scratch.path(file)).unwrap().into_rgb8();
            for (y, linear) in (0..).zip(levels.map(curve)) {
                let srgb = if linear <= 0.0031308 {
                    12.92 * linear
                } else {
                    1.055 * linear.powf(1.0 / 2.4) - 0.055
                };
                let found = f64::from(picture[(5, y)][1]);
                assert!(
                    (found - 255.0 * srgb).abs() <= tolerance,
                    "{file}, {name}, row {y}: {found}"
                );
            }
        }
    }
    Ok(())
}

fn a_picture_stays_as_it_is() -> Outcome {
    let scratch = Scratch::new();
    let picture =
        image::RgbImage::from_fn(32, 16, |x, y| [(x + 32 * (y % 8)) as u8, 255, y as u8].into());
    picture.save(scratch.path("photo.png")).unwrap();
    assert_eq!(scratch.run(&words("convert photo.png --to=panorama -o same.png")).stderr, "");
    assert!(image::open(scratch.path("same.png")).unwrap().into_rgb8() == picture);

    // Every layout is put together as in an image of floats.
    for layout in ["cross --vertical", "strip", "octahedral"] {
        for file in ["net.png", "net.exr"] {
            scratch.run(&words(&format!("convert photo.png --size=32 --to {layout} -o {file}")));
        }
        let name = layout.split(' ').next().unwrap();
        let [of_bytes, of_floats] = ["net.png", "net.exr"].map(|file| {
            coefficients(&scratch.run(&[file, "--layout", name, "--format=json"]).json())
        });
        assert!(reference::error(&of_bytes, &of_floats) < 2e-3, "{layout}");
    }
    scratch.run(&words("convert photo.png --to=faces --format=jpeg -o faces/"));
    assert_eq!(scratch.list("faces")[0], "nx.jpg");
    Ok(())
}

fn other_peoples_images_are_kept() -> Outcome {
    let scratch = Scratch::new();
    image::RgbImage::new(4, 2).save(scratch.path("photo.png")).unwrap();
    for (flags, cause) in [
        ("--to=cross -o photo.png", "--force"),
        ("--to=panorama -o x.dds", "--to cube"),
        ("--to=cube -o x.exr", "--to panorama"),
        ("--size=100 -o x.ktx2", "power of two"),
        ("-o x.png", "--to"),
    ] {
        scratch.fail(&words(&format!("convert sky.hdr {flags}")), 2, &[cause]);
    }
    let unused = scratch.run(&words("convert sky.hdr --tone-map=clip -o x.dds"));
    unused.said(&["--tone-map has no effect"]);
    Ok(())
}
