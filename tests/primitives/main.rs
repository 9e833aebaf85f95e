//! The GPU primitives against plain serial twins, on both workgroup paths.

#[path = "../support/mod.rs"]
mod support;

mod monoids;
mod reduce;
mod rig;

fn main() {
    support::run([rig::tests(), reduce::tests()]);
}
