//! A cube whose faces are six files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::misfit;
use super::unfolded::in_column;
use crate::read::color::{self, Curve, primaries};
use crate::read::picture::Picture;
use crate::read::rows::Widened;
use crate::read::{ReadOptions, identify};
use crate::texels::{Band, SampleFormat, Sink, Texels};
use crate::{Layout, Result, Warning};

/// Opens the files for +X −X +Y −Y +Z −Z as one column.
pub(crate) fn open_faces(files: &[PathBuf; 6], options: &ReadOptions) -> Result<Picture<'static>> {
    let mut pictures: Vec<Picture> = Vec::new();
    for file in files {
        let open = || -> Result<_> {
            let mut picture = identify::open_file(file, options)?;
            color::linearize(&mut picture, options);
            check(&picture, pictures.first().unwrap_or(&picture), &files[0], options)?;
            Ok(picture)
        };
        pictures.push(open().map_err(|error| error.in_file(file))?);
    }

    let mut formats: Vec<String> = Vec::new();
    let mut warnings: Vec<Warning> = Vec::new();
    for picture in &pictures {
        if !formats.contains(&picture.format) {
            formats.push(picture.format.clone());
        }
        for warning in &picture.warnings {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
    }
    let (primaries, curve) = (pictures[0].primaries, pictures[0].curve.clone());
    let mut faces = Vec::from_iter(pictures.into_iter().flat_map(|picture| picture.layers));
    if faces.iter().any(|face| face.format() != faces[0].format()) {
        let widen = |texels| Box::new(Widened { texels, curve: Curve::Linear }) as Box<dyn Texels>;
        faces = faces.into_iter().map(widen).collect();
    }
    let column = Picture::new(formats.join(", "), Faces { faces, files: files.clone() });
    Ok(Picture { layout: Some(Layout::Faces), primaries, curve, warnings, ..column })
}

/// Checks that a face is one square, and that it goes with the first face.
fn check(face: &Picture, first: &Picture, first_file: &Path, options: &ReadOptions) -> Result<()> {
    let (width, height) = face.layers[0].size();
    let (size, _) = first.layers[0].size();
    let first_file = first_file.display();
    if face.layers.len() > 1 || face.layout == Some(Layout::Cube) {
        return Err(misfit("this holds several images, not one face; pass it alone".into()));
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
    let ((matrix, space), (first_matrix, first_space)) =
        (color::interpret(face, options)?, color::interpret(first, options)?);
    if !primaries::alike(matrix, first_matrix) {
        return Err(misfit(format!(
            "this face is in {space}, but {first_file} is in {first_space}; export all six alike, or pass --color-space"
        )));
    }
    Ok(())
}

struct Faces {
    faces: Vec<Box<dyn Texels>>,
    files: [PathBuf; 6],
}

impl Texels for Faces {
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
