//! An opened environment map.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::layout::face_names::{self, FaceFiles};
use super::layout::{self, Arrangement};
use super::picture::Picture;
use super::source::FileBytes;
use super::{Decode, Pixels, ReadOptions, alpha, doubt, identify};
use crate::sphere::Mapping;
use crate::texels::Texels;
use crate::{Error, Layout, Result, Setting, Shape, Warning, WarningKind, message};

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
    name: Option<PathBuf>,
    pub(crate) shape: Shape,
    pub(crate) mapping: Mapping,
    /// One image of the mapping's size for each probe.
    pub(crate) layers: Vec<Box<dyn Texels + 'a>>,
    pub(crate) to_rec709: DMat3,
    /// From the mapping's directions to those of the scene, for a camera that was not level.
    pub(crate) pose: DMat3,
    pub(crate) options: ReadOptions,
    /// What the headers gave cause for. [`Self::all_warnings`] adds what decoding found.
    warnings: Vec<Warning>,
    notes: Vec<String>,
    /// For people: "Radiance (RGBE)".
    pub(crate) format: String,
    /// For people: a colour space's name, or the primaries and the curve.
    pub(crate) color_space: String,
    files: Vec<PathBuf>,
    arrangement: Option<Arc<Arrangement>>,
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
    ///
    /// With [`Layout::Faces`] in the options, files whose names do not tell are taken in the order
    /// +X −X +Y −Y +Z −Z.
    pub fn open_faces(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        Self::from_faces(face_names::order(paths, options.layout == Some(Layout::Faces))?, options)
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

    /// Whether these paths are meant as one cube: they are [named like faces](Self::are_faces), or
    /// are six files with [`Layout::Faces`], and neither the options nor their headers show them to
    /// be whole maps.
    pub fn are_one_cube(paths: &[impl AsRef<Path>], options: &ReadOptions) -> bool {
        let are_listed = options.layout == Some(Layout::Faces)
            && paths.len() == 6
            && !paths.iter().any(|path| path.as_ref().is_dir());
        (are_listed || Self::are_faces(paths))
            && matches!(options.layout, None | Some(Layout::Faces | Layout::Cube))
            && !layout::are_whole_maps(paths, options)
    }

    /// The six of a folder's images that are a cube's faces, by their names. No file is opened.
    pub fn faces_among(images: &[impl AsRef<Path>]) -> Result<[PathBuf; 6]> {
        Ok(face_names::pick(&Vec::from_iter(images.iter().map(AsRef::as_ref)))?.paths)
    }

    /// The files that [`Self::open`] would read for a path, found without decoding any.
    pub fn files_at(path: impl AsRef<Path>) -> Vec<PathBuf> {
        let path = path.as_ref();
        let faces = path.is_dir().then(|| face_names::find_in_folder(path).ok()).flatten();
        faces.map_or_else(|| vec![path.to_owned()], |faces| faces.paths.into())
    }

    /// One mip of a cubemap that `ibl` wrote.
    pub(crate) fn open_mip(path: &Path, mip: u32, cube: Option<usize>) -> Result<Self> {
        let layer = cube.map(|cube| cube.to_string());
        Self::open(path, &ReadOptions { mip, layer, ..ReadOptions::default() })
    }

    fn from_faces(files: FaceFiles, options: &ReadOptions) -> Result<Self> {
        let cube = Self::cube(&files, options, &identify::open_file)?;
        Ok(Self { files: files.paths.into(), ..cube })
    }
}

impl<'a> Environment<'a> {
    /// Opens the content of an image file, borrowed or owned.
    pub fn from_bytes(bytes: impl Into<Cow<'a, [u8]>>, options: &ReadOptions) -> Result<Self> {
        Self::new(identify::open(FileBytes::Memory(bytes.into()), options)?, options)
    }

    /// Opens the contents of one image or of six faces, each with the name that it would have as a file.
    pub fn from_files(
        files: &'a [(impl AsRef<Path>, impl AsRef<[u8]>)],
        options: &ReadOptions,
    ) -> Result<Self> {
        let names = Vec::from_iter(files.iter().map(|(name, _)| name.as_ref()));
        if let ([name], [(_, bytes)]) = (&names[..], files) {
            let environment = Self::from_bytes(bytes.as_ref(), options);
            let name = (!name.as_os_str().is_empty()).then(|| name.to_path_buf());
            let named = |error| name.iter().fold(error, Error::in_file);
            return environment.map_err(named).map(|opened| Self { name, ..opened });
        }
        let faces = face_names::order(&names, options.layout == Some(Layout::Faces))?;
        if let Some((_, name)) =
            (1..).zip(&names).find(|(next, name)| names[*next..].contains(name))
        {
            return Err(Error::invalid("two faces have this name; give each its own").in_file(name));
        }
        let open = |path: &Path, options: &ReadOptions| {
            let index = names.iter().position(|name| *name == path).unwrap_or_default();
            identify::open(FileBytes::Memory(files[index].1.as_ref().into()), options)
        };
        Self::cube(&faces, options, &open)
    }

