// The octahedral map. `src/sphere/octahedron.rs` derives the solid angles.

#import common/sphere/patch

// For a point of the map's lower right quarter.
fn on_octahedron(point: vec2<f32>) -> vec3<f32> {
    let y = 1.0 - point.x - point.y;
    return vec3(point.x + min(y, 0.0), y, point.y + min(y, 0.0));
}

fn octahedral_patch(at: vec2<u32>, size: u32) -> Patch {
    let centre = texel_centre(at, size, size);
    // No fold crosses a cell of an even grid, but along its diagonal. With at least four cells
    // across the map, the triangles are small enough for their series.
    let least = (size + 3u) / size;
    let cells = least + size * least % 2u;
    let side = 2.0 / f32(size * cells);
    var solid_angle = 0.0;
    for (var i = 0u; i < cells * cells; i++) {
        let cell = vec2(f32(i % cells), f32(i / cells)) + 0.5 - f32(cells) / 2.0;
        let corner = abs(centre + cell * side) - side / 2.0;
        let b = on_octahedron(corner + vec2(side, 0.0));
        let c = on_octahedron(corner + vec2(0.0, side));
        solid_angle += triangle_solid_angle(on_octahedron(corner), b, c, side * side)
            + triangle_solid_angle(on_octahedron(corner + side), b, c, side * side);
    }
    let signs = vec3(sign(centre.x), 1.0, sign(centre.y));
    return Patch(signs * normalize(on_octahedron(abs(centre))), solid_angle);
}
