//! `shbake ibl`: every file of image-based lighting, into one folder for each input.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use shbake::Baker;
use shbake::ibl::{Container, IblOptions, Part, TexelFormat};

use super::batch;
use super::console::Console;
use super::depfile::{Depfile, Rule};
use super::failure::Outcome;
use super::flags::{DeviceFlags, LightFlags, NumberFlags, ReadFlags, note_clamp, one_of};
use super::input::{Input, Paths, folder_name};
use super::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// An image, a folder of six faces, six face files, - for standard input, or @FILE for the paths in a file
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// Write one input's files here, or those of several into DIR/<stem>/
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    out_dir: PathBuf,

    /// Texels across the specular cubemap: a power of two from 16 to 2048
    #[arg(long, value_name = "N", default_value_t = IblOptions::default().size, help_heading = "Output")]
    size: u32,

    /// Texels across the skybox, up to 4096 [default: as fine as the map, up to 2048]
    #[arg(long, value_name = "N", help_heading = "Output")]
    skybox_size: Option<u32>,

    /// Blur the skybox as a surface of this roughness would, 0 to 1
    #[arg(
        long,
        value_name = "ROUGHNESS",
        default_value_t = 0.0,
        allow_hyphen_values = true,
        help_heading = "Output"
    )]
    skybox_blur: f32,

    /// How cubemaps store their texels [default: rgba16f, or the engine's own]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(TexelFormat::ALL, TexelFormat::name), help_heading = "Output")]
    texel_format: Option<TexelFormat>,

    /// The kind of texture file [default: ktx2, or the engine's own]
    #[arg(long, value_parser = one_of(Container::ALL, Container::name), help_heading = "Output")]
    container: Option<Container>,

    /// Make only these, such as specular,sh
    #[arg(long, value_name = "PARTS", value_delimiter = ',', value_parser = one_of(Part::ALL, Part::name), help_heading = "Output")]
    only: Option<Vec<Part>>,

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

impl Args {
    fn options(&self) -> IblOptions {
        let mut options = IblOptions::default();
        options.size = self.size;
        options.skybox_size = self.skybox_size;
        options.skybox_blur = self.skybox_blur;
        options.parts.clone_from(&self.only);
        options.light = self.light.bake_options();
        options.adjustments = self.light.adjustments();
        options.convention = self.numbers.convention();
        options.container = self.container;
        options.texel_format = self.texel_format;
        options
    }

    fn paths_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.options().file_names(&name_of(folder)).iter().map(|name| folder.join(name)).collect()
    }
}

pub fn run(args: &Args, console: &Console) -> Outcome {
    args.options().check()?;
    let paths = Paths::expand(&args.inputs)?;
    let depfile = Depfile::prepare(args.depfile.as_deref(), &paths)?;
    // A list gives the same paths however long it is.
    if let Some(input) = paths.single("").ok().filter(|_| paths.lists.is_empty()) {
        let rule =
            bake(args, &args.device.baker(console)?, &input, &args.out_dir, &depfile, console)?;
        return depfile.write(&[rule]);
    }
    let folder_of = |input: &Input| args.out_dir.join(input.stem());
    let jobs = batch::plan(&paths, args.depfile.as_deref(), console, |input| {
        args.paths_in(&folder_of(input))
    })?;
    let baker = args.device.batch_baker(console)?;
    batch::run(&jobs, &depfile, console, |input| {
        bake(args, &baker, input, &folder_of(input), &depfile, console)
    })
}

fn bake(
    args: &Args,
    baker: &Baker,
    input: &Input,
    folder: &Path,
    depfile: &Depfile,
    console: &Console,
) -> Outcome<Rule> {
    let environment = input.open_map(&args.read.options())?;
    let outputs = args.paths_in(folder).into_iter().map(|path| Output::prepare(&path, true));
    let outputs = outputs.collect::<Outcome<Vec<_>>>()?;
    let rule = depfile.rule(&outputs, environment.files().to_vec())?;

    let left_over = left_over(folder, &outputs);
    let ibl = input.named(baker.ibl(&environment, &args.options()))?;
    console.report(input.name(), &ibl.report);
    note_clamp(ibl.clamped.as_slice(), input.name(), console);
    args.light.note(&ibl.lighting, &[ibl.adjusted], input.name(), console);
    let encoded = input.named(baker.encode_ibl(&ibl, &name_of(folder)))?;
    for warning in &encoded.warnings {
        console.warn(format_args!("{}: {warning}", input.name().display()));
    }
    if !left_over.is_empty() {
        let (folder, names) = (folder.display(), left_over.join(", "));
        console.warn(format_args!(
            "{folder}: the manifest no longer lists {names} of an earlier bake"
        ));
    }
    let contents: Vec<_> =
        outputs.iter().zip(&encoded.files).map(|(output, (_, bytes))| (output, bytes)).collect();
    output::write_all(&contents).map(|()| rule)
}

/// The files in the folder's old manifest that these outputs do not replace.
fn left_over(folder: &Path, outputs: &[Output]) -> Vec<String> {
    let old = outputs.last().and_then(Output::file).and_then(|path| std::fs::read(path).ok());
    let old: serde_json::Map<_, _> =
        serde_json::from_slice(&old.unwrap_or_default()).unwrap_or_default();
    let listed = old.values().filter_map(|part| part["files"].as_array()).flatten();
    let stays = |name: &&str| {
        let path = folder.join(name);
        path.exists() && outputs.iter().all(|output| output.file() != Some(&path))
    };
    listed.filter_map(|name| name.as_str()).filter(stays).map(Into::into).collect()
}

/// cmgen names its files after their folder.
fn name_of(folder: &Path) -> String {
    folder_name(folder).map_or("environment".into(), |name| name.to_string_lossy().into())
}
