//! `shbake lights`: a map as directional lights.

use std::path::PathBuf;

use shbake::lights::CutOptions;
use shbake::write::{Export, Format};

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::files::{FileFlags, Files};
use super::flags::{AxesFlags, ReportFormat};
use super::one_map::MapArgs;

#[derive(clap::Args)]
pub struct LightsArgs {
    /// How many lights, 1 to 4096. Extracted suns come before them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(CutOptions::MOST_LIGHTS)))]
    count: u32,

    /// Write this file [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// The syntax to write [default: json for a .json file, a table on standard output]
    #[arg(long, value_enum, help_heading = "Output")]
    format: Option<ReportFormat>,

    #[command(flatten)]
    pub files: FileFlags,

    #[command(flatten)]
    axes: AxesFlags,

    #[command(flatten)]
    map: MapArgs,
}

pub fn run(args: &LightsArgs, console: &Console) -> Outcome {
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
    args.map.run("cut", (&args.files, &[path]), Files::text, console, |job| {
        let mut options = CutOptions::new(args.count);
        options.edits = job.edits;
        let cut = job.baker.lights(&job.map, &options)?;
        job.report(&cut.report, &cut.record, cut.clamped)?;
        if cut.lights.len() < args.count as usize {
            console.note(
                job.name,
                format!("there are {} lights, as no more texels are lit", cut.lights.len()),
            );
        }
        let export = Export::new(format).convention(args.axes.convention());
        Ok(job.outputs[0].write(&export.cut_to_bytes(&cut, job.map.shape())?)?)
    })
}
