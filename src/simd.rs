//! Run-time choice of the vector instructions. No result depends on it.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};
use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};

/// Vectors have so many lanes at every level, so that sums are grouped alike.
pub(crate) const LANES: usize = 16;

/// The best level that the processor has, or the lower one that `SHBAKE_SIMD` names.
pub(crate) fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let best = Level::new();
        let named = match std::env::var("SHBAKE_SIMD").as_deref() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Ok("sse2") => best.as_sse2().map(Level::Sse2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Ok("sse4.2") => best.as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Ok("avx2") => best.as_avx2().map(Level::Avx2),
            _ => None,
        };
        named.unwrap_or(best)
    });
    *LEVEL
}

pub(crate) fn level_name() -> &'static str {
    match level() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => "sse2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => "sse4.2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => "avx2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => "avx512",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "neon",
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Level::WasmSimd128(_) => "simd128",
        #[allow(unreachable_patterns, reason = "some targets have no other level")]
        _ => "scalar",
    }
}

/// Compiles an expression once for each level and runs the chosen one: `vectorized!(simd => …)`.
/// Functions that it calls must be `#[inline(always)]` to share in that.
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!($crate::simd::level(), $simd => $body)
    };
}
pub(crate) use vectorized;

/// Exact. One instruction from AVX2 on.
#[inline(always)]
pub(crate) fn halves_to_floats<S: Simd>(simd: S, halves: &[u16; 8]) -> f32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return f16c::widen(avx2, bytemuck::cast(*halves)).simd_into(simd);
    }
    let mut floats = [0.0; 8];
    halves.reinterpret_cast::<f16>().convert_to_f32_slice(&mut floats);
    f32x8::load_array(simd, floats)
}

pub(crate) fn widen_halves(halves: &[u16], floats: &mut [f32]) {
    let ((eights, rest), (outputs, last)) = (halves.as_chunks(), floats.as_chunks_mut::<8>());
    vectorized!(simd => for (output, eight) in outputs.iter_mut().zip(eights) {
        *output = halves_to_floats(simd, eight).into();
    });
    rest.reinterpret_cast::<f16>().convert_to_f32_slice(last);
}

/// To the nearest half, and ties to even. One instruction from AVX2 on.
#[inline(always)]
pub(crate) fn floats_to_halves<S: Simd>(floats: f32x8<S>) -> [u16; 8] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = floats.simd.level().as_avx2() {
        return bytemuck::cast(f16c::narrow(avx2, floats.into()));
    }
    let mut halves = [0; 8];
    halves.reinterpret_cast_mut::<f16>().convert_from_f32_slice(floats.as_slice());
    halves
}

#[cfg(target_arch = "x86_64")]
mod f16c {
    use std::arch::x86_64::*;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn widen(avx2: Avx2, halves: __m128i) -> __m256 {
            _mm256_cvtph_ps(halves)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn narrow(avx2: Avx2, floats: __m256) -> __m128i {
            _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats)
        }
    );
}

/// `[a, b, c]` from an expression in the channel's number. Unlike a closure it is always inlined.
macro_rules! rgb {
    ($channel:ident => $value:expr) => {
        [
            {
                let $channel = 0;
                $value
            },
            {
                let $channel = 1;
                $value
            },
            {
                let $channel = 2;
                $value
            },
        ]
    };
}
pub(crate) use rgb;

/// To the nearest whole number, up to 2²². Not every SIMD level has an instruction for it.
#[inline(always)]
pub(crate) fn round<S: Simd>(value: fearless_simd::f32x16<S>) -> fearless_simd::f32x16<S> {
    value + 12_582_912.0 - 12_582_912.0
}
