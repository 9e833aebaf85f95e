//! `shbake lights`: a map as directional lights.

use std::path::PathBuf;

use clap::ValueHint;
use shbake::lights::CutOptions;
use shbake::write::{Export, Format};

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::files::FileFlags;
use super::flags::{
    AxesFlags, ClampFlags, DeviceFlags, PoseFlags, ReadFlags, ReportFormat, note_clamp,
};
use super::input::Paths;

#[derive(clap::Args)]
pub struct Args {
    /// An image, a folder of six faces, six face files, or - for standard input
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// How many lights, 1 to 4096
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(CutOptions::MOST_LIGHTS)))]
    count: u32,

    /// Write this file [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// The syntax to write [default: json for a .json file, a table on standard output]
    #[arg(long, value_enum, help_heading = "Output")]
    format: Option<ReportFormat>,

    #[command(flatten)]
    files: FileFlags,

    #[command(flatten)]
    axes: AxesFlags,

    #[command(flatten)]
    clamp: ClampFlags,

    #[command(flatten)]
    pose: PoseFlags,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    device: DeviceFlags,
}

pub fn run(args: &Args, console: &Console) -> Outcome {
    let paths = Paths::expand(&args.inputs)?;
    let input = paths.single(&args.read.options(), "cut one at a time")?;
    let path = args.output.clone().unwrap_or_else(|| "-".into());
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let format = match args.format {
        Some(ReportFormat::Json) => Format::Json,
        Some(ReportFormat::Table) => Format::Table,
        None if is_json => Format::Json,
        None if path == *"-" => Format::Table,
        None => {
            let advice =
                "lights are written as JSON or a table; name the file .json, or give --format";
            return Err(Failure::usage(advice).about(&path));
        }
    };
    let adjustments = args.pose.adjustments();
    adjustments.check(1)?;

    let files = args.files.plan(&[(&input, vec![path.clone()])], &paths.lists, console)?;
    let output = files.text(&path)?;
    let environment = input.open_map(&args.read.options())?;
    let rule = files.rule([&output], environment.files())?;

    let mut options = CutOptions::new(args.count);
    options.clamp = args.clamp.clamp();
    let cut = input.named(args.device.baker(console)?.lights(&environment, &options))?;
    console.end_progress();
    args.device.report(input.name(), &cut.report, console);
    note_clamp(cut.clamped.as_slice(), input.name(), console);
    if cut.lights.len() < args.count as usize {
        console.note(
            input.name(),
            format!("there are {} lights, as no more texels are lit", cut.lights.len()),
        );
    }

    let lights = cut.lights.iter().map(|&light| adjustments.apply_to_light(light));
    let lights: Vec<_> = input.named(lights.collect::<Result<_, _>>())?;
    let export = Export::new(format).convention(args.axes.convention());
    output.write(&input.named(export.lights_to_bytes(&lights, environment.shape()))?)?;
    files.finish(&[rule])
}
