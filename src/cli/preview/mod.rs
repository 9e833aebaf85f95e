//! `shbake preview`: one picture of a map, of the light baked from it, and of the bake's error.

mod canvas;
mod ibl;
mod panorama;
mod shading;
mod sheet;

use std::path::PathBuf;

use clap::ValueHint;
use shbake::ibl::BakedFolder;
use shbake::write::Replace;
use shbake::{Adjustments, Baker, ConvertOptions, Environment, Layout, Light, Lighting, Shape};

use self::panorama::{BruteForce, Panorama};
use self::shading::Shading;
use self::sheet::Sheet;
use super::bake::light_of;
use super::console::Console;
use super::failure::{Failure, Outcome};
use super::files::FileFlags;
use super::flags::{DeviceFlags, LightFlags, ReadFlags};
use super::input::{Input, Opened, Paths, folder_name};

#[derive(clap::Args)]
pub struct Args {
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

pub fn run(args: &Args, console: &Console) -> Outcome {
    if args.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::usage("a preview is a PNG; name it .png").about(&args.output));
    }
    let adjustments = args.light.adjustments();
    adjustments.check(args.light.bake_options().bands)?;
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

    let (map, unextracted_sun) = match &opened {
        Opened::Map(environment) => (
            Some(input.named(panorama_of(environment, args, &baker))?),
            input.named(unextracted_sun(environment, args, &baker))?,
        ),
        Opened::Stored(_) => (None, None),
    };
    let lighting =
        light_of(opened, (&args.light, &args.read, &args.device), &baker, input.name(), console);
    let mut lighting = input.named(lighting)?;
    input.named(args.light.adjust(&mut lighting, input.name(), console))?;

    let stem = input.stem();
    let picture = baker.on_threads(|| {
        let probe = &lighting.probes[0];
        let subtitle = &describe(&lighting, map.is_some());
        let shading = Shading::new(probe, map.as_ref().map(BruteForce::new));
        let sheet = Sheet {
            title: &stem.to_string_lossy(),
            subtitle,
            map: &map.unwrap_or_else(|| Panorama::paint(|direction| probe.sh.radiance(direction))),
            shading,
            sun: probe.sun.or(unextracted_sun),
            sun_extracted: lighting.sun_extracted,
            exposure: adjustments.exposure,
        };
        sheet.draw().to_png()
    });
    console.end_progress();
    output.write(&picture)?;
    files.finish(&[rule])
}

fn preview_folder(
    manifest: PathBuf,
    lists: &[PathBuf],
    args: &Args,
    baker: &Baker,
    console: &Console,
) -> Outcome {
    let adjustments = args.light.adjustments();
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
    let draw = || ibl::draw(&folder, &title.to_string_lossy(), adjustments.exposure).to_png();
    output.write(&baker.on_threads(draw))?;
    files.finish(&[rule])
}

/// The map, exposed and turned as the bake is. It keeps what a clamp takes, so that the loss shows.
fn panorama_of(environment: &Environment<'_>, args: &Args, baker: &Baker) -> Outcome<Panorama> {
    let adjustments = args.light.adjustments();
    let mut options = ConvertOptions::new(Layout::Panorama);
    options.size = Some(panorama::SIZE.x as u32);
    (options.exposure, options.rotate) = (adjustments.exposure, adjustments.rotate);
    Ok(Panorama(baker.convert(environment, &options)?.images[0].texels().to_vec()))
}

/// The sun that `--extract-sun` would take out, if that flag is not given.
fn unextracted_sun(
    environment: &Environment<'_>,
    args: &Args,
    baker: &Baker,
) -> Outcome<Option<Light>> {
    let mut options = args.light.bake_options();
    if std::mem::replace(&mut options.extract_sun, true) {
        return Ok(None);
    }
    let sun = baker.bake(environment, &options)?.lighting.probes[0].sun;
    Ok(sun.map(|sun| args.light.adjustments().apply_to_light(sun)).transpose()?)
}

fn describe(lighting: &Lighting, has_map: bool) -> String {
    let Shape { layout, width, height, .. } = lighting.source;
    let (bands, probes) = (lighting.bands(), lighting.probes.len());
    let mut text = format!("{width}×{height} {layout}, {} coefficients", bands * bands);
    if probes > 1 {
        text += &format!(", the first of {probes} probes");
    }
    if !has_map {
        text += "; a .sh9 file has no map, so this is the radiance of its coefficients";
    }
    text
}
