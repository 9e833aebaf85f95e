//! Prefiltered cubemaps, the BRDF table, and the files that hold them.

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

mod brdf;
mod commands;
mod convolution;
mod encodings;
mod filament;
mod loaders;

fn main() {
    support::run([
        brdf::all(),
        commands::all(),
        convolution::all(),
        encodings::all(),
        filament::all(),
        loaders::all(),
    ]);
}
