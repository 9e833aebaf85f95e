//! Khronos's validators pass the KTX2 files and the glTF asset.

use shbake::ibl::TexelFormat;

use crate::export::tools::{peer, run};
use crate::support::command::Scratch;
use crate::support::{Outcome, Trial, in_project, program, trials};

pub fn all() -> Vec<Trial> {
    trials![every_ktx2_is_valid, the_gltf_is_valid]
}

fn every_ktx2_is_valid() -> Outcome {
    let scratch = Scratch::new();
    for format in TexelFormat::ALL {
        for flags in [["--size=64", "--skybox-size=256"], ["--size=16", "--mips=5"]] {
            scratch.run(
                &[
                    &["ibl", "sky.hdr", "--out-dir=out", "--texel-format", format.name()],
                    &flags[..],
                ]
                .concat(),
            );
            for part in ["specular", "diffuse", "skybox", "brdf"] {
                let arguments = ["validate", "--warnings-as-errors", &format!("out/{part}.ktx2")];
                run(program("ktx")?, &scratch.path(""), &arguments);
            }
        }
    }
    Ok(())
}

/// The validator does not know the extension of the reflections, and so takes their images for unused.
fn the_gltf_is_valid() -> Outcome {
    let scratch = Scratch::new();
    for (map, has_sun) in
        [(in_project("assets/sun_and_sky.exr"), true), (scratch.path("sky.hdr"), false)]
    {
        scratch.run(&["ibl", map.to_str().unwrap(), "--for=gltf", "--size=32", "--out-dir=out"]);
        let issues =
            peer("validate.ts", &[scratch.path("out/environment.gltf").to_str().unwrap()])?;
        assert!(issues["numErrors"] == 0 && issues["numWarnings"] == 0, "{issues}");
        let asset = String::from_utf8(scratch.read("out/environment.gltf")).unwrap();
        assert_eq!(asset.contains("KHR_lights_punctual"), has_sun);
    }
    Ok(())
}
