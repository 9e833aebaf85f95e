//! Bakes a sky into constants, and again whenever one of its files changes.

use std::env;
use std::path::Path;

use shbake::write::{Engine, Export, Format, Output, Replace};
use shbake::{BakeOptions, Baker, Environment, ReadOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sky = Environment::open("../../assets/sun_and_sky.exr", &ReadOptions::default())?;
    for file in sky.files() {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    let baked = Baker::default().bake(&sky, &BakeOptions::default())?;
    for warning in &baked.report.warnings {
        println!("cargo::warning={warning}");
    }
    let export = Export::new(Format::Rust).convention(Engine::Bevy).symbol("SKY");
    let output = Output::prepare(Path::new(&env::var("OUT_DIR")?).join("sky.rs"), Replace::NoImage)?;
    output.write(&export.to_bytes(&baked.lighting)?)?;
    Ok(())
}
