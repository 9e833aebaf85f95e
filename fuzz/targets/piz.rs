//! PIZ blocks: the list of values, Huffman codes and the wavelet.

#![no_main]

use shbake_fuzz::read::exr::codec::Compression;

libfuzzer_sys::fuzz_target!(|input: &[u8]| shbake_fuzz::decode_block(Compression::Piz, input));
