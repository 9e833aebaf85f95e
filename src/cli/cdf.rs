//! `shbake cdf`: importance-sampling tables.

use std::path::PathBuf;

use clap::ValueHint;
use shbake::lights::{SamplingTables, TableOptions};
use shbake::write::Replace;

use super::console::Console;
use super::failure::Outcome;
use super::files::FileFlags;
use super::flags::{AxesFlags, ClampFlags, DeviceFlags, PoseFlags, ReadFlags, note_clamp};
use super::input::Paths;

#[derive(clap::Args)]
pub struct Args {
    /// An image, a folder of six faces, six face files, or - for standard input
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// Write the tables to this file, such as env.cdf
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,

    /// Columns of the tables, which have half as many rows [default: as fine as the map, up to 2048]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(SamplingTables::MOST_COLUMNS)), help_heading = "Output")]
    size: Option<u32>,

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
    let input = paths.single(&args.read.options(), "tabulate one at a time")?;
    let adjustments = args.pose.adjustments();
    adjustments.check(1)?;
    if adjustments.exposure != 0.0 {
        console.unused("--exposure", "the tables hold probabilities");
    }

    let files = args.files.plan(&[(&input, vec![args.output.clone()])], &paths.lists, console)?;
    let output = files.binary(&args.output, Replace::NoImage)?;
    let environment = input.open_map(&args.read.options())?;
    let rule = files.rule([&output], environment.files())?;

    let mut options = TableOptions::default();
    options.width = args.size;
    options.clamp = args.clamp.clamp();
    options.rotate = adjustments.rotate;
    options.axes = args.axes.convention().axes(environment.shape().layout);
    let made = input.named(args.device.baker(console)?.sampling_tables(&environment, &options))?;
    console.end_progress();
    args.device.report(input.name(), &made.report, console);
    note_clamp(made.clamped.as_slice(), input.name(), console);
    output.write(&made.tables.to_bytes())?;
    files.finish(&[rule])
}
