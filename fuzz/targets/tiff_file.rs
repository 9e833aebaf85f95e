//! Whole TIFF files: tags, strips and tiles, and the compressions that shbake decodes itself.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| shbake_fuzz::bake_file(&[b"II", b"MM"], file));
