//! Whole AVIF files, and JPEG XL in its container.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| shbake_fuzz::bake_file(&[b"\0\0\0"], file));
