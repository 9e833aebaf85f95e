// The texels that are resampled: one slab of a map, or all of a caller's texture.

#import kernels/resample/grid
#const FROM_TEXTURE

#if FROM_TEXTURE
#import common/texture/sunless

fn source_width() -> u32 {
    return shape.size.x;
}

fn load_from_row(row: FineRow, x: u32) -> vec3<f32> {
    return load_sunless(vec2(x, row.row_in_tile % shape.size.y), row.row_in_tile / shape.size.y);
}
#else
#import common/texels

fn source_width() -> u32 {
    return map.width;
}

fn load_from_row(row: FineRow, x: u32) -> vec3<f32> {
    return load_from_tile(tiles[row.tile], row.row_in_tile, x);
}
#endif
