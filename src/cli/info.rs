//! `shbake info`: what is in a map.

use shbake::Light;
use shbake::lights::Info;
use shbake::write::Output;

use super::console::Console;
use super::failure::Outcome;
use super::files::{FileFlags, Files};
use super::flags::ReportFormat;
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
        job.report(&info.report, &info.record, info.clamped)?;
        let text = match args.format {
            ReportFormat::Table => table(&info),
            ReportFormat::Json => info.to_json(),
        };
        Ok(Output::stdout().write(text.as_bytes())?)
    })
}

fn table(Info { format, color_space, shape, statistics: s, record, .. }: &Info) -> String {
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
    let mut add_sun = |name: &str, words: String, sun: Option<Light>| {
        rows.push((name.into(), words));
        rows.extend(sun.into_iter().flat_map(|sun| {
            [
                ("  direction".into(), vector(sun.direction)),
                (
                    "  azimuth, elevation".into(),
                    format!("{:.1}°  {:.1}°", sun.azimuth_degrees(), sun.elevation_degrees()),
                ),
                ("  irradiance".into(), vector(sun.irradiance)),
                ("  angular radius".into(), format!("{:.2}°", sun.angular_radius_degrees)),
            ]
        }));
    };
    let share =
        s.sun.map_or("none".into(), |_| format!("{:.1}% of the light", 100.0 * s.sun_share));
    add_sun("sun", share, s.sun);
    for &sun in &record.suns {
        add_sun("extracted sun", "not part of the figures above".into(), Some(sun));
    }
    rows.extend(record.steps.iter().map(|step| ("edit".into(), step.to_string())));
    rows.extend(s.looks_clipped.then(|| ("hint".into(), CLIPPED.into())));
    rows.iter().map(|(name, value)| format!("{name:<22}{value}\n")).collect()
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
