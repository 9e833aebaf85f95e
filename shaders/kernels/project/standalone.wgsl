// Projects textures to nine spherical-harmonic coefficients a probe.
//
// Dispatch `project_cubes` or `project_panoramas` with (job.tiles, job.probes) workgroups. If
// job.tiles is above 1, then dispatch `join_tiles` with job.probes workgroups.

#import kernels/project/from_texture
#import kernels/project/project

// A whole reduction in one dispatch, with a workgroup for each probe.
@compute @workgroup_size(WORKGROUP_SIZE)
fn join_tiles(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let probe = number_in_grid(group);
    var total = identity();
    for (var tile = thread.index; tile < select(0u, job.tiles, probe < job.probes); tile += WORKGROUP_SIZE) {
        total = combine(total, partials[probe * job.tiles + tile]);
    }
    store_total(thread, probe, workgroup_reduce(group, thread, total));
}
