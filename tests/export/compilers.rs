//! The source formats, through real compilers.

use std::f64::consts::PI;
use std::fs;

use shbake::glam::DVec3;
use shbake::write::{Convention, Engine, Export, Format, Quantity};
use shbake::{Layout, Lighting};
use tempfile::TempDir;

use super::reference::*;
use super::tools::{numbers, run};
use crate::support::{Outcome, Trial, program, trials};

pub fn all() -> Vec<Trial> {
    trials![
        c_and_cpp_print_the_coefficients,
        rust_prints_the_coefficients,
        csharp_fills_unitys_type,
        glsl_compiles,
        hlsl_compiles,
        wgsl_validates,
        wgsl_runs_and_matches_the_library,
    ]
}

/// File names that must not break out of an identifier or a comment.
const NAMES: [&str; 8] =
    ["4k \"sky\"", "a*/b/*", "new\nline\\", "_é__x_", "float", "#error 'x'", "", "trailing-"];

/// One export for each engine, then one with many bands and one with several probes.
fn cases() -> Vec<(Convention, Lighting)> {
    let engines =
        Engine::ALL.iter().map(|&engine| (engine.into(), lighting(3, 1, Layout::Panorama)));
    let signed = Convention::custom("y,-z,-x".parse().unwrap(), Quantity::Irradiance, true);
    let mut extreme = lighting(1, 1, Layout::Strip);
    extreme.probes[0].sh = extreme.probes[0].sh.tinted([1e30, 1e-30, 0.0]);
    let others = [
        (signed, lighting(8, 1, Layout::Cross)),
        (Engine::Unity.into(), lighting(2, 3, Layout::Cube)),
        (Convention::default(), extreme),
    ];
    engines.chain(others).collect()
}

/// Every case under the symbol `case0`, `case1` and so on, and every awkward name, in one text.
fn source(format: Format) -> String {
    let case = |(i, (convention, lighting)): (usize, (Convention, Lighting))| {
        to_text(&Export::new(format).convention(convention).symbol(format!("case{i}")), &lighting)
    };
    let text = cases().into_iter().enumerate().map(case).collect::<String>() + &named(format);
    assert!(text.is_ascii() && text.contains("convention playcanvas, axes -z,y,x"));
    text
}

