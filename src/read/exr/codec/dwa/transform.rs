//! The inverse of the orthonormal cosine transform of eight values.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

/// Where each coefficient of a square comes in the stored order, which is JPEG's: along the
/// diagonals from the top left, up and down in turn.
pub const ZIGZAG: [[usize; 8]; 8] = {
    let mut order = [[0; 8]; 8];
    let (mut index, mut cell) = (0, 0usize);
    while index < 64 {
        let (diagonal, along) = (cell / 8, cell % 8);
        if along <= diagonal && diagonal - along < 8 {
            let y = if diagonal % 2 == 1 { along } else { diagonal - along };
            order[y][diagonal - y] = index;
            index += 1;
        }
        cell += 1;
    }
    order
};

/// ½·cos(kπ/16), with the π of 3.14159 that OpenEXR's decoder has. The true one would round a few
/// more texels to the other half.
const COSINES: [f32; 8] =
    [0.5, 0.49039266, 0.4619398, 0.41573495, 0.35355362, 0.27778545, 0.19134216, 0.097545706];

/// The even coefficients give what the two halves of the output share in mirror image, and the odd
/// ones what tells them apart.
#[inline(always)]
pub fn invert<S: Simd>(x: [f32x8<S>; 8]) -> [f32x8<S>; 8] {
    let [_, c1, c2, c3, c4, c5, c6, c7] = COSINES;
    let (outer, inner) = ((x[0] + x[4]) * c4, (x[0] - x[4]) * c4);
    let (outer_slope, inner_slope) = (x[2] * c2 + x[6] * c6, x[2] * c6 - x[6] * c2);
    let even = [outer + outer_slope, inner + inner_slope, inner - inner_slope, outer - outer_slope];
    let odd = [
        x[1] * c1 + x[3] * c3 + x[5] * c5 + x[7] * c7,
        x[1] * c3 - x[3] * c7 - x[5] * c1 - x[7] * c5,
        x[1] * c5 - x[3] * c1 + x[5] * c7 + x[7] * c3,
        x[1] * c7 - x[3] * c5 + x[5] * c3 - x[7] * c1,
    ];
    let mut values = x;
    for i in 0..4 {
        (values[i], values[7 - i]) = (even[i] + odd[i], even[i] - odd[i]);
    }
    values
}
