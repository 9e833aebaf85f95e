//! `shbake ibl`: every file of image-based lighting, into one folder for each input.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use shbake::Baker;
use shbake::ibl::{Container, IblOptions, Part, RoughnessCurve, TexelFormat};
use shbake::write::OutputFolder;

use super::batch;
use super::console::Console;
use super::depfile::Rule;
use super::failure::Outcome;
use super::files::{FileFlags, Files, PlannedJob};
use super::flags::{DeviceFlags, LightFlags, NumberFlags, ReadFlags, note_clamp, one_of};
use super::input::{Input, Paths};

#[derive(clap::Args)]
pub struct IblArgs {
    /// An image, a cube array, a folder of six faces, six face files, - for standard input, or @FILE for the paths in a file
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// Write one input's files here, or those of several into DIR/<stem>/
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    out_dir: PathBuf,

    /// Texels across the specular cubemap: a power of two from 16 to 2048 [default: 256]
    #[arg(long, value_name = "N", help_heading = "Output")]
    size: Option<u32>,

    /// The roughness of each specular mip; glossy is the closest [default: linear, or the engine's own]
    #[arg(long, value_name = "CURVE", value_parser = one_of(&RoughnessCurve::all(), RoughnessCurve::name), help_heading = "Output")]
    roughness_curve: Option<RoughnessCurve>,

    /// The number of specular mips [default: as suits the curve]
    #[arg(long, value_name = "N", help_heading = "Output")]
    mips: Option<u32>,

    /// Texels across the diffuse cubemap: a power of two from 8 to 256 [default: 32]
    #[arg(long, value_name = "N", help_heading = "Output")]
    diffuse_size: Option<u32>,

    /// Texels across the BRDF table: a power of two from 16 to 1024 [default: 128]
    #[arg(long, value_name = "N", help_heading = "Output")]
    brdf_size: Option<u32>,

    /// Texels across the skybox, or a quarter of a panorama, up to 4096 [default: as fine as the map, up to 2048]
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

impl IblArgs {
    fn options(&self) -> IblOptions {
        let mut options = IblOptions::default();
        options.size = self.size.unwrap_or(options.size);
        (options.roughness_curve, options.mips) = (self.roughness_curve, self.mips);
        (options.diffuse_size, options.brdf_size) = (self.diffuse_size, self.brdf_size);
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

    fn job<'a>(&self, input: &'a Input, folder: &Path) -> PlannedJob<'a> {
        (
            input,
            OutputFolder::touched(
                folder,
                &self.options().file_names(&OutputFolder::name_of(folder)),
            ),
        )
    }
}

pub fn run(args: &IblArgs, console: &Console) -> Outcome {
    args.options().check()?;
    // The library warns of every other size, but cannot tell this one from none.
    let lacks_specular = args.only.as_ref().is_some_and(|parts| !parts.contains(&Part::Specular));
    if lacks_specular && args.size == Some(IblOptions::default().size) {
        console.unused("--size", "--only makes no specular");
    }
    let (paths, read) = (Paths::expand(&args.inputs)?, args.read.options());
    // A list gives the same paths however long it is.
    if let Some(input) = paths.lists.is_empty().then(|| paths.single(&read, "").ok()).flatten() {
        let files = args.files.plan(&[args.job(&input, &args.out_dir)], &[], console)?;
        let baker = args.device.baker(console)?;
        return batch::run(&[input], &files, console, |input, console| {
            bake(args, &baker, input, &args.out_dir, &files, console)
        });
    }
    let folder_of = |input: &Input| args.out_dir.join(input.stem());
    let inputs = batch::inputs(&paths, &read, console)?;
    let jobs = Vec::from_iter(inputs.iter().map(|input| args.job(input, &folder_of(input))));
    let files = args.files.plan(&jobs, &paths.lists, console)?;
    let baker = args.device.batch_baker(console)?.for_batch(inputs.len());
    batch::run(&inputs, &files, console, |input, console| {
        bake(args, &baker, input, &folder_of(input), &files, console)
    })
}

fn bake(
    args: &IblArgs,
    baker: &Baker,
    input: &Input,
    path: &Path,
    files: &Files,
    console: &Console,
) -> Outcome<Rule> {
    let (options, name) = (args.options(), OutputFolder::name_of(path));
    let folder = OutputFolder::prepare(path, &options.file_names(&name), files.force)?;
    let environment = input.open_map(&args.read.options())?;
    let rule = files.rule(folder.outputs(), environment.files())?;

    let ibl = input.named(baker.ibl_files(&environment, &options, &name))?;
    args.device.report(input.name(), &ibl.report, console);
    note_clamp(&ibl.clamped, input.name(), console);
    args.light.note(&ibl.lighting, &ibl.adjusted, input.name(), console);
    if ibl.intensity != 1.0 && !options.has_script() {
        let intensity = f64::from(ibl.intensity);
        let note = format!(
            "to fit their format the textures are scaled; give them the manifest's intensity, {intensity:?}"
        );
        console.note(input.name(), note);
    }
    console.approve(folder.outputs())?;
    let is_array = ibl.lighting.probes.len() > 1;
    ibl.write(&folder)?;
    if let Some(steps) = options.how_to_load(&name).filter(|_| !is_array) {
        console.hint(path, steps);
    }
    Ok(rule)
}
