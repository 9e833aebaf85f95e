//! The WGSL that samples the tables, run on the file as it is written.

use shbake::glam::Vec3;
use shbake::lights::SamplingTables;

use super::tables::{patchy, tabulate};
use crate::support::backends::Way;
use crate::support::{self, Outcome, Trial, trials};

const KERNEL: &str = "
@group(0) @binding(0) var<storage, read_write> rows: array<array<vec4<f32>, 2>>;
@group(0) @binding(1) var<storage, read> environment_tables: EnvironmentTables;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let drawn = environment_sample(rows[id.x][0].xy);
    rows[id.x][0] = vec4(drawn.direction, drawn.pdf);
    rows[id.x][1].w = environment_pdf(rows[id.x][1].xyz);
}";

pub fn all() -> Vec<Trial> {
    trials![gpu_shader_matches_the_library]
}

fn gpu_shader_matches_the_library() -> Outcome {
    let gpu = support::gpu()?;
    let (sky, mut random) = (patchy(33), fastrand::Rng::with_seed(7));
    let tables = tabulate(Way::Cpu, &sky, None);
    let row = |(_, d, _): (_, shbake::glam::DVec3, _)| {
        [[random.f32(), random.f32(), 0.0, 0.0], d.as_vec3().extend(0.0).into()]
    };
    let inputs: Vec<[[f32; 4]; 2]> = sky.each().map(row).take(34 * 64).collect();

    let shader = [SamplingTables::WGSL, KERNEL].concat();
    let outputs = gpu.run(&shader, &inputs, &[&tables.to_bytes()], 34);
    for ([numbers, direction], [drawn, looked_up]) in inputs.into_iter().zip(outputs) {
        let (expected, pdf) = tables.sample([numbers[0], numbers[1]]);
        assert!(Vec3::from_slice(&drawn).distance(expected) < 1e-4, "{drawn:?}, not {expected}");
        assert!((drawn[3] - pdf).abs() <= 1e-3 * pdf);
        let pdf = tables.pdf(Vec3::from_slice(&direction));
        assert!((looked_up[3] - pdf).abs() <= 1e-3 * pdf, "{looked_up:?}, not {pdf}");
    }
    Ok(())
}
