//! The command line: one file for each command, over shared flags, inputs, outputs and messages.

mod bake;
mod batch;
mod build;
mod cdf;
mod console;
mod convert;
mod depfile;
mod devices;
mod failure;
mod files;
mod flags;
mod harmonics;
mod ibl;
mod info;
mod input;
mod interrupt;
mod ledger;
mod lights;
mod manual;
mod one_map;
mod pack;
mod preview;
mod shading;
mod wildcards;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use console::{Console, Verbosity};
use failure::Outcome;
use ledger::ReportFlags;

const EXAMPLES: &str = "\
Examples:
  shbake env.exr                          print the coefficients
  shbake env.exr -o env.sh9               write them to a file
  shbake sky/ --for three -o sky.json     a folder of six faces, in three.js's convention
  shbake maps/*.exr --out-dir baked       many maps at once
  shbake build                            a whole project, from its shbake.toml

Exit status: 0 for success, 1 for a failed job, 2 for a wrong call.";

/// Bakes environment lighting for games: spherical harmonics from an HDR panorama or cubemap
#[derive(Parser)]
#[command(name = "shbake", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    bake: bake::BakeArgs,

    /// Print errors only
    #[arg(short, long, global = true, conflicts_with = "verbose", help_heading = "Messages")]
    quiet: bool,

    /// Also say what did the work, and how long the GPU's kernels took
    #[arg(short, long, global = true, help_heading = "Messages")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Bake spherical harmonics (the default command)
    Bake(Box<bake::BakeArgs>),
    /// Bake a project from its shbake.toml, and skip what is unchanged
    Build(build::BuildArgs),
    /// Describe a map: size, layout, range, percentiles, bad texels and sun
    Info(info::InfoArgs),
    /// Turn a map into directional lights by median cut
    Lights(lights::LightsArgs),
    /// Write importance-sampling tables for a path tracer
    Cdf(cdf::CdfArgs),
    /// Draw a picture of the lighting, or a contact sheet of many maps
    Preview(preview::PreviewArgs),
    /// Write a map in another layout, size or format
    Convert(convert::ConvertArgs),
    /// Bake prefiltered cubemaps, the BRDF table and spherical harmonics
    Ibl(ibl::IblArgs),
    /// Join many probes into one file, or into an engine's volume of probes
    Pack(pack::PackArgs),
    /// Print the shader functions that light a surface with the files of `shbake ibl`
    Shading(shading::ShadingArgs),
    /// List the adapters, and the reduction path that each would take
    Devices(devices::DevicesArgs),
    /// Print a completion script for a shell
    Completions(manual::CompletionArgs),
    /// Print the man page, or write one for every command
    Man(manual::ManArgs),
}

/// Runs the command, whose own name comes first, and returns its exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    interrupt::clean_up_on_interrupt();
    let cli = match wildcards::expanded(arguments) {
        Ok(arguments) => Cli::parse_from(command_first(arguments)),
        Err(failure) => {
            Console::new(Verbosity::Quiet).error(&failure);
            return failure.exit_code();
        }
    };
    let console = Console::new(match (cli.quiet, cli.verbose) {
        (true, _) => Verbosity::Quiet,
        (_, true) => Verbosity::Verbose,
        _ => Verbosity::Normal,
    });
    let command = cli.command.unwrap_or(Command::Bake(cli.bake.into()));
    console.ledger().flags = command.reporting().cloned().unwrap_or_default();
    let outcome = run(command, &console);
    console.end_progress();
    let reported = console.ledger().write(outcome.as_ref().err());
    let failures = Vec::from_iter([outcome, reported].into_iter().filter_map(Result::err));
    failures.iter().for_each(|failure| console.error(failure));
    failures.first().map_or(0, |failure| failure.exit_code())
}

impl Command {
    fn reporting(&self) -> Option<&ReportFlags> {
        Some(match self {
            Self::Build(args) => &args.reporting,
            Self::Bake(args) => &args.files.reporting,
            Self::Lights(args) => &args.files.reporting,
            Self::Cdf(args) => &args.files.reporting,
            Self::Preview(args) => &args.files.reporting,
            Self::Convert(args) => &args.files.reporting,
            Self::Ibl(args) => &args.files.reporting,
            Self::Pack(args) => &args.files.reporting,
            _ => return None,
        })
    }
}

/// After any flag, clap takes a command's name for an input of the default one.
fn command_first(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if let [_, flag, name, ..] = arguments.as_slice()
        && ["-q", "--quiet", "-v", "--verbose"].iter().any(|global| flag == global)
        && name.to_str().is_some_and(Command::has_subcommand)
    {
        arguments.swap(1, 2);
    }
    arguments
}

fn run(command: Command, console: &Console) -> Outcome {
    match command {
        Command::Bake(args) => bake::run(&args, console),
        Command::Build(args) => build::run(&args, console),
        Command::Info(args) => info::run(&args, console),
        Command::Lights(args) => lights::run(&args, console),
        Command::Cdf(args) => cdf::run(&args, console),
        Command::Preview(args) => preview::run(&args, console),
        Command::Convert(args) => convert::run(&args, console),
        Command::Ibl(args) => ibl::run(&args, console),
        Command::Pack(args) => pack::run(&args, console),
        Command::Shading(args) => shading::run(&args),
        Command::Devices(args) => devices::run(&args),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(args) => manual::man(&args),
    }
}
