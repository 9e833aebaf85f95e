//! DWAA and DWAB. Colour goes through a lossy cosine transform, alpha is stored as runs, and other
//! channels are deflated. Each kind has sections of its own, so unwanted kinds are never decoded.

mod lossy;
mod rules;
mod transform;

use exr::meta::attribute::SampleType;

use self::lossy::Coefficients;
use self::rules::{ChannelPlan, Scheme};
use super::block::Plane;
use super::huffman::Huffman;
use super::inflate::Inflate;
use super::{Block, BlockResult, Buffer, Decoded, Fault, interleave, predictor, rle, take};

#[derive(Default)]
pub struct Dwa {
    inflated: Buffer,
    expanded: Buffer,
    dc: Buffer,
    ac: Buffer,
}

/// A block's compressed sections, each with the length that it claims to decode to.
struct Sections<'a> {
    plan: ChannelPlan,
    deflated: &'a [u8],
    ac: (&'a [u8], usize),
    ac_is_deflated: bool,
    dc: (&'a [u8], usize),
    runs: (&'a [u8], usize),
}

impl<'a> Sections<'a> {
    fn read(mut packed: &'a [u8], block: &Block<'_>) -> BlockResult<Self> {
        let mut fields = [0; 11];
        for field in &mut fields {
            let value = u64::from_le_bytes(take(&mut packed)?);
            *field = u32::try_from(value).map_err(|_| Fault::LENGTH)? as usize;
        }
        let [version, _, deflated, ac, dc, runs, runs_bytes, _, ac_count, dc_count, ac_coding] =
            fields;
        let rules = match (version, ac_coding) {
            (0 | 1, 0 | 1) => rules::implied(),
            (2, 0 | 1) => rules::read(&mut packed)?,
            _ => return Err(Fault::Unsupported("this version of DWA compression".to_owned())),
        };
        let mut section = |length| packed.split_off(..length).ok_or(Fault::SHORT);
        Ok(Self {
            plan: rules::apply(&rules, block.channels)?,
            deflated: section(deflated)?,
            ac: (section(ac)?, ac_count),
            ac_is_deflated: ac_coding == 1,
            dc: (section(dc)?, dc_count),
            runs: (section(runs)?, runs_bytes),
        })
    }
}

type Coders<'a> = (&'a mut Huffman, &'a mut Inflate);

impl Dwa {
    pub fn decode(
        &mut self,
        (huffman, inflate): Coders<'_>,
        packed: &[u8],
        block: &Block<'_>,
        output: &mut Buffer,
        each: &mut dyn FnMut(Decoded<'_>),
    ) -> BlockResult<()> {
        let sections = Sections::read(packed, block)?;
        let ChannelPlan { schemes, groups } = &sections.plan;
        // Where one group is all that is wanted, each row of its squares is handed on when it is done.
        // That keeps the texels in the cache, and DWAB's 256 rows out of memory.
        let is_all = |group: &Vec<usize>| block.wanted.iter().all(|index| group.contains(index));
        let in_strips = !block.is_subsampled() && groups.iter().any(is_all);
        let (planes, length) = place(block, schemes, in_strips);
        let output = output.resized(length)?;
        let wants = |scheme| block.wanted.iter().any(|&index| schemes[index] == scheme);

        for scheme in [Scheme::Deflate, Scheme::Runs].into_iter().filter(|&scheme| wants(scheme)) {
            self.lossless(inflate, &sections, scheme, block, planes, output)?;
        }
        if wants(Scheme::Lossy) {
            let mut coefficients = self.coefficients((huffman, inflate), &sections, block)?;
            for group in groups {
                let place = |index| block.wanted.iter().position(|wanted| wanted == index);
                let targets: Vec<_> = group.iter().map(|i| place(i).map(|i| planes[i])).collect();
                let channel = &block.channels[group[0]];
                let (width, rows) = block.size_of(channel);
                let curved = group.len() == 3 || !channel.quantize_linearly;
                let mut squares = coefficients.group(&targets, (width, rows), curved)?;
                for top in (0..rows).step_by(8) {
                    let halves = bytemuck::cast_slice_mut(output);
                    squares.decode_row(halves, if in_strips { 0 } else { top })?;
                    if in_strips && is_all(group) {
                        let (top, height) = (block.top + top, 8.min(rows - top));
                        each(Decoded { bytes: output, planes, top, width, height });
                    }
                }
            }
            if !coefficients.ac.is_empty() {
                return Err(Fault::LENGTH);
            }
        }
        if !in_strips {
            each(block.whole(output, planes));
        }
        Ok(())
    }

    /// Fills the planes of the wanted channels that have one of the two lossless schemes.
    fn lossless(
        &mut self,
        inflate: &mut Inflate,
        sections: &Sections<'_>,
        scheme: Scheme,
        block: &Block<'_>,
        planes: [Plane; 3],
        output: &mut [u8],
    ) -> BlockResult<()> {
        let schemes = &sections.plan.schemes;
        let bytes_before = |end: usize| -> usize {
            let members = (0..end).filter(|&index| schemes[index] == scheme);
            members.map(|index| block.bytes_of(&block.channels[index])).sum()
        };
        let stored = self.expanded.resized(bytes_before(schemes.len()))?;
        if stored.is_empty() {
            return Ok(());
        } else if scheme == Scheme::Deflate {
            inflate.decode(sections.deflated, stored)?;
        } else if sections.runs.1 <= 2 * stored.len() {
            let runs = self.inflated.resized(sections.runs.1)?;
            inflate.decode(sections.runs.0, runs)?;
            rle::expand(runs, stored)?;
        } else {
            return Err(Fault::LENGTH);
        }
        for (&index, plane) in block.wanted.iter().zip(planes) {
            if schemes[index] == scheme {
                let length = block.bytes_of(&block.channels[index]);
                let from = &stored[bytes_before(index)..][..length];
                let to = &mut output[plane.start..][..length];
                let size = plane.kind.bytes_per_sample();
                match scheme {
                    Scheme::Runs => interleave(from, length / size, size, to),
                    _ => to.copy_from_slice(from),
                }
            }
        }
        Ok(())
    }

    fn coefficients(
        &mut self,
        (huffman, inflate): Coders<'_>,
        sections: &Sections<'_>,
        block: &Block<'_>,
    ) -> BlockResult<Coefficients<'_>> {
        let sizes =
            sections.plan.groups.iter().flatten().map(|&i| block.size_of(&block.channels[i]));
        let squares: usize = sizes.map(|(width, rows)| width.div_ceil(8) * rows.div_ceil(8)).sum();
        let ((packed_dc, dc_count), (packed_ac, ac_count)) = (sections.dc, sections.ac);
        if dc_count != squares || ac_count > 63 * squares {
            return Err(Fault::LENGTH);
        }
        let dc = self.dc.resized(2 * dc_count)?;
        // Room for the most there can be: growing block by block would leave freed memory behind.
        let ac = &mut self.ac.resized(2 * 63 * squares)?[..2 * ac_count];
        if squares > 0 {
            let differences = self.inflated.resized(dc.len())?;
            inflate.decode(packed_dc, differences)?;
            predictor::undo(differences, dc);
            if sections.ac_is_deflated {
                inflate.decode(packed_ac, ac)?;
            } else {
                huffman.decode(packed_ac, bytemuck::cast_slice_mut(ac))?;
            }
        }
        Ok(Coefficients { dc: bytemuck::cast_slice(dc), ac: bytemuck::cast_slice(ac) })
    }
}

/// Gives each wanted channel a plane, and returns their total length. Lossy channels are halves
/// whatever their type, and their planes have room for whole batches of squares.
fn place(block: &Block<'_>, schemes: &[Scheme], in_strips: bool) -> ([Plane; 3], usize) {
    let mut planes = [Plane { start: 0, stride: 0, kind: SampleType::F16 }; 3];
    let mut start = 0;
    for (number, &index) in block.wanted.iter().enumerate() {
        if let Some(earlier) = block.wanted[..number].iter().position(|&other| other == index) {
            planes[number] = planes[earlier];
            continue;
        }
        let channel = &block.channels[index];
        let (width, rows) = block.size_of(channel);
        let rows = if in_strips { 8 } else { rows };
        let (stride, rows, kind) = match schemes[index] {
            Scheme::Lossy => (2 * lossy::pitch(width), rows.next_multiple_of(8), SampleType::F16),
            _ => (block.row_bytes(channel), rows, channel.sample_type),
        };
        planes[number] = Plane { start, stride, kind };
        start += (stride * rows).next_multiple_of(4);
    }
    (planes, start)
}
