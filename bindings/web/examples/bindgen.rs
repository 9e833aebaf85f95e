//! `bindgen MODULE NAME FOLDER` writes a module's JavaScript, with the locked wasm-bindgen.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, name, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a module, a name and a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).remove_name_section(true);
    Ok(bindgen.omit_default_module_path(true).generate(folder)?)
}
