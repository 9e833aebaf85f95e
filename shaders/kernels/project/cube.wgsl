// Three bands of a cube whose faces are all at hand. A thread takes a texel of each face at once, as
// the six share a solid angle and lie in opposite pairs.

#import kernels/project/from_texture
#import common/sphere/cube
#import kernels/project/sums
// Whether all faces are large enough for the series, which frees registers for more threads.
#const LARGE_FACES

// A place for each thread.
const BLOCK = vec2(16u, WORKGROUP_SIZE / 16u);

// A tile is every job.tiles-th block, so that all workgroups move through memory together.
fn add_cube(thread: Thread, tile: ProbeTile) {
    let blocks = (vec2(job.width) + BLOCK - 1u) / BLOCK;
    let in_block = vec2(thread.index % BLOCK.x, thread.index / BLOCK.x);
    let step = vec2(job.tiles % blocks.x, job.tiles / blocks.x);
    var block = vec2(tile.number % blocks.x, tile.number / blocks.x);
    while tile.exists && block.y < blocks.y {
        add_six_texels(tile.probe, block * BLOCK + in_block);
        block += step;
        if block.x >= blocks.x {
            block = vec2(block.x - blocks.x, block.y + 1u);
        }
    }
}

// A place past the face's edge gets no weight. A branch in its place is measurably slower.
fn add_six_texels(probe: u32, place: vec2<u32>) {
    let size = job.width;
    let at = min(place, vec2(size - 1u));
    let mirrored = size - 1u - at;
    let plus_x = load_face(probe, at, 0u);
    let minus_x = load_face(probe, vec2(at.x, mirrored.y), 1u);
    let plus_y = load_face(probe, at, 2u);
    let minus_y = load_face(probe, vec2(mirrored.x, at.y), 3u);
    let plus_z = load_face(probe, at, 4u);
    let minus_z = load_face(probe, vec2(at.x, mirrored.y), 5u);
    let centre = texel_centre(at, size, size);
    let covered = select(texel_solid_angle(centre, size), small_texel_solid_angle(centre, size), LARGE_FACES);
    let solid_angle = select(0.0, covered, all(at == place));
    add_light(plus_x + minus_x, plus_x - minus_x, face_direction(0u, centre), solid_angle);
    add_light(plus_y + minus_y, plus_y - minus_y, face_direction(2u, centre), solid_angle);
    add_light(plus_z + minus_z, plus_z - minus_z, face_direction(4u, centre), solid_angle);
}
