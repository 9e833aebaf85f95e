//! Every test of the public API and of the command, in one program so that it is built once.

// Without the default features, part of it has no use.
#[cfg_attr(not(all(feature = "cli", feature = "gpu")), allow(dead_code, unused))]
mod support;

mod slow;

#[cfg(feature = "cli")]
mod bake;
#[cfg(feature = "cli")]
mod convert;
#[cfg(feature = "cli")]
mod embed;
#[cfg(feature = "cli")]
mod engines;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod exr;
#[cfg(feature = "cli")]
mod ibl;
#[cfg(feature = "cli")]
mod level;
#[cfg(feature = "cli")]
mod lights;
#[cfg(feature = "gpu")]
mod primitives;
#[cfg(feature = "gpu")]
mod probes;
#[cfg(feature = "cli")]
mod project;
#[cfg(feature = "cli")]
mod read;
#[cfg(feature = "cli")]
mod release;
#[cfg(feature = "cli")]
mod systems;

fn main() {
    support::run(slow::mark(support::joined([
        #[cfg(feature = "cli")]
        support::joined([
            bake::all(),
            convert::all(),
            embed::all(),
            engines::all(),
            export::all(),
            exr::all(),
            ibl::all(),
            level::all(),
            lights::all(),
            project::all(),
            read::all(),
            release::all(),
            systems::all(),
        ]),
        #[cfg(feature = "gpu")]
        support::joined([primitives::all(), probes::all()]),
    ])));
}
