//! Texels that the caller holds in memory.

use std::fmt;
use std::sync::Arc;

use super::ReadOptions;
use super::color::Stated;
use super::meaning::Meaning;
use super::picture::{Picture, checked_size};
use super::rows::{Encoding, Scalar, Stored};
use super::source::FileBytes;
use crate::{Error, Result};

/// Borrowed linear texels, interleaved, in rows from top to bottom. Alpha is ignored.
///
/// The shape gives the layout, as it does for a file. Six faces one after another, in the order
/// +X −X +Y −Y +Z −Z, are a strip of `size` × `6 * size`.
///
/// ```
/// use shbake::{Environment, Layout, Pixels, ReadOptions};
///
/// let cube = vec![0.5_f32; 6 * 16 * 16 * 4];
/// let pixels = Pixels::rgba_f32(16, 6 * 16, &cube);
/// let environment = Environment::from_pixels(pixels, &ReadOptions::default())?;
/// assert_eq!(environment.shape().layout, Layout::Strip);
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    width: u32,
    height: u32,
    bytes: &'a [u8],
    scalar: Scalar,
    channels: usize,
    row_stride: Option<usize>,
}

impl<'a> Pixels<'a> {
    /// Three floats a texel.
    pub fn rgb_f32(width: u32, height: u32, samples: &'a [f32]) -> Self {
        let bytes = bytemuck::cast_slice(samples);
        Self { width, height, bytes, scalar: Scalar::Float, channels: 3, row_stride: None }
    }

    /// Four floats a texel.
    pub fn rgba_f32(width: u32, height: u32, samples: &'a [f32]) -> Self {
        Self { channels: 4, ..Self::rgb_f32(width, height, samples) }
    }

    /// Three half floats a texel, given as their bits.
    pub fn rgb_f16(width: u32, height: u32, samples: &'a [u16]) -> Self {
        let bytes = bytemuck::cast_slice(samples);
        Self { width, height, bytes, scalar: Scalar::Half, channels: 3, row_stride: None }
    }

    /// Four half floats a texel, given as their bits.
    pub fn rgba_f16(width: u32, height: u32, samples: &'a [u16]) -> Self {
        Self { channels: 4, ..Self::rgb_f16(width, height, samples) }
    }

    /// For padded rows: the number of samples from the start of one row to the start of the next.
    pub fn with_row_stride(self, samples: usize) -> Self {
        Self { row_stride: Some(samples), ..self }
    }

    pub(super) fn open(self, options: &ReadOptions) -> Result<Picture<'a>> {
        let Self { width, height, scalar, channels, .. } = self;
        if width == 0 || height == 0 {
            return Err(Error::invalid(format!("{width}×{height} pixels cover nothing")));
        }
        let size = checked_size(width.into(), height.into())?;
        let row = width as usize * channels;
        let stride = self.row_stride.unwrap_or(row);
        if stride < row {
            return Err(Error::invalid(format!(
                "a stride of {stride} samples is shorter than a row of {row}"
            )));
        }
        let needed = stride.saturating_mul(height as usize - 1).saturating_add(row);
        let given = self.bytes.len() / scalar.bytes();
        // Spare samples without a stride are most likely RGBA that was passed as RGB.
        if given < needed || given > needed && self.row_stride.is_none() {
            return Err(Error::invalid(format!(
                "{width}×{height} pixels of {channels} channels take {needed} samples, but {given} were given"
            )));
        }
        let encoding = Encoding::rgb(scalar, channels);
        let meaning = Meaning::of_floats(&Stated::default(), options)?;
        let texels = Stored {
            source: Arc::new(FileBytes::Memory(self.bytes.into())),
            offsets: vec![0],
            size,
            stride: stride.min(given) * scalar.bytes(),
            unpacker: meaning.unpacker(encoding, cfg!(target_endian = "big")),
        };
        Ok(meaning.picture(format!("pixels ({encoding})"), vec![Box::new(texels)]))
    }
}

impl fmt::Debug for Pixels<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoding = Encoding::rgb(self.scalar, self.channels);
        write!(f, "Pixels({}×{}, {encoding})", self.width, self.height)
    }
}
