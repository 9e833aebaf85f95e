// Decoupled look-back: a tile publishes its own total at once, adds up those of the tiles before
// it until one has published a total that includes all earlier ones, and then publishes such a
// total too. Not every GPU keeps a started workgroup running, so a tile that stays silent for
// LOOK_BACK_POLLS reads is recomputed from its input.
//
// Atomics are relaxed, so a status shares its word with the value that it vouches for.

#const LOOK_BACK_IGNORED

const STATUS_SILENT = 0u;
const STATUS_OWN = 1u << 30u;
const STATUS_INCLUSIVE = 2u << 30u;
const STATUS_MASK = 3u << 30u;

const LOOK_BACK_POLLS = 128u;

// For tests, the nearest LOOK_BACK_IGNORED tiles count as silent.
fn look_back_ignores(tile: u32, earlier: u32) -> bool {
    return LOOK_BACK_IGNORED != 0u && tile - earlier <= LOOK_BACK_IGNORED;
}
