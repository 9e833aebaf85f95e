//! `ibl` of a cube array.

use serde_json::{Value, json};
use shbake::glam::DVec3;
use shbake::ibl::BakedFolder;

use super::{cube_array, diffuse, radiance};
use crate::support::backends::{Way, both_devices};
use crate::support::command::{Scratch, words};
use crate::support::sky::relative_error;
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    support::joined([
        both_devices![each_cube_is_filtered_as_it_is_alone],
        trials![
            headers_count_the_cubes,
            all_cubes_share_an_intensity,
            what_holds_no_array_is_refused
        ],
    ])
}

fn with_array(gains: &[f64]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("level.dds", cube_array(gains));
    scratch
}

fn manifest(scratch: &Scratch, folder: &str) -> Value {
    serde_json::from_slice(&scratch.read(format!("{folder}/manifest.json"))).unwrap()
}

fn assert_shows(folder: &BakedFolder, probe: usize, gain: f64) {
    for d in [DVec3::X, DVec3::NEG_Y, DVec3::new(0.6, 0.0, -0.8)] {
        let [mirror, roughest] = [0, folder.specular.len() - 1]
            .map(|mip| folder.sample(&folder.specular[mip], d.as_vec3()).as_dvec3());
        assert!(relative_error(mirror, gain * radiance(probe, d)) < 0.01, "{probe} at {d}");
        assert!(relative_error(roughest, gain * diffuse(probe, d)) < 0.02, "{probe} at {d}");
    }
}

fn each_cube_is_filtered_as_it_is_alone(way: Way) -> Outcome {
    let scratch = with_array(&[1.0; 3]);
    let bake = |flags: &str| {
        scratch.run(&[&words(&format!("ibl level.dds --size 32 {flags}")), way.flags()].concat())
    };
    bake("--out-dir all");
    bake("--out-dir one --layer 2");
    for probe in 0..3 {
        assert_shows(&BakedFolder::open_cube(scratch.path("all"), probe).unwrap(), probe, 1.0);
    }
    let [last, alone] = [("all", 2), ("one", 0)]
        .map(|(name, cube)| BakedFolder::open_cube(scratch.path(name), cube).unwrap());
    assert!(last.specular == alone.specular && (last.cubes, alone.cubes) == (3, 1));
    assert_eq!(scratch.read("all/brdf.ktx2"), scratch.read("one/brdf.ktx2"));
    let (all, one) = (manifest(&scratch, "all"), manifest(&scratch, "one"));
    assert_eq!(
        (&all["cubes"], &all["probes"][2]["coefficients"]),
        (&json!(3), &one["coefficients"])
    );
    assert_eq!(shbake::Lighting::from_sh9(&scratch.read("all/env.sh9")).unwrap().probes.len(), 3);
    Ok(())
}

/// As the `ktx2` and `ddsfile` crates read them.
fn headers_count_the_cubes() -> Outcome {
    let scratch = with_array(&[1.0; 2]);
    scratch.run(&words("ibl level.dds --size 32 --out-dir k --for bevy --texel-format bc6h"));
    scratch.run(&words("ibl level.dds --size 32 --out-dir d --container dds"));
    for (part, layers, faces) in
        [("specular", 2, 6), ("diffuse", 2, 6), ("skybox", 2, 6), ("brdf", 0, 1)]
    {
        let header = ktx2::Reader::new(scratch.read(format!("k/{part}.ktx2"))).unwrap().header();
        assert_eq!((header.layer_count, header.face_count), (layers, faces), "{part}");
        let dds = ddsfile::Dds::read(&scratch.read(format!("d/{part}.dds"))[..]).unwrap();
        assert_eq!(dds.header10.unwrap().array_size, layers.max(1), "{part}");
    }
    assert_shows(&BakedFolder::open_cube(scratch.path("d"), 1).unwrap(), 1, 1.0);
    scratch.run(&words("preview d --layer 1 -o d.png"));
    scratch.fail(&words("preview d --layer 2 -o e.png"), 2, &["no cube 2", "--layer"]);
    Ok(())
}

fn all_cubes_share_an_intensity() -> Outcome {
    let gains = [1e3, 1e5];
    let scratch = with_array(&gains);
    scratch.run(&words("ibl level.dds --size 32 --out-dir out")).said(&["intensity"]);
    for (probe, gain) in gains.into_iter().enumerate() {
        assert_shows(&BakedFolder::open_cube(scratch.path("out"), probe).unwrap(), probe, gain);
    }
    let ran = with_array(&[1e6, 0.001]).run(&words("ibl level.dds --size 32 --out-dir out"));
    ran.said(&["warning", "cube 1 is too dim", "--layer 1"]);
    scratch.run(&words("pack level.dds --normalize 1 -o all.sh9")).said(&["warning", "--exposure"]);
    Ok(())
}

fn what_holds_no_array_is_refused() -> Outcome {
    let scratch = with_array(&[1.0; 2]);
    for (flags, cause) in [
        ("--for three", "for three hold no"),
        ("--for godot", "for godot hold no"),
        ("--container exr", "--container ktx2"),
    ] {
        scratch.fail(
            &words(&format!("ibl level.dds --out-dir out {flags}")),
            1,
            &["level.dds", "2 cubes", cause, "--layer"],
        );
    }
    Ok(())
}
