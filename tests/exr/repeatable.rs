//! The decoders' vector code gives the same bits at every width.

use exr::prelude::*;

use super::files::{coefficients, layer, save, shbake};
use crate::support::{self, Outcome, Trial};

pub fn all() -> Vec<Trial> {
    support::trials![simd_level_and_threads_change_nothing]
}

fn simd_level_and_threads_change_nothing() -> Outcome {
    let mut random = fastrand::Rng::with_seed(1);
    let noisy = |_, x, y| (1 + x * y) as f32 / 9000.0 * (random.f32() - 0.1);
    let mut image = Image::from_layer(layer((602, 301), &["R", "G", "B", "A"], noisy));
    for compression in [Compression::ZIP16, Compression::PIZ, Compression::DWAA(None)] {
        image.layer_data.encoding.compression = compression;
        let file = save(&image);
        let best = coefficients(&mut shbake(&file, &["--threads=1"]));
        for (level, threads) in [("sse2", "2"), ("sse4.2", "7"), ("avx2", "3")] {
            let mut command = shbake(&file, &["--threads", threads]);
            assert_eq!(
                coefficients(command.env("SHBAKE_SIMD", level)),
                best,
                "{compression}, {level}"
            );
        }
    }
    Ok(())
}
