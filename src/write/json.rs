//! JSON, for files of their own and for the trailer of a `.sh9` file.

use std::f32::consts::FRAC_1_PI;

use serde_json::{Map, Value, json};

use super::ExportedLight;
use super::exported::{ExportFrame, Exported, ExportedProbe};
use super::stored::StoredShape;
use crate::AppliedEdit;
use crate::engine::LastStep;

pub(super) const VERSION: u16 = 1;

pub(super) fn lighting(exported: &Exported) -> String {
    text(&document(exported, true))
}

pub(super) fn trailer(exported: &Exported) -> String {
    document(exported, false).to_string()
}

pub(super) fn lights(
    context: ExportFrame,
    lights: &[ExportedLight],
    edits: &[AppliedEdit],
) -> String {
    let mut document = json!({
        "version": VERSION,
        "convention": context.convention.name(),
        "axes": context.axes().to_string(),
        "source": source(context),
        "lights": lights.iter().map(|each| light(context, each)).collect::<Value>(),
    });
    if !edits.is_empty() {
        document["edits"] = short(edits);
    }
    text(&document)
}

pub(super) fn document(exported: &Exported, with_coefficients: bool) -> Value {
    let (context, values) = (exported.context, exported.values());
    let mut document = json!({
        "version": VERSION,
        "bands": exported.bands,
        "convention": context.convention.name(),
        "axes": context.axes().to_string(),
        "quantity": values.quantity.name(),
        "condon_shortley": values.condon_shortley,
    });
    if values.last_step == LastStep::OverPi {
        document["scale"] = number(FRAC_1_PI);
    }
    if values.last_step == LastStep::MirroredX {
        document["mirrored_x"] = true.into();
    }
    if values.is_reordered() {
        document["terms"] = (0..9).map(|row| values.label(row)).collect();
    }
    document["source"] = source(context);
    if let Some(grid) = exported.grid {
        document["grid"] = json!(grid);
    }

    let add_probe = |mut object: Value, probe: &ExportedProbe| {
        if let Some(own) = probe.frame {
            (object["axes"], object["source"]) = (own.axes().to_string().into(), source(own));
        }
        if with_coefficients {
            object["coefficients"] = probe.rows.iter().map(|row| numbers(row)).collect();
        }
        object.as_object_mut().expect("it is an object").extend(suns_and_edits(exported, probe));
        object
    };
    if let [probe] = &exported.probes[..] {
        return add_probe(document, probe);
    }
    // A trailer would hold nothing but an empty object for each probe.
    let has_own = |probe: &ExportedProbe| !probe.edits.is_empty() || probe.frame.is_some();
    if with_coefficients || exported.has_suns || exported.probes.iter().any(has_own) {
        document["probes"] = exported.probes.iter().map(|p| add_probe(json!({}), p)).collect();
    }
    document
}

pub(super) fn suns_and_edits(exported: &Exported, probe: &ExportedProbe) -> Map<String, Value> {
    let mut keys = Map::new();
    if exported.has_suns {
        let suns = Vec::from_iter(probe.suns.iter().map(|sun| light(exported.context, sun)));
        keys.insert("sun".into(), suns.first().cloned().into());
        keys.insert("suns".into(), suns.into());
    }
    if !probe.edits.is_empty() {
        keys.insert("edits".into(), short(&probe.edits));
    }
    keys
}

fn source(ExportFrame { source, .. }: ExportFrame) -> Value {
    json!(StoredShape::new(source))
}

fn light(context: ExportFrame, light: &ExportedLight) -> Value {
    let field = |(name, values): (&str, Vec<f32>)| match values[..] {
        [value] => (name.to_owned(), number(value)),
        _ => (name.to_owned(), numbers(&values)),
    };
    light.fields(context.for_engine()).into_iter().map(field).collect::<Map<_, _>>().into()
}

/// The shortest decimal that reads back as this float32. `Value::from` would add eight idle digits.
fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().ok().into()
}

fn numbers(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

/// Goes through text, so that each float32 keeps its short form.
pub(crate) fn short(value: impl serde::Serialize) -> Value {
    serde_json::to_string(&value).and_then(|text| text.parse()).expect("this is plain JSON")
}

/// Indented JSON that keeps a vector on one line.
pub(crate) fn text(document: &Value) -> String {
    indented(document, "") + "\n"
}

fn indented(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}  ");
    let block = |open: char, items: Vec<String>, close: char| {
        format!("{open}\n{inner}{}\n{indent}{close}", items.join(&format!(",\n{inner}")))
    };
    match value {
        Value::Object(fields) => {
            let field = |(key, value)| format!("\"{key}\": {}", indented(value, &inner));
            block('{', fields.iter().map(field).collect(), '}')
        }
        Value::Array(items) if items.iter().any(|item| item.is_array() || item.is_object()) => {
            block('[', items.iter().map(|item| indented(item, &inner)).collect(), ']')
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.to_string(),
    }
}
