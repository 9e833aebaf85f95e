//! Truncated, lying and mutated files, and files that are no maps.

use fastrand::Rng;
use shbake::{ErrorKind, Layout, ReadOptions};
use tiff::encoder::Compression;

use super::containers::{Texel, Texture};
use super::images::{self, Picture};
use super::samples::{self, Sample, bake};
use crate::support::command::Scratch;
use crate::support::scene::Grid;
use crate::support::{Outcome, Trial, in_project, trials};

pub fn all() -> Vec<Trial> {
    let mut trials = trials![
        every_prefix_is_an_error_or_holds_every_texel,
        prefixes_of_other_programs_files_are_errors_or_whole,
        mutated_files_never_panic,
        impostors_are_called_what_they_are,
        an_endless_pipe_is_told_of_the_limit,
    ];
    if cfg!(target_os = "linux") {
        trials.extend(trials![large_claims_are_refused_in_little_memory]);
    }
    trials
}

fn small_samples() -> Vec<Sample> {
    let mut samples = samples::images(Grid::new(Layout::Panorama, 16, 8));
    samples.extend(samples::images(Grid::new(Layout::Cross, 9, 12)));
    samples.extend([1, 3].into_iter().flat_map(|mips| samples::textures(4, mips)));
    let file = super::color::ultra_hdr(8, ultrahdr_rs::GainMapEncodingFormat::Both);
    samples.push(Sample {
        name: "Ultra HDR".into(),
        file,
        layout: Layout::Panorama,
        rounding: 0.0,
    });
    samples
}

fn every_prefix_is_an_error_or_holds_every_texel() -> Outcome {
    for sample @ Sample { name, file, .. } in &small_samples() {
        let whole = bake(file, &sample.options()).unwrap().lighting;
        // Only smaller mips, and a PNG's closing chunk, can follow the texels.
        let may_end_early =
            name.contains("3 mips") && !name.contains("KTX2") || name.contains("PNG");
        for len in 0..file.len() {
            match bake(&file[..len], &sample.options()) {
                Ok(baked) => {
                    assert!(may_end_early && baked.lighting == whole, "{name} cut to {len}")
                }
                // Only a whole header shows a file to be one of these.
                Err(_) if len < 18 && (name.contains("TGA") || name.contains("WebP")) => {}
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::Corrupt, "{name} cut to {len}: {error}")
                }
            }
        }
    }
    Ok(())
}

fn other_programs_files() -> impl Iterator<Item = Sample> {
    let names = "astc.ktx2 babylon.env logluv.tif lossy.avif lossy.webp old_lzw.tif rgb10a2.dds srgb.jxl type_0.ktx uastc.ktx2 zlib.ktx2 zstd.tif";
    names.split(' ').map(|name| Sample {
        name: name.into(),
        file: case(name),
        layout: Layout::Panorama,
        rounding: 0.0,
    })
}

fn prefixes_of_other_programs_files_are_errors_or_whole() -> Outcome {
    for sample @ Sample { name, file, .. } in &Vec::from_iter(other_programs_files()) {
        let whole = bake(file, &sample.options()).unwrap().lighting;
        for len in 0..file.len() {
            let cut = bake(&file[..len], &sample.options());
            assert!(cut.ok().is_none_or(|baked| baked.lighting == whole), "{name} cut to {len}");
        }
    }
    Ok(())
}

fn mutate(file: &mut Vec<u8>, rng: &mut Rng) {
    // Half of the changes go to the header.
    let reach = if rng.bool() { file.len() - 4 } else { 160.min(file.len() - 4) };
    let at = rng.usize(..reach);
    let extremes = [0, 1, 6, 255, 4096, 65535, 65536, i32::MAX as u32, 1 << 31, u32::MAX];
    match rng.u8(..6) {
        0 => file[at] ^= 1 << rng.u8(..8),
        1 => file[at] = rng.u8(..),
        2 => drop(file.remove(at)),
        3 => file.insert(at, b"0129 \n-#"[rng.usize(..8)]),
        _ => file[at & !3..][..4].copy_from_slice(&rng.choice(extremes).unwrap().to_le_bytes()),
    }
}

