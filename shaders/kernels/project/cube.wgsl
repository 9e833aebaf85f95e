// Three bands of a cube whose faces are all at hand. A thread takes a texel of each face at once, as
// the six share a solid angle and lie in opposite pairs.

#import <source> // load_face
#import common/sphere/cube
#import kernels/project/region
#import kernels/project/sums

fn add_cube(thread: Thread, region: Region) {
    let first = region.start + place_in_block(thread);
    for (var x = first.x; x < region.end.x; x += BLOCK.x) {
        for (var y = first.y; y < region.end.y; y += BLOCK.y) {
            add_six_texels(region, vec2(x, y));
        }
    }
}

fn add_six_texels(region: Region, at: vec2<u32>) {
    let size = region.size.x;
    let mirrored = size - 1u - at;
    let plus_x = load_face(region, at, 0u);
    let minus_x = load_face(region, vec2(at.x, mirrored.y), 1u);
    let plus_y = load_face(region, at, 2u);
    let minus_y = load_face(region, vec2(mirrored.x, at.y), 3u);
    let plus_z = load_face(region, at, 4u);
    let minus_z = load_face(region, vec2(at.x, mirrored.y), 5u);
    let centre = texel_centre(at, size, size);
    let solid_angle = texel_solid_angle(centre, size);
    add_light(plus_x + minus_x, plus_x - minus_x, face_direction(0u, centre), solid_angle);
    add_light(plus_y + minus_y, plus_y - minus_y, face_direction(2u, centre), solid_angle);
    add_light(plus_z + minus_z, plus_z - minus_z, face_direction(4u, centre), solid_angle);
}
