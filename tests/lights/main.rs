//! Statistics, clamps, suns, median cuts and sampling tables, on both back ends.

#[path = "../support/mod.rs"]
mod support;

#[path = "../bake/backends.rs"]
#[allow(dead_code)]
mod backends;
#[path = "../bake/command.rs"]
#[allow(dead_code)]
mod command;
#[path = "../bake/maps.rs"]
#[allow(dead_code)]
mod maps;
#[path = "../bake/reference.rs"]
#[allow(dead_code)]
mod reference;
#[path = "../support/sky.rs"]
#[allow(dead_code)]
mod sky;

mod commands;
mod median_cut;
#[cfg(feature = "gpu")]
mod shader;
mod statistics;
mod sun;
mod tables;

fn main() {
    support::run([
        commands::all(),
        median_cut::all(),
        #[cfg(feature = "gpu")]
        shader::all(),
        statistics::all(),
        sun::all(),
        tables::all(),
    ]);
}
