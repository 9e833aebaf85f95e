// A texel's patch in the map's own projection, which is any but the separable panorama.

#import common/sphere/cube
#import common/sphere/discs
#import common/sphere/octahedron

fn mapped_patch(at: vec2<u32>, size: u32, texel_area: f32) -> Patch {
#if PROJECTION == Cube
    return cube_patch(at, size);
#elif PROJECTION == EdgeCube
    return edge_cube_patch(at, size);
#elif PROJECTION == Angular
    return angular_patch(at, size, texel_area);
#elif PROJECTION == MirrorBall
    return mirror_ball_patch(at, size, texel_area);
#elif PROJECTION == Octahedral
    return octahedral_patch(at, size);
#endif
}