fn named(format: Format) -> String {
    let lighting = lighting(3, 1, Layout::Panorama);
    let long = "x".repeat(5000);
    let names = NAMES.into_iter().chain([long.as_str()]);
    names.map(|name| to_text(&Export::new(format).source_name(name), &lighting)).collect()
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// What the C and Rust programs print: all of case 1, the last probe of case 12, and a sun.
fn assert_printed(output: &str) {
    let cases = cases();
    let exported = |case: usize, probe: usize| {
        let (convention, lighting) = &cases[case];
        convention.coefficients(&lighting.probes[probe].sh, lighting.source.layout).unwrap()
    };
    let expected = [exported(1, 0), exported(12, 2), vec![[8.0, 4.0, 2.0]]].concat();
    let printed: Vec<f32> = numbers(output).iter().map(|&number| number as f32).collect();
    assert_eq!(printed, expected.as_flattened());
}

fn c_and_cpp_print_the_coefficients() -> Outcome {
    let main = r#"
        #include <stdio.h>
        #include "sky.h"
        #include "sky.h"
        static void show(const float *v) { printf("%.9g %.9g %.9g\n", v[0], v[1], v[2]); }
        int main(void) {
            for (int i = 0; i < 9; i++) show(case1[i]);
            for (int i = 0; i < 4; i++) show(case12[2][i]);
            show(sh_4k_sky_sun_irradiance);
            return 0;
        }
    "#;
    let folder =
        folder_with(&[("sky.h", &source(Format::C)), ("main.c", main), ("main.cpp", main)]);
    for (compiler, standard, file) in
        [("cc", "-std=c99", "main.c"), ("c++", "-std=c++11", "main.cpp")]
    {
        let flags = [standard, "-Wall", "-Wextra", "-pedantic", "-Werror", file, "-o", "main"];
        run(program(compiler)?, folder.path(), &flags);
        assert_printed(&run(folder.path().join("main"), folder.path(), &[]));
    }
    Ok(())
}

fn rust_prints_the_coefficients() -> Outcome {
    let main = r#"
        include!("sky.rs");
        fn main() {
            for [r, g, b] in case1.iter().chain(&case12[2]).chain([&SH_4K_SKY_SUN_IRRADIANCE]) {
                println!("{r} {g} {b}");
            }
        }
    "#;
    let folder = folder_with(&[("sky.rs", &source(Format::Rust)), ("main.rs", main)]);
    run(program("rustc")?, folder.path(), &["--edition=2021", "-Dwarnings", "main.rs"]);
    assert_printed(&run(folder.path().join("main"), folder.path(), &[]));
    Ok(())
}

/// Unity cannot be had, so its three types are stand-ins with the documented members.
fn csharp_fills_unitys_type() -> Outcome {
    let main = r#"
        namespace UnityEngine {
            public struct Vector3 { public Vector3(float x, float y, float z) {} }
            public struct Color { public Color(float r, float g, float b) {} }
        }
        namespace UnityEngine.Rendering {
            public struct SphericalHarmonicsL2 {
                float[,] values;
                public float this[int rgb, int coefficient] {
                    get { return values[rgb, coefficient]; }
                    set { (values = values ?? new float[3, 9])[rgb, coefficient] = value; }
                }
            }
        }
        class Program {
            static void Show(float value) {
                System.Console.WriteLine(value.ToString("R", System.Globalization.CultureInfo.InvariantCulture));
            }
            static void Main() {
                foreach (var sh in new[] { Sh4kSky.Create(), Rooms.Create(2) })
                    for (int i = 0; i < 27; i++) Show(sh[i % 3, i / 3]);
                Show(Sh4kSky.SunIntensity);
                Show(Rooms.SunIntensity[0]);
                Show(Rooms.SunIntensity[2]);
            }
        }
    "#;
    let rooms =
        to_text(&Export::new(Format::CSharp).symbol("Rooms"), &lighting(2, 3, Layout::Cube));
    let folder = folder_with(&[("Sky.cs", &(named(Format::CSharp) + &rooms)), ("Main.cs", main)]);
    run(program("mcs")?, folder.path(), &["-warnaserror", "-out:main.exe", "Main.cs", "Sky.cs"]);
    let printed = numbers(&run(program("mono")?, folder.path(), &["main.exe"]));

    let unity =
        |sh, layout| widen(&Convention::from(Engine::Unity).coefficients(&sh, layout).unwrap());
    let expected = [
        unity(random_sh(0, 3), Layout::Panorama),
        unity(random_sh(2, 2).with_bands(3).unwrap(), Layout::Cube),
        vec![DVec3::new(8.0 / PI, 8.0 / PI, 0.0)],
    ];
    let printed: Rows = printed.chunks(3).map(DVec3::from_slice).collect();
    assert_close(&printed, &expected.concat(), 1e-7, "C#");
    Ok(())
}

const CALLS: &str = "case1_diffuse(n) + case11_diffuse(n) + case12_diffuse(n, 2) + sh_4k_sky_diffuse(n) \
    + case0_sun_color * case0_sun_intensity + case12_sun_forward[1]";

fn glsl_compiles() -> Outcome {
    let text = source(Format::Glsl);
    for version in ["300 es\nprecision highp float;", "330", "450"] {
        let main =
            format!("in vec3 n; out vec4 color; void main() {{ color = vec4({CALLS}, 1.0); }}");
        let folder = folder_with(&[("sky.frag", &format!("#version {version}\n{text}{main}\n"))]);
        run(program("glslangValidator")?, folder.path(), &["sky.frag"]);
    }
    Ok(())
}

fn hlsl_compiles() -> Outcome {
    let main =
        format!("float4 main(float3 n : NORMAL) : SV_Target {{ return float4({CALLS}, 1); }}\n");
    let folder = folder_with(&[("sky.hlsl", &(source(Format::Hlsl) + &main))]);
    let flags = ["-D", "-V", "-S", "frag", "-e", "main", "sky.hlsl"];
    run(program("glslangValidator")?, folder.path(), &flags);
    Ok(())
}

fn wgsl_validates() -> Outcome {
    let text = source(Format::Wgsl) + &format!("fn shade(n: vec3f) -> vec3f {{ return {CALLS}; }}");
    let module = naga::front::wgsl::parse_str(&text).unwrap();
    let flags = naga::valid::ValidationFlags::all();
    naga::valid::Validator::new(flags, Default::default()).validate(&module).unwrap();
    Ok(())
}

#[cfg(not(feature = "gpu"))]
fn wgsl_runs_and_matches_the_library() -> Outcome {
    Err(crate::support::Skip::Missing("the gpu feature".into()))
}

#[cfg(feature = "gpu")]
fn wgsl_runs_and_matches_the_library() -> Outcome {
    const NORMALS: usize = 64;
    let (mut calls, mut normals, mut expected) = (String::new(), Vec::new(), Vec::new());
    for (case, (convention, lighting)) in cases().iter().enumerate() {
        for (index, probe) in lighting.probes.iter().enumerate() {
            let argument =
                if lighting.probes.len() > 1 { format!(", {index}") } else { String::new() };
            let slot = format!("data[{} + i]", normals.len());
            calls += &format!("{slot} = vec4(case{case}_diffuse({slot}.xyz{argument}), 0);\n");
            for normal in directions(NORMALS).map(|n| n.as_vec3()) {
                let [x, y, z] = convention.axes(lighting.source.layout).apply(normal);
                normals.push([x, y, z, 0.0]);
                expected.push(probe.sh.irradiance(normal).as_dvec3() / PI);
            }
        }
    }
    assert!(expected.iter().any(|diffuse| diffuse.min_element() < 0.0), "nothing rings");
    let expected =
        Vec::from_iter(expected.iter().map(|diffuse| diffuse.map(|value| value.max(0.0))));
    let shader = format!(
        "{}@group(0) @binding(0) var<storage, read_write> data: array<vec4f>;
        @compute @workgroup_size({NORMALS}) fn main(@builtin(local_invocation_index) i: u32) {{ {calls} }}",
        source(Format::Wgsl)
    );
    let actual = crate::support::gpu()?.run(&shader, &normals, &[], 1);
    let actual = Vec::from_iter(actual.iter().map(|&[r, g, b, _]| [r, g, b]));
    for (i, (actual, expected)) in actual.chunks(NORMALS).zip(expected.chunks(NORMALS)).enumerate()
    {
        assert_close(&widen(actual), expected, 2e-6, &format!("call {i}"));
    }
    Ok(())
}
