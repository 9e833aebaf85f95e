//! To do.

fn main() {}
