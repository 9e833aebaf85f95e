// Sums a tile, which lies in one row of cells, into those cells: a thread for each.

struct Grid {
    side: u32,
    columns: u32,
}

@group(0) @binding(4) var<uniform> grid: Grid;
// For each tile and cell: ∫ RGB dω, then ∫ luminance × direction dω.
@group(0) @binding(5) var<storage, read_write> sums: array<array<f32, 6>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= grid.columns {
        return;
    }
    let tile = tiles[id.y];
    let first = id.x * grid.side;
    let end = min(first + grid.side, map.width);
    var rgb = vec3(0.0);
    var moment = vec3(0.0);
    for (var row = 0u; row < tile.rows; row++) {
        for (var quad = first / 4u; 4u * quad < end; quad++) {
            let texels = load_quad(tile, row, quad);
            let p = quad_patches(quad, tile.first_row + row);
            let in_cell = columns_of(quad) - first < vec4(end - first);
            let area = select(vec4(0.0), p.solid_angle, in_cell);
            let light = luminances(texels.r, texels.g, texels.b) * area;
            rgb += vec3(dot(texels.r, area), dot(texels.g, area), dot(texels.b, area));
            moment += vec3(dot(light, p.x), dot(light, p.y), dot(light, p.z));
        }
    }
    let at = id.y * grid.columns + id.x;
    for (var i = 0u; i < 3u; i++) {
        sums[at][i] = rgb[i];
        sums[at][i + 3u] = moment[i];
    }
}
