//! Times whole bakes of each format from 2k to 16k, to show how time and memory grow:
//! `cargo bench --bench formats [-- NAME...]`. Needs GNU time, `cwebp`, `cjxl` and
//! `avifenc`. `process` covers OpenEXR.

#[allow(dead_code)]
#[path = "../../tests/read/containers.rs"]
mod containers;
#[allow(dead_code)]
#[path = "../../tests/read/images.rs"]
mod images;

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use containers::{Texel, Texture};
use images::Picture;

const WIDTHS: [u32; 4] = [2048, 4096, 8192, 16384];
const RUNS: usize = 3;

/// Rows that are painted and encoded once, and then repeated down the map.
const BAND: u32 = 32;

/// Makes a 2:1 map from its first rows and the number of times that they repeat.
type Make = fn(&Picture, usize) -> Vec<u8>;

const FORMATS: [(&str, Make); 11] = [
    ("Radiance", |band, repeats| with_header(&band.hdr(), 4, band, repeats)),
    ("PFM", |band, repeats| with_header(&band.pfm(false), 3, band, repeats)),
    ("PNG", |band, repeats| encoded(&band.srgb8().repeat(repeats), band, image::ImageFormat::Png)),
    ("JPEG", |band, repeats| {
        encoded(&band.srgb8().repeat(repeats), band, image::ImageFormat::Jpeg)
    }),
    ("TIFF", |band, repeats| {
        encoded(&band.srgb8().repeat(repeats), band, image::ImageFormat::Tiff)
    }),
    ("TGA", |band, repeats| encoded(&band.srgb8().repeat(repeats), band, image::ImageFormat::Tga)),
    ("WebP", |band, repeats| converted("cwebp -m 0 in.png -o out", band, repeats)),
    ("JPEG XL", |band, repeats| converted("cjxl -e 3 in.png out", band, repeats)),
    ("AVIF", |band, repeats| converted("avifenc -s 10 -j all -y 420 in.png out", band, repeats)),
    ("DDS BC6H", |band, repeats| texture(Texel::Bc6h, band, repeats).dds(false)),
    ("KTX2 RGB9E5", |band, repeats| texture(Texel::Rgb9E5, band, repeats).ktx2(false, 1)),
];

/// Smooth light with a photograph's noise.
fn band(width: u32) -> Picture {
    let mut random = fastrand::Rng::with_seed(1);
    let texel = |i: u32| {
        let light = 0.5 + 0.4 * ((i % width) as f32 / 60.0).sin();
        [0.6, 0.8, 1.0].map(|tint| tint * light * (1.0 + 0.04 * random.f32()))
    };
    Picture { width, texels: (0..width * BAND).map(texel).collect() }
}

/// Repeats what follows a text header of so many lines.
fn with_header(file: &[u8], lines: usize, band: &Picture, repeats: usize) -> Vec<u8> {
    let len = file.split_inclusive(|&byte| byte == b'\n').take(lines).map(<[u8]>::len).sum();
    let header = String::from_utf8_lossy(&file[..len]);
    let mut whole =
        header.replace(&format!(" {BAND}"), &format!(" {}", band.width / 2)).into_bytes();
    (0..repeats).for_each(|_| whole.extend(&file[len..]));
    whole
}

fn encoded(codes: &[u8], band: &Picture, format: image::ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let (width, height) = (band.width, band.width / 2);
    image::write_buffer_with_format(
        &mut file,
        codes,
        width,
        height,
        image::ColorType::Rgb8,
        format,
    )
    .unwrap();
    file.into_inner()
}

/// By a program that makes `out` of `in.png`.
fn converted(line: &str, band: &Picture, repeats: usize) -> Vec<u8> {
    let (folder, mut words) = (tempfile::tempdir().unwrap(), line.split(' '));
    let png = encoded(&band.srgb8().repeat(repeats), band, image::ImageFormat::Png);
    fs::write(folder.path().join("in.png"), png).unwrap();
    let ran = Command::new(words.next().unwrap()).args(words).current_dir(&folder).output();
    assert!(ran.as_ref().is_ok_and(|ran| ran.status.success()), "{line}: {ran:?}");
    fs::read(folder.path().join("out")).unwrap()
}

fn texture(texel: Texel, band: &Picture, repeats: usize) -> Texture {
    let images = vec![texel.pack(band.width, &band.texels).repeat(repeats)];
    Texture { texel, size: (band.width, band.width / 2), faces: 1, mips: 1, images }
}

/// The fastest run's seconds, and its peak memory in MiB.
fn measure(file: &Path) -> (f64, u64) {
    let run = |_| {
        let mut command = Command::new("time");
        let binary = env::var_os("SHBAKE_BIN").unwrap_or(env!("CARGO_BIN_EXE_shbake").into());
        command.args(["-f", "%M"]).arg(binary).args(["-q", "--device", "cpu"]).arg(file);
        let start = Instant::now();
        let output = command.output().expect("GNU time is installed");
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{stderr}");
        (start.elapsed().as_secs_f64(), stderr.trim().parse::<u64>().unwrap() / 1024)
    };
    (0..RUNS).map(run).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn main() {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let names = Vec::from_iter(env::args().skip(1).filter(|argument| argument != "--bench"));
    let file = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    println!(
        "Nanoseconds a texel, and peak memory.\n\n| Format | 2k | 4k | 8k | 16k |\n|---|---|---|---|---|"
    );
    for (name, make) in FORMATS {
        if !names.is_empty() && !names.iter().any(|wanted| name.starts_with(wanted)) {
            continue;
        }
        let cells = WIDTHS.map(|width| {
            // WebP ends short of 16k, and the others' encoders take many gigabytes for it.
            if width > 8192 && ["WebP", "JPEG XL", "AVIF"].contains(&name) {
                return "-".to_owned();
            }
            fs::write(&file, make(&band(width), (width / 2 / BAND) as usize)).unwrap();
            let (seconds, mebibytes) = measure(file.path());
            format!("{:.2} ns, {mebibytes} MiB", seconds * 2e9 / f64::from(width * width))
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}
