// Turns scanned shares into a distribution: a step for each lit cell, and the rest by share.

#const CDF_STEPS

@group(0) @binding(0) var<uniform> width: u32;
@group(0) @binding(1) var<storage, read> so_far: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read_write> cumulative: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= width {
        return;
    }
    let own = so_far[id.y * width + id.x];
    let whole = so_far[id.y * width + width - 1u];
    let spare = CDF_STEPS - whole.y;
    let by_share = min(u32(f32(own.x) * (f32(spare) / f32(whole.x))), spare);
    let steps = select(by_share, spare, own.x == whole.x) + own.y;
    cumulative[id.y * width + id.x] = f32(steps) * (1.0 / f32(CDF_STEPS));
}
