//! `shbake preview`: one picture of a map, of the light baked from it, and of the bake's error.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::ValueHint;
use shbake::ibl::BakedFolder;
use shbake::preview::PreviewOptions;
use shbake::write::Replace;
use shbake::{Adjustments, Baker};

use super::bake::light_of;
use super::console::Console;
use super::failure::{Failure, Outcome};
use super::files::FileFlags;
use super::flags::{DeviceFlags, LightFlags, ReadFlags, as_flag};
use super::input::{Input, Opened, Paths, folder_name};

#[derive(clap::Args)]
pub struct PreviewArgs {
    /// An image, a folder of six faces, six face files, a .sh9 file, a folder or manifest from `shbake ibl`, or - for standard input
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// The PNG to write
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,

    #[command(flatten)]
    files: FileFlags,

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
    let input = paths.single(&args.read.options(), "preview them one at a time")?;
    let baker = args.device.baker(console)?;
    if let Input::Path(path) = &input
        && let Some(manifest) = BakedFolder::manifest_at(path)
    {
        return preview_folder(manifest, &paths.lists, args, &baker, console);
    }
    let files = args.files.plan(&[(&input, vec![args.output.clone()])], &paths.lists, console)?;
    let output = files.binary(&args.output, Replace::Preview)?;
    let (opened, read) = input.open(&args.read.options())?;
    let rule = files.rule([&output], &read)?;

    let lighting =
        light_of(&opened, (&args.light, &args.read, &args.device), &baker, &input, console)?;
    let map = if let Opened::Map(environment) = &opened { Some(&**environment) } else { None };
    let picture = input.named(baker.preview(&lighting, map, &args.options(&input.stem())))?;
    console.end_progress();
    output.write(&picture)?;
    files.finish(&[rule])
}

fn preview_folder(
    manifest: PathBuf,
    lists: &[PathBuf],
    args: &PreviewArgs,
    baker: &Baker,
    console: &Console,
) -> Outcome {
    let adjustments = args.light.all_adjustments();
    let mut only_exposure = Adjustments::default();
    only_exposure.exposure = adjustments.exposure;
    let needs_map = args.read.any_given().or(args.light.needing_texels()).is_some();
    if needs_map || args.light.bands().is_some() || adjustments != only_exposure {
        let advice = "a baked folder takes only --exposure; give the other flags to `shbake ibl`";
        return Err(Failure::usage(advice).about(&manifest));
    }
    args.read.warn_of_bad_texel_flags("the folder is baked already", console);
    args.device.warn_of_gpu_flags("the folder is baked already", console);
    let folder = BakedFolder::open(&manifest)?;
    let title = manifest.parent().and_then(folder_name).unwrap_or_default();
    let input = Input::Several([&[manifest][..], &folder.files].concat());
    let files = args.files.plan(&[(&input, vec![args.output.clone()])], lists, console)?;
    let output = files.binary(&args.output, Replace::Preview)?;
    let rule = files.rule([&output], &input.files())?;
    output.write(&baker.preview_folder(&folder, &args.options(&title))?)?;
    files.finish(&[rule])
}

impl PreviewArgs {
    fn options(&self, title: &OsStr) -> PreviewOptions {
        let mut options = PreviewOptions::new(title.to_string_lossy());
        (options.edits, options.wording) = (self.light.bake_options().edits, as_flag);
        options
    }
}
