//! A conversion that goes straight to its files, so that the result is never in memory as a whole.

use std::fmt;
use std::path::{Path, PathBuf};

use glam::DMat3;

use super::shape::{NewShape, RowPlace};
use super::{Conversion, ConvertOptions, picture, texture};
use crate::kernels::pack::{Order, StripSink, Strips, Tally, pack};
use crate::lights::Clamped;
use crate::write::image::ImageWriter;
use crate::write::image::exr::Precision;
use crate::write::{Draft, MapFormat, Output, commit_all};
use crate::{
    Baker, EditRecord, Environment, Error, Layout, Light, Report, Result, Setting, Shape, Warning,
    WarningKind, message,
};

/// The result of [`Baker::convert_to_files`]. No output has changed yet, and none does if this is dropped.
#[must_use = "the files take their outputs' places only with `write`"]
pub struct ConvertedFiles<'a> {
    /// The new layout and size.
    pub shape: Shape,
    /// The extracted sun, which is not part of the images. It is in shbake's frame.
    pub sun: Option<Light>,
    /// Every light that was taken out, and the steps that were applied.
    pub record: EditRecord,
    /// What the clamp did.
    pub clamped: Option<Clamped>,
    /// Warnings, and what did the work.
    pub report: Report,
    drafts: Vec<Draft<'a>>,
}

impl ConvertedFiles<'_> {
    /// Puts the files in their outputs' places.
    pub fn write(self) -> Result<()> {
        commit_all(self.drafts)
    }
}

impl fmt::Debug for ConvertedFiles<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConvertedFiles").field("shape", &self.shape).finish_non_exhaustive()
    }
}

impl ConvertOptions {
    /// Checks the size, and that the format can hold the layout, so that a wrong call is known before a map is decoded.
    pub fn check_format(&self, format: MapFormat) -> Result<()> {
        let way_out = match (format.is_texture(), self.layout == Layout::Cube) {
            (true, false) => Setting::To.to([Layout::Cube]),
            (false, true) => Setting::To.to(Self::LAYOUTS),
            _ => return NewShape::new(self, &crate::sphere::Mapping::cube(1)).map(drop),
        };
        let layout = self.layout;
        Err(Error::invalid(message!(
            "{format} files do not hold the layout {layout}; use ",
            way_out
        )))
    }

    /// The files of [`Layout::Faces`] in a folder.
    pub fn faces_in(folder: &Path, format: MapFormat) -> Vec<PathBuf> {
        Self::FACE_NAMES.map(|name| folder.join(name).with_extension(format.name())).into()
    }
}

impl Baker {
    /// As [`Self::convert`], but no floats are held, and the rows of EXR and Radiance go to the disk as they are finished. It takes one output, or six
    /// for [`Layout::Faces`].
    ///
    /// ```
    /// use shbake::write::{MapFormat, Output, Replace};
    /// use shbake::{Baker, ConvertOptions, Environment, Layout, ReadOptions};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("cross.hdr");
    /// let sky = Environment::open("assets/sun_and_sky.exr", &ReadOptions::default())?;
    /// let (options, outputs) = (ConvertOptions::new(Layout::Cross), [Output::prepare(&path, Replace::Radiance)?]);
    /// Baker::default().convert_to_files(&sky, &options, MapFormat::Radiance, &outputs)?.write()?;
    /// assert!(path.is_file());
    /// # Ok::<(), shbake::Error>(())
    /// ```
    pub fn convert_to_files<'a>(
        &self,
        environment: &Environment<'_>,
        options: &ConvertOptions,
        format: MapFormat,
        outputs: &'a [Output],
    ) -> Result<ConvertedFiles<'a>> {
        let (layout, needed) =
            (options.layout, if options.layout == Layout::Faces { 6 } else { 1 });
        if outputs.len() != needed {
            return Err(Error::invalid(format!(
                "the layout {layout} has {needed} files, not {}; give an output for each",
                outputs.len()
            )));
        }
        options.check_format(format)?;
        let ((drafts, note), shape, (record, clamped), mut report) =
            self.converting(environment, options, Some(format.packing()), |job| match format {
                _ if format.is_texture() => texture::draft(job, format, &outputs[0]),
                _ if format.is_picture() => {
                    picture::drafts(job, (format, options.tone_map), outputs)
                }
                _ => Ok((drafts(job, format, outputs)?, None)),
            })?;
        report.notes.extend(note);
        if options.tone_map.is_some() && !format.is_picture() {
            let message =
                message!(Setting::ToneMap, " has no effect, as {format} keeps the whole range");
            report.warnings.push(Warning::new(WarningKind::UnusedOption, message));
        }
        Ok(ConvertedFiles {
            shape,
            sun: record.suns.first().copied(),
            record,
            clamped,
            report,
            drafts,
        })
    }
}

/// The first try takes the map to be an ordinary one. Only negative light needs the whole image as floats,
/// and only the whole image shows that halves will not do.
fn drafts<'a>(
    job: &Conversion<'_>,
    format: MapFormat,
    outputs: &'a [Output],
) -> Result<Vec<Draft<'a>>> {
    let (target, mut floats) = (job.target, None::<Vec<_>>);
    let mut precisions = vec![job.precision; outputs.len()];
    loop {
        let size = [target.shape.width, target.shape.height];
        let writer = |(output, &precision)| {
            ImageWriter::new(output, (format, precision), size, &job.comment, |y| {
                target.texels_in(y)
            })
        };
        let sink = Unfolder {
            target,
            writers: outputs.iter().zip(&precisions).map(writer).collect::<Result<_>>()?,
        };
        let parts = target.parts(job.parts);
        let tallies = parts.iter().map(|part| {
            let order = |colors| Order {
                image: target.mapping,
                part: Some(part),
                colors: Some(colors),
                gain: 1.0,
                packing: format.packing(),
                setting: Setting::Size,
                sink: &sink,
            };
            match &floats {
                Some(floats) => pack(job.on, floats, order(DMat3::IDENTITY)),
                None => job.pass.stream(order(job.colors)),
            }
        });
        if Tally::total(&tallies.collect::<Result<Vec<_>>>()?).has_debts() && floats.is_none() {
            drop(sink);
            floats = Some(job.floats()?);
            continue;
        }
        let drafts =
            sink.writers.into_iter().map(ImageWriter::finish).collect::<Result<Vec<_>>>()?;
        if drafts.iter().all(Option::is_some) {
            return Ok(drafts.into_iter().flatten().collect());
        }
        for (precision, _) in precisions.iter_mut().zip(drafts).filter(|(_, draft)| draft.is_none())
        {
            *precision = Precision::Float;
        }
    }
}

/// Puts the rows of the mapping in their places in the images.
struct Unfolder<'a, 'b> {
    target: &'a NewShape,
    writers: Vec<ImageWriter<'b>>,
}

impl StripSink for Unfolder<'_, '_> {
    fn put(&self, strip: u32, bytes: &[u8]) -> Result<()> {
        let rows = Strips::of(&self.target.mapping).rows(strip);
        bytes.chunks_exact(bytes.len() / rows.len()).zip(rows).try_for_each(|(texels, y)| {
            let RowPlace { image, start, is_reversed } = self.target.place(y as usize);
            self.writers[image].put(start, texels, is_reversed)
        })
    }
}
