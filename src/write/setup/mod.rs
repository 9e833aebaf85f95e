//! Scripts and scenes that load a baked folder into an engine.
//!
//! The scripts are the files of `loaders/`, with a bake's values in place of the lines that they mark. The only
//! texts of a user's that get into any of them are a class's name, which is letters and digits, and a
//! percent-encoded file name.

mod blender;
mod gltf;
mod godot;
mod three;
mod unity;

pub(crate) use self::three::grid_loader;
use super::manifest::{Manifest, TextureEntry};
use super::source::symbol;
use super::{Engine, ExportedLight, Format};

/// What there is to load.
pub(crate) struct Scene<'a> {
    pub name: &'a str,
    pub manifest: &'a Manifest,
    /// Three bands of the harmonics, divided by the manifest's intensity.
    pub rows: &'a [[f32; 3]],
    pub suns: &'a [ExportedLight],
}

type Writer = fn(&Scene<'_>) -> String;

fn writers(engine: Engine, name: &str) -> Vec<(String, Writer)> {
    let named = |extension: &str, writer: Writer| (format!("environment.{extension}"), writer);
    match engine {
        Engine::Three => vec![named("js", three::module), named("d.ts", three::types)],
        Engine::Blender => vec![named("py", blender::script)],
        Engine::Godot => vec![named("tscn", godot::scene)],
        Engine::Gltf => vec![named("gltf", gltf::asset)],
        // Unity finds a component by the name of its file.
        Engine::Unity => vec![(class_name(name) + ".cs", unity::script)],
        _ => Vec::new(),
    }
}

pub(crate) fn names(engine: Engine, name: &str) -> impl Iterator<Item = String> {
    writers(engine, name).into_iter().map(|(file, _)| file)
}

pub(crate) fn files(engine: Engine, scene: &Scene<'_>) -> Vec<(String, String)> {
    writers(engine, scene.name).into_iter().map(|(file, write)| (file, write(scene))).collect()
}

pub(crate) fn class_name(name: &str) -> String {
    symbol::derive(name, Format::CSharp) + "Environment"
}

/// Of a sun in a scene.
fn node_name(index: usize) -> String {
    symbol::pascal_case(&super::exported::sun_name(index))
}

/// The file of a texture that has one.
fn file_of(texture: &Option<TextureEntry>) -> Option<&str> {
    Some(texture.as_ref()?.files.first()?)
}

/// A script with these lines in place of those from `<baked>` to `</baked>`, indented as those are.
fn filled(script: &str, baked: &str) -> String {
    let mut lines = script.lines();
    let mut text = Vec::from_iter(
        lines.by_ref().take_while(|line| !line.ends_with("<baked>")).map(String::from),
    );
    let end = lines.find(|line| line.ends_with("</baked>")).expect("the script marks its values");
    let indent = &end[..end.len() - end.trim_start().len()];
    text.extend(baked.lines().map(|line| format!("{indent}{line}")).chain(lines.map(String::from)));
    text.join("\n") + "\n"
}
