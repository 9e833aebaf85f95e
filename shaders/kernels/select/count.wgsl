// Adds what one batch's compaction kept to the count of all, which never leaves the GPU.

@group(0) @binding(0) var<storage, read> kept: u32;
@group(0) @binding(1) var<storage, read_write> selected: u32;

@compute @workgroup_size(1)
fn main() {
    selected += kept;
}
