//! Whole DDS, KTX and `.env` files.

#![no_main]

const MAGICS: &[&[u8]] = &[b"DDS ", b"\xabKTX", b"\x86\x16"];

libfuzzer_sys::fuzz_target!(|file: &[u8]| shbake_fuzz::bake_file(MAGICS, file));
