//! Texels in the order of their luminance: a histogram of all, and a sorted list of some.

/// A selection of more texels than this is given up. Its buffers fit wgpu's default limits.
pub(crate) const MOST_SELECTED: u32 = 1 << 22;

/// Bin `i` holds the `2^shift` keys from `first_key + (i << shift)` on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bins {
    pub first_key: u32,
    pub shift: u32,
}

impl Bins {
    pub const COUNT: usize = 1 << 16;

    /// Every key, in 256 bins to a stop.
    pub const ALL: Self = Self { first_key: 0, shift: 15 };

    /// The first and the last key of a bin.
    pub fn keys(self, bin: usize) -> [u32; 2] {
        let first = self.first_key + ((bin as u32) << self.shift);
        [first, first + ((1 << self.shift) - 1)]
    }
}

/// What one pass over every texel finds.
pub(crate) struct Survey {
    pub least: f32,
    /// The least luminance above zero. A black map has none.
    pub least_lit: Option<f32>,
    pub most: f32,
    /// The position of the first of the brightest texels.
    pub brightest: u32,
    /// ∫ luminance dω.
    pub light: f64,
    /// For each bin, the weight of the texels in it and in those below.
    pub cumulative: Vec<u64>,
}

/// An entry of a list that runs from bright to dark, and by position among equals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub key: u32,
    pub position: u32,
    /// The weight of this texel and all before it.
    pub weight_so_far: u64,
    /// ∫ luminance dω over this texel and all before it.
    pub light_so_far: f32,
}
