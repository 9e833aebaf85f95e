// A workgroup reduces one row's extremes and light, and adds its weights to a histogram.

#import common/meter
#import common/texels
#import primitives/workgroup/operations // Over survey/extremes.wgsl

struct Bins {
    first_key: u32,
    shift: u32,
}

@group(0) @binding(4) var<uniform> bins: Bins;
// One for each row of the map.
@group(0) @binding(5) var<storage, read_write> partials: array<Element>;
// A low and a high word for each bin.
@group(0) @binding(6) var<storage, read_write> histogram: array<atomic<u32>>;

fn add_to_bin(bin: u32, weight: u32) {
    if bin < arrayLength(&histogram) / 2u && weight != 0u {
        if atomicAdd(&histogram[2u * bin], weight) + weight < weight {
            atomicAdd(&histogram[2u * bin + 1u], 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let tile = tiles[group.id.x];
    let row = group.id.y;
    if row >= tile.rows {
        return;
    }
    var own = identity();
    // Texels that follow one another into a bin share an atomic, which flat maps need.
    var bin = 0u;
    var weight = 0u;
    for (var at = vec2(thread.index, tile.first_row + row); at.x < map.width; at.x += WORKGROUP_SIZE) {
        if !is_in_map(at) {
            continue;
        }
        let luminance = luminance_of(load_from_tile(tile, row, at.x));
        let solid_angle = patch_at(at).solid_angle;
        let key = bitcast<u32>(luminance);
        let position = at.y * map.width + at.x;
        own = combine(own, Element(~key, ~(key - 1u), key, ~position, luminance * solid_angle));
        let place = (key - bins.first_key) >> bins.shift;
        if place != bin || weight >= 1u << 31u {
            add_to_bin(bin, weight);
            bin = place;
            weight = 0u;
        }
        weight += weight_of(solid_angle);
    }
    add_to_bin(bin, weight);
    let total = workgroup_reduce(group, thread, own);
    if thread.index == 0u {
        partials[tile.first_row + row] = total;
    }
}
