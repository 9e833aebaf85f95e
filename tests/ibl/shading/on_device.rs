//! Runs calls of the include. GLSL and HLSL get to the device through glslang and naga.

use std::f64::consts::{FRAC_PI_2, PI};

use shbake::Layout;
use shbake::glam::{DVec2, DVec3};
use shbake::ibl::{Ibl, RoughnessCurve, ShadingLanguage};
use shbake::write::Engine;

use crate::export::reference::{assert_close, diffuse, directions, random_sh, rows};
use crate::export::tools::run;
use crate::ibl::convolution::bake;
use crate::ibl::curves::{folder_of, level_of, roughnesses};
use crate::support::backends::Way;
use crate::support::command::Scratch;
use crate::support::sky::{Sky, wide};
use crate::support::{Outcome, Skip, Trial, gpu, program, trial};

type Test = fn(ShadingLanguage) -> Outcome;

pub fn all() -> Vec<Trial> {
    let tests: [(&str, Test); 3] = [
        ("a_white_furnace_stays_white", furnace),
        ("levels_follow_each_curve", levels),
        ("harmonics_give_the_irradiance", harmonics),
    ];
    let for_each = |(name, test): (&'static str, Test)| {
        ShadingLanguage::ALL
            .iter()
            .map(move |&it| trial(format!("{}::{name}::{it}", module_path!()), move || test(it)))
    };
    tests.into_iter().flat_map(for_each).collect()
}

/// A call's arguments, which it has as `a[0]` and so on.
type Arguments = [DVec3; 10];

/// `call` gives a vector. It may also use `sh`, which is the first nine arguments.
fn evaluate(
    language: ShadingLanguage,
    call: &str,
    cases: &[Arguments],
) -> Result<Vec<DVec3>, Skip> {
    let (include, scratch) = (language.include(), Scratch::new());
    let copy = "a[k] = data[at + k].xyz; sh[min(k, 8u)] = data[at + min(k, 8u)].xyz;";
    let (source, flags) = match language {
        ShadingLanguage::Glsl => (
            format!(
                "#version 450\n{include}layout(local_size_x = 64) in;
                layout(binding = 0) buffer Data {{ vec4 data[]; }};
                void main() {{
                    uint at = 10u * gl_GlobalInvocationID.x; vec3 a[10]; vec3 sh[9];
                    for (uint k = 0u; k < 10u; k++) {{ {copy} }}
                    data[at] = vec4({call}, 0.0);
                }}"
            ),
            &["-V"][..],
        ),
        ShadingLanguage::Hlsl => (
            format!(
                "{include}RWStructuredBuffer<float4> data : register(u0);
                [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{
                    uint at = 10u * id.x; float3 a[10]; float3 sh[9];
                    for (uint k = 0u; k < 10u; k++) {{ {copy} }}
                    data[at] = float4({call}, 0.0);
                }}"
            ),
            &["-V", "-D", "-e", "main"][..],
        ),
        _ => (
            format!(
                "{include}@group(0) @binding(0) var<storage, read_write> data: array<vec4f>;
                @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
                    let at = 10u * id.x; var a: array<vec3f, 10>; var sh: array<vec3f, 9>;
                    for (var k = 0u; k < 10u; k++) {{ {copy} }}
                    data[at] = vec4({call}, 0.0);
                }}"
            ),
            &[][..],
        ),
    };
    let wgsl = if flags.is_empty() {
        source
    } else {
        scratch.write("call.comp", source);
        run(
            program("glslangValidator")?,
            &scratch.path(""),
            &[flags, &["call.comp", "-o", "call.spv"]].concat(),
        );
        let module =
            naga::front::spv::parse_u8_slice(&scratch.read("call.spv"), &Default::default())
                .unwrap();
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        naga::back::wgsl::write_string(
            &module,
            &validator.validate(&module).unwrap(),
            naga::back::wgsl::WriterFlags::empty(),
        )
        .unwrap()
    };
    let mut data =
        Vec::from_iter(cases.iter().map(|case| case.map(|it| it.as_vec3().extend(0.0).to_array())));
    data.resize(cases.len().next_multiple_of(64), [[0.0; 4]; 10]);
    let results = gpu()?.run(&wgsl, &data, &[], data.len() as u32 / 64);
    Ok(results[..cases.len()].iter().map(|&[[r, g, b, _], ..]| wide([r, g, b])).collect())
}

