// The last dispatch of a pass, which proves that the pass ran to its end. `src/gpu/primitives/proof.rs`
// says why.

@group(0) @binding(0) var<storage, read> ticket: u32;
@group(0) @binding(1) var<storage, read_write> tally: u32;

@compute @workgroup_size(1)
fn main() {
    tally += ticket;
}
