//! DWA blocks: the rules, all four sections and the cosine transform.

#![no_main]

use shbake_fuzz::read::exr::codec::Compression;

libfuzzer_sys::fuzz_target!(|input: &[u8]| shbake_fuzz::decode_block(Compression::Dwaa, input));
