//! `shbake pack`: the probes of many inputs in one file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use clap::ValueHint;
use shbake::write::{Export, Format, Output, ProbeInput, ProbeSet, Replace, Volume, write_all};
use shbake::{Adjusted, Environment, ReadOptions, WarningKind, run_batch};

use super::console::Console;
use super::depfile::Rule;
use super::failure::{Failure, Outcome};
use super::files::{FileFlags, Files};
use super::flags::{DeviceFlags, LightFlags, NumberFlags, ReadFlags, one_of};
use super::harmonics::adjusted_light_of;
use super::input::{Input, Opened, Paths};

#[derive(clap::Args)]
pub struct PackArgs {
    /// Maps, folders of six faces, cube arrays or .sh9 files, in the probes' order, or @FILE for the paths in a file
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// Write this file, in the format of its extension; .ktx2 is a volume for bevy or three
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,

    /// How many probes lie along the engine's x, y and z; x runs fastest, then y
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_grid, help_heading = "Output")]
    grid: Option<[u32; 3]>,

    /// The syntax to write, in place of the extension's
    #[arg(long, value_parser = one_of(Format::ALL, Format::name), help_heading = "Output")]
    format: Option<Format>,

    /// The name of the array or class in source code [default: from the output's name]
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

fn parse_grid(text: &str) -> Result<[u32; 3], &'static str> {
    let counts = text.split(',').map(|count| count.trim().parse().ok().filter(|&count| count > 0));
    let counts = counts.collect::<Option<Vec<u32>>>().and_then(|counts| counts.try_into().ok());
    counts.ok_or("give three counts from 1 up, such as 8,4,8")
}

pub fn run(args: &PackArgs, console: &Console) -> Outcome {
    let (paths, export) = (Paths::expand(&args.inputs)?, args.export()?);
    args.light.check()?;
    check_inputs(&paths.inputs, &args.read.options())?;
    // Only a lone input may bring a grid along.
    if export.is_none() && args.grid.is_none() && paths.inputs.len() > 1 {
        return Err(no_grid(&args.output));
    }
    let inputs = Vec::from_iter(paths.inputs.iter().cloned().map(Input::Path));
    let whole = Input::Several(inputs.iter().flat_map(Input::files).collect());
    // Which engine a volume is for may be known only from the inputs.
    let loaders = Volume::LOADER_EXTENSIONS.iter().filter(|_| export.is_none());
    let loaders = loaders.map(|extension| args.output.with_added_extension(extension));
    let written = [args.output.clone()].into_iter().chain(loaders).collect();
    let files = args.files.plan(&[(&whole, written)], &paths.lists, console)?;
    let rule = console.job(whole.name(), |console| {
        warn_of_order(&paths.inputs, console);
        pack(args, export, &inputs, &whole.files(), &files, console)
    })?;
    files.finish(&[rule])
}

impl PackArgs {
    /// `None` for a volume. It finds a wrong call before any input is opened.
    fn export(&self) -> Outcome<Option<Export>> {
        let extension = self.output.extension().and_then(|it| it.to_str()).unwrap_or_default();
        let format = self.format.or(Format::from_extension(extension));
        let format = format.or((self.output == *"-").then_some(Format::Table));
        if self.symbol.is_some() && !format.is_some_and(Format::is_source) {
            return Err(Failure::usage(
                "--symbol names source code, and the output is none; drop it",
            ));
        }
        let Some(format) = format else {
            if !extension.eq_ignore_ascii_case("ktx2") {
                let advice = "the extension names no format; use .sh9, .json or .ktx2, say, or give --format";
                return Err(Failure::usage(advice).about(&self.output));
            }
            if let Some(convention) = self.numbers.given() {
                volume_for(convention)?.size(self.grid.unwrap_or([1; 3]))?;
            }
            return Ok(None);
        };
        let stem = self.output.file_stem().filter(|&stem| stem != "-").unwrap_or("probes".as_ref());
        let export = Export::new(format).source_name(stem.to_string_lossy());
        let export = self.symbol.iter().fold(export, Export::symbol);
        export
            .clone()
            .convention(self.numbers.convention())
            .check(self.light.bake_options().bands)?;
        Ok(Some(export))
    }

