//! `shbake info`: what is in a map.

use std::path::PathBuf;

use clap::ValueHint;
use serde::Serialize;
use shbake::lights::{Info, Statistics};
use shbake::write::Output;

use super::console::Console;
use super::failure::Outcome;
use super::flags::{DeviceFlags, ReadFlags, ReportFormat};
use super::input::Paths;

const CLIPPED: &str = "the brightest texels look clipped, so a sun in this map is far too weak; \
    use an unclipped original, or add a directional light";

#[derive(clap::Args)]
pub struct Args {
    /// An image, a folder of six faces, six face files, or - for standard input
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// The syntax of the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    device: DeviceFlags,
}

pub fn run(args: &Args, console: &Console) -> Outcome {
    let input =
        Paths::expand(&args.inputs)?.single(&args.read.options(), "describe one at a time")?;
    let environment = input.open_map(&args.read.options())?;
    let info = input.named(args.device.baker(console)?.info(&environment))?;
    console.end_progress();
    args.device.report(input.name(), &info.report, console);
    let text = match args.format {
        ReportFormat::Table => table(&info),
        ReportFormat::Json => json(&info),
    };
    Ok(Output::stdout().write(text.as_bytes())?)
}

fn table(Info { format, color_space, shape, statistics: s, .. }: &Info) -> String {
    let vector = |values: [f32; 3]| values.map(figure).join("  ");
    let mut rows = vec![
        ("format".to_owned(), format.clone()),
        ("layout".into(), shape.layout.to_string()),
        ("size".into(), format!("{} × {}", shape.width, shape.height)),
        ("colour space".into(), color_space.clone()),
        ("minimum luminance".into(), figure(s.minimum)),
        ("mean".into(), figure(s.mean)),
    ];
    rows.extend(
        s.percentiles.iter().map(|&(p, value)| (format!("{p}th percentile"), figure(value))),
    );
    let bad =
        format!("{} NaN, {} Inf, {} negative", s.nan_texels, s.infinite_texels, s.negative_texels);
    rows.extend([
        ("maximum".into(), figure(s.maximum)),
        ("range".into(), format!("{:.1} stops", s.range_stops)),
        ("bad texels".into(), bad),
        ("brightest direction".into(), vector(s.brightest_direction)),
    ]);
    match s.sun {
        None => rows.push(("sun".into(), "none".into())),
        Some(sun) => rows.extend([
            ("sun".into(), format!("{:.1}% of the light", 100.0 * s.sun_share)),
            ("  direction".into(), vector(sun.direction)),
            ("  irradiance".into(), vector(sun.irradiance)),
            ("  angular radius".into(), format!("{:.2}°", sun.angular_radius_degrees)),
        ]),
    }
    rows.extend(s.looks_clipped.then(|| ("hint".into(), CLIPPED.into())));
    rows.iter().map(|(name, value)| format!("{name:<21}{value}\n")).collect()
}

/// Four or five significant digits.
fn figure(value: f32) -> String {
    match value.abs() {
        0.0 => "0".into(),
        0.001..1.0 => format!("{value:.5}"),
        1.0..1e3 => format!("{value:.3}"),
        1e3..1e7 => format!("{value:.0}"),
        _ => format!("{value:.3e}"),
    }
}

fn json(Info { format, color_space, shape, statistics: s, .. }: &Info) -> String {
    /// Through text, so that a float32 keeps its short form.
    fn short(value: impl Serialize) -> serde_json::Value {
        serde_json::to_string(&value).and_then(|text| text.parse()).unwrap_or_default()
    }
    let Statistics { minimum, maximum, mean, .. } = s;
    let percentiles =
        s.percentiles.iter().map(|(percent, value)| (percent.to_string(), short(value)));
    let sun = s.sun.map(|sun| {
        serde_json::json!({
            "direction": short(sun.direction),
            "irradiance": short(sun.irradiance),
            "angular_radius_degrees": short(sun.angular_radius_degrees),
        })
    });
    let report = serde_json::json!({
        "version": 1,
        "format": format,
        "source": {"layout": shape.layout.name(), "width": shape.width, "height": shape.height},
        "color_space": color_space,
        "luminance": {
            "minimum": short(minimum),
            "maximum": short(maximum),
            "mean": short(mean),
            "percentiles": percentiles.collect::<serde_json::Map<_, _>>(),
            "range_stops": short(s.range_stops),
        },
        "texels": {"nan": s.nan_texels, "infinite": s.infinite_texels, "negative": s.negative_texels},
        "brightest_direction": short(s.brightest_direction),
        "sun": sun,
        "sun_share": short(s.sun_share),
        "looks_clipped": s.looks_clipped,
    });
    format!("{report:#}\n")
}
