// The fine texels of `src/kernels/resample/smooth.rs`, which says how they trade light. They are never
// stored: each slab gives a texel what that takes from the slab's own rows.

#import kernels/resample/grid
#import kernels/resample/source
#if !IS_PANORAMA
#import common/sphere/cube_place
#import common/sphere/mapping
#endif

const NOWHERE = vec2(-1);

fn smooth_row(y: i32) -> FineRow {
    return fine_rows[grid.smooth_rows + u32(y)];
}

fn smooth_area(at: vec2<i32>) -> f32 {
#if IS_PANORAMA
    return smooth_row(at.y).weight;
#else
    return mapped_patch(vec2<u32>(at), grid.smooth_size.x, grid.smooth_texel_area).solid_angle;
#endif
}

fn coarse_value(at: vec2<i32>) -> vec3<f32> {
    let row = smooth_row(at.y);
    if row.slab != grid.slab {
        return vec3(0.0);
    }
    let x = clamp((u32(at.x) + grid.smooth_overhang) / grid.smooth_split, row.first_column, row.last_column);
    return load_from_row(row, x);
}

// The texel that a place on a face, or just off it, is.
fn neighbour(face: i32, at: vec2<i32>) -> vec2<i32> {
    let size = vec2<i32>(grid.smooth_size);
    let is_off = (at < vec2(0)) | (at >= size);
    let folded = select(2 * size - 1 - at, -1 - at, at < vec2(0));
#if IS_PANORAMA
    let across_pole = select(vec2((at.x + size.x / 2 + size.x) % size.x, folded.y), NOWHERE, source_width() % 2u == 1u);
    return select(vec2((at.x + size.x) % size.x, at.y), across_pole, is_off.y);
#elif PROJECTION == Octahedral
    let over_edge = select(size - 1 - at, folded, is_off);
    return select(over_edge, (at + size) % size, is_off.x == is_off.y);
#elif PROJECTION == Cube
    if is_off.x == is_off.y {
        return select(at + vec2(0, face * size.y), NOWHERE, is_off.x);
    }
    // The texel is as far from the edge on the next face as the place is off this one.
    let point = vec2<f32>(2 * at + 1 - size) / f32(size.x);
    let over_edge = max(abs(point.x), abs(point.y)) - 1.0;
    let d = on_face(u32(face), clamp(point, vec2(-1.0), vec2(1.0))) - on_face(u32(face), vec2(0.0)) * over_edge;
    let next = place_on_cube(d);
    return vec2<i32>((next.point + 1.0) * 0.5 * f32(size.x)) + vec2(0, i32(next.face) * size.y);
#else
    let offset = vec2<u32>(abs(2 * at + 1 - size));
    return select(at, NOWHERE, any(is_off) || dot(offset, offset) > u32(size.x) * u32(size.x));
#endif
}

fn load_smoothed(texel: vec2<u32>) -> vec3<f32> {
    let face = i32(texel.y / grid.smooth_size.y);
    let at = vec2(texel.x, texel.y % grid.smooth_size.y);
    let within = (at + grid.smooth_overhang) % grid.smooth_split;
    let from_side = min(within, grid.smooth_split - 1u - within);
    let to_mirror = select(vec2(1), vec2(-1), within == from_side) * vec2<i32>(2u * from_side + 1u);
    let weights = 0.5 - (vec2<f32>(from_side) + 0.5) / f32(grid.smooth_split);
    let area = max(smooth_area(vec2<i32>(texel)), 1e-30);
    var kept = 1.0;
    var taken = vec3(0.0);
    for (var i = 1; i < 4; i++) {
        let crosses = vec2(i & 1, i >> 1u);
        let other = neighbour(face, vec2<i32>(at) + crosses * to_mirror);
        if other.x >= 0 {
            let weight = select(1.0 - weights, weights, crosses == vec2(1));
            let share = weight.x * weight.y * saturate(smooth_area(other) / area);
            kept -= share;
            taken += coarse_value(other) * share;
        }
    }
    return coarse_value(vec2<i32>(texel)) * kept + taken;
}
