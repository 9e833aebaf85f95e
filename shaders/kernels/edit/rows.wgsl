// A workgroup paints the sun out of one row and clamps it. `src/texels/edited.rs` is the twin.

#import common/meter
#import common/texels
#import primitives/workgroup/operations // Over sums of two floats

struct Changes {
    axis: vec3<f32>,
    // The squared chord from the axis to the hole's rim. Negative without a hole.
    reach: f32,
    fill: vec3<f32>,
    // Negative without a clamp.
    limit: f32,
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
            let chord = covered.direction - changes.axis;
            rgb = select(load_from_tile(tile, row, at.x), changes.fill, dot(chord, chord) <= changes.reach);
            if changes.limit >= 0.0 {
                let luminance = luminance_of(rgb);
                let kept = min(luminance, changes.limit);
                rgb *= select(f32(luminance > 0.0), kept / luminance, kept < luminance);
                light = combine(light, Element(kept * covered.solid_angle, (luminance - kept) * covered.solid_angle));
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