fn arguments(first: &[DVec3]) -> Arguments {
    std::array::from_fn(|at| first.get(at).copied().unwrap_or_default())
}

/// As a sampler that clamps would read its half floats.
fn look_up(ibl: &Ibl, n_dot_v: f64, roughness: f64) -> DVec3 {
    let table = ibl.brdf.as_ref().unwrap();
    let size = f64::from(table.size);
    let at =
        (DVec2::new(n_dot_v, roughness) * size - 0.5).clamp(DVec2::ZERO, DVec2::splat(size - 1.0));
    let texel = |x: f64, y: f64| {
        wide(table.texels[(y * size + x) as usize].map(|it| half::f16::from_f32(it).into()))
    };
    let row = |y: f64| texel(at.x.floor(), y).lerp(texel(at.x.ceil(), y), at.x.fract());
    row(at.y.floor()).lerp(row(at.y.ceil()), at.y.fract())
}

/// Directions of light with their solid angles: half of them even, and half reflected about GGX's normals. Each is
/// weighed by the sum of the two densities.
fn suns(v: DVec3, alpha: f64) -> impl Iterator<Item = (DVec3, f64)> {
    const COUNT: usize = 2048;
    let turn = |i: usize| (PI * (i as f64 * 0.618_033_988_75).fract()).sin_cos();
    let around =
        move |i: usize, (sin, cos): (f64, f64)| DVec3::new(sin * turn(i).1, sin * turn(i).0, cos);
    let share = |i: usize| (i as f64 + 0.5) / COUNT as f64;
    let even = (0..COUNT).map(move |i| around(i, share(i).acos().sin_cos()));
    // With tan θ = α tan ψ and ψ even, the tail gets its points too.
    let normals =
        (0..COUNT).map(move |i| around(i, (alpha * (FRAC_PI_2 * share(i)).tan()).atan().sin_cos()));
    let density = move |l: DVec3| {
        let h = (v + l).normalize();
        let sin = h.truncate().length();
        1.0 / (2.0 * PI)
            + alpha / (alpha * alpha * h.z * h.z + sin * sin) / (PI * PI * sin * 4.0 * v.dot(h))
    };
    let all = even.chain(normals.map(move |h| (-v).reflect(h))).filter(|l| l.z > 0.0);
    all.map(move |l| (l, 1.0 / (COUNT as f64 * density(l))))
}

