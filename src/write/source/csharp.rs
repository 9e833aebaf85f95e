//! A C# class that fills Unity's `SphericalHarmonicsL2`.

use super::symbol::pascal_case;
use super::{Exported, SunField, comment, literals, sun_fields};
use crate::write::{Convention, Engine};
use crate::{Error, Result};

/// Any axes will do, but the numbers must be the ones that Unity stores.
pub(in crate::write) fn check(convention: Convention) -> Result<()> {
    let is_other_engine = convention.engine().is_some_and(|engine| engine != Engine::Unity);
    if is_other_engine || convention.values() != Convention::from(Engine::Unity).values() {
        return Err(Error::invalid(
            "the csharp format fills Unity's SphericalHarmonicsL2; export for unity, or give \
             axes with the polynomial quantity and no Condon-Shortley sign",
        ));
    }
    Ok(())
}

pub(in crate::write) fn write(exported: &Exported, symbol: &str) -> String {
    let count = exported.bands.pow(2);
    let rows = exported.probes.iter().flat_map(|probe| probe.rows.iter().enumerate());
    let row = |(i, row): (usize, &[f32; 3])| {
        format!("        {{ {} }}, // {}\n", literals(row, "f"), exported.values().label(i))
    };
    let rows: String = rows.map(row).collect();
    let (parameter, index) = match exported.probes.len() {
        1 => ("", "i".to_owned()),
        _ => ("int probe", format!("probe * {count} + i")),
    };
    let suns: String = sun_fields(exported).iter().map(sun_field).collect();
    format!(
        "{comment}
public static class {symbol}
{{
    static readonly float[,] Rows =
    {{
{rows}    }};
{suns}
    public static UnityEngine.Rendering.SphericalHarmonicsL2 Create({parameter})
    {{
        var sh = new UnityEngine.Rendering.SphericalHarmonicsL2();
        for (int i = 0; i < {count}; i++)
            for (int channel = 0; channel < 3; channel++)
                sh[channel, i] = Rows[{index}, channel];
        return sh;
    }}
}}
",
        comment = comment(exported),
    )
}

fn sun_field(field: &SunField) -> String {
    let kind = match &field.name {
        name if name.ends_with("_color") => "UnityEngine.Color",
        _ if field.is_vector() => "UnityEngine.Vector3",
        _ => "float",
    };
    let value = |numbers: &Vec<f32>| match literals(numbers, "f") {
        literals if field.is_vector() => format!("new {kind}({literals})"),
        literal => literal,
    };
    let values = field.probes.iter().map(value).collect::<Vec<_>>().join(", ");
    let name = pascal_case(&field.name);
    match field.probes.len() {
        1 => format!("    public static readonly {kind} {name} = {values};\n"),
        _ => format!("    public static readonly {kind}[] {name} = {{ {values} }};\n"),
    }
}
