//! `shbake convert`: a map in another layout or size, or in another kind of file.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use shbake::write::{Convention, Engine, MapFormat, ToneMap};
use shbake::{ConvertOptions, Layout};

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::files::FileFlags;
use super::flags::{note_suns, one_of};
use super::one_map::MapArgs;

#[derive(clap::Args)]
pub struct ConvertArgs {
    /// The .exr, .hdr, .png, .jpg, .dds or .ktx2 to write. For faces, sky.exr gives sky_px.exr and so on, and a folder gives px.exr and so on
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,

    /// The layout to write; DDS and KTX2 hold a cube with mips, and need none
    #[arg(long, value_name = "LAYOUT", value_parser = one_of(&[ConvertOptions::LAYOUTS, &[Layout::Cube]].concat(), Layout::name), help_heading = "Output")]
    to: Option<Layout>,

    /// The width of a panorama, of an octahedral map or of one face [default: the input's detail]
    #[arg(long, value_name = "N", help_heading = "Output")]
    size: Option<u32>,

    /// Write a cross as 3:4 or a strip as 1:6
    #[arg(long, help_heading = "Output")]
    vertical: bool,

    /// Turn the map so that this engine shows it as it shows the input
    #[arg(long = "for", value_name = "ENGINE", value_parser = one_of(Engine::ALL, Engine::name), help_heading = "Output")]
    engine: Option<Engine>,

    /// The file format [default: from the extension, or exr for a folder]
    #[arg(long, value_parser = map_format(), help_heading = "Output")]
    format: Option<MapFormat>,

    /// How PNG and JPEG show light above 1 [default: shoulder, or clip if there is none]
    #[arg(long, value_name = "CURVE", value_parser = one_of(ToneMap::ALL, ToneMap::name), help_heading = "Output")]
    tone_map: Option<ToneMap>,

    #[command(flatten)]
    pub files: FileFlags,

    #[command(flatten)]
    map: MapArgs,
}

fn map_format() -> impl TypedValueParser<Value = MapFormat> {
    let name = |format: &MapFormat| {
        PossibleValue::new(format.name()).aliases((*format == MapFormat::Jpeg).then_some("jpeg"))
    };
    let names = PossibleValuesParser::new(MapFormat::ALL.iter().map(name));
    names.try_map(|name| MapFormat::from_extension(&name).ok_or("this is no map format"))
}

pub fn run(args: &ConvertArgs, console: &Console) -> Outcome {
    let (targets, format) = args.targets()?;
    let Some(layout) = args.to.or(format.is_texture().then_some(Layout::Cube)) else {
        return Err(Failure::usage("the layout is missing; add --to panorama, say"));
    };
    let mut options = ConvertOptions::new(layout);
    (options.size, options.vertical) = (args.size, args.vertical);
    (options.engine, options.tone_map) = (args.engine, args.tone_map);
    options.check_format(format)?;
    args.map.run(
        "convert them",
        (&args.files, &targets),
        |files, path| files.binary(path, format.replaces()),
        console,
        |job| {
            options.edits = job.edits;
            let converted = job.baker.convert_to_files(&job.map, &options, format, &job.outputs)?;
            job.report(&converted.report, &converted.record, converted.clamped)?;
            let frame =
                (args.engine.map(Convention::from).unwrap_or_default(), job.map.shape().layout);
            note_suns(&converted.record.suns, frame, job.name, console);
            Ok(converted.write()?)
        },
    )
}

impl ConvertArgs {
    /// The files to write, and their format.
    fn targets(&self) -> Outcome<(Vec<PathBuf>, MapFormat)> {
        let path = &self.output;
        let wrong = |message: &str| Err(Failure::usage(message).about(path));
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        let is_folder = ends_in_separator || path.is_dir() || path.extension().is_none();
        if path == "-" && self.to == Some(Layout::Faces) {
            return wrong("--to faces needs files; give -o a path");
        }
        if self.to == Some(Layout::Faces) && is_folder {
            let format = self.format.unwrap_or(MapFormat::Exr);
            return Ok((ConvertOptions::faces_in(path, format), format));
        }
        let by_extension = path.extension().and_then(|it| MapFormat::from_extension(it.to_str()?));
        let Some(format) = self.format.or(by_extension) else {
            return wrong(
                "the extension names no map format; use .exr or .hdr, .png or .jpg, .dds or .ktx2, or give --format",
            );
        };
        if self.to != Some(Layout::Faces) {
            return Ok((vec![path.clone()], format));
        }
        let face = |name: &str| {
            let mut stem = path.file_stem().unwrap_or_default().to_owned();
            stem.push(format!("_{name}"));
            path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
        };
        Ok((ConvertOptions::FACE_NAMES.map(face).into(), format))
    }
}
