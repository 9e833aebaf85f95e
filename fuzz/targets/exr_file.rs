//! Whole OpenEXR files: headers, layers, windows, tiles and chroma.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| shbake_fuzz::bake_file(&[b"v/1\x01"], file));