    fn cube(
        files: &FaceFiles,
        options: &ReadOptions,
        open: layout::Opener<'_, 'a>,
    ) -> Result<Self> {
        let faces = layout::open_faces(&files.paths, options, open)?;
        Self::new(Picture { faces_are_upside_down: files.are_upside_down, ..faces }, options)
    }

    /// Opens texels that are already in memory, without copying them.
    pub fn from_pixels(pixels: Pixels<'a>, options: &ReadOptions) -> Result<Self> {
        identify::refuse_layer(options)?;
        Self::new(pixels.open(options)?, options)
    }

    fn new(mut picture: Picture<'a>, options: &ReadOptions) -> Result<Self> {
        options.decode.map_or(Ok(()), Decode::check)?;
        let mut notes = Vec::new();
        let pose = layout::place(&mut picture, options, &mut notes)?;
        let shape = layout::choose(&picture, options.layout)?;
        let warnings = [picture.warnings.clone(), unapplied(&picture, options)].concat();
        let (mapping, colors) = (layout::mapping(shape), picture.colors);
        let (layers, arrangement) =
            layout::arrange(picture.layers, shape, picture.faces_are_upside_down);
        let decode = picture.packing.or(options.decode);
        let finish = |texels| doubt::settle(alpha::resolve(texels, mapping, decode), &colors);
        Ok(Self {
            name: None,
            shape,
            mapping,
            layers: layers.into_iter().map(finish).collect(),
            to_rec709: colors.to_rec709()?,
            pose,
            options: ReadOptions { decode, ..options.clone() },
            warnings,
            notes,
            format: picture.format,
            color_space: colors.describe(),
            files: Vec::new(),
            arrangement,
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

    /// Names the file in an error.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match &self.name {
            Some(name) => error.in_file(name),
            None => error,
        }
    }

    /// The warnings from the headers and, once the texels have been streamed, from those.
    pub(crate) fn all_warnings(&self) -> Vec<Warning> {
        let verdict = self.arrangement.as_ref().and_then(|known| known.verdict());
        self.warnings.iter().chain(verdict.and_then(|v| v.warning.as_ref())).cloned().collect()
    }

    /// How the map was read, where that is not simply as it is stored.
    pub(crate) fn all_notes(&self) -> Vec<String> {
        let verdict = self.arrangement.as_ref().and_then(|known| known.verdict());
        self.notes.iter().chain(verdict.and_then(|v| v.note.as_ref())).cloned().collect()
    }

    /// Where a user finds the texel that kernels see at (x, y): "(3, 1) of the +Z face".
    pub(crate) fn describe_texel(&self, place: (u32, u32)) -> String {
        layout::describe_texel(self.shape, self.arrangement.as_deref(), &self.files, place)
    }
}

/// Warnings of what the file or the user states and has no effect.
fn unapplied(picture: &Picture, options: &ReadOptions) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let DVec3 { x: red, y: green, z: blue } = picture.exposure;
    if !picture.exposure.abs_diff_eq(DVec3::ONE, 1e-6) {
        let stated = match red == green && green == blue {
            true => format!("EXPOSURE={red}"),
            false => "the COLORCORR line".to_owned(),
        };
        let message = format!("{stated} is not applied; texels count as stored, as in engines");
        warnings.push(Warning::new(WarningKind::IgnoredMetadata, message));
    }
    let cause = match picture.packing {
        Some(own) => (options.decode != Some(own)).then(|| format!("the format is always {own}")),
        None => (!picture.has_alpha).then(|| "the map has no integer alpha".to_owned()),
    };
    if let Some((decode, cause)) = options.decode.zip(cause) {
        let message = message!(Setting::Decode, " {decode} has no effect, as {cause}");
        warnings.push(Warning::new(WarningKind::UnusedOption, message));
    }
    warnings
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
