//! Volumes of probes, read as their engines' shaders read them. `bindings/bevy` renders Bevy's.

use std::io::Read;

use half::f16;
use serde_json::json;
use shbake::glam::{DVec3, UVec3};

use super::{cube_array, diffuse, write_panoramas};
use crate::export::reference::json_rows;
use crate::export::tools::{render, run};
use crate::release::pages::snippet;
use crate::support::command::{Scratch, words};
use crate::support::reference::basis;
use crate::support::sky::relative_error;
use crate::support::{Outcome, Trial, program, trials};

pub fn all() -> Vec<Trial> {
    trials![
        bevys_texels_are_ambient_cubes,
        threes_texels_are_coefficients,
        what_makes_no_volume_is_refused,
        a_file_name_stays_text_in_the_loader,
        engines_three_lights_each_cell,
        engines_the_validator_passes_volumes_and_arrays,
    ]
}

const GRID: UVec3 = UVec3::new(3, 2, 2);

fn cells() -> impl Iterator<Item = (usize, UVec3)> {
    (0..12).map(|probe| (probe as usize, UVec3::new(probe % 3, probe / 3 % 2, probe / 6)))
}

fn packed(flags: &str) -> Scratch {
    let scratch = Scratch::new();
    let paths = write_panoramas(&scratch, 12).join(" ");
    scratch.run(&words(&format!("pack {paths} {flags}")));
    scratch
}

/// The bytes of the texel at a place.
fn volume(file: Vec<u8>, format: ktx2::Format, size: UVec3) -> impl Fn(UVec3) -> Vec<u8> {
    let (reader, mut texels) = (ktx2::Reader::new(file).unwrap(), Vec::new());
    let header = reader.header();
    assert_eq!([header.pixel_width, header.pixel_height, header.pixel_depth], size.to_array());
    assert_eq!(header.format, Some(format));
    let frame = reader.levels().next().unwrap().data;
    ruzstd::decoding::StreamingDecoder::new(frame).unwrap().read_to_end(&mut texels).unwrap();
    let bytes = texels.len() / size.element_product() as usize;
    move |at| texels[bytes * ((at.z * size.y + at.y) * size.x + at.x) as usize..][..bytes].to_vec()
}

fn bevys_texels_are_ambient_cubes() -> Outcome {
    let scratch = packed("--for bevy --grid 3,2,2 -o v.ktx2");
    assert_eq!(scratch.list("."), ["probes", "sky.hdr", "v.ktx2"]);
    let texel = volume(
        scratch.read("v.ktx2"),
        ktx2::Format::E5B9G9R9_UFLOAT_PACK32,
        GRID * UVec3::new(1, 2, 3),
    );
    for (probe, cell) in cells() {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let word = u32::from_le_bytes(
                texel(cell + GRID * UVec3::new(0, side, axis)).try_into().unwrap(),
            );
            let found = DVec3::from([0, 9, 18].map(|at| f64::from(word >> at & 511)))
                * 2f64.powi((word >> 27) as i32 - 24);
            let normal = DVec3::AXES[axis as usize] * (1.0 - 2.0 * f64::from(side));
            assert!(relative_error(found, diffuse(probe, normal)) < 3e-3, "{cell} toward {normal}");
        }
    }
    Ok(())
}

fn threes_texels_are_coefficients() -> Outcome {
    let scratch = packed("--for three --grid 3,2,2 -o v.ktx2");
    let texel = volume(scratch.read("v.ktx2"), ktx2::Format::R16G16B16A16_SFLOAT, GRID.with_z(28));
    for (probe, cell) in cells() {
        let in_slice =
            |z: u32| Vec::from_iter((0..7).flat_map(|block| texel(cell.with_z(4 * block + z))));
        assert_eq!(in_slice(1 + cell.z), in_slice(3 * cell.z), "the padding");
        let bytes = in_slice(1 + cell.z);
        let numbers = Vec::from_iter(
            bytes.as_chunks().0.iter().map(|&half| f16::from_le_bytes(half).to_f64()),
        );
        let normal = DVec3::new(0.6, 0.48, -0.64);
        let term = |i: usize| {
            DVec3::from_slice(&numbers[3 * i..])
                * basis(i, normal)
                * [1.0, 2.0 / 3.0, 0.25][i.isqrt()]
        };
        assert!(relative_error((0..9).map(term).sum(), diffuse(probe, normal)) < 2e-3, "{cell}");
    }
    Ok(())
}

