//! `shbake cdf`: importance-sampling tables.

use std::path::PathBuf;

use shbake::lights::{SamplingTables, TableOptions};
use shbake::write::Replace;

use super::console::Console;
use super::failure::Outcome;
use super::files::FileFlags;
use super::flags::{AxesFlags, note_suns};
use super::one_map::MapArgs;

#[derive(clap::Args)]
pub struct CdfArgs {
    /// Write the tables to this file, such as env.cdf
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,

    /// Columns of the tables, which have half as many rows [default: as fine as the map, up to 2048]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(SamplingTables::MOST_COLUMNS)), help_heading = "Output")]
    size: Option<u32>,

    #[command(flatten)]
    pub files: FileFlags,

    #[command(flatten)]
    axes: AxesFlags,

    #[command(flatten)]
    map: MapArgs,
}

pub fn run(args: &CdfArgs, console: &Console) -> Outcome {
    let targets = (&args.files, std::slice::from_ref(&args.output));
    args.map.run(
        "tabulate",
        targets,
        |files, path| files.binary(path, Replace::NoImage),
        console,
        |job| {
            let mut options = TableOptions::default();
            (options.width, options.edits) = (args.size, job.edits);
            options.axes = args.axes.convention().axes(job.map.shape().layout);
            let levels = [
                ("--exposure", options.exposure != 0.0),
                ("--normalize", options.normalize.is_some()),
            ];
            for (flag, _) in levels.into_iter().filter(|flag| flag.1 && options.suns_to_take() == 0)
            {
                job.console.unused(flag, "the tables hold probabilities");
            }
            let made = job.baker.sampling_tables(&job.map, &options)?;
            job.report(&made.report, &made.record, made.clamped)?;
            note_suns(
                &made.record.suns,
                (args.axes.convention(), job.map.shape().layout),
                job.name,
                console,
            );
            Ok(job.outputs[0].write(&made.tables.to_bytes())?)
        },
    )
}
