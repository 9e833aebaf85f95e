//! A cube whose faces are six files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use glam::DVec3;
use rayon::prelude::*;

use super::misfit;
use super::unfolded::in_column;
use crate::color::primaries;
use crate::read::picture::Picture;
use crate::read::rows::Widened;
use crate::read::{ReadOptions, identify};
use crate::texels::{Band, SampleFormat, Sink, Texels};
use crate::{Layout, Result, Setting, message};

/// Opens one face by its name, from the disk or from memory.
pub(crate) type Opener<'o, 'a> = &'o dyn Fn(&Path, &ReadOptions) -> Result<Picture<'a>>;

/// Opens the files for +X −X +Y −Y +Z −Z as one column.
pub(crate) fn open_faces<'a>(
    files: &[PathBuf; 6],
    options: &ReadOptions,
    open: Opener<'_, 'a>,
) -> Result<Picture<'a>> {
    let mut pictures = open_each(files, options, open)?;
    let with_alpha = pictures.iter().filter(|picture| picture.has_alpha).count();
    if options.decode.is_some() && (1..6).contains(&with_alpha) {
        pictures = open_each(files, &ReadOptions { implies_alpha: true, ..options.clone() }, open)?;
    }

    let formats = Vec::from_iter(pictures.iter().map(|picture| picture.layers[0].format()));
    let common = match formats.contains(&SampleFormat::FloatAlpha) {
        true => SampleFormat::FloatAlpha,
        false => SampleFormat::Float,
    };
    // One exposure for all is the artist's choice, but faces that were each exposed on their own
    // fit together only without it.
    let is_one_exposure = pictures.iter().all(|face| face.exposure == pictures[0].exposure);
    let are_alike = is_one_exposure && formats.iter().all(|&format| format == formats[0]);
    let faces = pictures.iter_mut().map(|picture| match picture.layers.remove(0) {
        texels if are_alike => texels,
        texels if is_one_exposure => Box::new(Widened::new(texels, common)),
        texels => Box::new(Widened::new(texels, common).times(picture.exposure.recip())),
    });
    let faces = Box::new(Faces { faces: faces.collect(), files: files.clone() });

    let mut cube = pictures.remove(0);
    for other in pictures {
        if !cube.format.contains(&other.format) {
            cube.format = format!("{}, {}", cube.format, other.format);
        }
        cube.warnings.retain(|warning| !other.warnings.contains(warning));
        cube.warnings.extend(other.warnings);
        cube.colors.doubted = cube.colors.doubted.or(other.colors.doubted);
    }
    Ok(Picture {
        layers: vec![faces],
        layout: Some(Layout::Faces),
        photo_sphere: None,
        has_alpha: with_alpha > 0,
        exposure: if is_one_exposure { cube.exposure } else { DVec3::ONE },
        ..cube
    })
}

fn open_each<'a>(
    files: &[PathBuf; 6],
    options: &ReadOptions,
    open: Opener<'_, 'a>,
) -> Result<Vec<Picture<'a>>> {
    let mut pictures: Vec<Picture> = Vec::new();
    for file in files {
        let open = || -> Result<_> {
            let picture = open(file, options)?;
            check(&picture, pictures.first().unwrap_or(&picture), &files[0])?;
            Ok(picture)
        };
        pictures.push(open().map_err(|error| error.in_file(file))?);
    }
    Ok(pictures)
}

/// Whether there is a whole map among these files, and nothing that could be a face.
pub(crate) fn are_whole_maps(files: &[impl AsRef<Path>], options: &ReadOptions) -> bool {
    // Opening a pipe would use it up.
    let files = files.iter().map(AsRef::as_ref).filter(|file| file.is_file());
    let pictures = files.filter_map(|file| identify::open_file(file, options).ok());
    let is_face = |picture: Picture| {
        let (width, height) = picture.layers[0].size();
        width == height && picture.layers.len() == 1
    };
    pictures.map(is_face).reduce(|a, b| a || b) == Some(false)
}

/// Checks that a face is one square, and that it goes with the first face.
fn check(face: &Picture, first: &Picture, first_file: &Path) -> Result<()> {
    let (width, height) = face.layers[0].size();
    let (size, _) = first.layers[0].size();
    let first_file = first_file.display();
    if face.layers.len() > 1 || face.layout == Some(Layout::Cube) {
        return Err(misfit("this holds several images, not one face; pass it alone"));
    }
    if width != height {
        return Err(misfit(format!(
            "a cube's face is square, but this is {width}×{height}; if it is a whole map, pass it alone"
        )));
    }
    if width != size {
        return Err(misfit(format!(
            "this face is {width}×{height}, but {first_file} is {size}×{size}; export all six at one size"
        )));
    }
    if !primaries::alike(face.colors.to_rec709()?, first.colors.to_rec709()?) {
        let (space, first_space) = (face.colors.describe(), first.colors.describe());
        return Err(misfit(message!(
            "this face is in {space}, but {first_file} is in {first_space}; export all six alike, or pass ",
            Setting::ColorSpace.set()
        )));
    }
    Ok(())
}

struct Faces<'a> {
    faces: Vec<Box<dyn Texels + 'a>>,
    files: [PathBuf; 6],
}

impl Texels for Faces<'_> {
    fn size(&self) -> (u32, u32) {
        let (size, _) = self.faces[0].size();
        (size, 6 * size)
    }

    fn format(&self) -> SampleFormat {
        self.faces[0].format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        // A failure of the sink, such as a lost device, is no fault of the face being read.
        let sink_failure = OnceLock::new();
        let stream_face = |face: usize| {
            let pass_on = |band: Band<'_>| {
                let result = sink(in_column(band, face));
                result.map_err(|error| sink_failure.get_or_init(|| error).clone())
            };
            self.faces[face].stream(&pass_on).map_err(|error| error.in_file(&self.files[face]))
        };
        // PNG and JPEG decode on one thread each, so the faces go side by side.
        let results: Vec<_> = (0..6).into_par_iter().map(stream_face).collect();
        sink_failure.into_inner().map_or_else(|| results.into_iter().collect(), Err)
    }
}
