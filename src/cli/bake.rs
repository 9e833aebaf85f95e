//! `shbake bake`: inputs to coefficients, and those to every output.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use shbake::write::{Export, Format};
use shbake::{Baker, Lighting};

use super::batch;
use super::console::Console;
use super::depfile::{Depfile, Rule};
use super::failure::{Failure, Outcome};
use super::flags::{DeviceFlags, LightFlags, NumberFlags, ReadFlags, note_clamp, one_of};
use super::input::{Input, Opened, Paths};
use super::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// An image, a folder of six faces, six face files, a .sh9 file, - for standard input, or @FILE for the paths in a file
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// Write this file, in the format of its extension; can repeat [default: a table on standard output]
    #[arg(short, long = "output", value_name = "FILE", help_heading = "Output")]
    outputs: Vec<PathBuf>,

    /// Bake each input on its own, to DIR/<stem>.sh9 or to one file for each --format
    #[arg(long, value_name = "DIR", conflicts_with = "outputs", value_hint = ValueHint::DirPath, help_heading = "Output")]
    out_dir: Option<PathBuf>,

    /// The syntax to write; can repeat, once for each -o or with --out-dir
    #[arg(long = "format", value_name = "FORMAT", value_parser = one_of(Format::ALL, Format::name), help_heading = "Output")]
    formats: Vec<Format>,

    /// The name of the array or class in source code [default: from the input's name]
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    symbol: Option<String>,

    /// Write which files were read, for Make or Ninja
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    depfile: Option<PathBuf>,

    #[command(flatten)]
    numbers: NumberFlags,

    #[command(flatten)]
    light: LightFlags,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    device: DeviceFlags,
}

pub fn run(args: &Args, console: &Console) -> Outcome {
    let paths = Paths::expand(&args.inputs)?;
    let Some(folder) = &args.out_dir else {
        let input = paths.single("add --out-dir to bake each on its own")?;
        let targets = choose_formats(&args.outputs, &args.formats)?;
        args.check(targets.iter().map(|&(_, format)| format))?;
        output::refuse_clashes(args.outputs.iter().map(|path| (path.as_path(), input.name())))?;
        let depfile = Depfile::prepare(args.depfile.as_deref(), &paths)?;
        let rule = bake(args, &args.device.baker(console)?, &input, &targets, &depfile, console)?;
        return depfile.write(&[rule]);
    };

    let formats = if args.formats.is_empty() { &[Format::Sh9] } else { args.formats.as_slice() };
    args.check(formats.iter().copied())?;
    let targets_of = |input: &Input| -> Vec<_> {
        let named =
            |format: Format| folder.join(input.stem()).with_added_extension(format.extension());
        formats.iter().map(|&format| (named(format), format)).collect()
    };
    let jobs = batch::plan(&paths, args.depfile.as_deref(), console, |input| {
        targets_of(input).into_iter().map(|(path, _)| path).collect()
    })?;
    let depfile = Depfile::prepare(args.depfile.as_deref(), &paths)?;
    let baker = args.device.batch_baker(console)?;
    batch::run(&jobs, &depfile, console, |input| {
        bake(args, &baker, input, &targets_of(input), &depfile, console)
    })
}

fn bake(
    args: &Args,
    baker: &Baker,
    input: &Input,
    targets: &[(PathBuf, Format)],
    depfile: &Depfile,
    console: &Console,
) -> Outcome<Rule> {
    let (opened, files) = input.open(&args.read.options())?;
    let outputs = targets.iter().map(|(path, format)| Output::prepare(path, format.is_binary()));
    let outputs = outputs.collect::<Outcome<Vec<_>>>()?;
    let rule = depfile.rule(&outputs, files)?;

    let mut lighting =
        input.named(light_of(opened, &args.light, &args.read, baker, input.name(), console))?;
    input.named(args.light.adjust(&mut lighting, input.name(), console))?;

    let mut contents = Vec::new();
    for (output, &(_, format)) in outputs.iter().zip(targets) {
        let export = args.export(format).source_name(input.stem().to_string_lossy());
        contents.push((output, input.named(export.to_bytes(&lighting))?));
    }
    if args.out_dir.is_none() {
        console.end_progress();
    }
    output::write_all(&contents).map(|()| rule)
}

/// The light of a map or of a stored file, before it is adjusted.
pub fn light_of(
    opened: Opened,
    light: &LightFlags,
    read: &ReadFlags,
    baker: &Baker,
    name: &Path,
    console: &Console,
) -> Outcome<Lighting> {
    match opened {
        Opened::Map(environment) => {
            let baked = baker.bake(&environment, &light.bake_options())?;
            console.report(name, &baked.report);
            note_clamp(&baked.clamped, name, console);
            Ok(baked.lighting)
        }
        Opened::Stored(mut lighting) => {
            if let Some(flag) = read.any_given().or(light.needing_texels()) {
                return Err(Failure::usage(format!(
                    "{flag} works on texels, and a .sh9 file has none; give the map itself"
                )));
            }
            if let Some(bands) = light.bands() {
                lighting.truncate_bands(bands)?;
            }
            Ok(lighting)
        }
    }
}

impl Args {
    fn export(&self, format: Format) -> Export {
        let export = Export::new(format).convention(self.numbers.convention());
        match &self.symbol {
            Some(symbol) => export.symbol(symbol),
            None => export,
        }
    }

    /// Finds a wrong call before any map is opened.
    fn check(&self, formats: impl Iterator<Item = Format> + Clone) -> Outcome {
        if self.symbol.is_some() && !formats.clone().any(Format::is_source) {
            return Err(Failure::usage(
                "--symbol names source code, and no output is any; drop it, or choose such a --format",
            ));
        }
        let bands = self.light.bake_options().bands;
        self.light.adjustments().check(bands)?;
        Ok(formats.into_iter().try_for_each(|format| self.export(format).check(bands))?)
    }
}

/// As many formats as outputs pair up in order. Otherwise extensions decide, and a lone `--format`
/// serves the outputs whose extension does not.
fn choose_formats(outputs: &[PathBuf], formats: &[Format]) -> Outcome<Vec<(PathBuf, Format)>> {
    let stdout = [PathBuf::from("-")];
    let outputs = if outputs.is_empty() { &stdout } else { outputs };
    if formats.len() == outputs.len() {
        return Ok(outputs.iter().cloned().zip(formats.iter().copied()).collect());
    }
    let by_extension = |path: &PathBuf| Format::from_extension(path.extension()?.to_str()?);
    if formats.len() > 1
        || (formats.len() == 1 && outputs.iter().all(|path| by_extension(path).is_some()))
    {
        return Err(Failure::usage(
            "the formats do not pair up with the outputs; give one --format for each -o, or use --out-dir",
        ));
    }
    let target = |path: &PathBuf| {
        let format = by_extension(path)
            .or(formats.first().copied())
            .or((path == "-").then_some(Format::Table));
        let unknown = || {
            Failure::usage(
                "the extension names no format; use .sh9 or .json, say, or give --format",
            )
            .about(path)
        };
        Ok((path.clone(), format.ok_or_else(unknown)?))
    };
    outputs.iter().map(target).collect()
}
