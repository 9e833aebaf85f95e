// A segmented reduction: each workgroup folds one tile of one probe. A tile is every job.tiles-th
// block of the probe, and a block has a place for each thread.

const BLOCK = vec2(16u, WORKGROUP_SIZE / 16u);

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_tiles(invocation: Invocation) {
    let thread = locate(invocation);
    let probe = thread.group / job.tiles;
    let size = vec2(select(job.width, panorama_stride(), job.kind == PANORAMAS), job.height);
    let blocks = (size + BLOCK - 1u) / BLOCK;
    let end = select(0u, blocks.x * blocks.y, probe < job.probes);
    let in_block = vec2(thread.index % BLOCK.x, thread.index / BLOCK.x);
    for (var block = thread.group % job.tiles; block < end; block += job.tiles) {
        let at = vec2(block % blocks.x, block / blocks.x) * BLOCK + in_block;
        if any(at >= size) {
            continue;
        }
        if job.kind == PANORAMAS {
            add_panorama_texels(at, job.first_probe + probe);
        } else {
            add_cube_texels(at, job.first_probe + probe);
        }
    }
    let total = workgroup_reduce(thread, sums_as_element());
    if job.tiles == 1u {
        write_probe(thread, probe, total);
    } else if thread.index == 0u && probe < job.probes {
        partials[thread.group] = total;
    }
}
