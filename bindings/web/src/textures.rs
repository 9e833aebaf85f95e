//! Reflections and skies, as an engine's files or as floats.

use serde_json::json;
use shbake::ibl::Mip;
use wasm_bindgen::prelude::*;

use crate::Job;
use crate::outcome::{Outcome, thrown};

#[wasm_bindgen]
impl Job {
    pub fn ibl(&self, name: &str) -> Result<Outcome, JsValue> {
        let bake = || {
            let options = self.keywords.ibl_options()?;
            let ibl = self.baker.ibl_files(&self.open()?, &options, name)?;
            let mut outcome = Outcome::of(&ibl.report, self.spelling);
            ibl.into_bytes()?.into_iter().for_each(|(name, bytes)| outcome.add(&name, &bytes));
            Ok(outcome.with(json!({"howToLoad": options.how_to_load(name)})))
        };
        bake().map_err(thrown(self.spelling))
    }

    pub fn cubes(&self, name: &str) -> Result<Outcome, JsValue> {
        let bake = || {
            let ibl = self.baker.ibl(&self.open()?, &self.keywords.ibl_options()?)?;
            let mut outcome = Outcome::of(&ibl.report, self.spelling);
            let mut listed = Vec::new();
            for (part, mips) in [
                ("specular", &ibl.specular[..]),
                ("diffuse", ibl.diffuse.as_slice()),
                ("skybox", ibl.skybox.as_slice()),
                ("brdf", ibl.brdf.as_slice()),
            ] {
                for Mip { size, roughness, texels, .. } in mips {
                    outcome.add(&listed.len().to_string(), bytemuck::cast_slice(texels));
                    listed.push(json!({"part": part, "size": size, "roughness": roughness}));
                }
            }
            self.lit(&ibl.lighting, name, outcome.with(json!({"mips": listed})))
        };
        bake().map_err(thrown(self.spelling))
    }
}
