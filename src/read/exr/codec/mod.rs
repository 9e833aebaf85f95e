//! Block decoders. Of this crate they use only `simd`, so that the fuzz targets can build them alone.

mod b44;
mod block;
mod compression;
mod dwa;
mod huffman;
mod inflate;
mod lockstep;
mod piz;
mod predictor;
mod pxr24;
mod rle;
mod zstd;

pub use self::block::{Block, Buffer, Decoded};
pub use self::compression::Compression;
pub use self::inflate::Inflate;

const _: () = assert!(cfg!(target_endian = "little"), "samples are used as the file stores them");

#[derive(Debug)]
pub enum Fault {
    Damaged(&'static str),
    /// Names what cannot be read.
    Unsupported(String),
    /// The memory for a block cannot be had.
    TooLarge,
}

impl Fault {
    const SHORT: Self = Self::Damaged("it ends too soon");
    const LENGTH: Self = Self::Damaged("it has the wrong length");
    const CODE: Self = Self::Damaged("its Huffman code is not valid");
    const UNDECODABLE: Self = Self::Damaged("it does not decode");
}

type BlockResult<T> = std::result::Result<T, Fault>;

/// Decodes one block after another in the same memory.
#[derive(Default)]
pub struct Decoder {
    output: Buffer,
    spare: Buffer,
    // Their tables are made when a block first needs them.
    huffman: Option<huffman::Huffman>,
    inflate: Option<Inflate>,
    piz: Option<piz::Piz>,
    dwa: dwa::Dwa,
    zstd: zstd::Zstd,
}

impl Decoder {
    /// Gives `each` every row once, from the top.
    pub fn decode(
        &mut self,
        compression: Compression,
        packed: &[u8],
        block: &Block<'_>,
        each: &mut dyn FnMut(Decoded<'_>),
    ) -> BlockResult<()> {
        if (packed.len() as u64) < compression.least_bytes(block) {
            return Err(Fault::Damaged("it is too short for its texels"));
        }
        // The format counts a block's bytes in 31 bits.
        let size = i32::try_from(block.bytes()).map_err(|_| Fault::TooLarge)? as usize;
        let Self { output, spare, huffman, inflate, piz, dwa, zstd } = self;
        let mut in_lines = false;
        match compression {
            // A block that would not shrink is stored as it is.
            _ if packed.len() == size => {
                output.resized(size)?.copy_from_slice(packed);
                in_lines = true;
            }
            Compression::None => return Err(Fault::LENGTH),
            Compression::Rle | Compression::Zips | Compression::Zip => {
                match compression {
                    Compression::Rle => rle::expand(packed, spare.resized(size)?)?,
                    _ => inflate.get_or_insert_default().decode(packed, spare.resized(size)?)?,
                }
                predictor::undo(spare.bytes(), output.resized(size)?);
                in_lines = true;
            }
            Compression::Pxr24 => {
                let inflate = inflate.get_or_insert_default();
                pxr24::decode(inflate, packed, block, spare, output.resized(size)?)?;
            }
            Compression::B44 | Compression::B44a => {
                b44::decode(packed, block, output.resized(size)?)?;
            }
            Compression::Piz => {
                let planes = bytemuck::cast_slice_mut(output.resized(size)?);
                let huffman = huffman.get_or_insert_default();
                piz.get_or_insert_default().decode(huffman, packed, block, planes)?;
            }
            Compression::Dwaa | Compression::Dwab => {
                let coders = (huffman.get_or_insert_default(), inflate.get_or_insert_default());
                return dwa.decode(coders, packed, block, output, each);
            }
            Compression::Zstd => zstd.decode(packed, block, spare, output.resized(size)?)?,
        }
        let planes = if in_lines && !block.is_subsampled() {
            block.wanted.map(|index| block.in_lines(index))
        } else {
            if in_lines {
                self.lines_to_planes(block)?;
            }
            block.wanted.map(|index| block.in_planes(index))
        };
        each(block.whole(self.output.bytes(), planes));
        Ok(())
    }

    /// Makes each wanted channel whole. Lines that leave out subsampled channels are unevenly spaced.
    fn lines_to_planes(&mut self, block: &Block<'_>) -> BlockResult<()> {
        std::mem::swap(&mut self.output, &mut self.spare);
        let mut lines = self.spare.bytes();
        let planes = self.output.resized(lines.len())?;
        for (index, row) in block.lines() {
            let line;
            (line, lines) = lines.split_at(block.row_bytes(&block.channels[index]));
            if block.wanted.contains(&index) {
                planes[block.in_planes(index).row(row)].copy_from_slice(line);
            }
        }
        Ok(())
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> BlockResult<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(Fault::SHORT)?;
    *bytes = rest;
    Ok(*taken)
}

/// Joins samples of 2 or 4 bytes, whose first bytes lie together, `distance` before their second.
fn interleave(parted: &[u8], distance: usize, size: usize, samples: &mut [u8]) {
    fn join<const SIZE: usize>(parted: &[u8], distance: usize, samples: &mut [[u8; SIZE]]) {
        let runs: [_; SIZE] = std::array::from_fn(|i| &parted[i * distance..][..samples.len()]);
        for (index, sample) in samples.iter_mut().enumerate() {
            *sample = runs.map(|run| run[index]);
        }
    }
    match size {
        2 => join::<2>(parted, distance, samples.as_chunks_mut().0),
        _ => join::<4>(parted, distance, samples.as_chunks_mut().0),
    }
}
