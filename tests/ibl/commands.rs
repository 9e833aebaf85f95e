//! `shbake ibl`, through the binary.

use serde_json::{Value, json};
use shbake::Layout;
use shbake::glam::DVec3;

use super::loaders::write_radiance;
use crate::support::command::{Ran, Scratch, coefficients};
use crate::support::reference;
use crate::support::sky::Sky;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        the_manifest_names_what_was_written,
        cubemaps_and_harmonics_agree_in_every_engine,
        several_inputs_get_a_folder_each,
        the_cpu_gives_the_same_bytes_everywhere,
        a_failure_leaves_the_folder_as_it_was,
        a_preview_shows_spheres_from_mirror_to_rough,
        wrong_calls,
    ]
}

fn the_manifest_names_what_was_written() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&[
        "ibl",
        "sky.hdr",
        "--out-dir=out",
        "--size=64",
        "--skybox-blur=0.5",
        "--extract-sun",
        "--depfile=out.d",
    ]);
    let names =
        ["brdf.ktx2", "diffuse.ktx2", "env.sh9", "manifest.json", "skybox.ktx2", "specular.ktx2"];
    assert_eq!(scratch.list("out"), names);
    assert!(
        names.iter().all(|name| String::from_utf8(scratch.read("out.d")).unwrap().contains(name))
    );
    let manifest: Value = serde_json::from_slice(&scratch.read("out/manifest.json")).unwrap();
    let specular = json!({"files": ["specular.ktx2"], "size": 64, "texel_format": "rgba16f", "roughness_curve": "linear", "roughness": [0.0, 0.25, 0.5, 0.75, 1.0]});
    assert_eq!((&manifest["specular"], &manifest["skybox"]["blur"]), (&specular, &json!(0.5)));
    assert_eq!(manifest.get("sun"), Some(&Value::Null));
    assert_eq!(
        scratch.read("out/env.sh9"),
        scratch.run(&["sky.hdr", "--extract-sun", "--format=sh9"]).stdout
    );

    scratch.run(&["ibl", "sky.hdr", "--out-dir=some", "--only=diffuse,brdf", "--container=exr"]);
    assert_eq!(scratch.list("some"), ["brdf.exr", "diffuse", "manifest.json"]);
    scratch.write("list.txt", "sky.hdr");
    scratch.run(&["ibl", "@list.txt", "--out-dir=listed", "--only=sh"]);
    assert_eq!(scratch.list("listed"), ["sky"]);
    Ok(())
}

/// Baking the written skybox for an engine must give what baking the source for it gives.
fn cubemaps_and_harmonics_agree_in_every_engine() -> Outcome {
    let scratch = Scratch::new();
    // Enlarging blurs by a share of a texel, which smaller faces would show in the harmonics.
    for (seed, face) in (10..).zip(shbake::ConvertOptions::FACE_NAMES) {
        scratch.write(format!("cube/{face}.hdr"), crate::support::maps::radiance(24, 24, seed));
    }
    // The rest have no skybox that shbake reads, and `engines::web` draws them.
    for (engine, container, skybox) in [
        ("three", "--container=ktx2", "out/skybox.ktx2"),
        ("babylon", "--container=dds", "out/skybox.dds"),
        ("filament", "-q", "out/out_skybox.ktx"),
        ("playcanvas", "-q", "out/skybox.ktx"),
        ("unity", "--container=dds", "out/skybox.dds"),
        ("godot", "--container=dds", "out/skybox.dds"),
        ("directx", "--container=exr", "out/skybox"),
        ("blender", "--container=exr", "out/skybox.exr"),
        ("bevy", "--container=ktx2", "out/skybox.ktx2"),
        ("unreal", "-q", "out/skybox.hdr"),
    ] {
        let engine = format!("--for={engine}");
        for input in ["sky.hdr", "cube"] {
            let flags = ["--only=skybox,sh", "--skybox-size=64", "--rotate=30,20,10", container];
            scratch.run(&[&["ibl", input, "--out-dir=out", &engine], &flags[..]].concat());
            let [cube, harmonics] = [skybox, "out/env.sh9"]
                .map(|file| coefficients(&scratch.run(&[file, &engine, "--format=json"]).json()));
            let scale = harmonics.iter().map(|row| row.max_element()).fold(0.0, f64::max)
                / harmonics[0].abs().max_element();
            assert!(reference::error(&cube, &harmonics).abs() < 2e-3 * scale, "{engine} {input}");
        }
    }
    Ok(())
}

fn several_inputs_get_a_folder_each() -> Outcome {
    let scratch = Scratch::new();
    scratch.write_faces("room");
    scratch.write("bad.hdr", "#?RADIANCE\n");
    let mut command = scratch.command(&[
        "ibl",
        "sky.hdr",
        "bad.hdr",
        "room",
        "--out-dir=out",
        "--size=16",
        "--for=babylon",
    ]);
    Ran::expect(&mut command, 1).said(&["bad.hdr", "1 of 3"]);
    assert_eq!(scratch.list("out"), ["room", "sky"]);
    assert_eq!(
        scratch.list("out/room"),
        ["env.sh9", "manifest.json", "room.env", "room_skybox.env"]
    );
    Ok(())
}

