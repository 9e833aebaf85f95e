//! `convert`, through the library and the real binary.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code)]
#[path = "../bake/command.rs"]
mod command;
#[allow(dead_code)]
#[path = "../bake/maps.rs"]
mod maps;
#[allow(dead_code)]
#[path = "../read/scene.rs"]
mod scene;

mod files;
mod filter;

fn main() {
    support::run([files::all(), filter::all()]);
}
