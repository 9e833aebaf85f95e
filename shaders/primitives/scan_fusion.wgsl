// Enough of a scan to check a loader and a consumer by, before a tile's size is chosen.

@group(0) @binding(0) var<uniform> scan_extent: Extent;

fn scan_check_signatures(index: u32) {
    store(index, load(index), identity());
}
