//! An ES module for three.js, and its types.

use super::{Scene, file_of, filled};

pub(super) fn module(Scene { manifest, suns, .. }: &Scene<'_>) -> String {
    let files = [&manifest.specular, &manifest.skybox].map(file_of);
    // Bundlers find a file by just this expression.
    let [specular, skybox] = files.map(|file| {
        file.map_or("null".into(), |file| format!("new URL(\"./{file}\", import.meta.url)"))
    });
    let (loader, support) = match files.iter().flatten().any(|file| file.ends_with(".dds")) {
        true => ("DDSLoader", "() => new DDSLoader()"),
        false => ("KTX2Loader", "(renderer) => new KTX2Loader().detectSupport(renderer)"),
    };
    let suns = String::from_iter(suns.iter().map(|sun| {
        let (color, intensity, direction) = (sun.color, sun.intensity, sun.direction);
        format!("    {{ color: {color:?}, intensity: {intensity:?}, direction: {direction:?} }},\n")
    }));
    let intensity = manifest.intensity;
    let baked = format!(
        "import {{ {loader} }} from \"three/addons/loaders/{loader}.js\";

const loaderFor = {support};

export const baked = {{
  specular: {specular},
  skybox: {skybox},
  intensity: {intensity:?},
  suns: [
{suns}  ],
}};"
    );
    filled(include_str!("../../../loaders/three.js"), &baked)
        .replace("./three.js", "./environment.js")
}

pub(super) fn types(_: &Scene<'_>) -> String {
    include_str!("../../../loaders/three.d.ts").into()
}

/// The module that loads a volume of this name, and its types.
pub(crate) fn grid_loader(file_name: &str) -> [String; 2] {
    let in_url = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._".contains(&byte) {
        true => char::from(byte).into(),
        false => format!("%{byte:02X}"),
    };
    let name = String::from_iter(file_name.bytes().map(in_url));
    let baked = format!("const volume = new URL(\"./{name}\", import.meta.url);");
    let module = include_str!("../../../loaders/three-grid.js");
    let module = module.replace("./three-grid.js", &format!("./{name}.js"));
    [filled(&module, &baked), include_str!("../../../loaders/three-grid.d.ts").into()]
}