/// The light comes from the baked cubes, and then from suns in every direction, whose sum tests the table against
/// the BRDF itself.
fn furnace(language: ShadingLanguage) -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 8, |_| DVec3::ONE);
    let ibl = bake(Way::Cpu, &sky.environment(), |options| options.size = 16);
    let (radiance, irradiance) =
        (wide(ibl.specular[1].texels[5]), wide(ibl.diffuse.as_ref().unwrap().texels[5]));
    // A metal, a plastic and a gem, one in each channel.
    let (albedo, f0) = (DVec3::new(0.0, 1.0, 1.0), DVec3::new(1.0, 0.04, 0.17));
    let grid = |step: u32| (0..=20).step_by(step as usize).map(|at| f64::from(at) / 20.0);
    let surfaces =
        Vec::from_iter(grid(1).flat_map(|roughness| grid(1).map(move |cos| (roughness, cos))));
    let cases = surfaces.iter().map(|&(roughness, cos)| {
        arguments(&[albedo, f0, look_up(&ibl, cos, roughness), radiance, irradiance])
    });
    let shaded = evaluate(
        language,
        "shbake_ibl_shade(a[0], a[1], a[2].xy, a[3], a[4])",
        &Vec::from_iter(cases),
    )?;
    assert_close(&shaded, &vec![DVec3::ONE; shaded.len()], 0.01, "under the sky");

    let widened = Vec::from_iter(
        grid(2).map(|roughness| arguments(&[DVec3::new(roughness, 0.0047, 0.0), DVec3::ONE])),
    );
    let widened = evaluate(language, "a[1] * shbake_ibl_sun_roughness(a[0].x, a[0].y)", &widened)?;
    let (mut cases, mut surfaces) = (Vec::new(), Vec::new());
    for (roughness, cos) in
        widened.iter().flat_map(|it| [0.02f64, 0.1, 0.3, 0.6, 1.0].map(|cos| (it.x, cos)))
    {
        let (v, start) = (DVec3::new((1.0 - cos * cos).sqrt(), 0.0, cos), cases.len());
        let table = look_up(&ibl, cos, roughness).with_z(roughness);
        cases.extend(
            suns(v, roughness * roughness).map(|(l, area)| {
                arguments(&[albedo, f0, table, DVec3::Z, v, l, DVec3::splat(area)])
            }),
        );
        surfaces.push((roughness, cos, start..cases.len()));
    }
    let lit = evaluate(
        language,
        "shbake_ibl_shade_sun(a[0], a[1], a[2].xy, a[2].z, a[3], a[4], a[5], a[6])",
        &cases,
    )?;
    let off = surfaces.into_iter().map(|(roughness, cos, own)| {
        ((lit[own].iter().sum::<DVec3>() - 1.0).abs().max_element(), roughness, cos)
    });
    let worst = off.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!(
        "{language}: under suns, the error, the roughness and n·v of the worst are {worst:.4?}"
    );
    assert!(worst.0 < 0.01);
    Ok(())
}

fn levels(language: ShadingLanguage) -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 4, |_| DVec3::ONE);
    for (curve, call) in [
        (RoughnessCurve::Linear, "linear(a[0].x, a[0].y)"),
        (RoughnessCurve::Glossy, "glossy(a[0].x, a[0].y)"),
        (RoughnessCurve::Of(Engine::Three), "three(a[0].x, a[0].y)"),
        (RoughnessCurve::Of(Engine::Unity), "unity(a[0].x)"),
        (RoughnessCurve::Of(Engine::Babylon), "babylon(a[0].x, a[0].z)"),
        (RoughnessCurve::Of(Engine::PlayCanvas), "playcanvas(a[0].x)"),
    ] {
        let of_mips = roughnesses(&folder_of(&sky.environment(), curve, 64, Some(7)));
        let steps = (0..=40).map(|step| f64::from(step) / 40.0);
        let cases = Vec::from_iter(
            steps.clone().map(|r| arguments(&[DVec3::new(r, 7.0, 64.0), DVec3::ONE])),
        );
        let expected =
            Vec::from_iter(steps.map(|r| DVec3::splat(level_of(curve, r, 64, &of_mips))));
        assert_close(
            &evaluate(language, &format!("a[1] * shbake_ibl_level_{call}"), &cases)?,
            &expected,
            1e-5,
            call,
        );
    }
    Ok(())
}

fn harmonics(language: ShadingLanguage) -> Outcome {
    let sh = rows(&random_sh(3, 3));
    let cases = Vec::from_iter(directions(50).map(|n| arguments(&[&sh[..], &[n]].concat())));
    let expected = Vec::from_iter(directions(50).map(|n| diffuse(&sh, n).max(DVec3::ZERO)));
    assert_close(
        &evaluate(language, "shbake_ibl_diffuse(sh, a[9])", &cases)?,
        &expected,
        1e-6,
        "E/π",
    );
    Ok(())
}