fn mutated_files_never_panic() -> Outcome {
    let cases = std::env::var("SHBAKE_CASES").map_or(200, |count| count.parse().unwrap());
    let (mut refused, mut read) = (0, 0);
    for (index, sample) in (0..).zip(small_samples().into_iter().chain(other_programs_files())) {
        for seed in (0..cases).map(|case| index << 32 | case) {
            let (mut file, rng) = (sample.file.clone(), &mut Rng::with_seed(seed));
            (0..rng.u8(1..4)).for_each(|_| mutate(&mut file, rng));
            let options = sample.options();
            let outcome = std::panic::catch_unwind(|| bake(&file, &options));
            match outcome.unwrap_or_else(|_| panic!("{} with the seed {seed}", sample.name)) {
                Ok(baked) => {
                    assert!(baked.sh().coefficients().as_flattened().iter().all(|c| c.is_finite()));
                    read += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > read / 10 && read > refused / 10, "the changes miss: {refused} and {read}");
    Ok(())
}

fn patched(mut file: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    file[at..at + bytes.len()].copy_from_slice(bytes);
    file
}

fn position(file: &[u8], bytes: &[u8]) -> usize {
    file.windows(bytes.len()).position(|window| window == bytes).unwrap()
}

/// A small file of each format whose header claims this size.
fn claims(width: u32, height: u32) -> Vec<(&'static str, Vec<u8>)> {
    let small = samples::panorama(8);
    let flat = Texture {
        size: (width, height),
        ..Texture::new(Texel::Float, (16, 8), 1, 1, &small.texels)
    };
    let side = width / 4;
    let cube = Texture {
        size: (side, side),
        faces: 6,
        images: vec![flat.images[0].clone(); 6],
        ..flat.clone()
    };
    let with_body = |header: String| [header.as_bytes(), &[128; 4096]].concat();

    let mut info = png::Info::with_size(width, height);
    info.interlaced = true;
    let mut png = Vec::new();
    let mut writer = png::Encoder::with_info(&mut png, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c, 0, 0]).unwrap();
    drop(writer);

    let jpeg = images::jpeg(16, &small.srgb8());
    let frame = position(&jpeg, b"\xff\xc0");
    let sides = [height, width].map(|len| (len.min(65535) as u16).to_be_bytes());
    let tiff = |picture: &Picture| {
        let file = picture.tiff(true, Compression::Lzw);
        [(256_u16, width), (257, height), (278, height)].into_iter().fold(
            file,
            |file, (tag, value)| {
                let entry =
                    position(&file, &[&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0]].concat());
                patched(file, entry + 8, &value.to_le_bytes())
            },
        )
    };
    let zstandard = flat.ktx2(true, 1);
    let decoded_len = (u64::from(width) * u64::from(height) * 16).to_le_bytes();
    vec![
        ("hdr", with_body(format!("#?RADIANCE\n\n-Y {height} +X {width}\n"))),
        ("turned.hdr", with_body(format!("#?RADIANCE\n\n+X {width} -Y {height}\n"))),
        ("pfm", with_body(format!("PF\n{width} {height}\n-1\n"))),
        ("png", png),
        ("jpg", patched(jpeg, frame + 5, sides.as_flattened())),
        ("tif", tiff(&small)),
        (
            "bmp",
            patched(
                small.bitmap(image::ImageFormat::Bmp),
                18,
                [width, height].map(|len| len.min(65535).to_le_bytes()).as_flattened(),
            ),
        ),
        (
            "tga",
            patched(
                small.bitmap(image::ImageFormat::Tga),
                12,
                [width, height].map(|len| (len.min(65535) as u16).to_le_bytes()).as_flattened(),
            ),
        ),
        ("dds", flat.dds(false)),
        ("cube.dds", cube.dds(true)),
        ("ktx", cube.ktx1(false, "")),
        ("ktx2", cube.ktx2(false, 1)),
        ("zstandard.ktx2", patched(zstandard, 96, &decoded_len)),
    ]
}

fn case(name: &str) -> Vec<u8> {
    std::fs::read(in_project("tests/read/cases").join(name)).unwrap()
}

/// The same for formats whose length says little of their size, as a plain map shrinks to nothing.
fn claims_of_dense_formats(width: u32, height: u32) -> Vec<(&'static str, Vec<u8>)> {
    let avif = case("lossy.avif");
    let extents = position(&avif, b"ispe") + 8;
    // JPEG XL's size is bits from the lowest: not small, the height in 30 bits, and the ratio 2:1.
    let header = 0b11 << 1 | u64::from(height - 1) << 3 | 7 << 33 | 0b11 << 36;
    let jpeg_xl = [&b"\xff\x0a"[..], &header.to_le_bytes()[..5], &[1; 64]].concat();
    let texture = |name| {
        let file = case(name);
        let sides = if file[36] == 6 { [width / 4; 2] } else { [width, height] };
        (name, patched(file, 20, sides.map(u32::to_le_bytes).as_flattened()))
    };
    let mut babylon = case("babylon.env");
    let face = position(&babylon, b"IHDR");
    babylon = patched(babylon, face + 4, [width, height].map(u32::to_be_bytes).as_flattened());
    let check = crc32fast::hash(&babylon[face..face + 17]).to_be_bytes();
    vec![
        ("avif", patched(avif, extents, [width, height].map(u32::to_be_bytes).as_flattened())),
        ("jxl", jpeg_xl),
        texture("uastc.ktx2"),
        texture("astc.ktx2"),
        ("env", patched(babylon, face + 17, &check)),
    ]
}

/// One second of processor time and 256 MiB of address space end the process with a signal.
fn large_claims_are_refused_in_little_memory() -> Outcome {
    let scratch = Scratch::new();
    let refuses = |name: &str, file: Vec<u8>, cause: &str| {
        scratch.write(name, file);
        let mut command = std::process::Command::new("sh");
        command.args(["-c", "ulimit -v 262144 && ulimit -t 1 && exec \"$@\"", "sh"]);
        command
            .arg(crate::support::command::binary())
            .arg(scratch.path(name))
            .args(["--threads", "2"]);
        crate::support::command::Ran::expect(&mut command, 1).said(&[name, cause]);
    };
    for (extension, file) in claims(200_000, 100_000) {
        refuses(&format!("past-the-limits.{extension}"), file, "past the limits");
    }
    for (extension, file) in claims(32768, 16384) {
        refuses(&format!("more-than-it-holds.{extension}"), file, "export the file again");
    }
    for (extension, file) in claims_of_dense_formats(200_000, 100_000) {
        // A JPEG XL frame's table of contents cannot be as long as this size needs.
        let cause = if extension == "jxl" { "damaged" } else { "past the limits" };
        refuses(&format!("past-the-limits.{extension}"), file, cause);
    }
    // WebP has 14 bits for a side.
    let webp = patched(case("lossy.webp"), 26, [16382, 8191].map(u16::to_le_bytes).as_flattened());
    for (extension, file) in
        claims_of_dense_formats(32768, 16384).into_iter().chain([("webp", webp)])
    {
        refuses(&format!("more-than-fits.{extension}"), file, "export the");
    }
    refuses("long.hdr", [&b"#?RADIANCE\n"[..], &vec![b'#'; 2 << 20]].concat(), "1 MiB");
    let array = Texture::new(Texel::Half, (1, 1), 6, 1, &[[1.0; 3]; 6]).dds(false);
    refuses("layers.dds", patched(array, 140, &[255; 4]), "layers");
    Ok(())
}

fn impostors_are_called_what_they_are() -> Outcome {
    let scratch = Scratch::new();
    let cases: [(&[u8], &[&str]); 8] = [
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
            &["Git LFS", "git lfs pull"],
        ),
        (b"\xef\xbb\xbf\n\n<!DOCTYPE html>\n<html lang=en>", &["HTML page", "download"]),
        (b"<?xml version=\"1.0\"?><Error>AccessDenied</Error>", &["XML"]),
        (b"PK\x03\x04sky.hdr", &["archive", "unpack"]),
        (b"\0\0\0\x10ftypheic\0\0\0\0avif", &["HEIF", "export"]),
        (b"{\"error\": 404}", &["JSON", "download"]),
        (b"", &["empty"]),
        (b"hello", &["not an OpenEXR"]),
    ];
    for (file, causes) in cases {
        scratch.write("fake.hdr", file);
        scratch.fail(&["fake.hdr", "-o", "out.sh9"], 1, &[causes, &["fake.hdr"]].concat());
        assert!(bake(file, &ReadOptions::default()).is_err());
    }
    Ok(())
}

fn an_endless_pipe_is_told_of_the_limit() -> Outcome {
    let pipe = std::io::Read::chain(&b"#?RADIANCE\n"[..], std::io::repeat(0));
    let Err(error) = shbake::Environment::from_reader(pipe, &ReadOptions::default()) else {
        panic!("it was read")
    };
    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(error.to_string().contains("save it as a file"), "{error}");
    Ok(())
}
