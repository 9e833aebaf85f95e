//! PXR24: floats lose their lowest byte. Each line of a channel holds differences from the left
//! neighbour, with the highest bytes of all samples first, and the whole is deflated.

use exr::meta::attribute::{ChannelDescription, SampleType};

use super::inflate::Inflate;
use super::{Block, BlockResult, Buffer};

/// Decodes the wanted channels of a block into planes.
pub fn decode(
    inflate: &mut Inflate,
    packed: &[u8],
    block: &Block<'_>,
    spare: &mut Buffer,
    planes: &mut [u8],
) -> BlockResult<()> {
    let row_bytes = |channel: &ChannelDescription| match channel.sample_type {
        SampleType::F32 => block.row_bytes(channel) / 4 * 3,
        _ => block.row_bytes(channel),
    };
    let bytes = |channel| row_bytes(channel) * block.size_of(channel).1;
    inflate.decode(packed, spare.resized(block.channels.iter().map(bytes).sum())?)?;

    let mut lines = spare.bytes();
    for (index, row) in block.lines() {
        let channel = &block.channels[index];
        let line;
        (line, lines) = lines.split_at(row_bytes(channel));
        if block.wanted.contains(&index) {
            let row = &mut planes[block.in_planes(index).row(row)];
            match channel.sample_type {
                SampleType::F16 => add_up::<2, 2>(line, row),
                SampleType::F32 => add_up::<3, 4>(line, row),
                SampleType::U32 => add_up::<4, 4>(line, row),
            }
        }
    }
    Ok(())
}

fn add_up<const STORED: usize, const SIZE: usize>(line: &[u8], row: &mut [u8]) {
    let count = row.len() / SIZE;
    let mut sum = 0u32;
    for (x, sample) in row.chunks_exact_mut(SIZE).enumerate() {
        let difference =
            (0..STORED).fold(0, |value, i| value << 8 | u32::from(line[i * count + x]));
        sum = sum.wrapping_add(difference << (8 * (SIZE - STORED)));
        sample.copy_from_slice(&sum.to_le_bytes()[..SIZE]);
    }
}
