// Reduces a tile's extremes and light across the workgroup, and adds its weights to a histogram.

struct Bins {
    first_key: u32,
    shift: u32,
}

@group(0) @binding(4) var<uniform> bins: Bins;
// One for each row of the map. A tile writes that of its first row.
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
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    let tile = tiles[invocation.group.x];
    var own = identity();
    for (var quad = thread.index; quad < map.quads; quad += WORKGROUP_SIZE) {
        // Neighbours in one bin share an atomic, which flat maps need. 32 weights fit a word.
        var bin = 0u;
        var weight = 0u;
        for (var row = 0u; row < tile.rows; row++) {
            let y = tile.first_row + row;
            let texels = load_quad(tile, row, quad);
            let luminance = luminances(texels.r, texels.g, texels.b);
            let solid_angle = quad_patches(quad, y).solid_angle;
            for (var lane = 0u; lane < 4u; lane++) {
                let x = 4u * quad + lane;
                if !is_in_map(x, y) {
                    continue;
                }
                let key = bitcast<u32>(luminance[lane]);
                let light = luminance[lane] * solid_angle[lane];
                own = combine(own, Element(~key, ~(key - 1u), key, ~(y * map.width + x), light));
                let place = (key - bins.first_key) >> bins.shift;
                if place != bin {
                    add_to_bin(bin, weight);
                    bin = place;
                    weight = 0u;
                }
                weight += weight_of(solid_angle[lane]);
            }
        }
        add_to_bin(bin, weight);
    }
    let total = workgroup_reduce(thread, own);
    if thread.index == 0u {
        partials[tile.first_row] = total;
    }
}
