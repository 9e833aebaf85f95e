//! The blocks of every other compression, which the first byte chooses by its number in a header.

#![no_main]

use shbake_fuzz::read::exr::codec::Compression;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((&number, block)) = input.split_first()
        && let Ok(compression) = Compression::from_number(number)
        && !matches!(compression, Compression::Piz | Compression::Dwaa | Compression::Dwab)
    {
        shbake_fuzz::decode_block(compression, block);
    }
});
