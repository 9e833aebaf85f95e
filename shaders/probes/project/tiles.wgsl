// A segmented reduction: each workgroup folds one tile of one probe. A tile is every job.tiles-th
// block of the probe, and a block has a place for each thread.

const BLOCK = vec2(16u, WORKGROUP_SIZE / 16u);

struct Tile {
    // Counted from job.first_probe.
    probe: u32,
    // The probe's places, across and down.
    size: vec2<u32>,
    blocks_across: u32,
    first_block: u32,
    // 0 in the spare workgroups of a folded grid.
    end_block: u32,
}

fn find_tile(thread: Thread, size: vec2<u32>) -> Tile {
    let probe = thread.group / job.tiles;
    let blocks = (size + BLOCK - 1u) / BLOCK;
    let end_block = select(0u, blocks.x * blocks.y, probe < job.probes);
    return Tile(probe, size, blocks.x, thread.group % job.tiles, end_block);
}

fn place_in_block(thread: Thread, tile: Tile, block: u32) -> vec2<u32> {
    let corner = vec2(block % tile.blocks_across, block / tile.blocks_across) * BLOCK;
    return corner + vec2(thread.index % BLOCK.x, thread.index / BLOCK.x);
}

fn finish_tile(thread: Thread, tile: Tile) {
    let total = workgroup_reduce(thread, sums_as_element());
    if job.tiles == 1u {
        write_probe(thread, tile.probe, total);
    } else if thread.index == 0u && tile.probe < job.probes {
        partials[thread.group] = total;
    }
}
