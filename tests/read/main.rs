//! Every format and layout that can be read, against one scene whose coefficients are known.
//! OpenEXR's own variety is in `tests/exr`.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code)]
#[path = "../bake/backends.rs"]
mod backends;
#[allow(dead_code)]
#[path = "../bake/command.rs"]
mod command;
#[allow(dead_code)]
#[path = "../bake/maps.rs"]
mod maps;

mod color;
mod containers;
mod damage;
mod faces;
mod images;
mod radiance;
mod same_light;
mod samples;
#[allow(dead_code)]
mod scene;

fn main() {
    support::run([color::all(), damage::all(), faces::all(), radiance::all(), same_light::all()]);
}
