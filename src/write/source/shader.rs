//! GLSL, HLSL and WGSL: the convention's own numbers, and a function that turns them into E/π.

use super::polynomial::Polynomial;
use super::{Exported, comment, literals, sun_fields};

/// What differs between the shading languages.
pub(in crate::write) struct Dialect {
    scalar: &'static str,
    vector: &'static str,
    /// Declares a constant, from its type, name and value.
    constant: fn(&str, &str, &str) -> String,
    /// Declares a constant array, from its element type, name, length and elements.
    array: fn(&str, &str, usize, &str) -> String,
    /// A function's head from its name: for one probe, and for several.
    heads: [fn(&str) -> String; 2],
}

pub(in crate::write) const GLSL: Dialect = Dialect {
    scalar: "float",
    vector: "vec3",
    constant: |kind, name, value| format!("const {kind} {name} = {value};\n"),
    array: |kind, name, length, items| {
        format!("const {kind} {name}[{length}] = {kind}[{length}](\n{items});\n")
    },
    heads: [
        |name| format!("vec3 {name}(vec3 n)"),
        |name| format!("vec3 {name}(vec3 n, int probe)"),
    ],
};

pub(in crate::write) const HLSL: Dialect = Dialect {
    scalar: "float",
    vector: "float3",
    constant: |kind, name, value| format!("static const {kind} {name} = {value};\n"),
    array: |kind, name, length, items| {
        format!("static const {kind} {name}[{length}] = {{\n{items}}};\n")
    },
    heads: [
        |name| format!("float3 {name}(float3 n)"),
        |name| format!("float3 {name}(float3 n, int probe)"),
    ],
};

pub(in crate::write) const WGSL: Dialect = Dialect {
    scalar: "f32",
    vector: "vec3<f32>",
    constant: |kind, name, value| format!("const {name}: {kind} = {value};\n"),
    array: |kind, name, length, items| {
        format!("const {name} = array<{kind}, {length}>(\n{items});\n")
    },
    heads: [
        |name| format!("fn {name}(n: vec3<f32>) -> vec3<f32>"),
        |name| format!("fn {name}(n: vec3<f32>, probe: i32) -> vec3<f32>"),
    ],
};

impl Dialect {
    fn value(&self, numbers: &[f32]) -> String {
        let literals = literals(numbers, "");
        if numbers.len() == 1 { literals } else { format!("{}({literals})", self.vector) }
    }

    /// An array with a comment after each element. GLSL allows no comma after the last.
    fn labelled_array(&self, kind: &str, name: &str, elements: &[(&[f32], String)]) -> String {
        let line = |(i, (numbers, label)): (usize, &(&[f32], String))| {
            let comma = if i + 1 < elements.len() { "," } else { "" };
            format!("    {}{comma} // {label}\n", self.value(numbers))
        };
        let lines: String = elements.iter().enumerate().map(line).collect();
        (self.array)(kind, name, elements.len(), &lines)
    }
}

pub(in crate::write) fn write(exported: &Exported, symbol: &str, dialect: &Dialect) -> String {
    let rows = exported.probes.iter().flat_map(|probe| probe.rows.iter().enumerate());
    let rows: Vec<_> = rows.map(|(i, row)| (&row[..], exported.values().label(i))).collect();
    let mut text =
        comment(exported) + "\n" + &dialect.labelled_array(dialect.vector, symbol, &rows);

    for field in sun_fields(exported) {
        let kind = if field.is_vector() { dialect.vector } else { dialect.scalar };
        let name = format!("{symbol}_{}", field.name);
        text += &if let [value] = &field.probes[..] {
            (dialect.constant)(kind, &name, &dialect.value(value))
        } else {
            let probes = field.probes.iter().enumerate();
            let probes: Vec<_> =
                probes.map(|(i, value)| (&value[..], format!("probe {i}"))).collect();
            dialect.labelled_array(kind, &name, &probes)
        };
    }
    text + &function(exported, symbol, dialect)
}

fn function(exported: &Exported, symbol: &str, dialect: &Dialect) -> String {
    let several = exported.probes.len() > 1;
    let first =
        if several { format!("{} * probe + ", exported.bands.pow(2)) } else { String::new() };
    let weights = Polynomial::row_weights(exported.values(), exported.bands);
    let term = |(i, weight): (usize, &Polynomial)| match weight.expression()? {
        one if one == "1.0" => Some(format!("{symbol}[{first}{i}]")),
        weight => Some(format!("{symbol}[{first}{i}] * ({weight})")),
    };
    let terms: Vec<_> = weights.iter().enumerate().filter_map(term).collect();
    let without = if exported.has_suns { " The sun is not included." } else { "" };
    format!(
        "\n// E/pi for the unit normal n: multiply it by the albedo.{without}\n\
         // Ringing could take the sum below 0, which light never is.\n\
         {} {{\n    return max({}, {});\n}}\n",
        dialect.heads[usize::from(several)](&format!("{symbol}_diffuse")),
        terms.join("\n        + "),
        dialect.value(&[0.0; 3]),
    )
}
