//! `shbake info`: what is in a map.

use shbake::lights::Info;
use shbake::write::Output;

use super::console::Console;
use super::failure::Outcome;
use super::files::{FileFlags, Files};
use super::flags::{ReportFormat, note_sun};
use super::one_map::MapArgs;

const CLIPPED: &str = "the brightest texels look clipped, so a sun in this map is far too weak; \
    use an unclipped original, or add a directional light";

#[derive(clap::Args)]
pub struct InfoArgs {
    /// The syntax of the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    #[command(flatten)]
    map: MapArgs,
}

pub fn run(args: &InfoArgs, console: &Console) -> Outcome {
    args.map.run("describe", (&FileFlags::default(), &[]), Files::text, console, |job| {
        let info = job.baker.info_after(&job.map, &job.edits)?;
        job.report(&info.report, info.extracted_sun, info.clamped);
        note_sun(info.extracted_sun, job.name, console);
        let text = match args.format {
            ReportFormat::Table => table(&info),
            ReportFormat::Json => info.to_json(),
        };
        Ok(Output::stdout().write(text.as_bytes())?)
    })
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
