//! Tests.

#[path = "../support/mod.rs"]
mod support;

fn main() {
    support::run([]);
}
