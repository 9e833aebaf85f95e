// A workgroup paints the suns out of one row, clamps it and paints its ground. `src/texels/edited.rs` is the twin.

#import common/meter
#import common/texels
#import common/hole
#import primitives/workgroup/operations // Over sums of two floats
#const MOST_HOLES

// So that rounding never blends a texel whose edge is the horizon.
const NARROWER = 0.95;

struct Changes {
    up: vec3<f32>,
    // No texel is taller than this angle. Negative without a ground.
    tallest: f32,
    ground: vec3<f32>,
    // Negative without a clamp.
    limit: f32,
    hole_count: u32,
    holes: array<PackedHole, MOST_HOLES>,
}

@group(0) @binding(4) var<uniform> changes: Changes;
// Where each tile goes.
@group(0) @binding(5) var<storage, read> places: array<Tile>;
@group(0) @binding(6) var<storage, read_write> floats: array<f32>;
// For each row of the map, the light that the clamp has kept and that which it has removed.
@group(0) @binding(7) var<storage, read_write> partials: array<Element>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let tile = tiles[group.id.x];
    let row = group.id.y;
    if row >= tile.rows {
        return;
    }
    let start = places[group.id.x].offset + 3u * row * map.width;
    var light = identity();
    for (var at = vec2(thread.index, tile.first_row + row); at.x < map.width; at.x += WORKGROUP_SIZE) {
        var rgb = vec3(0.0);
        if is_in_map(at) {
            let covered = patch_at(at);
            rgb = load_from_tile(tile, row, at.x);
            for (var i = 0u; i < changes.hole_count; i++) {
                let hole = changes.holes[i];
                rgb = select(rgb, hole.fill, is_in_hole(hole, covered.direction, luminance_of(rgb)));
            }
            if changes.limit >= 0.0 {
                let luminance = luminance_of(rgb);
                let kept = min(luminance, changes.limit);
                rgb *= select(f32(luminance > 0.0), kept / luminance, kept < luminance);
                light = combine(light, Element(kept * covered.solid_angle, (luminance - kept) * covered.solid_angle));
            }
            if changes.tallest >= 0.0 {
                let side = min(sqrt(covered.solid_angle), changes.tallest) * NARROWER;
                let below = saturate(0.5 - dot(covered.direction, changes.up) / max(side, 1e-30));
                rgb = rgb * (1.0 - below) + changes.ground * below;
            }
        }
        floats[start + at.x] = rgb.r;
        floats[start + at.x + map.width] = rgb.g;
        floats[start + at.x + 2u * map.width] = rgb.b;
    }
    let total = workgroup_reduce(group, thread, light);
    if thread.index == 0u {
        partials[tile.first_row + row] = total;
    }
}
