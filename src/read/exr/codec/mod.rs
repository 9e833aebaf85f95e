//! Block decoders. They use nothing else of this crate, so that the fuzz targets can build them alone.

mod block;
mod borrowed;
mod compression;

pub use block::{Block, Buffer, Decoded};
pub use compression::Compression;
use exr::compression::Compression as Exr;

const _: () = assert!(cfg!(target_endian = "little"), "samples are used as the file stores them");

#[derive(Debug)]
pub enum Fault {
    Damaged(&'static str),
    /// Names what cannot be read.
    Unsupported(String),
    /// The memory for a block cannot be had.
    TooLarge,
}

type Result<T> = std::result::Result<T, Fault>;

/// Decodes one block after another in the same memory.
#[derive(Default)]
pub struct Decoder {
    output: Buffer,
    spare: Buffer,
}

impl Decoder {
    pub fn decode(
        &mut self,
        compression: Compression,
        packed: &[u8],
        block: &Block<'_>,
    ) -> Result<Decoded<'_>> {
        if (packed.len() as u64) < compression.least_bytes(block) {
            return Err(Fault::Damaged("it is too short for its texels"));
        }
        // The format counts a block's bytes in 31 bits.
        let size = i32::try_from(block.bytes()).map_err(|_| Fault::TooLarge)? as usize;
        let output = self.output.resized(size)?;
        match compression {
            // A block that would not shrink is stored as it is.
            _ if packed.len() == size => output.copy_from_slice(packed),
            Compression::None => return Err(Fault::Damaged("it has the wrong length")),
            Compression::Rle => borrowed::decode(Exr::RLE, packed, block, output)?,
            Compression::Zips | Compression::Zip => {
                borrowed::decode(Exr::ZIP16, packed, block, output)?
            }
            Compression::Piz => borrowed::decode(Exr::PIZ, packed, block, output)?,
            Compression::Pxr24 => borrowed::decode(Exr::PXR24, packed, block, output)?,
            Compression::B44 | Compression::B44a => {
                borrowed::decode(Exr::B44, packed, block, output)?
            }
            Compression::Dwaa | Compression::Dwab => {
                borrowed::decode(Exr::DWAA(None), packed, block, output)?
            }
        }
        let planes = if block.is_subsampled() {
            self.lines_to_planes(block)?;
            block.wanted.map(|index| block.in_planes(index))
        } else {
            block.wanted.map(|index| block.in_lines(index))
        };
        Ok(Decoded { bytes: self.output.bytes(), planes, width: block.width, height: block.height })
    }

    /// Makes each channel whole. Lines that leave out subsampled channels are unevenly spaced.
    fn lines_to_planes(&mut self, block: &Block<'_>) -> Result<()> {
        std::mem::swap(&mut self.output, &mut self.spare);
        let mut lines = self.spare.bytes();
        let mut rest = self.output.resized(lines.len())?;
        let mut planes: Vec<&mut [u8]> = (block.channels.iter())
            .filter_map(|channel| rest.split_off_mut(..block.bytes_of(channel)))
            .collect();
        for y in block.top..block.top + block.height {
            for (channel, plane) in block.channels.iter().zip(&mut planes) {
                let length = block.row_bytes(channel);
                if y.is_multiple_of(channel.sampling.y())
                    && let (Some(to), Some(from)) =
                        (plane.split_off_mut(..length), lines.split_off(..length))
                {
                    to.copy_from_slice(from);
                }
            }
        }
        Ok(())
    }
}
