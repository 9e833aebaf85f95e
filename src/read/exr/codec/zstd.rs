//! ZSTD, as OpenEXR 3.5 writes it. The lines of half channels go before those of the others. In each
//! of the two groups, a sample is its difference from its left neighbour, and the samples' first
//! bytes go before their second ones.

use zrip::DecompressContext;

use super::{Block, BlockResult, Buffer, Fault, take};

const DIFFERENCES_FLAG: u32 = 1;

#[derive(Default)]
pub struct Zstd {
    frames: DecompressContext,
}

impl Zstd {
    /// Decodes the wanted channels of a block into planes.
    pub fn decode(
        &mut self,
        mut packed: &[u8],
        block: &Block<'_>,
        spare: &mut Buffer,
        planes: &mut [u8],
    ) -> BlockResult<()> {
        if take(&mut packed)? != *b"zstd-exr" {
            return Err(Fault::Damaged("it does not start as one"));
        }
        let version = u32::from_le_bytes(take(&mut packed)?);
        let differences = match (version, u32::from_le_bytes(take(&mut packed)?)) {
            (1 | 2, 0) => false,
            (2, DIFFERENCES_FLAG) => true,
            _ => return Err(Fault::Unsupported("this version of ZSTD compression".to_owned())),
        };
        if u64::from_le_bytes(take(&mut packed)?) != packed.len() as u64 {
            return Err(Fault::LENGTH);
        }

        // Each group that is not empty starts with its length.
        let groups = spare.resized(planes.len() + 16)?;
        let length =
            self.frames.decompress_to_slice(packed, groups).map_err(|_| Fault::UNDECODABLE)?;
        let mut groups = &groups[..length];
        for size in [2, 4] {
            let is_member =
                |index: usize| block.channels[index].sample_type.bytes_per_sample() == size;
            let members = (0..block.channels.len()).filter(|&index| is_member(index));
            let length: usize = members.map(|index| block.bytes_of(&block.channels[index])).sum();
            if length == 0 {
                continue;
            }
            if u64::from_le_bytes(take(&mut groups)?) != length as u64 {
                return Err(Fault::LENGTH);
            }
            let group = groups.split_off(..length).ok_or(Fault::SHORT)?;
            let mut first_sample = 0;
            for (index, row) in block.lines().filter(|&(index, _)| is_member(index)) {
                if block.wanted.contains(&index) {
                    let row = &mut planes[block.in_planes(index).row(row)];
                    super::interleave(&group[first_sample..], length / size, size, row);
                    if differences {
                        add_up(row, size);
                    }
                }
                first_sample += block.size_of(&block.channels[index]).0;
            }
        }
        if groups.is_empty() { Ok(()) } else { Err(Fault::LENGTH) }
    }
}

fn add_up(row: &mut [u8], size: usize) {
    let mut sum = 0u32;
    if size == 2 {
        for sample in row.as_chunks_mut().0 {
            sum = sum.wrapping_add(u16::from_le_bytes(*sample).into());
            *sample = (sum as u16).to_le_bytes();
        }
    } else {
        for sample in row.as_chunks_mut().0 {
            sum = sum.wrapping_add(u32::from_le_bytes(*sample));
            *sample = sum.to_le_bytes();
        }
    }
}
