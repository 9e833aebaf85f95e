// Convolves a tree of light with lobes: a workgroup for each tile, and a thread for each texel. The threads
// fetch a node each, and then all weigh them all. `src/kernels/prefilter/mod.rs` explains the method.

#import <sink> // store_result
#import kernels/prefilter/lists
#const TILE

const THREADS = TILE * TILE;

struct LobeTiles {
    size: u32,
    alpha: f32,
    scale: f32,
    squares_across: u32,
    first_tile: u32,
    first_walk: u32,
}

@group(0) @binding(0) var<uniform> tree: TreeShape;
@group(0) @binding(1) var<uniform> first_tile: u32;
@group(0) @binding(2) var<storage, read> floor_sum: vec4<f32>;
@group(0) @binding(3) var<storage, read> lobes: array<LobeTiles>;
@group(0) @binding(4) var<storage, read> nodes: array<Node>;

// A node's centre, and its spread times the lobe's steepness.
var<workgroup> places: array<vec4<f32>, THREADS>;
var<workgroup> lights: array<vec3<f32>, THREADS>;

// At a chord r the lobe is (n·l)⁺ q², with n·l = 1 − r²/2 and q = 1 / (1 + s r²) for its steepness s.
// Light that lies about its centroid with a mean squared distance σ² gets q² + σ²/4 ∇²q² to second
// order. In the plane ∇²q² = 4 s q³ (4 − 6q), which gives the factor `extent`.
fn weight_of(place: vec4<f32>, normal: vec3<f32>, steepness: f32) -> f32 {
    let chord_squared = dot(normal - place.xyz, normal - place.xyz);
    let q = 1.0 / (1.0 + steepness * chord_squared);
    let extent = 1.0 + place.w * q * (4.0 - 6.0 * q);
    return saturate(1.0 - 0.5 * chord_squared) * q * q * extent;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) own: u32) {
    var index = 0u;
    while index + 1u < tree.lobe_count && lobes[index + 1u].first_tile <= first_tile + group.x {
        index++;
    }
    let lobe = lobes[index];
    let steepness = (1.0 - lobe.alpha * lobe.alpha) / (4.0 * lobe.alpha * lobe.alpha);
    let across = (lobe.size + TILE - 1u) / TILE;
    let number = first_tile + group.x - lobe.first_tile;
    let face = number / (across * across);
    let tile = vec2(number, number / across) % across;
    let walk = find_walk(lobe.first_walk, face, tile * lobe.squares_across / across, lobe.squares_across);
    let texel = tile * TILE + vec2(own % TILE, own / TILE);
    let normal = face_direction(face, texel_centre(texel, lobe.size, lobe.size));

    var sum = vec3(0.0);
    var node = nodes[node_at(walk, min(walk.start + own, walk.end - 1u))];
    for (var first = walk.start; first < walk.end; first += THREADS) {
        workgroupBarrier();
        places[own] = vec4(node.centre, node.spread * steepness);
        lights[own] = select(vec3(0.0), node.light, first + own < walk.end);
        workgroupBarrier();
        // The next ones are on their way while these are weighed.
        node = nodes[node_at(walk, min(first + THREADS + own, walk.end - 1u))];
        for (var eight = 0u; eight < min(THREADS, walk.end - first); eight += 8u) {
            #unroll
            for (var i = 0u; i < 8u; i++) {
                sum += lights[eight + i] * weight_of(places[eight + i], normal, steepness);
            }
        }
    }
    if all(texel < vec2(lobe.size)) {
        let at = texel + vec2(0u, face * lobe.size);
        store_result(index, at, group.x * THREADS + own, sum * lobe.scale + floor_sum.rgb / floor_sum.w);
    }
}
