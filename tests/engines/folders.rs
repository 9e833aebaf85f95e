//! What is in each engine's folder, where no engine is needed to tell.

use std::fs;

use serde_json::{Value, json};
use shbake::Layout;
use shbake::glam::DVec3;
use shbake::write::Engine;

use crate::export::conventions::in_axes;
use crate::export::reference::{assert_close, json_rows, vector};
use crate::export::sky::{TOWARD_SUN, with_sun};
use crate::ibl::loaders::write_radiance;
use crate::support::command::{Scratch, words};
use crate::support::sky::{Sky, daylight, relative_error};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        each_engine_gets_its_files_and_a_hint,
        what_an_engine_cannot_load_is_a_wrong_call,
        mips_that_an_engine_would_misread_get_a_warning,
        a_sky_and_its_sun_add_up_to_the_map,
        a_sky_that_lights_the_scene_fits_half_floats,
        convert_reports_the_sun_that_it_leaves_out,
        headers_are_as_their_specifications_say,
        a_folders_name_stays_out_of_scripts,
    ]
}

fn manifest(scratch: &Scratch, folder: &str) -> Value {
    serde_json::from_slice(&scratch.read(format!("{folder}/manifest.json"))).unwrap()
}

fn each_engine_gets_its_files_and_a_hint() -> Outcome {
    let scratch = Scratch::new();
    let ktx2 = "brdf.ktx2 diffuse.ktx2 skybox.ktx2 specular.ktx2";
    for &engine in Engine::ALL {
        let (files, hint) = match engine {
            Engine::Three => (
                &*format!("environment.d.ts environment.js {ktx2}"),
                "import { loadEnvironment } from",
            ),
            Engine::Babylon => ("out.env out_skybox.env", "out_skybox.env"),
            Engine::Filament => ("out_ibl.ktx out_skybox.ktx sh.txt", "out_ibl.ktx"),
            Engine::PlayCanvas => ("env-atlas.png skybox.ktx", "env-atlas.png"),
            Engine::Unity => ("ShOutEnvironment.cs skybox.dds specular.dds", "> ShOutEnvironment"),
            Engine::Godot => ("environment.tscn skybox.hdr", "environment.tscn"),
            Engine::Blender => ("environment.py skybox.hdr", "environment.py"),
            Engine::Unreal => ("skybox.hdr", "skybox.hdr"),
            Engine::Gltf => (
                "environment.gltf specular_m0 specular_m1 specular_m2 specular_m3",
                "environment.gltf",
            ),
            Engine::Bevy => (ktx2, "diffuse.ktx2"),
            _ => (ktx2, "shbake shading hlsl"),
        };
        // One folder serves all, so what the last engine had must go.
        let said =
            scratch.run(&["ibl", "sky.hdr", "--for", engine.name(), "--size=64", "--out-dir=out"]);
        let mut expected = [words(files), vec!["env.sh9", "manifest.json"]].concat();
        expected.sort_unstable();
        assert_eq!(scratch.list("out"), expected);
        said.said(&["to load out: ", hint]);

        let alone = scratch.run(&["sky.hdr", "--for", engine.name(), "--format=json"]).json();
        for key in ["coefficients", "bands", "quantity", "condon_shortley"] {
            assert_eq!(manifest(&scratch, "out")[key], alone[key], "{engine}");
        }
        scratch.run(&words("preview out -o out.png"));
    }
    Ok(())
}

