//! OpenEXR files through the binary. The reader's own tests, texel by texel, are in `src/read/exr`.

#[path = "../support/mod.rs"]
mod support;

mod files;
mod limits;
mod meaning;
mod repeatable;

fn main() {
    support::run([limits::all(), meaning::all(), repeatable::all()]);
}
