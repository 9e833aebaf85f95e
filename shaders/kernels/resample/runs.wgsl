// Adds one slab's light to runs of cells, whose areas the host has listed. A thread for each run.

#import kernels/resample/cells
#const GRID_WIDTH

struct CellRun {
    first_cell: vec2<u32>,
    first_area: u32,
    count: u32,
}

@group(0) @binding(2) var<storage, read> runs: array<CellRun>;
@group(0) @binding(3) var<storage, read> areas: array<f32>;
@group(0) @binding(4) var<storage, read_write> run_sums: array<vec4<f32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let number = id.y * GRID_WIDTH * 64u + id.x;
    if number >= arrayLength(&runs) {
        return;
    }
    let run = runs[number];
    let rows = fine_span(run.first_cell.y);
    var sum = vec4(0.0);
    for (var i = 0u; i < run.count; i++) {
        sum += load_cell(run.first_cell.x + i, rows) * areas[run.first_area + i];
    }
    if !FROM_TEXTURE {
        sum += run_sums[number];
    }
    run_sums[number] = sum;
}