fn what_an_engine_cannot_load_is_a_wrong_call() -> Outcome {
    for (flags, way_out) in [
        ("--for=three --texel-format=rgb9e5", "--texel-format rgba16f or astc"),
        ("--for=three --container=ktx2 --texel-format=bc6h", "--container dds"),
        ("--for=three --container=exr", "drop --container for KTX2 files"),
        ("--for=babylon --container=dds --texel-format=bc6h", "--texel-format rgba16f"),
        ("--for=babylon --container=ktx2", "--container dds"),
        ("--for=playcanvas --container=dds", "KTX 1"),
        ("--for=playcanvas --mips=4", "takes 7 mips"),
        ("--for=unity --container=ktx2", "DDS"),
        ("--for=godot --container=ktx2", "--container exr or dds"),
        ("--for=godot --only=specular", "--only skybox or sh"),
        ("--for=blender --texel-format=rgba16f", "drop --texel-format"),
        ("--for=unreal --container=dds", ".hdr"),
        ("--for=gltf --skybox-size=64", "gltf has none"),
        ("--for=filament --container=ktx2", "KTX 1"),
        ("--for=directx --texel-format=astc", "or bc6h"),
        ("--container=dds --texel-format=astc", "--container ktx2"),
        ("--mips=10", "from 2 to 9"),
        ("--mips=1", "from 2 to 9"),
        ("--diffuse-size=4", "from 8 to 256"),
        ("--brdf-size=100", "power of two"),
        ("--roughness-curve=godot", "glossy"),
    ] {
        Scratch::new().fail(&words(&format!("ibl sky.hdr --out-dir=out {flags}")), 2, &[way_out]);
    }
    Ok(())
}

fn mips_that_an_engine_would_misread_get_a_warning() -> Outcome {
    let scratch = Scratch::new();
    for (flags, warning) in [
        ("--for=three --roughness-curve=linear", Some("wrong roughness")),
        ("--for=unity", Some("--size 64")),
        ("--for=playcanvas", Some("one size")),
        ("--for=godot", Some("--size has no effect")),
        ("--for=babylon --brdf-size=16", Some("--brdf-size has no effect")),
        ("--for=three --roughness-curve=filament", None),
        ("--roughness-curve=unity --mips=3", Some("the mips end at a roughness of 0.2")),
        ("--for=bevy --mips=3", None),
        ("--for=directx --roughness-curve=glossy", None),
    ] {
        let said = scratch.run(&words(&format!("ibl sky.hdr --out-dir=out --size=16 {flags}")));
        assert_eq!(
            said.stderr.matches("warning").count(),
            usize::from(warning.is_some()),
            "{flags}: {}",
            said.stderr
        );
        said.said(warning.as_slice());
    }
    Ok(())
}

/// From a cube too, whose axes are not a panorama's.
fn a_sky_and_its_sun_add_up_to_the_map() -> Outcome {
    let scratch = Scratch::new();
    for layout in [Layout::Panorama, Layout::Strip] {
        let clear = Sky::paint(layout, 128, daylight);
        let (rest, sunlight) = (clear.light(), DVec3::new(9.0, 7.0, 4.0));
        let sky = clear.with_disc(TOWARD_SUN, 1.0, sunlight);
        write_radiance(&sky, &scratch.path("sky.hdr"));
        for (engine, flags) in
            [("unreal", "-q"), ("godot", "--container=exr"), ("blender", "--skybox-blur=0.3")]
        {
            scratch.run(&["ibl", "sky.hdr", "--out-dir=out", "--for", engine, flags]);
            let baked = manifest(&scratch, "out");
            let file = format!("out/{}", baked["skybox"]["files"][0].as_str().unwrap());
            let written = Sky::open(&scratch.path(&file));
            assert_eq!(
                (&baked["skybox"]["layout"], &baked["skybox"]["size"]),
                (&json!("panorama"), &json!(written.width))
            );
            // The encoder of the input rounds down.
            assert!(relative_error(written.light(), rest) < 0.01, "{engine}");
            assert!(
                relative_error(vector(&baked["sun"]["irradiance"]), sunlight) < 0.01,
                "{engine}"
            );
            let toward = in_axes(baked["axes"].as_str().unwrap(), TOWARD_SUN);
            assert!(vector(&baked["sun"]["direction"]).distance(toward) < 0.005, "{engine}");
            let shown = scratch.run(&[&file, "--for", engine, "--format=json"]).json();
            let tolerance = if engine == "blender" { 0.02 } else { 0.002 };
            assert_close(
                &json_rows(&shown["coefficients"]),
                &json_rows(&baked["coefficients"]),
                tolerance,
                engine,
            );
        }
    }
    Ok(())
}

