// The cells that stand for the map, as seen from a square of results. `src/kernels/prefilter/lists.rs` lists
// them for one eighth of one face.

#import common/sphere/cube_place
#import kernels/prefilter/node
#const WALKED_FACE

@group(0) @binding(5) var<storage, read> lists: array<u32>;

struct Walk {
    // In `lists`.
    start: u32,
    end: u32,
    // From the square that was walked to the one that follows it.
    turn: mat3x3<f32>,
}

fn find_walk(first_walk: u32, face: u32, square: vec2<u32>, across: u32) -> Walk {
    let from_centre = vec2<i32>(2u * square + 1u) - i32(across);
    let folded = vec2<u32>(abs(from_centre)) / 2u;
    let column = max(folded.x, folded.y);
    let number = first_walk + column * (column + 1u) / 2u + min(folded.x, folded.y);
    let signs = select(vec2(1.0), vec2(-1.0), from_centre < vec2(0));
    let axes = face_axes(face);
    let right = axes[0] * signs.x;
    let down = axes[1] * signs.y;
    let swaps = folded.y > folded.x;
    let own = mat3x3(select(right, down, swaps), select(down, right, swaps), axes[2]);
    return Walk(lists[number], lists[number + 1u], own * transpose(face_axes(WALKED_FACE)));
}

// Cells' centres are multiples of a power of two, and the turn only swaps and negates, so all is exact.
fn node_at(walk: Walk, step: u32) -> u32 {
    let cell = lists[step];
    let across = 1u << (cell >> 28u);
    let half_side = bitcast<f32>((127u - (cell >> 28u)) << 23u);
    let centre = vec2<f32>(2u * (vec2(cell, cell >> 12u) & vec2(0xfffu)) + 1u) * half_side - 1.0;
    let place = place_on_cube(walk.turn * on_face((cell >> 24u) & 7u, centre));
    let at = vec2<u32>((place.point + 1.0) * 0.5 * f32(across));
    return node_index(across, at + vec2(0u, place.face * across));
}
