// Compaction as a scan of ones and zeros: the number of items kept before one is its position.

#import <filter> // keep, emit

@group(2) @binding(0) var<uniform> compact_kept_index: u32;
@group(2) @binding(1) var<storage, read_write> compact_kept: array<u32>;

fn load(index: u32) -> u32 {
    return u32(keep(index));
}

fn store(index: u32, kept: u32, position: u32) {
    if kept != 0u {
        emit(index, position);
    }
}

fn finish(total: u32) {
    compact_kept[compact_kept_index] = total;
}