fn the_cpu_gives_the_same_bytes_everywhere() -> Outcome {
    let scratch = Scratch::new();
    for (folder, threads, simd) in [("a", "1", "sse2"), ("b", "7", "best")] {
        let flags = [
            "ibl",
            "sky.hdr",
            "--device=cpu",
            "--size=16",
            "--container=exr",
            "--rotate=10",
            "--threads",
            threads,
            "--out-dir",
            folder,
        ];
        Ran::expect(scratch.command(&flags).env("SHBAKE_SIMD", simd), 0);
        let (sample, folder) =
            (crate::support::in_project("assets/sun_and_sky.exr"), format!("{folder}/bc6h"));
        let flags = [
            "ibl",
            "--device=cpu",
            "--only=skybox",
            "--skybox-size=128",
            "--texel-format=bc6h",
            "--threads",
            threads,
            "--out-dir",
            &folder,
        ];
        Ran::expect(scratch.command(&flags).arg(sample).env("SHBAKE_SIMD", simd), 0);
    }
    for name in [
        "brdf.exr",
        "diffuse/py.exr",
        "specular_m0/nx.exr",
        "specular_m1/pz.exr",
        "manifest.json",
        "bc6h/skybox.ktx2",
    ] {
        assert!(scratch.read(format!("a/{name}")) == scratch.read(format!("b/{name}")), "{name}");
    }
    Ok(())
}

fn a_failure_leaves_the_folder_as_it_was() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("cut.hdr", &scratch.read("sky.hdr")[..4000]);
    scratch.run(&["ibl", "sky.hdr", "--out-dir=out", "--size=16", "--only=specular"]);
    let old = scratch.read("out/specular.ktx2");
    scratch.fail(&["ibl", "cut.hdr", "--out-dir=out"], 1, &["cut.hdr", "truncated"]);
    scratch.fail(
        &["ibl", "sky.hdr", "--out-dir=out", "--size=16", "--exposure=200"],
        1,
        &["too bright"],
    );
    scratch.fail(&["ibl", "out/specular.ktx2", "--out-dir=out"], 2, &["specular.ktx2"]);
    assert_eq!((scratch.list("out").len(), scratch.read("out/specular.ktx2")), (2, old));
    Ok(())
}

fn a_preview_shows_spheres_from_mirror_to_rough() -> Outcome {
    let scratch = Scratch::new();
    let red_above = |d: DVec3| if d.y > 0.0 { DVec3::X } else { DVec3::Z };
    write_radiance(&Sky::paint(Layout::Panorama, 64, red_above), &scratch.path("halves.hdr"));
    scratch.run(&["ibl", "halves.hdr", "--out-dir=out", "--for=blender"]);
    scratch.run(&["preview", "out", "-o", "out.png"]);
    let picture = image::open(scratch.path("out.png")).unwrap().into_rgb8();
    // A little above each sphere's centre, the rougher it is, the more it shows of the ground.
    let above_centre = [0, 1, 2, 3, 4].map(|column| picture[(112 + 208 * column, 704)].0);
    let blue = above_centre.map(|[_, _, blue]| blue);
    assert!(
        above_centre[0][0] == 188 && blue[0] == 0 && blue.is_sorted_by(|a, b| a < b),
        "{above_centre:?}"
    );
    // The row below is the brute force's.
    for column in 0..5 {
        let [baked, exact] = [704, 920].map(|y| picture[(112 + 208 * column, y)].0);
        assert!(baked.iter().zip(exact).all(|(a, b)| a.abs_diff(b) <= 12), "{baked:?} {exact:?}");
    }
    scratch.fail(&["preview", "out", "--rotate=90", "-o", "x.png"], 2, &["only --exposure"]);
    Ok(())
}

fn wrong_calls() -> Outcome {
    let calls: [(&[&str], &str); 8] = [
        (&["--size=100"], "power of two"),
        (&["--skybox-size=8192"], "to 4096"),
        (&["--skybox-blur", "-1"], "from 0 to 1"),
        (&["--only=sh", "--skybox-blur=0.2"], "need a skybox"),
        (&["--for=filament", "--texel-format=bc6h"], "r11g11b10"),
        (&["--for=babylon", "--only=brdf"], "--container dds"),
        (&["--container=exr", "--texel-format=rgb9e5"], "float"),
        (&["--for=bevy", "--bands=4"], "at most 3 bands"),
    ];
    for (flags, cause) in calls {
        Scratch::new().fail(&[&["ibl", "sky.hdr", "--out-dir=out"], flags].concat(), 2, &[cause]);
    }
    Ok(())
}
