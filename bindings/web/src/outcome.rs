//! Results and errors, as JavaScript takes them.

use js_sys::{Array, Uint8Array};
use serde_json::{Value, json};
use shbake::keywords::Spelling;
use shbake::write::Finding;
use shbake::{Error, Report, Warning};
use wasm_bindgen::prelude::*;

/// JSON, and named arrays beside it.
#[wasm_bindgen]
pub struct Outcome {
    facts: Value,
    files: Array,
}

#[wasm_bindgen]
impl Outcome {
    pub fn json(&self) -> String {
        self.facts.to_string()
    }

    /// Pairs of a name and its bytes.
    pub fn files(&self) -> Array {
        self.files.clone()
    }
}

impl Outcome {
    pub(crate) fn warning(warnings: &[Warning], spelling: Spelling) -> Self {
        let warnings = warnings.iter().map(|it| Finding::of_warning(it, spelling.wording()));
        Self {
            facts: json!({"warnings": Vec::from_iter(warnings), "notes": []}),
            files: Array::new(),
        }
    }

    pub(crate) fn of(report: &Report, spelling: Spelling) -> Self {
        Self::warning(&report.warnings, spelling).with(json!({"notes": report.notes}))
    }

    /// With the keys of an object.
    pub(crate) fn with(mut self, more: Value) -> Self {
        if let (Value::Object(facts), Value::Object(more)) = (&mut self.facts, more) {
            facts.extend(more);
        }
        self
    }

    pub(crate) fn add(&mut self, name: &str, bytes: &[u8]) {
        self.files.push(&Array::of2(&name.into(), &Uint8Array::from(bytes)));
    }
}

/// An error's code and message, as a pair.
pub(crate) fn thrown(spelling: Spelling) -> impl Fn(Error) -> JsValue {
    move |error| {
        Array::of2(&error.kind().code().into(), &error.worded(spelling.wording()).into()).into()
    }
}
