//! The syntax of cmgen's `sh.txt`: a line `(r, g, b); // label` for each coefficient.

use super::Quantity;
use super::exported::{Exported, sun_name};
use crate::engine::harmonic_label;

pub(super) fn write(exported: &Exported) -> String {
    let values = exported.values();
    let quantity = match values.quantity {
        Quantity::Radiance => "",
        Quantity::Irradiance | Quantity::Diffuse => ", irradiance",
        Quantity::Polynomial => ", irradiance, pre-scaled base",
    };
    let mut lines = Vec::new();
    for probe in &exported.probes {
        for (i, [r, g, b]) in probe.rows.iter().enumerate() {
            let label = if values.is_reordered() { values.label(i) } else { harmonic_label(i) };
            lines.push(format!("({r:18.15}, {g:18.15}, {b:18.15}); // {label}{quantity}"));
        }
    }
    // Loaders read the first lines and stop, so suns come last, as comments.
    for (index, probe) in exported.probes.iter().enumerate() {
        let which = if exported.probes.len() > 1 { format!(" {index}") } else { String::new() };
        if exported.has_suns && probe.suns.is_empty() {
            lines.push(format!("// sun{which}: none"));
        }
        for (name, sun) in (0..).map(sun_name).zip(&probe.suns) {
            for (field, numbers) in sun.fields(exported.context.for_engine()) {
                let numbers: Vec<_> = numbers.iter().map(f32::to_string).collect();
                lines.push(format!("// {name}{which} {field}: {}", numbers.join(" ")));
            }
        }
        lines.extend(probe.describe_edits().map(|edits| format!("// edits{which}: {edits}")));
    }
    lines.join("\n") + "\n"
}
