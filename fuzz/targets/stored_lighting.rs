//! `.sh9` files and shbake's JSON.

#![no_main]

use shbake::Lighting;
use shbake::write::{Export, Format};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(lighting) = Lighting::from_sh9(file)
        && let Ok(again) = Export::new(Format::Sh9).to_bytes(&lighting)
    {
        assert_eq!(Lighting::from_sh9(&again).unwrap().probes.len(), lighting.probes.len());
    }
});
