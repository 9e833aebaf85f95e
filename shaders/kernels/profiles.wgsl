// Fused into the row scan: one level of a median cut. Each rectangle's rows run along its axis, so
// adding their prefixes up gives the share and the lit cells on the near side of every cut.

struct Walk {
    // From one cell of a row to the next: 1, or the grid's pitch for a rectangle on its side.
    step: u32,
    profile: u32,
}

@group(1) @binding(0) var<storage, read> shares: array<u32>;
@group(1) @binding(1) var<storage, read> walks: array<Walk>;
@group(1) @binding(2) var<storage, read_write> profiles: array<atomic<u32>>;

fn load(cell: Cell) -> Element {
    let share = shares[cell.index - cell.x + cell.x * walks[cell.rectangle].step];
    return Element(share, u32(share != 0u));
}

fn store(cell: Cell, value: Element, before: Element) {
    let at = 2u * (walks[cell.rectangle].profile + cell.x);
    atomicAdd(&profiles[at], before.x + value.x);
    atomicAdd(&profiles[at + 1u], before.y + value.y);
}
