// Adds up the tiles of probes that have several. One workgroup a probe.

@compute @workgroup_size(WORKGROUP_SIZE)
fn join_tiles(invocation: Invocation) {
    let thread = locate(invocation);
    let tiles = select(0u, job.tiles, thread.group < job.probes);
    var total = identity();
    for (var tile = thread.index; tile < tiles; tile += WORKGROUP_SIZE) {
        total = combine(total, partials[thread.group * job.tiles + tile]);
    }
    write_probe(thread, thread.group, workgroup_reduce(thread, total));
}
