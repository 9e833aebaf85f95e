//! `shbake pack` to coefficients.

use serde_json::{Value, json};
use shbake::Lighting;
use shbake::glam::DVec3;

use super::{cube_array, diffuse, write_panoramas};
use crate::support::command::{Scratch, coefficients, words};
use crate::support::scene::assert_close;
use crate::support::sky::relative_error;
use crate::support::{Outcome, Trial, in_project, trials};

pub fn all() -> Vec<Trial> {
    trials![
        probes_keep_their_order_and_their_grid,
        each_probe_has_the_numbers_of_its_own_bake,
        stored_probes_keep_their_convention,
        a_misfit_is_named_and_nothing_is_written,
        a_wildcards_order_is_warned_of,
    ]
}

fn probes_keep_their_order_and_their_grid() -> Outcome {
    let scratch = Scratch::new();
    let mut paths = write_panoramas(&scratch, 6);
    paths.reverse();
    scratch.write("list.txt", paths.join("\r\n"));
    assert_eq!(
        scratch.run(&words("pack @list.txt --grid 3,1,2 -o all.sh9 --depfile all.d")).stderr,
        ""
    );
    let lighting = Lighting::from_sh9(&scratch.read("all.sh9")).unwrap();
    assert_eq!((lighting.grid, lighting.probes.len()), (Some([3, 1, 2]), 6));
    for (index, probe) in lighting.probes.iter().enumerate() {
        let normal = DVec3::new(0.6, 0.48, -0.64);
        let found = probe.irradiance(normal.as_vec3()).as_dvec3() / std::f64::consts::PI;
        assert!(relative_error(found, diffuse(5 - index, normal)) < 1e-3, "{index}");
    }
    assert!(String::from_utf8_lossy(&scratch.read("all.d")).contains("probes/03.pfm"));
    for line in ["all.sh9 --format json", "pack all.sh9 --format json -o -"] {
        assert_eq!(scratch.run(&words(line)).json()["grid"], json!([3, 1, 2]));
    }
    scratch.run(&words("preview all.sh9 --layer 4 -o one.png"));
    scratch.run(&words("pack @list.txt -o level.h"));
    assert!(String::from_utf8_lossy(&scratch.read("level.h")).contains("level"));
    Ok(())
}

/// Bevy mirrors a cube and not a panorama.
fn each_probe_has_the_numbers_of_its_own_bake() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("level.dds", cube_array(&[1.0; 2]));
    scratch.write("sun.exr", std::fs::read(in_project("assets/sun_and_sky.exr")).unwrap());
    scratch.run(&words("convert sun.exr --to strip -o strip.exr"));
    let json = |line: &str| {
        scratch.run(&words(&format!("{line} --for bevy --extract-sun --format json -o -"))).json()
    };
    for order in [["sun.exr", "level.dds", "strip.exr"], ["strip.exr", "sun.exr", "level.dds"]] {
        let alone = order.into_iter().map(json);
        let alone = alone.flat_map(|own| own["probes"].as_array().cloned().unwrap_or(vec![own]));
        let (alone, inputs) = (Vec::from_iter(alone), order.join(" "));
        scratch.run(&words(&format!("pack {inputs} --extract-sun --for unity -o all.sh9")));
        let later = scratch.run(&words("all.sh9 --for bevy --format json")).json();
        for packed in [json(&format!("pack {inputs}")), later] {
            assert_eq!(packed["probes"].as_array().unwrap().len(), 4);
            for (packed, alone) in packed["probes"].as_array().unwrap().iter().zip(&alone) {
                assert_close(&coefficients(packed), &coefficients(alone), 1e-6, "packed");
                assert_eq!(packed["sun"], alone["sun"]);
            }
        }
    }
    Ok(())
}

fn stored_probes_keep_their_convention() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&words("sky.hdr --for godot -o a.sh9 -o a.json"));
    let alone: Value = serde_json::from_slice(&scratch.read("a.json")).unwrap();
    let packed = scratch.run(&words("pack a.sh9 sky.hdr a.sh9 --format json -o -")).json();
    assert_eq!(packed["convention"], "godot");
    for probe in 0..3 {
        assert_close(&coefficients(&packed["probes"][probe]), &coefficients(&alone), 1e-6, "kept");
    }
    assert_eq!(
        scratch.run(&words("pack a.sh9 --for three --format json -o -")).json()["convention"],
        "three"
    );
    Ok(())
}

fn a_misfit_is_named_and_nothing_is_written() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("level.dds", cube_array(&[1.0; 2]));
    for line in ["--for bevy -o a.sh9", "--for three -o b.sh9", "--for bevy --bands 2 -o two.sh9"] {
        scratch.run(&words(&format!("sky.hdr {line}")));
    }
    scratch.write("cut.sh9", &scratch.read("a.sh9")[..40]);
    scratch.write("old.sh9", "as it was");
    for (line, status, causes) in [
        ("a.sh9 b.sh9", 1, &["b.sh9: its convention is three", "a.sh9 is bevy"][..]),
        ("a.sh9 two.sh9", 1, &["two.sh9: this has 2 bands", "--bands 2"]),
        (
            "a.sh9 level.dds sky.hdr --grid 2,1,1",
            1,
            &["level.dds: ", "takes 2 probes, but there are 4"],
        ),
        ("a.sh9 sky.hdr --grid 3,1,1", 1, &["sky.hdr: ", "takes 3 probes, but there are 2"]),
        ("a.sh9 --grid 4294967295,4294967295,4294967295", 1, &["a.sh9: "]),
        ("a.sh9 cut.sh9", 1, &["cut.sh9"]),
        ("a.sh9 gone.sh9", 1, &["gone.sh9"]),
        ("a.sh9 old.sh9", 2, &["also an input"]),
        ("a.sh9 --grid 1,0,1", 2, &["three counts"]),
        ("a.sh9 --grid 1,1", 2, &["three counts"]),
    ] {
        scratch.fail(&words(&format!("pack {line} -o old.sh9")), status, causes);
    }
    assert_eq!(scratch.read("old.sh9"), b"as it was");
    let faces = scratch.write_faces("cube").join(" ");
    scratch.fail(&words(&format!("pack {faces} -o all.sh9")), 2, &["give their folder"]);
    scratch.fail(&words("pack . -o all.sh9"), 2, &["*.sh9"]);
    scratch.fail(&words("pack a.sh9 -o all.png"), 2, &["all.png", ".ktx2"]);
    Ok(())
}

fn a_wildcards_order_is_warned_of() -> Outcome {
    let scratch = Scratch::new();
    let stored = scratch.run(&words("sky.hdr --format sh9")).stdout;
    for (names, is_wrong) in [
        (["p19", "p2"], true),
        (["p10", "p1"], true),
        (["p9", "p10"], false),
        (["p10_0", "p0_1"], false),
        (["b", "a"], false),
    ] {
        let names = names.map(|name| format!("{name}.sh9"));
        names.iter().for_each(|name| scratch.write(name, &stored));
        let ran = scratch.run(&["pack", &names[0], &names[1], "-o", "all.json"]);
        assert_eq!(ran.stderr.contains("leading zeros"), is_wrong, "{names:?}");
    }
    Ok(())
}
