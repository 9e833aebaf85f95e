// Convolves a tree of light with lobes: a workgroup for each tile, and a thread for each texel.
// The walk depends on the tile alone, so its threads never diverge and load each node together.
// `src/kernels/prefilter/mod.rs` explains the method.

#import common/sphere/cube
#import kernels/prefilter/node
#const TILE

struct LobeTiles {
    size: u32,
    alpha: f32,
    scale: f32,
    roots_across: u32,
    first_tile: u32,
}

@group(0) @binding(0) var<uniform> tree: TreeShape;
@group(0) @binding(1) var<uniform> first_tile: u32;
@group(0) @binding(2) var<storage, read> floor_sum: vec4<f32>;
@group(0) @binding(3) var<storage, read> lobes: array<LobeTiles>;
@group(0) @binding(4) var<storage, read> nodes: array<Node>;
@group(0) @binding(5) var<storage, read_write> results: array<f32>;

var<private> lobe: LobeTiles;

// The direction of a point given in cells of a face, and the angle across a cell there.
fn locate(face: u32, across: u32, point: vec2<f32>) -> vec4<f32> {
    let side = 2.0 / f32(across);
    let p = point * side - 1.0;
    return vec4(on_face(face, p), side) * inverseSqrt(1.0 + dot(p, p));
}

// A node's light under the lobe.
//
// At a chord r the lobe is (n·l)⁺ q², with n·l = 1 − r²/2 and q = 1 / (1 + s r²) for its steepness s.
// Light that lies about its centroid with a mean squared distance σ² gets q² + σ²/4 ∇²q² to second
// order. In the plane ∇²q² = 4 s q³ (4 − 6q), which gives the factor `extent`.
fn weigh(node: Node, normal: vec3<f32>) -> vec3<f32> {
    let steepness = (1.0 - lobe.alpha * lobe.alpha) / (4.0 * lobe.alpha * lobe.alpha);
    let chord_squared = dot(normal - node.centre, normal - node.centre);
    let q = 1.0 / (1.0 + steepness * chord_squared);
    let extent = 1.0 + node.spread * steepness * q * (4.0 - 6.0 * q);
    return max(1.0 - 0.5 * chord_squared, 0.0) * q * q * extent * node.light;
}

// The sum over the cells that stand for one root, as seen from anywhere in the `tile`, which is a
// centre and a radius.
fn walk(root: u32, tile: vec4<f32>, normal: vec3<f32>) -> vec3<f32> {
    let bits = firstTrailingBit(lobe.roots_across);
    let face = root >> (2u * bits);
    var cell = vec2(root, root >> bits) & vec2(lobe.roots_across - 1u);
    var depth = 0u;
    var sum = vec3(0.0);
    loop {
        let across = lobe.roots_across << depth;
        let place = locate(face, across, vec2<f32>(cell) + 0.5);
        let away = distance(place.xyz, tile.xyz) - tile.w;
        if away - place.w <= sqrt(2.0) {
            let reach = vec2(2.0 * lobe.alpha, max(away, 0.0));
            if place.w * place.w > tree.opening * tree.opening * dot(reach, reach) && across < tree.leaves_across {
                cell *= 2u;
                depth++;
                continue;
            }
            sum += weigh(nodes[node_index(across, cell + vec2(0u, face * across))], normal);
        }
        // Up past every last child, then on to the next sibling.
        let up = min(countTrailingZeros(~(cell.x & cell.y)), depth);
        depth -= up;
        if depth == 0u {
            break;
        }
        cell >>= vec2(up);
        cell = vec2(cell.x ^ 1u, cell.y + (cell.x & 1u));
    }
    return sum;
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) own: vec3<u32>) {
    for (var i = 0u; i < tree.lobe_count && lobes[i].first_tile <= first_tile + group.x; i++) {
        lobe = lobes[i];
    }
    let across = (lobe.size + TILE - 1u) / TILE;
    let number = first_tile + group.x - lobe.first_tile;
    let face = number / (across * across);
    let first = vec2<f32>(vec2(number, number / across) % across * TILE) + 0.5;
    let last = f32(min(lobe.size, TILE) - 1u);
    let centre = locate(face, lobe.size, first + last / 2.0).xyz;
    var radius = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = vec2<f32>(vec2(corner & 1u, corner >> 1u)) * last;
        radius = max(radius, distance(locate(face, lobe.size, first + offset).xyz, centre));
    }

    let normal = locate(face, lobe.size, first + min(vec2<f32>(own.xy), vec2(last))).xyz;
    var sum = vec3(0.0);
    for (var root = 0u; root < 6u * lobe.roots_across * lobe.roots_across; root++) {
        sum += walk(root, vec4(centre, radius), normal);
    }
    sum = sum * lobe.scale + floor_sum.rgb / floor_sum.w;
    let at = 3u * ((group.x * TILE + own.y) * TILE + own.x);
    for (var channel = 0u; channel < 3u; channel++) {
        results[at + channel] = sum[channel];
    }
}
