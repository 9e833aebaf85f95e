// A workgroup's share of a probe. Its threads stand side by side, and each walks down its own columns.

struct Region {
    // What the source needs to find the region's texels again.
    origin: u32,
    // Of the whole image.
    size: vec2<u32>,
    // The first column and row, and those after the last.
    start: vec2<u32>,
    end: vec2<u32>,
}
