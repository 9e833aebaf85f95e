//! Source code. Each language declares the same constants: the coefficients, and the sun's fields.

pub(super) mod c;
pub(super) mod csharp;
mod polynomial;
mod reserved;
pub(super) mod rust;
pub(super) mod shader;
pub(super) mod symbol;

use super::exported::{Exported, sun_name};
use crate::Light;

pub(crate) const FIRST_LINE: &str = "Spherical harmonics in linear Rec.709 RGB, baked by shbake.";

/// A comment, valid in all the languages, that states the convention. No text of a user's gets in.
fn comment(exported: &Exported) -> String {
    let mut lines = vec![
        FIRST_LINE.to_owned(),
        format!("Source and frame: {}.", exported.context.description()),
        "The axes are given in shbake's frame, which is right-handed with +Y up.".to_owned(),
        format!("Values: {}.", exported.values().description()),
    ];
    for (index, probe) in exported.probes.iter().enumerate() {
        let which =
            if exported.probes.len() > 1 { format!(" of probe {index}") } else { String::new() };
        lines.extend(probe.describe_edits().map(|edits| format!("Edits{which}: {edits}.")));
    }
    if exported.has_suns {
        lines.push("The sun is not in the coefficients; its direction points toward it.".into());
        lines.push("Where no sun was found, its irradiance is zero.".into());
    }
    lines.iter().map(|line| format!("// {line}\n")).collect()
}

/// One field of a sun, with one or three numbers for each probe.
struct SunField {
    /// Such as `sun_direction` or `sun2_color`.
    name: String,
    probes: Vec<Vec<f32>>,
}

impl SunField {
    fn is_vector(&self) -> bool {
        self.probes[0].len() == 3
    }
}

/// A probe without a sun gets a black one, so that code that uses the sun compiles for every map.
fn sun_fields(exported: &Exported) -> Vec<SunField> {
    let context = exported.context;
    let black =
        context.convention.light(&Light::new([0.0, 1.0, 0.0], [0.0; 3]), context.source.layout);
    let mut fields = Vec::new();
    for index in 0..exported.sun_count() {
        let suns = exported.probes.iter().map(|probe| probe.suns.get(index).unwrap_or(&black));
        let suns = Vec::from_iter(suns.map(|sun| sun.fields(context.for_engine())));
        fields.extend(suns[0].iter().enumerate().map(|(field, (name, _))| SunField {
            name: format!("{}_{name}", sun_name(index)),
            probes: suns.iter().map(|sun| sun[field].1.clone()).collect(),
        }));
    }
    fields
}

/// Float literals that read back exactly, each with a point or an exponent, and the given suffix.
pub(super) fn literals(values: &[f32], suffix: &str) -> String {
    values.iter().map(|value| format!("{value:?}{suffix}")).collect::<Vec<_>>().join(", ")
}

/// How C and Rust spell nested arrays of floats.
struct Arrays {
    open: char,
    close: char,
    suffix: &'static str,
}

/// A constant of C or Rust: what follows the symbol in its name, its dimensions and its value.
struct Constant {
    suffix: String,
    dimensions: Vec<usize>,
    value: String,
}

impl Arrays {
    fn constants(&self, exported: &Exported) -> Vec<Constant> {
        let rows = exported.probes.iter().map(|probe| {
            let row = |(i, row): (usize, &[f32; 3])| {
                format!("    {}, // {}\n", self.value(row), exported.values().label(i))
            };
            let rows: String = probe.rows.iter().enumerate().map(row).collect();
            format!("{}\n{rows}{}", self.open, self.close)
        });
        let mut constants =
            vec![self.per_probe(String::new(), vec![exported.bands.pow(2), 3], rows.collect())];
        for field in sun_fields(exported) {
            let dimensions = if field.is_vector() { vec![3] } else { Vec::new() };
            let values = field.probes.iter().map(|value| self.value(value)).collect();
            constants.push(self.per_probe(format!("_{}", field.name), dimensions, values));
        }
        constants
    }

    fn value(&self, numbers: &[f32]) -> String {
        let literals = literals(numbers, self.suffix);
        if numbers.len() == 1 { literals } else { format!("{}{literals}{}", self.open, self.close) }
    }

    /// Several probes add a dimension in front.
    fn per_probe(
        &self,
        suffix: String,
        mut dimensions: Vec<usize>,
        values: Vec<String>,
    ) -> Constant {
        let mut value = values.join(", ");
        if values.len() > 1 {
            dimensions.insert(0, values.len());
            value = format!("{}{value}{}", self.open, self.close);
        }
        Constant { suffix, dimensions, value }
    }
}
