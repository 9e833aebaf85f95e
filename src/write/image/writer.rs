//! Writes an image whose parts come in any order. A block of rows is encoded by the thread that completes
//! it, and goes to the file once all above it have.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::exr::{BLOCK_ROWS, ExrFile, HalfFit, Precision};
use super::{MapFormat, radiance};
use crate::kernels::pack::Packing;
use crate::locks::{into_inner, lock};
use crate::memory::{room_for, zeroed_result};
use crate::write::{Draft, Output};
use crate::{Result, Setting};

impl MapFormat {
    /// What its writer takes.
    pub(crate) fn packing(self) -> Packing {
        match self {
            Self::Radiance => Packing::Rgbe,
            Self::Dds | Self::Ktx2 => Packing::Rgba16F,
            _ => Packing::Float,
        }
    }
}

pub(crate) struct ImageWriter<'a> {
    size: [usize; 2],
    texel_words: usize,
    /// `None` for Radiance.
    exr: Option<ExrFile>,
    comment: String,
    blocks: Vec<Mutex<OpenBlock>>,
    queue: Mutex<Queue<'a>>,
}

#[derive(Default)]
struct OpenBlock {
    words: Vec<u32>,
    missing_texels: usize,
    fit: HalfFit,
}

struct Queue<'a> {
    draft: Draft<'a>,
    /// Of the blocks that are in it.
    lengths: Vec<usize>,
    waiting: BTreeMap<usize, Vec<u8>>,
}

impl<'a> ImageWriter<'a> {
    /// Each row will be given `texels_in` of its number, and the rest is black.
    pub fn new(
        output: &'a Output,
        (format, precision): (MapFormat, Precision),
        [width, height]: [u32; 2],
        comment: &str,
        texels_in: impl Fn(u32) -> u32,
    ) -> Result<Self> {
        let block = |top: u32| {
            let rows = top..height.min(top + BLOCK_ROWS as u32);
            Mutex::new(OpenBlock {
                missing_texels: rows.map(&texels_in).sum::<u32>() as usize,
                ..OpenBlock::default()
            })
        };
        let blocks = Vec::from_iter((0..height).step_by(BLOCK_ROWS).map(block));
        let exr = (format == MapFormat::Exr).then_some(ExrFile {
            size: [width as usize, height as usize],
            is_half: precision == Precision::Half,
        });
        let mut draft = Draft::new(output, None)?;
        draft.append(&exr.as_ref().map_or_else(
            || radiance::header(width, height, comment),
            |exr| exr.start(&vec![0; blocks.len()], comment),
        ))?;
        let queue = Mutex::new(Queue { draft, lengths: Vec::new(), waiting: BTreeMap::new() });
        let (size, texel_words) =
            ([width as usize, height as usize], format.packing().bytes(1, 1) / 4);
        Ok(Self { size, texel_words, exr, comment: comment.into(), blocks, queue })
    }

    /// Some texels of a row, from (x, y) on, or else from their last to their first.
    pub fn put(&self, [x, y]: [usize; 2], texels: &[u8], is_reversed: bool) -> Result<()> {
        let ([width, height], number) = (self.size, y / BLOCK_ROWS);
        let mut block = lock(&self.blocks[number]);
        if block.words.is_empty() {
            let rows = BLOCK_ROWS.min(height - number * BLOCK_ROWS);
            block.words = zeroed_result((rows * width * self.texel_words) as u64, Setting::Size)?;
        }
        let place =
            &mut block.words[(y % BLOCK_ROWS * width + x) * self.texel_words..][..texels.len() / 4];
        bytemuck::cast_slice_mut(place).copy_from_slice(texels);
        if is_reversed {
            place.reverse();
            place.chunks_exact_mut(self.texel_words).for_each(<[u32]>::reverse);
        }
        block.missing_texels -= texels.len() / 4 / self.texel_words;
        if block.missing_texels > 0 {
            return Ok(());
        }

        let words = std::mem::take(&mut block.words);
        room_for(3 * size_of_val(&words[..]), Setting::Size)?;
        let bytes = match &self.exr {
            Some(exr) => {
                if exr.is_half {
                    block.fit = HalfFit::of(bytemuck::cast_slice(&words));
                }
                exr.chunks(number * BLOCK_ROWS, bytemuck::cast_slice(&words))
            }
            None => radiance::scan_lines(&words, width),
        };
        let Queue { draft, lengths, waiting } = &mut *lock(&self.queue);
        waiting.insert(number, bytes);
        while let Some(bytes) = waiting.remove(&lengths.len()) {
            draft.append(&bytes)?;
            lengths.push(bytes.len());
        }
        Ok(())
    }

    /// `None` if its texels have proved too bright or too dim for halves.
    pub fn finish(self) -> Result<Option<Draft<'a>>> {
        let fits = Vec::from_iter(self.blocks.iter().map(|block| lock(block).fit));
        let Queue { mut draft, lengths, .. } = into_inner(self.queue);
        if let Some(exr) = self.exr {
            draft.rewrite_start(exr.start(&lengths, &self.comment))?;
        }
        Ok(HalfFit::holds(&fits).then_some(draft))
    }
}
