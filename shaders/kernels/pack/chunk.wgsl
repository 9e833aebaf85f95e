// Some strips of an image, in blocks of 4 × 4 texels. Every strip has the room of a whole one.

#import common/sphere/patch
#import kernels/pack/tally

struct Chunk {
    colors: mat3x3<f32>,
    half_stops: i32,
    recolors: u32,
    gain: f32,
    largest: f32,
    packing: u32,
    kind: u32,
    mean_area: f32,
    width: u32,
    face_height: u32,
    strip_rows: u32,
    strip_words: u32,
    first_strip: u32,
}

struct BlockPlace {
    // Among the chunk's blocks, and among its strips.
    number: u32,
    strip: u32,
    // Its first texel within the strip, and the strip's first row within the face.
    corner: vec2<u32>,
    top: u32,
    // Less than 4 at the image's edges, and 0 beyond them.
    size: vec2<u32>,
}

@group(0) @binding(0) var<uniform> chunk: Chunk;
@group(0) @binding(1) var<storage, read_write> sums: array<vec4<f32>>;
@group(0) @binding(2) var<storage, read_write> tallies: array<Element>;
@group(0) @binding(3) var<storage, read_write> words: array<u32>;

fn blocks_across() -> u32 {
    return (chunk.width + 3u) / 4u;
}

fn place_of(block: vec2<u32>) -> BlockPlace {
    let down = (chunk.strip_rows + 3u) / 4u;
    let strip = block.y / down;
    let top = (chunk.first_strip + strip) % ((chunk.face_height + chunk.strip_rows - 1u) / chunk.strip_rows) * chunk.strip_rows;
    let corner = 4u * vec2(block.x, block.y % down);
    let end = vec2(chunk.width, min(chunk.strip_rows, chunk.face_height - top));
    return BlockPlace(block.y * blocks_across() + block.x, strip, corner, top, min(corner + 4u, end) - min(corner, end));
}

fn sum_index(place: BlockPlace, texel: vec2<u32>) -> u32 {
    return (place.strip * chunk.strip_rows + place.corner.y + texel.y) * chunk.width + place.corner.x + texel.x;
}

// Roughly, as in `Packer::areas`.
fn solid_angle_at(place: BlockPlace, texel: vec2<u32>) -> f32 {
    let point = (vec2<f32>(place.corner + texel + vec2(0u, place.top)) * 2.0 + 1.0) / vec2(f32(chunk.width), f32(chunk.face_height)) - 1.0;
    let inverse_distance = inverseSqrt(1.0 + dot(point, point));
    let on_cube = inverse_distance * inverse_distance * inverse_distance * (6.0 / PI);
    let on_panorama = 2.0 * PI * (1.0 - point.y * point.y) / (4.0 + point.y * point.y);
    return chunk.mean_area * select(select(1.0, on_cube, chunk.kind == 1u), on_panorama, chunk.kind == 0u);
}
