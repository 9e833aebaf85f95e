// Enough of a scan to check a loader and a consumer by, before a tile's size is chosen.

#import <fusion> // load, store
#import primitives/level
#import primitives/workgroup/operations

fn scan_check_signatures(index: u32) {
    store(index, load(index), identity());
}