fn a_sky_that_lights_the_scene_fits_half_floats() -> Outcome {
    let (scratch, lamp) = (Scratch::new(), DVec3::splat(40.0));
    let sky = Sky::paint(Layout::Panorama, 512, |_| DVec3::splat(0.5));
    let sky = sky.with_disc(DVec3::NEG_X, 0.4, lamp).with_disc(DVec3::Z, 0.4, 2.0 * lamp);
    write_radiance(&sky, &scratch.path("lamps.hdr"));
    scratch.run(&words("ibl lamps.hdr --for=blender --container=exr --out-dir=out"));
    let rest = Sky::open(&scratch.path("out/skybox.exr"));
    assert!(rest.texels.as_flattened().iter().all(|&value| value <= 65504.0));
    assert!(relative_error(rest.light(), sky.light() - 2.0 * lamp) < 0.02);
    Ok(())
}

fn convert_reports_the_sun_that_it_leaves_out() -> Outcome {
    let scratch = Scratch::new();
    write_radiance(&Sky::paint(Layout::Panorama, 128, with_sun), &scratch.path("sky.hdr"));
    let baked = scratch.run(&words("sky.hdr --extract-sun --for=godot --format=json")).json();
    for layout in ["panorama", "cross", "strip", "octahedral"] {
        let said = scratch.run(&words(&format!(
            "convert sky.hdr --extract-sun --for=godot --to={layout} -o x.exr"
        )));
        said.said(&[
            "in the axes -z,y,x",
            &format!("the intensity {:.3}", baked["sun"]["intensity"].to_string()),
        ]);
        let rest =
            scratch.run(&["x.exr", "--layout", layout, "--for=godot", "--format=json"]).json();
        assert_close(
            &json_rows(&rest["coefficients"]),
            &json_rows(&baked["coefficients"]),
            0.002,
            layout,
        );
    }
    Ok(())
}

fn headers_are_as_their_specifications_say() -> Outcome {
    let scratch = Scratch::new();
    let words_of = |file: &str, at: usize, count: usize| -> Vec<u32> {
        bytemuck::pod_collect_to_vec(&scratch.read(file)[at..at + 4 * count])
    };
    scratch.run(&words("ibl sky.hdr --for=playcanvas --only=skybox --out-dir=out"));
    // The type, its size, the format, the internal format and the base one.
    assert_eq!(words_of("out/skybox.ktx", 16, 5), [0x8c3b, 4, 0x1907, 0x8c3a, 0x1907]);
    for (format, dxgi, has_blocks) in
        [("rgba16f", 10, false), ("rgb9e5", 67, false), ("bc6h", 95, true)]
    {
        scratch.run(&words(&format!("ibl sky.hdr --for=directx --container=dds --size=16 --texel-format={format} --out-dir=out")));
        // The pixel format has only DDPF_FOURCC, and the caps say that there are six faces with mips.
        let expected = [32, 4, u32::from_le_bytes(*b"DX10"), 0, 0, 0, 0, 0, 0x40_1008, 0xfe00];
        assert_eq!(words_of("out/specular.dds", 76, 10), expected);
        assert_eq!(words_of("out/specular.dds", 128, 4), [dxgi, 3, 4, 1]);
        assert_eq!(words_of("out/skybox.dds", 108, 1)[0] & 0x1008, 0x1008);
        assert_eq!(words_of("out/brdf.dds", 128, 4), [10, 3, 0, 1]);
        let flags = words_of("out/specular.dds", 8, 1)[0];
        assert_eq!(flags, 0x2_1007 | if has_blocks { 0x8_0000 } else { 8 });
    }
    Ok(())
}

fn a_folders_name_stays_out_of_scripts() -> Outcome {
    let scratch = Scratch::new();
    let name = "x\"; '${y}` *\\ %é\n{specular}";
    for engine in ["three", "blender", "godot", "gltf"] {
        let scripts = [name, "plain"].map(|folder| {
            scratch.run(&["ibl", "sky.hdr", "--size=16", "--for", engine, "--out-dir", folder]);
            let file = manifest(&scratch, folder)["setup"]["files"][0].take();
            fs::read(scratch.path(folder).join(file.as_str().unwrap())).unwrap()
        });
        assert!(scripts[0] == scripts[1], "{engine}");
    }
    Ok(())
}
