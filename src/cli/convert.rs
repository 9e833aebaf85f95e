//! `shbake convert`: a map in another layout or size, as EXR or Radiance.

use std::path::{Path, PathBuf};

use shbake::write::{Convention, Engine, MapFormat, Replace};
use shbake::{ConvertOptions, Layout};

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::files::FileFlags;
use super::flags::{note_sun, one_of};
use super::one_map::MapArgs;

#[derive(clap::Args)]
pub struct ConvertArgs {
    /// The .exr or .hdr to write. For faces, sky.exr gives sky_px.exr and so on, and a folder gives px.exr and so on
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: PathBuf,

    /// The layout to write
    #[arg(long, value_name = "LAYOUT", value_parser = one_of(ConvertOptions::LAYOUTS, Layout::name), help_heading = "Output")]
    to: Layout,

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
    #[arg(long, value_parser = one_of(MapFormat::ALL, MapFormat::name), help_heading = "Output")]
    format: Option<MapFormat>,

    #[command(flatten)]
    files: FileFlags,

    #[command(flatten)]
    map: MapArgs,
}

fn format_of(path: &Path) -> Option<MapFormat> {
    path.extension()?.to_str()?.to_lowercase().parse().ok()
}

pub fn run(args: &ConvertArgs, console: &Console) -> Outcome {
    let (targets, format) = args.targets()?;
    args.map.run(
        "convert them",
        (&args.files, &targets),
        |files, path| {
            files.binary(
                path,
                if format == MapFormat::Exr { Replace::Exr } else { Replace::Radiance },
            )
        },
        console,
        |job| {
            let mut options = ConvertOptions::new(args.to);
            (options.size, options.vertical) = (args.size, args.vertical);
            (options.engine, options.edits) = (args.engine, job.edits);
            let converted = job.baker.convert_to_files(&job.map, &options, format, &job.outputs)?;
            job.report(&converted.report, converted.sun, converted.clamped);
            let convention = args.engine.map(Convention::from).unwrap_or_default();
            note_sun(converted.sun, (convention, job.map.shape().layout), job.name, console);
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
        if path == "-" && self.to == Layout::Faces {
            return wrong("--to faces needs files; give -o a path");
        }
        if self.to == Layout::Faces && is_folder {
            let format = self.format.unwrap_or(MapFormat::Exr);
            let face = |name| path.join(name).with_extension(format.name());
            return Ok((ConvertOptions::FACE_NAMES.map(face).into(), format));
        }
        let Some(format) = self.format.or(format_of(path)) else {
            return wrong("the extension names no map format; use .exr or .hdr, or give --format");
        };
        if self.to != Layout::Faces {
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
