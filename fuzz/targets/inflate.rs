//! Raw deflate streams. Whatever `miniz_oxide` inflates must give the same bytes here.

#![no_main]

use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::{TINFLStatus, core::decompress};
use shbake_fuzz::read::exr::codec::Inflate;

libfuzzer_sys::fuzz_target!(|stream: &[u8]| {
    let mut expected = vec![0; 1 << 16];
    let flags = TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    let (status, used, length) =
        decompress(&mut Default::default(), stream, &mut expected, 0, flags);
    let valid = status == TINFLStatus::Done;
    expected.truncate(length + if valid { 0 } else { 300 });

    let checksum = simd_adler32::adler32(&expected.as_slice()).to_be_bytes();
    let packed =
        [&[0x78, 0x9c][..], if valid { &stream[..used] } else { stream }, &checksum].concat();
    let mut actual = vec![0; expected.len()];
    let result = Inflate::default().decode(&packed, &mut actual);
    assert!(!valid || (result.is_ok() && actual == expected), "{result:?}");
});
