//! Whole Radiance files: headers, orientations and the three codings of a scan line.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| shbake_fuzz::bake_file(&[b"#?"], file));
