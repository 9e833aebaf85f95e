//! A game whose ambient light was baked by its build script. It does not link shbake.

include!(concat!(env!("OUT_DIR"), "/sky.rs"));

fn main() {
    for [red, green, blue] in SKY {
        println!("{red} {green} {blue}");
    }
}
