//! What the readers share: from stored rows to planar bands, and from bands to other bands.

mod cropped;
mod encoding;
mod framed;
mod orientation;
mod stored;
mod unpack;
mod widen;

use bytemuck::{Pod, Zeroable};

pub(super) use cropped::Cropped;
pub(super) use encoding::{BlockFormat, Encoding, Scalar};
pub(super) use framed::Framed;
pub(super) use orientation::{Orientation, Turner};
pub(super) use stored::{Stored, Whole, stream_in_order};
pub(super) use unpack::{Swizzle, Unpacker};
pub(crate) use unpack::{bc6h, r11g11b10};
pub(super) use widen::Widened;

use crate::{Error, ErrorKind, Result};

/// The height of a band that stays in a core's own cache. It holds whole blocks of 4 × 4, and
/// whole tiles of the GPU's eight rows.
pub(super) fn band_rows(width: u32) -> u32 {
    const BAND_TEXELS: u32 = 1 << 16;
    (BAND_TEXELS / width).max(1).next_multiple_of(8)
}

/// The first row and the number of rows of each band of an image.
pub(super) fn bands(height: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..height).step_by(rows as usize).map(move |first| (first, rows.min(height - first)))
}

/// Memory whose size a file decides. Pages are taken only as they are written.
pub(super) fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| {
        let mebibytes = len.saturating_mul(size_of::<T>()) >> 20;
        Error::new(
            ErrorKind::TooLarge,
            format!(
                "decoding takes {mebibytes} MiB at once, which is more than is free; export the map as OpenEXR or Radiance .hdr, which are streamed"
            ),
        )
    })
}

/// Room for one band at a time, in any sample format.
#[derive(Default)]
pub(super) struct BandBuffer(Vec<u32>);

impl BandBuffer {
    fn samples<T: Pod>(&mut self, len: usize) -> &mut [T] {
        let words = (len * size_of::<T>()).div_ceil(4);
        if self.0.len() < words {
            self.0 = vec![0; words];
        }
        &mut bytemuck::cast_slice_mut(&mut self.0)[..len]
    }
}
