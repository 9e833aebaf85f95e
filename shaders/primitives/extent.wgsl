// The size of one dispatch. The grid comes first, so that it serves as indirect arguments.
struct Extent {
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    // A folded grid has a few more workgroups than this.
    groups: u32,
    // The items, of each segment where there are several.
    count: u32,
}
