//! Tables for people to read. Programs should read JSON, as the layout here may change.

use super::ExportedLight;
use super::exported::{ExportFrame, Exported, sun_name};

pub(super) fn lighting(exported: &Exported) -> String {
    let (context, values) = (exported.context, exported.values());
    let mut lines = vec![context.description(), values.description()];
    for (index, probe) in exported.probes.iter().enumerate() {
        let title =
            if exported.probes.len() > 1 { format!("probe {index}") } else { String::new() };
        lines.push(String::new());
        lines.push(format!("{title:<10}{:>14}{:>14}{:>14}", "R", "G", "B"));
        for (i, row) in probe.rows.iter().enumerate() {
            lines.push(format!("{i:>2}  {:<6}{}", values.label(i), cells(row, 14)));
        }
        for (index, sun) in probe.suns.iter().enumerate() {
            lines.push(format!("\n{}", sun_name(index)));
            let fields = sun.fields(context.for_engine()).into_iter();
            lines.extend(fields.map(|(name, row)| format!("  {name:<22}{}", cells(&row, 14))));
        }
        lines.extend((exported.has_suns && probe.suns.is_empty()).then(|| "\nno sun".into()));
        lines.extend(probe.describe_edits().map(|edits| format!("\nedits: {edits}")));
    }
    lines.join("\n") + "\n"
}

pub(super) fn lights(context: ExportFrame, lights: &[ExportedLight]) -> String {
    const WIDTH: usize = 11;
    let mut lines = vec![context.description(), String::new()];
    for (index, light) in lights.iter().enumerate() {
        let fields = light.fields(context.for_engine());
        if index == 0 {
            let heading = |(name, row): &(&str, Vec<f32>)| {
                let name = name.trim_start_matches("angular_").trim_end_matches("_degrees");
                format!("  {name:<0$}", row.len() * WIDTH - 2)
            };
            let headings: String = fields.iter().map(heading).collect();
            lines.push(format!("light {}", headings.trim_end()));
        }
        let row: String = fields.iter().map(|(_, row)| cells(row, WIDTH)).collect();
        lines.push(format!("{index:>5}{row}"));
    }
    lines.join("\n") + "\n"
}

fn cells(values: &[f32], width: usize) -> String {
    let cell = |value: &f32| {
        let text = if *value == 0.0 || (1e-4..1e5).contains(&value.abs()) {
            format!("{value:.6}")
        } else {
            format!("{value:.2e}")
        };
        format!(" {text:>0$}", width - 1)
    };
    values.iter().map(cell).collect()
}
