//! `shbake bake`: inputs to coefficients, and those to every output.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueHint;
use shbake::Baker;
use shbake::write::{Export, Format, Replace, write_all};

use super::batch;
use super::console::Console;
use super::depfile::Rule;
use super::failure::{Failure, Outcome};
use super::files::{FileFlags, Files};
use super::flags::{DeviceFlags, LightFlags, NumberFlags, ReadFlags, one_of};
use super::harmonics::{NO_TEXELS, light_of};
use super::input::{Input, Opened, Paths};

#[derive(clap::Args)]
pub struct BakeArgs {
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

    #[command(flatten)]
    pub files: FileFlags,

    #[command(flatten)]
    numbers: NumberFlags,

    #[command(flatten)]
    light: LightFlags,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    device: DeviceFlags,
}

pub fn run(args: &BakeArgs, console: &Console) -> Outcome {
    let (paths, read) = (Paths::expand(&args.inputs)?, args.read.options());
    let Some(folder) = &args.out_dir else {
        let input = paths.single(&read, "add --out-dir to bake each on its own")?;
        let targets = choose_formats(&args.outputs, &args.formats)?;
        args.check(targets.iter().map(|&(_, format)| format), console)?;
        let job = (&input, targets.iter().map(|(path, _)| path.clone()).collect());
        let files = args.files.plan(&[job], &paths.lists, console)?;
        let name = input.stem().to_string_lossy().into_owned();
        let baker = args.device.baker(console)?;
        return batch::run(&[input], &files, console, |input, console| {
            bake(args, &baker, input, &name, &targets, &files, console)
        });
    };

    let formats = if args.formats.is_empty() { &[Format::Sh9] } else { args.formats.as_slice() };
    args.check(formats.iter().copied(), console)?;
    let targets_of = |input: &Input| -> Vec<_> {
        let named =
            |format: Format| folder.join(input.stem()).with_added_extension(format.extension());
        formats.iter().map(|&format| (named(format), format)).collect()
    };
    let inputs = batch::inputs(&paths, &read, console)?;
    let paths_of = |input| targets_of(input).into_iter().map(|(path, _)| path).collect();
    let jobs = Vec::from_iter(inputs.iter().map(|input| (input, paths_of(input))));
    let files = args.files.plan(&jobs, &paths.lists, console)?;
    let names = source_names(&inputs, formats);
    let baker = args.device.batch_baker(console)?;
    batch::run(&inputs, &files, console, |input, console| {
        bake(args, &baker, input, &names[&input.stem()], &targets_of(input), &files, console)
    })
}

/// For each stem, the name that its symbols are made from. Stems that differ only in punctuation
/// would share one, so all but the first in order get a number.
fn source_names(inputs: &[Input], formats: &[Format]) -> HashMap<OsString, String> {
    let symbols_of = |name: &str| {
        let formats = formats.iter().filter(|format| format.is_source());
        Vec::from_iter(
            formats
                .map(|&format| (format, Export::new(format).source_name(name).effective_symbol())),
        )
    };
    let mut stems = Vec::from_iter(inputs.iter().map(Input::stem));
    stems.sort();
    let plain: HashSet<_> =
        stems.iter().flat_map(|stem| symbols_of(&stem.to_string_lossy())).collect();
    let mut taken = HashSet::new();
    let name_of = |stem: OsString| {
        let own = stem.to_string_lossy().into_owned();
        let mut name = own.clone();
        for number in 2.. {
            let is_free =
                |symbol| !taken.contains(symbol) && (name == own || !plain.contains(symbol));
            if symbols_of(&name).iter().all(is_free) {
                break;
            }
            name = format!("{own} {number}");
        }
        taken.extend(symbols_of(&name));
        (stem, name)
    };
    stems.into_iter().map(name_of).collect()
}

fn bake(
    args: &BakeArgs,
    baker: &Baker,
    input: &Input,
    source_name: &str,
    targets: &[(PathBuf, Format)],
    files: &Files,
    console: &Console,
) -> Outcome<Rule> {
    let outputs = targets.iter().map(|(path, format)| match format.is_binary() {
        true => files.binary(path, Replace::NoImage),
        false => files.text(path),
    });
    let outputs = outputs.collect::<Outcome<Vec<_>>>()?;
    let (opened, read) = input.open(&args.read.options())?;
    let rule = files.rule(&outputs, &read)?;

    if matches!(opened, Opened::Stored(..)) {
        args.device.warn_of_all(NO_TEXELS, console);
    }
    let flags = (&args.light, &args.read, &args.device);
    let lighting = light_of(&opened, flags, baker, input, console)?;

    let mut contents = Vec::new();
    for (output, &(_, format)) in outputs.iter().zip(targets) {
        let export = args.export(format).source_name(source_name);
        contents.push((output, input.named(export.to_bytes(&lighting))?));
    }
    if args.out_dir.is_none() {
        console.end_progress();
    }
    console.approve(&outputs)?;
    write_all(&contents)?;
    Ok(rule)
}

impl BakeArgs {
    fn export(&self, format: Format) -> Export {
        let export = Export::new(format).convention(self.numbers.convention());
        match &self.symbol {
            Some(symbol) => export.symbol(symbol),
            None => export,
        }
    }

    /// Finds a wrong call before any map is opened.
    fn check(&self, formats: impl Iterator<Item = Format> + Clone, console: &Console) -> Outcome {
        if self.symbol.is_some() && !formats.clone().any(Format::is_source) {
            return Err(Failure::usage(
                "--symbol names source code, and no output is any; drop it, or choose such a --format",
            ));
        }
        if self.numbers.spell_out_the_default()
            && formats.clone().any(|format| format == Format::CSharp)
        {
            console.unused(
                "--axes or --quantity",
                "C# in shbake's own convention is written in Unity's",
            );
        }
        let bands = self.light.bake_options().bands;
        self.light.check()?;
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
                "the extension names no format; use .sh9 or .json, say, or give --format; images and textures come from convert, ibl and pack",
            )
            .about(path)
        };
        Ok((path.clone(), format.ok_or_else(unknown)?))
    };
    outputs.iter().map(target).collect()
}
