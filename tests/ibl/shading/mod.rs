//! The shading include in each language, through real compilers and on a device.

use std::fs;

use shbake::ibl::ShadingLanguage;

use crate::export::tools::run;
use crate::release::pages::snippet;
use crate::support::command::Scratch;
use crate::support::{Outcome, Trial, in_project, program, trials};

#[cfg(feature = "gpu")]
mod on_device;

pub fn all() -> Vec<Trial> {
    crate::support::joined([
        trials![
            the_files_are_what_the_command_prints,
            glsl_compiles_for_phones_and_desktops,
            the_docs_snippet_validates
        ],
        #[cfg(feature = "gpu")]
        on_device::all(),
    ])
}

fn the_files_are_what_the_command_prints() -> Outcome {
    for language in ShadingLanguage::ALL {
        let (file, printed) = (
            format!("shading/shbake_ibl.{language}"),
            Scratch::new().run(&["shading", language.name()]).stdout,
        );
        assert!(printed.is_ascii());
        assert!(
            fs::read(in_project(&file)).unwrap() == printed,
            "run `shbake shading {language} > {file}`"
        );
    }
    Ok(())
}

fn glsl_compiles_for_phones_and_desktops() -> Outcome {
    let (scratch, include) = (Scratch::new(), ShadingLanguage::Glsl.include());
    for version in ["300 es\nprecision highp float;", "330", "450"] {
        scratch.write("sky.frag", format!("#version {version}\n{include}void main() {{}}\n"));
        run(program("glslangValidator")?, &scratch.path(""), &["sky.frag"]);
    }
    Ok(())
}

/// Beside the other shipped functions, whose names must not clash.
fn the_docs_snippet_validates() -> Outcome {
    let snippet = snippet("shading.md", "Shading in an engine of your own", "wgsl");
    let shader = format!(
        "{}{}
        struct Bake {{
            coefficients: array<vec3f, 9>, intensity: f32, sun_radius_degrees: f32, sun_direction: vec3f, sun_irradiance: vec3f,
        }}
        @group(0) @binding(0) var<uniform> bake: Bake;
        @group(0) @binding(1) var specular: texture_cube<f32>;
        @group(0) @binding(2) var brdf: texture_2d<f32>;
        @group(0) @binding(3) var linear: sampler;
        fn shade(albedo: vec3f, f0: vec3f, roughness: f32, n: vec3f, v: vec3f) -> vec3f {{
            {snippet}
            return color;
        }}",
        ShadingLanguage::Wgsl.include(),
        shbake::wgsl::SHADE,
    );
    let module = naga::front::wgsl::parse_str(&shader).unwrap();
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
        .validate(&module)
        .unwrap();
    Ok(())
}
