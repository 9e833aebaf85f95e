// Adds one slab's light to the texels of some patches: sixteen workgroups for each, and a thread for each texel.
//
// Within a row of cells, the part of a polygon that lies left of x = c has the area ∮ (c − x)⁺ dy. Each
// edge adds a parabola in c that goes on as a line, and the difference between two values of c is the
// area that the polygon covers of a cell. A vector's lanes are a texel's four corners or edges.

#import kernels/resample/cells
#const GRID_WIDTH

struct CubicPatch {
    // Column j has the coefficients of vʲ times 1, u, u² and u³.
    x: mat4x4<f32>,
    y: mat4x4<f32>,
    corner: vec2<u32>,
    size: vec2<u32>,
    first_cell: vec2<u32>,
    cells: vec2<u32>,
}

@group(0) @binding(2) var<storage, read> patches: array<CubicPatch>;
@group(0) @binding(3) var<storage, read_write> sums: array<vec4<f32>>;

fn cubic(terms: vec4<f32>, u: vec4<f32>) -> vec4<f32> {
    return ((terms.w * u + terms.z) * u + terms.y) * u + terms.x;
}

fn bicubic(terms: mat4x4<f32>, u: vec4<f32>, v: vec4<f32>) -> vec4<f32> {
    return ((cubic(terms[3], u) * v + cubic(terms[2], u)) * v + cubic(terms[1], u)) * v + cubic(terms[0], u);
}

// The first cell and the end of a texel's box along one axis.
fn box_of(corners: vec4<f32>, cells: u32) -> vec2<u32> {
    let low = min(min(corners.x, corners.y), min(corners.z, corners.w));
    let high = max(max(corners.x, corners.y), max(corners.z, corners.w));
    let first = min(u32(max(low, 0.0)), cells - 1u);
    return vec2(first, clamp(u32(ceil(max(high, 0.0))), first + 1u, cells));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) own: vec3<u32>) {
    let number = group.z * GRID_WIDTH + group.y;
    let texel = vec2(group.x % 4u, group.x / 4u) * 8u + own.xy;
    if number >= arrayLength(&patches) || any(texel >= patches[number].size) {
        return;
    }
    let piece = patches[number];
#if !SMOOTHS
    let last_rows = fine_span(piece.first_cell.y + piece.cells.y - 1u);
    if fine_rows[fine_span(piece.first_cell.y).x].slab > grid.slab || fine_rows[last_rows.x + last_rows.y - 1u].slab < grid.slab {
        return;
    }
#endif

    let u = f32(texel.x) + vec4(0.0, 1.0, 1.0, 0.0);
    let v = f32(texel.y) + vec4(0.0, 0.0, 1.0, 1.0);
    var x = bicubic(piece.x, u, v);
    var y = bicubic(piece.y, u, v);
#if IS_PANORAMA
    // As `Grid::by_area` has it.
    let row = floor(clamp(y, vec4(0.0), vec4(f32(piece.cells.y - 1u))));
    let at = (vec4<u32>(row) + piece.first_cell.y) * grid.block;
    y += vec4(fine_rows[at.x].bend, fine_rows[at.y].bend, fine_rows[at.z].bend, fine_rows[at.w].bend) * (y - row) * (y - row - 1.0);
#endif
    let columns = box_of(x, piece.cells.x);
    let rows = box_of(y, piece.cells.y);
    x -= f32(columns.x);
    y -= f32(rows.x);
    let dx = x.yzwx - x;
    let dy = y.yzwx - y;
    let runs = select(vec4(0.0), dx / dy, abs(dy) > vec4(1e-12));
    let curves = select(vec4(0.0), dy / (2.0 * abs(dx)), abs(dx) > vec4(1e-6));
    let noise = (abs(y.z - y.x) + abs(y.w - y.y)) * 1e-6 * f32(columns.y - columns.x);

    var sum = vec4(0.0);
    var is_covered = false;
    for (var j = 0u; j < rows.y - rows.x; j++) {
        let span = fine_span(piece.first_cell.y + rows.x + j);
        let start = clamp(y, vec4(f32(j)), vec4(f32(j + 1u)));
        let a = x + (start - y) * runs;
        let b = x + (start.yzwx - y) * runs;
        var before = 0.0;
        for (var i = 0u; i < columns.y - columns.x; i++) {
            let past = max(f32(i + 1u) - min(a, b), vec4(0.0));
            let within = min(past, abs(a - b));
            let left_of_c = dot(within * within, curves) + dot(past - within, start.yzwx - start);
            let covered = abs(left_of_c - before);
            before = left_of_c;
            // A texel can be too thin for its area to show, and then takes its last cell.
            let is_last = j + 1u == rows.y - rows.x && i + 1u == columns.y - columns.x;
            if covered > noise || (is_last && !is_covered) {
                is_covered = true;
                sum += load_cell(piece.first_cell.x + columns.x + i, span) * select(1.0, covered, covered > noise);
            }
        }
    }
    let place = piece.corner + texel;
    let index = place.y * grid.target_width + place.x;
    if !FROM_TEXTURE {
        sum += sums[index];
    }
    sums[index] = sum;
}