    /// The first failure keeps the inputs that have not started from being read.
    fn read_all(
        &self,
        inputs: &[Input],
        console: &Console,
    ) -> Outcome<(Vec<ProbeInput>, Vec<Adjusted>)> {
        let (baker, options) = (self.device.batch_baker(console)?, self.read.options());
        let read = |input: &Input| {
            let (opened, _) = input.open(&options)?;
            let flags = (&self.light, &self.read, &self.device);
            let (lighting, adjusted) = adjusted_light_of(&opened, flags, &baker, input, console)?;
            let stored =
                if let Opened::Stored(_, convention) = opened { Some(convention) } else { None };
            Ok((ProbeInput::new(input.name(), lighting, stored), adjusted))
        };
        let (has_failed, finished) = (AtomicBool::new(false), AtomicUsize::new(0));
        let outcomes = run_batch(inputs, |input| {
            let outcome: Outcome<_> = (!has_failed.load(Ordering::Relaxed)).then(|| read(input))?;
            has_failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
            let (done, all) = (finished.fetch_add(1, Ordering::Relaxed) + 1, inputs.len());
            console.show_progress(done as f32 / all as f32, format_args!("{done}/{all}"));
            Some(outcome)
        });
        console.end_progress();
        let (probes, adjusted): (_, Vec<_>) =
            outcomes.into_iter().flatten().collect::<Outcome<_>>()?;
        Ok((probes, adjusted.concat()))
    }
}

fn check_inputs(paths: &[PathBuf], options: &ReadOptions) -> Outcome {
    if paths.iter().any(|path| path == "-") {
        return Err(Failure::usage("pack reads files, not standard input; give their paths"));
    }
    if Environment::are_one_cube(paths, options) {
        let advice =
            "these look like one cube's faces, but each input is a probe; give their folder";
        return Err(Failure::usage(advice).about(&paths[0]));
    }
    match paths {
        [folder] if folder.is_dir() && Environment::files_at(folder).len() != 6 => {
            let files = folder.join("*.sh9");
            let advice = format!(
                "this folder has no six faces; for the files in it, write {}, say",
                files.display()
            );
            Err(Failure::usage(advice).about(folder))
        }
        _ => Ok(()),
    }
}

fn no_grid(output: &Path) -> Failure {
    Failure::usage("a volume needs its probes' places; add --grid X,Y,Z").about(output)
}

fn volume_for(convention: shbake::write::Convention) -> Outcome<Volume> {
    let advice = "a .ktx2 volume is laid out for an engine; add --for bevy or --for three";
    Volume::new(convention).map_err(|_| Failure::usage(advice))
}

fn pack(
    args: &PackArgs,
    export: Option<Export>,
    inputs: &[Input],
    read: &[PathBuf],
    files: &Files,
    console: &Console,
) -> Outcome<Rule> {
    let path = &args.output;
    let mut outputs: Vec<Output> = vec![match &export {
        Some(export) if !export.format().is_binary() => files.text(path)?,
        Some(_) => files.binary(path, Replace::NoImage)?,
        None => files.binary(path, Replace::Volume)?,
    }];
    let (probes, adjusted) = args.read_all(inputs, console)?;
    let ProbeSet { lighting, convention, .. } =
        ProbeSet::join(probes, args.numbers.given(), args.grid)?;
    args.light.note(&lighting, &adjusted, path, console);
    let about_output = |error| Failure::from(error).about(path);
    let mut contents = Vec::new();
    if let Some(export) = export {
        contents.push(export.convention(convention).to_bytes(&lighting).map_err(about_output)?);
    } else {
        let volume = volume_for(convention)?;
        if lighting.grid.is_none() {
            return Err(no_grid(path));
        }
        contents.push(volume.to_bytes(&lighting).map_err(about_output)?);
        for (extension, text) in
            volume.loader(&path.file_name().unwrap_or_default().to_string_lossy())
        {
            outputs.push(files.binary(&path.with_added_extension(extension), Replace::OwnScript)?);
            contents.push(text.into());
        }
        if lighting.probes.iter().any(|probe| probe.sun.is_some()) {
            console
                .note(path, "a volume holds no suns; give the scene a directional light for them");
        }
    }
    let rule = files.rule(&outputs, read)?;
    console.approve(&outputs)?;
    write_all(&Vec::from_iter(outputs.iter().zip(contents)))?;
    Ok(rule)
}

/// A wildcard puts 10 before 2, which would scramble a grid.
fn warn_of_order(paths: &[PathBuf], console: &Console) {
    let goes_back = |pair: &&[PathBuf]| {
        let [earlier, later] = [&pair[0], &pair[1]].map(|path| path.as_os_str().as_encoded_bytes());
        let shared = earlier.iter().zip(later).take_while(|(a, b)| a == b).count();
        let digits =
            |name: &[u8]| name[shared..].iter().take_while(|it| it.is_ascii_digit()).count();
        let is_in_number = shared > 0 && earlier[shared - 1].is_ascii_digit() || digits(later) > 0;
        // 19 before 2, or 100 before 10. Going from 10 back to 0, as a new row does, is neither.
        is_in_number && digits(earlier) > digits(later) && (digits(later) == 0 || earlier < later)
    };
    if let Some([earlier, later]) = paths.windows(2).find(goes_back) {
        let [earlier, later] = [earlier, later].map(|path| Path::display(path));
        console.warn(WarningKind::Inputs, format!(
            "{earlier} comes before {later}, and probes are packed in the order given; number them with leading zeros, or give them in their order"
        ));
    }
}