fn what_makes_no_volume_is_refused() -> Outcome {
    let scratch = Scratch::new();
    for (flags, status, cause) in [
        ("--grid 1,1,1", 2, "--for bevy or --for three"),
        ("--grid 1,1,1 --for unity", 2, "--for bevy or --for three"),
        ("--for bevy", 2, "--grid"),
        ("--for three --grid 1,1,300", 2, "2048"),
        ("--for bevy --grid 1,1,1 --exposure 30", 1, "too bright"),
        ("--for three --grid 1,1,1 --exposure -40", 1, "--exposure"),
    ] {
        scratch.fail(&words(&format!("pack sky.hdr {flags} -o v.ktx2")), status, &[cause]);
    }
    scratch.run(&words("convert sky.hdr --to cube -o map.ktx2"));
    scratch.fail(&words("pack sky.hdr --for bevy --grid 1,1,1 -o map.ktx2"), 2, &["--force"]);
    for _ in 0..2 {
        scratch.run(&words("pack sky.hdr --for bevy --grid 1,1,1 -o v.ktx2"));
    }
    scratch.write("t.ktx2.js", "// My own loader");
    let for_three = "pack sky.hdr --for three --grid 1,1,1 -o t.ktx2";
    scratch.fail(&words(for_three), 2, &["t.ktx2.js", "--force"]);
    scratch.run(&words(&format!("{for_three} --force")));
    scratch.run(&words(for_three));
    scratch.fail(&words("v.ktx2"), 1, &["v.ktx2"]);
    Ok(())
}

fn a_file_name_stays_text_in_the_loader() -> Outcome {
    let (scratch, name) = (Scratch::new(), "a'; é#${b}.ktx2");
    scratch.run(&["pack", "sky.hdr", "--for=three", "--grid=1,1,1", "-o", name]);
    let module = String::from_utf8(scratch.read(format!("{name}.js"))).unwrap();
    assert!(module.contains(r#"new URL("./a%27%3B%20%C3%A9%23%24%7Bb%7D.ktx2", "#), "{module}");
    assert!(!module.contains('é') && scratch.path(format!("{name}.d.ts")).is_file());
    Ok(())
}

/// three.js looks half a cell along the normal, so each sphere stands that far from its probe.
fn engines_three_lights_each_cell() -> Outcome {
    let (corner, side) = (DVec3::new(-6.0, 0.0, -4.0), DVec3::new(4.0, 2.0, 4.0));
    let normals = [DVec3::X, DVec3::NEG_Y, DVec3::new(0.6, 0.48, -0.64)];
    let views = Vec::from_iter(
        cells().flat_map(|(probe, cell)| normals.map(|normal| (probe, cell, normal))),
    );
    let sphere = |&(_, cell, normal): &(usize, UVec3, DVec3)| {
        let centre = corner + side * (cell.as_dvec3() + 0.5 - 0.497 * normal);
        json!({"normals": [normal.to_array()], "place": {"centre": centre.to_array(), "radius": 0.004}})
    };
    let jobs = json!([{"sky": "recipe", "exports": Vec::from_iter(views.iter().map(sphere))}]);
    let recipe = snippet("probes.md", "three.js", "js");
    for (page, grid, is_right) in
        [("three", "3,2,2", true), ("three-webgpu", "3,2,2", true), ("three", "2,3,2", false)]
    {
        let scratch = packed(&format!("--for three --grid {grid} -o level/probes.ktx2"));
        // The page's modules take this for their folder.
        scratch.write("sky/probes.ktx2", scratch.read("level/probes.ktx2"));
        let drawn = render(page, &scratch.path(""), &recipe, &jobs)?;
        let errors = views.iter().enumerate().map(|(view, &(probe, _, normal))| {
            relative_error(json_rows(&drawn[0]["spheres"][view])[0], diffuse(probe, normal))
        });
        let worst = errors.fold(0.0, f64::max);
        println!("{page}, {grid}: off by at most {:.1}%", 100.0 * worst);
        assert_eq!(worst < 0.03, is_right);
    }
    Ok(())
}

fn engines_the_validator_passes_volumes_and_arrays() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("level.dds", cube_array(&[1.0; 2]));
    for (line, file) in [
        ("pack level.dds --for bevy --grid 1,2,1 -o b.ktx2", "b.ktx2"),
        ("pack level.dds --for three --grid 2,1,1 -o t.ktx2", "t.ktx2"),
        ("ibl level.dds --size 32 --out-dir out", "out/specular.ktx2"),
        ("convert sky.hdr --to cube -o cube.ktx2", "cube.ktx2"),
    ] {
        scratch.run(&words(line));
        run(program("ktx")?, &scratch.path(""), &["validate", "--warnings-as-errors", file]);
    }
    Ok(())
}
