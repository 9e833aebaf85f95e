//! Other people's readers open the files, and find the same texels.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use half::f16;
use shbake::Layout;
use shbake::glam::DVec3;
use shbake::ibl::{Container, Ibl, Mip, TexelFormat};
use shbake::write::Engine;

use super::convolution::bake;
use crate::support::backends::Way;
use crate::support::command::{Ran, Scratch};
use crate::support::ggx::patch;
use crate::support::sky::{Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Skip, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        bevy_loads_every_texel_format,
        bevy_finds_the_sun_where_the_manifest_says,
        openimageio_reads_dds
    ]
}

pub fn write_radiance(sky: &Sky, path: &Path) {
    let pixels: Vec<_> = sky.texels.iter().copied().map(image::Rgb).collect();
    let encoder = image::codecs::hdr::HdrEncoder::new(File::create(path).unwrap());
    encoder.encode(&pixels, sky.width as usize, pixels.len() / sky.width as usize).unwrap();
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}

/// R11G11B10, by the formula of the OpenGL specification.
pub fn small_floats(bytes: &[u8]) -> Vec<[f32; 3]> {
    let decode = |bits: u32, mantissa_bits: u32| {
        let (exponent, fraction) = (
            bits >> mantissa_bits & 31,
            (bits % (1 << mantissa_bits)) as f32 / (1 << mantissa_bits) as f32,
        );
        assert!(exponent < 31, "an infinity or a NaN");
        if exponent == 0 {
            fraction * 2f32.powi(-14)
        } else {
            (1.0 + fraction) * 2f32.powi(exponent as i32 - 15)
        }
    };
    words(bytes)
        .map(|word| [decode(word, 6), decode(word >> 11, 6), decode(word >> 22, 5)])
        .collect()
}

fn decode(format: &str, bytes: &[u8]) -> Vec<[f32; 3]> {
    let half = |texel: &[u8], at: usize| f16::from_le_bytes([texel[at], texel[at + 1]]).to_f32();
    let shared = |word: u32| {
        [0, 9, 18].map(|shift| (word >> shift & 511) as f32 * 2f32.powi((word >> 27) as i32 - 24))
    };
    match format {
        "Rgba16Float" => bytes.chunks(8).map(|texel| [0, 2, 4].map(|at| half(texel, at))).collect(),
        "Rgb9e5Ufloat" => words(bytes).map(shared).collect(),
        "Rg11b10Ufloat" => small_floats(bytes),
        other => panic!("Bevy took the texels for {other}"),
    }
}

