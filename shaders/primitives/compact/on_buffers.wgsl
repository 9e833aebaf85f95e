// Compaction from one buffer to another. The caller's `keep` has become `compact_keep`.

#import <item> // Item, compact_keep

@group(1) @binding(0) var<storage, read> compact_input: array<Item>;
@group(1) @binding(1) var<storage, read_write> compact_output: array<Item>;

fn keep(index: u32) -> bool {
    return compact_keep(compact_input[index]);
}

fn emit(index: u32, position: u32) {
    compact_output[position] = compact_input[index];
}
