// The split-sum table, a thread for each texel. `src/kernels/brdf/mod.rs` explains the quadrature.

struct TablePart {
    size: u32,
    first_row: u32,
}

@group(0) @binding(0) var<storage, read> points: array<vec4<f32>>;
// The directional albedo, and its part under Schlick's (1 − v·h)⁵.
@group(0) @binding(1) var<storage, read_write> table: array<vec2<f32>>;
@group(0) @binding(2) var<uniform> part: TablePart;

// The length of a unit vector with this cosine once its x and y are scaled by α. In these terms
// Smith's Λ is (length / cosine − 1) / 2.
fn stretched(cosine: f32, alpha: f32) -> f32 {
    return sqrt(alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= part.size {
        return;
    }
    let texel = vec2(id.x, part.first_row + id.y);
    let centre = (vec2<f32>(texel) + 0.5) / f32(part.size);
    let alpha = centre.y * centre.y;
    let v = vec3(sqrt(1.0 - centre.x * centre.x), 0.0, centre.x);
    let length_v = stretched(v.z, alpha);
    let view = vec3(alpha * v.x, 0.0, v.z) / length_v;
    var sum = vec2(0.0);
    for (var i = 0u; i < arrayLength(&points); i++) {
        let point = points[i];
        let height = (1.0 + view.z) * point.x;
        let z = height - view.z;
        let ring = sqrt(abs((1.0 - z) * (1.0 + z)));
        let h = normalize(vec3(alpha * (ring * point.yz + view.xy), height));
        let cos_l = max(2.0 * dot(v, h) * h.z - v.z, 0.0);
        // G₂/G₁ = (1 + Λ(v)) / (1 + Λ(v) + Λ(l)).
        let unmasked = cos_l * (v.z + length_v) / (cos_l * length_v + v.z * stretched(cos_l, alpha));
        let grazing = 1.0 - dot(v, h);
        sum += point.w * unmasked * vec2(1.0, (grazing * grazing) * (grazing * grazing) * grazing);
    }
    table[texel.y * part.size + texel.x] = sum;
}
