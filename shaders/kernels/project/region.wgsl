// A workgroup's share of a probe. Its threads stand in a block, and each walks down its own columns.

#import primitives/workgroup/thread
#const BLOCK_WIDTH

const BLOCK = vec2(BLOCK_WIDTH, WORKGROUP_SIZE / BLOCK_WIDTH);

struct Region {
    // What the source needs to find the region's texels again.
    origin: u32,
    // Of the whole image, or of one face where a cube's are read together.
    size: vec2<u32>,
    // The first column and row, and those after the last.
    start: vec2<u32>,
    end: vec2<u32>,
}

fn place_in_block(thread: Thread) -> vec2<u32> {
    return vec2(thread.index % BLOCK.x, thread.index / BLOCK.x);
}
