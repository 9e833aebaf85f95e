//! A map as Python holds it, borrowed without a copy.

use std::path::PathBuf;

use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use shbake::{Environment, Pixels, ReadOptions};

/// Arrays are contiguous, with three or four channels. Halves come as their bits.
#[derive(FromPyObject)]
pub enum Source<'py> {
    Bytes(Bound<'py, PyBytes>),
    Path(PathBuf),
    Floats(PyReadonlyArray3<'py, f32>),
    Halves(PyReadonlyArray3<'py, u16>),
    Faces(Vec<PathBuf>),
}

/// What of a [`Source`] another thread may read.
pub enum Borrowed<'a> {
    Bytes(&'a [u8]),
    Path(&'a PathBuf),
    Pixels(Pixels<'a>),
    Faces(&'a [PathBuf]),
}

impl Source<'_> {
    pub fn borrowed(&self) -> PyResult<Borrowed<'_>> {
        let sides = |shape: &[usize]| [1, 0].map(|axis| shape[axis].try_into().unwrap_or(u32::MAX));
        Ok(match self {
            Self::Bytes(bytes) => Borrowed::Bytes(bytes.as_bytes()),
            Self::Path(path) => Borrowed::Path(path),
            Self::Faces(paths) => Borrowed::Faces(paths),
            Self::Floats(array) => {
                let [width, height] = sides(array.shape());
                let new = if array.shape()[2] == 4 { Pixels::rgba_f32 } else { Pixels::rgb_f32 };
                Borrowed::Pixels(new(width, height, array.as_slice()?))
            }
            Self::Halves(array) => {
                let [width, height] = sides(array.shape());
                let new = if array.shape()[2] == 4 { Pixels::rgba_f16 } else { Pixels::rgb_f16 };
                Borrowed::Pixels(new(width, height, array.as_slice()?))
            }
        })
    }
}

impl<'a> Borrowed<'a> {
    pub fn open(self, options: &ReadOptions) -> shbake::Result<Environment<'a>> {
        match self {
            Self::Bytes(bytes) => Environment::from_bytes(bytes, options),
            Self::Path(path) => Environment::open(path, options),
            Self::Pixels(pixels) => Environment::from_pixels(pixels, options),
            Self::Faces(paths) => Environment::open_faces(paths, options),
        }
    }
}
