//! `--for filament` beside cmgen itself.

use std::process::Command;

use shbake::glam::DVec3;
use shbake::write::Engine;
use shbake::{Environment, Layout, ReadOptions};

use super::convolution::bake;
use super::loaders::{small_floats, write_radiance};
use crate::support::backends::Way;
use crate::support::command::{Ran, Scratch};
use crate::support::ggx::{Expected, REAL_MAPS, light};
use crate::support::sky::{Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Skip, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![files_are_those_of_cmgen, the_filter_is_no_worse_than_cmgen]
}

struct Ktx {
    /// Up to the length of the metadata.
    header: Vec<u8>,
    sh: Vec<f64>,
    mips: Vec<Vec<[f32; 3]>>,
}

fn parse(file: &[u8]) -> Ktx {
    let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let mut at = 64 + word(60);
    let text = if at > 64 { file[68..68 + word(64)].strip_prefix(b"sh\0").unwrap() } else { b"" };
    let sh = str::from_utf8(text)
        .unwrap()
        .split_whitespace()
        .map(|number| number.parse().unwrap())
        .collect();
    let mut mips = Vec::new();
    while at < file.len() {
        let end = at + 4 + 6 * word(at);
        mips.push(small_floats(&file[at + 4..end]));
        at = end;
    }
    Ktx { header: file[..60].to_vec(), sh, mips }
}

/// The perceptual roughness that cmgen says it gave each mip.
fn cmgen(scratch: &Scratch, arguments: &[&str]) -> Result<Vec<f64>, Skip> {
    let mut command = Command::new(support::program("cmgen")?);
    command.current_dir(scratch.path("")).arg("--format=ktx").args(arguments);
    let said = String::from_utf8_lossy(&Ran::expect(&mut command, 0).stdout).into_owned();
    let figures = said.split("(perceptual) = ").skip(1);
    Ok(figures.map(|rest| rest.lines().next().unwrap().trim().parse().unwrap()).collect())
}

fn files_are_those_of_cmgen() -> Outcome {
    let scratch = Scratch::new();
    let sky = Sky::paint(Layout::Panorama, 128, |d| daylight(d) + DVec3::X * (d.z + 1.0).powi(3));
    write_radiance(&sky, &scratch.path("sky.hdr"));
    for size in ["--size=16", "--size=32", "--size=128"] {
        let stated = cmgen(&scratch, &["-x", "theirs/lit", size, "--sh-window=no", "sky.hdr"])?;
        let skybox_size = size.replace("--", "--skybox-");
        scratch.run(&[
            "ibl",
            "sky.hdr",
            "--for=filament",
            size,
            &skybox_size,
            "--out-dir=ours/lit",
        ]);
        assert!(
            scratch.list("theirs/lit").iter().all(|name| scratch.list("ours/lit").contains(name))
        );
        let manifest: serde_json::Value =
            serde_json::from_slice(&scratch.read("ours/lit/manifest.json")).unwrap();
        let roughness: Vec<f64> =
            serde_json::from_value(manifest["specular"]["roughness"].clone()).unwrap();
        assert_eq!(roughness.len(), stated.len());
        assert!(roughness.iter().zip(&stated).all(|(a, b)| (a - b).abs() < 1e-3), "{stated:?}");
        for name in ["lit_ibl.ktx", "lit_skybox.ktx"] {
            let [theirs, ours] =
                ["theirs", "ours"].map(|who| parse(&scratch.read(format!("{who}/lit/{name}"))));
            assert_eq!(
                (&ours.header, ours.sh.len()),
                (&theirs.header, theirs.sh.len()),
                "{name} {size}"
            );
            assert!(
                ours.sh.iter().zip(&theirs.sh).all(|(a, b)| (a - b).abs() < 0.03 * theirs.sh[0])
            );
            // cmgen resamples and truncates, so this shows the axes and no more.
            let errors = ours.mips[0]
                .iter()
                .zip(&theirs.mips[0])
                .map(|(&a, &b)| relative_error(wide(a), wide(b)));
            assert!(errors.sum::<f64>() / (ours.mips[0].len() as f64) < 0.04, "{name} {size}");
        }
    }
    Ok(())
}

fn the_filter_is_no_worse_than_cmgen() -> Outcome {
    for name in REAL_MAPS {
        let (path, scratch) = (support::corpus()?.join(name), Scratch::new());
        cmgen(&scratch, &["-x", "out", "--size=256", path.to_str().unwrap()])?;
        let theirs = parse(&scratch.read("out/out_ibl.ktx")).mips;
        let (sky, environment) =
            (Sky::open(&path), Environment::open(&path, &ReadOptions::default()).unwrap());
        let ours =
            bake(Way::Cpu, &environment, |options| options.convention = Engine::Filament.into())
                .specular;
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(theirs).skip(1) {
            let expected =
                Expected::new(&sky, ours.size, ours.roughness, |d| DVec3::new(d.z, d.y, -d.x));
            let [error, peer] =
                [&ours.texels, &theirs].map(|texels| 100.0 * expected.relative_rms_error(texels));
            let drift = 100.0 * relative_error(light(ours.size, &ours.texels), sky.light());
            println!(
                "{name} {ours:?}: RMS error {error:.2}%, cmgen {peer:.2}%; mean off by {drift:.2}%"
            );
            assert!(error <= 0.5 && error <= peer && drift <= 0.5);
        }
    }
    Ok(())
}
