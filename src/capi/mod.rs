//! The C API, over the library's public one. `scripts/header` turns these files and their comments
//! into `include/shbake.h`, which opens with the rules that every function's safety rests on.

mod arguments;
mod bake;
mod job_options;
mod jobs;
mod lighting;
mod options;
mod result;
mod status;
mod watch;

use std::ffi::c_char;

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn shbake_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
