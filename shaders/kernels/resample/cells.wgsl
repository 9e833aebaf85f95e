// The cells of `src/kernels/resample/grid.rs`, as far as one slab of the map has their texels.

#import kernels/resample/grid
#import kernels/resample/source
#if !IS_PANORAMA
#import common/sphere/mapping
#endif
#if SMOOTHS
#import kernels/resample/smooth
#endif
#const LEAST_WEIGHT

// The first fine row of a row of cells, and how many it has.
fn fine_span(row: u32) -> vec2<u32> {
    let top = row % grid.rows_in_face * grid.block;
    return vec2(row / grid.rows_in_face * grid.face_height + top, min(grid.block, grid.face_height - top));
}

// The mean of RGB times the weight, and of the weight.
fn load_cell(column: u32, rows: vec2<u32>) -> vec4<f32> {
    let left = column * grid.block;
    let end = min(left + grid.block, grid.width);
    var sum = vec4(0.0);
    for (var y = rows.x; y < rows.x + rows.y; y++) {
        let row = fine_rows[y];
#if !SMOOTHS
        if row.slab != grid.slab {
            continue;
        }
#endif
        for (var x = left; x < end; x++) {
            var weight = row.weight;
#if !IS_PANORAMA
            if weight == 0.0 {
                weight = max(mapped_patch(vec2(x, y), grid.width, grid.texel_area).solid_angle * grid.weight_per_steradian, LEAST_WEIGHT);
            }
#endif
            let stored = clamp((x + grid.overhang) / grid.split, row.first_column, row.last_column);
#if SMOOTHS
            sum += vec4(load_smoothed(vec2(stored, row.tile)), f32(grid.slab == 0u)) * weight;
#else
            sum += vec4(load_from_row(row, stored), 1.0) * weight;
#endif
        }
    }
    return sum / f32((end - left) * rows.y);
}
