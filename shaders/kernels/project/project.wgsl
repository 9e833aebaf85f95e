// The projection to spherical harmonics, of a file's bands and of a caller's textures alike. A
// workgroup adds up one region of one probe in registers, and reduces that to a partial.

#import <source> // from_bands.wgsl or from_texture.wgsl: find_region, load_texel, store_partial
#import kernels/project/sums

#if PANORAMAS
#import kernels/project/panorama

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_panoramas(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    add_panorama(thread, find_region(group));
    store_partial(group, thread, workgroup_reduce(group, thread, nine_coefficients()));
}
#endif

#if WHOLE_CUBES
#import kernels/project/cube

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_cubes(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    add_cube(thread, find_tile(group));
    store_partial(group, thread, workgroup_reduce(group, thread, nine_coefficients()));
}
#endif

#if TEXEL_BY_TEXEL
#import kernels/project/texel_by_texel

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_texels(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let coefficients = add_texels(thread, find_region(group), 9u * group.id.y);
    store_partial(group, thread, workgroup_reduce(group, thread, coefficients));
}
#endif