/// Bevy's description of a file, as words, and the texture's bytes.
fn load_with_bevy(path: &Path) -> Result<(Vec<String>, Vec<u8>), Skip> {
    let loader = PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("tests/ibl/bevy_loader/target/debug/bevy_loader");
    let loader = loader.with_extension(std::env::consts::EXE_EXTENSION);
    if !loader.is_file() {
        return Err(Skip::Missing("`cargo build` in tests/ibl/bevy_loader".into()));
    }
    let printed = Ran::expect(Command::new(loader).arg(path), 0).stdout;
    let (line, bytes) =
        printed.split_at(printed.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    Ok((str::from_utf8(line).unwrap().split_whitespace().map(Into::into).collect(), bytes.to_vec()))
}

fn baked(container: Container, texel_format: TexelFormat) -> (Ibl, Scratch) {
    let sky = Sky::paint(Layout::Panorama, 64, |d| daylight(d) * (4.0 * d.z).exp());
    let ibl = bake(Way::Cpu, &sky.environment(), |options| {
        (options.size, options.container, options.texel_format) =
            (32, Some(container), Some(texel_format));
    });
    let scratch = Scratch::new();
    for (name, bytes) in Way::Cpu.baker().encode_ibl(&ibl, "unused").unwrap().files {
        scratch.write(name, bytes);
    }
    (ibl, scratch)
}

fn assert_close(
    found: &[[f32; 3]],
    expected: &[[f32; 3]],
    tolerance: f64,
    case: impl std::fmt::Debug,
) {
    assert_eq!(found.len(), expected.len(), "{case:?}");
    let errors = found.iter().zip(expected).map(|(&a, &b)| relative_error(wide(a), wide(b)));
    let worst = errors.fold(0.0, f64::max);
    assert!(worst <= tolerance, "{case:?}: off by {worst}");
}

fn bevy_loads_every_texel_format() -> Outcome {
    // Half a step of each format's shortest mantissa.
    let formats =
        [(TexelFormat::Rgba16F, 11), (TexelFormat::Rgb9E5, 9), (TexelFormat::R11G11B10, 6)];
    for (container, (format, bits)) in
        [Container::Ktx2, Container::Dds].into_iter().flat_map(|c| formats.map(|f| (c, f)))
    {
        let (ibl, scratch) = baked(container, format);
        let textures = [
            ("specular", &ibl.specular[..]),
            ("diffuse", ibl.diffuse.as_slice()),
            ("skybox", ibl.skybox.as_slice()),
            ("brdf", ibl.brdf.as_slice()),
        ];
        for (name, mips) in textures {
            let (said, bytes) = load_with_bevy(&scratch.path(format!("{name}.{container}")))?;
            let (faces, view) = if name == "brdf" { (1, "None") } else { (6, "Some(Cube)") };
            assert_eq!(
                said[1..6].join(" "),
                format!("{0} {0} {faces} {1} {view}", mips[0].size, mips.len())
            );
            let face = |mip: &Mip, face: usize| {
                mip.texels.chunks(mip.texels.len() / faces).nth(face).unwrap().to_vec()
            };
            let expected: Vec<_> = match said[6].as_str() {
                "MipMajor" => mips.iter().flat_map(|mip| mip.texels.clone()).collect(),
                _ => {
                    (0..faces).flat_map(|i| mips.iter().flat_map(move |mip| face(mip, i))).collect()
                }
            };
            let bits = if name == "brdf" { 11 } else { bits };
            assert_close(
                &decode(&said[0], &bytes),
                &expected,
                1.01 * 0.5f64.powi(bits),
                (name, container, format),
            );
        }
    }
    let (_, scratch) = baked(Container::Ktx2, TexelFormat::Bc6h);
    let (said, bytes) = load_with_bevy(&scratch.path("specular.ktx2"))?;
    assert_eq!(
        (said[0].as_str(), bytes.len()),
        ("Bc6hRgbUfloat", 6 * (32 * 32 + 16 * 16 + 8 * 8 + 4 * 4))
    );
    Ok(())
}

fn bevy_finds_the_sun_where_the_manifest_says() -> Outcome {
    let sun = DVec3::new(0.5, 0.3, 0.8).normalize();
    for layout in [Layout::Panorama, Layout::Strip] {
        let sky = Sky::paint(layout, 128, daylight).with_disc(sun, 1.0, DVec3::splat(5.0));
        let ibl = bake(Way::Cpu, &sky.environment(), |options| {
            (options.size, options.convention, options.light.extract_sun) =
                (16, Engine::Bevy.into(), true);
        });
        let scratch = Scratch::new();
        for (name, bytes) in Way::Cpu.baker().encode_ibl(&ibl, "unused").unwrap().files {
            scratch.write(name, bytes);
        }
        let (said, bytes) = load_with_bevy(&scratch.path("skybox.ktx2"))?;
        let texels = decode(&said[0], &bytes);
        let brightest =
            (0..texels.len()).max_by(|&a, &b| texels[a][0].total_cmp(&texels[b][0])).unwrap();
        // Bevy's shaders sample a cubemap with z negated.
        let in_world = patch(said[1].parse().unwrap(), brightest).0 * DVec3::new(1.0, 1.0, -1.0);
        let manifest: serde_json::Value =
            serde_json::from_slice(&scratch.read("manifest.json")).unwrap();
        let stated: [f64; 3] =
            serde_json::from_value(manifest["sun"]["direction"].clone()).unwrap();
        assert!(said[0] == "Rgb9e5Ufloat" && in_world.distance(stated.into()) < 0.03, "{layout}");
    }
    Ok(())
}

/// OpenImageIO refuses every uncompressed float DDS, and mistakes the size of a cube's later mips.
/// Bevy reads both.
fn openimageio_reads_dds() -> Outcome {
    let (ibl, scratch) = baked(Container::Dds, TexelFormat::Bc6h);
    for (name, mip) in [("specular", ibl.specular.first()), ("diffuse", ibl.diffuse.as_ref())] {
        let mut command = Command::new(support::program("python3")?);
        command.args(["-c", include_str!("read_dds.py")]);
        let output = command.arg(scratch.path(format!("{name}.dds"))).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        if complaint.contains("ModuleNotFoundError") {
            return Err(Skip::Missing("`pip install OpenImageIO numpy`".into()));
        }
        assert!(output.status.success(), "{complaint}");
        let texels: Vec<[f32; 3]> = bytemuck::pod_collect_to_vec(&output.stdout);
        // A block has as few as eight shades.
        assert_close(&texels, &mip.unwrap().texels, 0.1, name);
    }
    Ok(())
}
