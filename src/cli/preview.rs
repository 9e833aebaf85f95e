//! `shbake preview`: a picture of one map's bake, of a baked folder, or of many maps.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::ValueHint;
use shbake::ibl::BakedFolder;
use shbake::preview::{self, PreviewOptions, Thumbnail};
use shbake::write::Replace;
use shbake::{Adjustments, Baker, Edits, Environment};

use super::batch;
use super::console::Console;
use super::failure::{Failure, Outcome};
use super::files::FileFlags;
use super::flags::{DeviceFlags, LightFlags, ReadFlags, as_flag};
use super::harmonics::light_of;
use super::input::{Input, Opened, Paths};
use crate::write::output::folder_name;

#[derive(clap::Args)]
pub struct PreviewArgs {
    /// An image, a folder of six faces, six face files, a .sh9 file, a folder or manifest from `shbake ibl`, or - for standard input; several maps, or @FILE, give a contact sheet
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// The PNG to write
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,

    #[command(flatten)]
    pub files: FileFlags,

    #[command(flatten)]
    light: LightFlags,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    device: DeviceFlags,
}

pub fn run(args: &PreviewArgs, console: &Console) -> Outcome {
    if args.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::usage("a preview is a PNG; name it .png").about(&args.output));
    }
    args.light.check()?;
    let paths = Paths::expand(&args.inputs)?;
    let read = args.read.options();
    if paths.inputs.len() > 1 && !Environment::are_one_cube(&paths.inputs, &read) {
        return contact_sheet(&paths, args, console);
    }
    let input = paths.single(&read, "")?;
    let baker = args.device.baker(console)?;
    if let Input::Path(path) = &input
        && let Some(manifest) = BakedFolder::manifest_at(path)
    {
        return preview_folder(manifest, &paths.lists, args, &baker, console);
    }
    let files = args.files.plan(&[(&input, vec![args.output.clone()])], &paths.lists, console)?;
    batch::run(&[input], &files, console, |input, console| {
        let output = files.binary(&args.output, Replace::Preview)?;
        let (mut opened, read) = input.open(&args.read.options())?;
        let (rule, mut flags) = (files.rule([&output], &read)?, args.read.clone());
        if let Opened::Stored(lighting, _) = &mut opened
            && let Some(layer) = flags.layer.take()
        {
            let last = lighting.probes.len() - 1;
            let Some(probe) = layer.parse().ok().and_then(|n: usize| lighting.probes.get(n)) else {
                let advice =
                    format!("there is no probe {layer}; give --layer a number from 0 to {last}");
                return Err(Failure::usage(advice).about(input.name()));
            };
            (lighting.probes, lighting.grid) = (vec![probe.clone()], None);
        }
        let lighting =
            light_of(&opened, (&args.light, &flags, &args.device), &baker, input, console)?;
        let map = if let Opened::Map(environment) = &opened { Some(&**environment) } else { None };
        let mut options = args.options(&input.stem());
        options.title.extend(args.read.layer.iter().map(|layer| format!(", layer {layer}")));
        let picture = input.named(baker.preview(&lighting, map, &options))?;
        console.end_progress();
        console.approve([&output])?;
        Ok(output.write(&picture).map(|()| rule)?)
    })
}

/// A map that cannot be read keeps its place on the sheet, and fails the call.
fn contact_sheet(paths: &Paths, args: &PreviewArgs, console: &Console) -> Outcome {
    preview::check_count(paths.inputs.len())?;
    if args.light.bands().is_some() || args.light.adjustments() != Adjustments::default() {
        console
            .unused("--bands, --dering or --window", "a contact sheet shows the maps themselves");
    }
    let read = args.read.options();
    let inputs = batch::inputs(paths, &read, console)?;
    let mut jobs = Vec::from_iter(inputs.iter().map(|input| (input, Vec::new())));
    jobs[0].1.push(args.output.clone());
    let files = args.files.plan(&jobs, &paths.lists, console)?;
    let output = files.binary(&args.output, Replace::Preview)?;
    let rule = files.rule([&output], &Vec::from_iter(inputs.iter().flat_map(Input::files)))?;
    let baker = args.device.batch_baker(console)?;
    let outcomes = batch::each(&inputs, console, |input, console| {
        let options = args.options(input.name().as_os_str());
        let thumbnail = input.named(baker.thumbnail(&input.open_map(&read)?, &options))?;
        thumbnail.report().inspect(|report| args.device.report(input.name(), report, console));
        console.approve([&output]).map(|()| thumbnail)
    });
    console.end_progress();
    let failed = outcomes.iter().filter(|outcome| outcome.is_err()).count();
    let is_written = failed == 0 || failed < inputs.len() && !args.files.reporting.deny_warnings;
    if is_written {
        let tile = |(outcome, input): (Outcome<_>, &Input)| {
            outcome
                .unwrap_or_else(|it| Thumbnail::failed(input.name().to_string_lossy(), it.cause()))
        };
        let thumbnails = Vec::from_iter(outcomes.into_iter().zip(&inputs).map(tile));
        let options = args.options(format!("{} maps", inputs.len()).as_ref());
        output.write(&baker.contact_sheet(&thumbnails, &options)?)?;
    } else {
        console.ledger().report.inputs.iter_mut().for_each(|job| job.outputs.clear());
    }
    let fate = if is_written { "the sheet shows which" } else { "no sheet was written" };
    match failed {
        0 => files.finish(&[rule]),
        _ => Err(Failure::jobs(format!("{failed} of {} inputs failed; {fate}", inputs.len()))),
    }
}

fn preview_folder(
    manifest: PathBuf,
    lists: &[PathBuf],
    args: &PreviewArgs,
    baker: &Baker,
    console: &Console,
) -> Outcome {
    let (edits, mut only_exposure) = (args.light.bake_options().edits, Edits::default());
    only_exposure.exposure = edits.exposure;
    let changes_harmonics =
        args.light.bands().is_some() || args.light.adjustments() != Adjustments::default();
    let mut read = args.read.clone();
    let layer = read.layer.take();
    if read.any_given().is_some() || changes_harmonics || edits != only_exposure {
        let advice = "a baked folder takes only --exposure and --layer; give the other flags to `shbake ibl`";
        return Err(Failure::usage(advice).about(&manifest));
    }
    args.read.warn_of_bad_texel_flags("the folder is baked already", console);
    args.device.warn_of_gpu_flags("the folder is baked already", console);
    let no_number =
        |_| Failure::usage("give --layer the number of a cube, from 0").about(&manifest);
    let cube = layer.map_or(Ok(0), |layer| layer.parse()).map_err(no_number)?;
    let folder = BakedFolder::open_cube(&manifest, cube)?;
    let mut title = manifest.parent().and_then(folder_name).unwrap_or_default();
    if folder.cubes > 1 {
        title.push(format!(", layer {cube} of {}", folder.cubes));
    }
    let input = Input::Several([&[manifest][..], &folder.files].concat());
    let files = args.files.plan(&[(&input, vec![args.output.clone()])], lists, console)?;
    batch::run(&[input], &files, console, |input, console| {
        let output = files.binary(&args.output, Replace::Preview)?;
        let rule = files.rule([&output], &input.files())?;
        let picture = baker.preview_folder(&folder, &args.options(&title))?;
        console.end_progress();
        console.approve([&output])?;
        Ok(output.write(&picture).map(|()| rule)?)
    })
}

impl PreviewArgs {
    fn options(&self, title: &OsStr) -> PreviewOptions {
        let mut options = PreviewOptions::new(title.to_string_lossy());
        (options.edits, options.wording) = (self.light.bake_options().edits, as_flag);
        options
    }
}
