//! The GPU primitives against plain serial twins, on both workgroup paths.

#[path = "../support/mod.rs"]
mod support;

mod compact;
mod limits;
mod misuse;
mod monoids;
mod reduce;
mod rig;
mod row_scan;
mod scan;
mod sort;

fn main() {
    support::run([
        rig::tests(),
        reduce::tests(),
        scan::tests(),
        compact::tests(),
        row_scan::tests(),
        sort::tests(),
        limits::tests(),
        misuse::tests(),
    ]);
}
