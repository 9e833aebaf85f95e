//! An opened environment map.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DMat3;

use super::color::{self, ColorSpace};
use super::layout::{self, Seams, face_names};
use super::picture::Picture;
use super::source::Source;
use super::{Pixels, identify};
use crate::sphere::Mapping;
use crate::texels::Texels;
use crate::{Layout, Result, Shape, Warning};

/// How to read an input where its own metadata is missing or wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The layout, in place of the one that the metadata or the shape suggests.
    pub layout: Option<Layout>,
    /// The colour space, in place of the one that the file states or implies.
    pub color_space: Option<ColorSpace>,
    /// The EXR layer or part to read, or the number, from 0, of one map of a DDS or KTX array.
    pub layer: Option<String>,
    /// Fail on NaN and infinite texels instead of replacing them.
    pub strict: bool,
}

/// An environment map whose header has been read. Its texels are decoded by each job that uses it.
///
/// ```
/// use shbake::{Environment, Layout, ReadOptions};
///
/// let file = b"#?RADIANCE\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x40\x20\x81";
/// let environment = Environment::from_bytes(file, &ReadOptions::default())?;
/// assert_eq!(environment.shape().layout, Layout::Panorama);
/// # Ok::<(), shbake::Error>(())
/// ```
pub struct Environment<'a> {
    /// The file or folder, for messages.
    pub(crate) name: Option<PathBuf>,
    pub(crate) shape: Shape,
    pub(crate) mapping: Mapping,
    /// One image of the mapping's size for each probe.
    pub(crate) layers: Vec<Box<dyn Texels + 'a>>,
    pub(crate) to_rec709: DMat3,
    pub(crate) strict: bool,
    /// What the headers gave cause for. [`Self::all_warnings`] adds what decoding found.
    pub(crate) warnings: Vec<Warning>,
    /// For people: "Radiance (RGBE)".
    pub(crate) format: String,
    /// For people: a [`ColorSpace`]'s name, or the primaries and the curve.
    pub(crate) color_space: String,
    files: Vec<PathBuf>,
    seams: Option<Arc<Seams>>,
}

impl Environment<'static> {
    /// Opens an image, a folder that holds a cube's six faces, or a pipe.
    ///
    /// The format is told from the content, never from the extension.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            if path.is_dir() {
                return Self::from_faces(face_names::find_in_folder(path)?, options);
            }
            let environment = Self::new(identify::open_file(path, options)?, options)?;
            Ok(Self { files: vec![path.to_owned()], ..environment })
        };
        let environment = open().map_err(|error| error.in_file(path))?;
        Ok(Self { name: Some(path.to_owned()), ..environment })
    }

    /// Reads an image file of up to 4 GiB into memory, from standard input for example.
    pub fn from_reader(reader: impl Read, options: &ReadOptions) -> Result<Self> {
        Self::new(identify::open(identify::drain(reader)?, options)?, options)
    }

    /// Opens a cube's six faces, given in any order and told apart by their names.
    pub fn open_faces(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        Self::from_faces(face_names::order(paths)?, options)
    }

    /// Whether these paths are named like the faces of one cube. No file is opened.
    ///
    /// Some faces may be missing and one may be spare, which [`Self::open_faces`] then reports.
    ///
    /// ```
    /// let paths = ["px", "nx", "py", "ny", "pz", "nz"].map(|face| format!("sky_{face}.png"));
    /// assert!(shbake::Environment::are_faces(&paths));
    /// ```
    pub fn are_faces(paths: &[impl AsRef<Path>]) -> bool {
        face_names::suggest_cube(paths)
    }

    fn from_faces(files: [PathBuf; 6], options: &ReadOptions) -> Result<Self> {
        let environment = Self::new(layout::open_faces(&files, options)?, options)?;
        Ok(Self { files: files.into(), ..environment })
    }
}

impl<'a> Environment<'a> {
    /// Opens the content of an image file, borrowed or owned.
    pub fn from_bytes(bytes: impl Into<Cow<'a, [u8]>>, options: &ReadOptions) -> Result<Self> {
        Self::new(identify::open(Source::Memory(bytes.into()), options)?, options)
    }

    /// Opens texels that are already in memory, without copying them.
    pub fn from_pixels(pixels: Pixels<'a>, options: &ReadOptions) -> Result<Self> {
        identify::refuse_layer(options)?;
        Self::new(pixels.open()?, options)
    }

    fn new(mut picture: Picture<'a>, options: &ReadOptions) -> Result<Self> {
        color::linearize(&mut picture, options);
        let (to_rec709, color_space) = color::interpret(&picture, options)?;
        let shape = layout::choose(&mut picture, options.layout)?;
        let (layers, seams) = layout::arrange(picture.layers, shape);
        Ok(Self {
            name: None,
            shape,
            mapping: layout::mapping(shape),
            layers,
            to_rec709,
            strict: options.strict,
            warnings: picture.warnings,
            format: picture.format,
            color_space,
            files: Vec::new(),
            seams,
        })
    }

    /// The layout and the size.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Every file that is read: one image, six faces in the order +X −X +Y −Y +Z −Z, or none.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The warnings from the headers and, once the texels have been streamed, from those.
    pub(crate) fn all_warnings(&self) -> Vec<Warning> {
        let seams = self.seams.as_ref().and_then(|seams| seams.warning());
        self.warnings.iter().cloned().chain(seams).collect()
    }

    /// Where a user finds the texel that kernels see at (x, y): "(3, 1) of the +Z face".
    pub(crate) fn describe_texel(&self, x: u32, y: u32) -> String {
        layout::describe_texel(self.shape, &self.files, x, y)
    }
}

impl fmt::Debug for Environment<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Environment")
            .field("name", &self.name)
            .field("shape", &self.shape)
            .field("format", &self.format)
            .field("color_space", &self.color_space)
            .finish_non_exhaustive()
    }
}
