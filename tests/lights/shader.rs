//! The WGSL that samples the tables, run on the file as it is written.

use shbake::glam::Vec3;
use shbake::gpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use shbake::gpu::wgpu::{self, BufferUsages};
use shbake::lights::SamplingTables;

use super::tables::{patchy, tabulate};
use crate::support::backends::Way;
use crate::support::{self, Outcome, Trial, trials};

const KERNEL: &str = "
@group(0) @binding(0) var<storage, read> environment_tables: EnvironmentTables;
@group(0) @binding(1) var<storage, read_write> rows: array<array<vec4<f32>, 2>>;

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
    let (device, queue) = support::gpu().map(|gpu| (&gpu.device, &gpu.queue))?;
    let (sky, mut random) = (patchy(33), fastrand::Rng::with_seed(7));
    let tables = tabulate(Way::Cpu, &sky, None);
    let row = |(_, d, _): (_, shbake::glam::DVec3, _)| {
        [[random.f32(), random.f32(), 0.0, 0.0], d.as_vec3().extend(0.0).into()]
    };
    let inputs: Vec<[[f32; 4]; 2]> = sky.each().map(row).take(34 * 64).collect();

    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let file = buffer(&tables.to_bytes(), BufferUsages::STORAGE);
    let rows =
        buffer(bytemuck::cast_slice(&inputs), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let results =
        buffer(bytemuck::cast_slice(&inputs), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let source = wgpu::ShaderSource::Wgsl([SamplingTables::WGSL, KERNEL].concat().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let entries = [(0, &file), (1, &rows)].map(|(binding, buffer)| wgpu::BindGroupEntry {
        binding,
        resource: buffer.as_entire_binding(),
    });
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(34, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&rows, 0, &results, 0, rows.size());
    let _ = queue.submit([encoder.finish()]);
    results.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

    let outputs: Vec<[[f32; 4]; 2]> =
        bytemuck::pod_collect_to_vec(&results.get_mapped_range(..).unwrap());
    for ([numbers, direction], [drawn, looked_up]) in inputs.into_iter().zip(outputs) {
        let (expected, pdf) = tables.sample([numbers[0], numbers[1]]);
        assert!(Vec3::from_slice(&drawn).distance(expected) < 1e-4, "{drawn:?}, not {expected}");
        assert!((drawn[3] - pdf).abs() <= 1e-3 * pdf);
        let pdf = tables.pdf(Vec3::from_slice(&direction));
        assert!((looked_up[3] - pdf).abs() <= 1e-3 * pdf, "{looked_up:?}, not {pdf}");
    }
    Ok(())
}
