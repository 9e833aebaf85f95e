//! shbake as other projects use it: from C and C++, from other crates, and from build systems.
//!
//! The tests named `c_api` and `crates` build the library again, which takes minutes the first
//! time. `cargo test -- --skip c_api --skip crates` leaves them out.

#[path = "../support/mod.rs"]
mod support;

mod build_systems;
mod c_api;
mod crates;
mod tools;

fn main() {
    support::run([build_systems::tests(), c_api::tests(), crates::tests()]);
}
