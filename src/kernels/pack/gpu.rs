//! Packing on the GPU, a chunk of strips at a time. A thread takes a block of 4 × 4 texels.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::DMat3;
use wgpu::{Buffer, CommandEncoder};

use super::{Order, Packing, Strips, Tally};
use crate::color::LUMINANCE;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{Count, Monoid, Reduce, Shader};
use crate::kernels::{astc, bc6h};
use crate::sphere::Projection;
use crate::{Error, Result};

/// A laptop's GPU takes about a tenth of a second over so many texels of BC6H.
const CHUNK_TEXELS: u64 = 1 << 21;

pub(crate) const TALLY: &str = "kernels/pack/tally";

/// `Chunk` in `shaders/kernels/pack/chunk.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Chunk {
    pub colors: [[f32; 4]; 3],
    /// The matrix leaves out a power of two, which may pass a float's range, and is twice this.
    pub half_stops: i32,
    pub recolors: u32,
    pub gain: f32,
    pub largest: f32,
    pub packing: u32,
    /// 0 for a panorama, 1 for a cube and 2 for any other.
    pub kind: u32,
    pub mean_area: f32,
    pub width: u32,
    pub face_height: u32,
    pub strip_rows: u32,
    pub strip_words: u32,
    pub first_strip: u32,
}

pub(super) struct ChunkPacker<'a> {
    workshop: &'a Workshop,
    strips: Strips,
    packing: Packing,
    chunk: Chunk,
    reduce: Arc<Reduce>,
}

impl<'a> ChunkPacker<'a> {
    pub fn new(workshop: &'a Workshop, order: &Order<'_>) -> Result<Self> {
        let (strips, colors) = (Strips::of(&order.image), order.colors.unwrap_or(DMat3::IDENTITY));
        let strongest = colors.to_cols_array().into_iter().fold(0.0, f64::max);
        let half_stops = (libm::log2(strongest) / 2.0).clamp(-126.0, 126.0) as i32;
        let scaled = (colors * libm::exp2(f64::from(-2 * half_stops))).as_mat3();
        let chunk = Chunk {
            colors: scaled.to_cols_array_2d().map(|[r, g, b]| [r, g, b, 0.0]),
            half_stops,
            recolors: order.colors.is_some().into(),
            gain: order.gain as f32,
            largest: order.packing.largest(),
            packing: order.packing as u32,
            kind: [Projection::Panorama, Projection::Cube]
                .iter()
                .position(|&kind| kind == order.image.projection)
                .unwrap_or(2) as u32,
            mean_area: 4.0 * std::f32::consts::PI / order.image.texel_count() as f32,
            width: strips.width,
            face_height: strips.face_height,
            strip_rows: strips.tallest(),
            strip_words: (order.packing.bytes(strips.width as usize, strips.tallest() as usize) / 4)
                as u32,
            first_strip: 0,
        };
        let reduce = || {
            Ok::<_, Error>(Reduce::new(
                &workshop.context,
                &Monoid::of(Wgsl::file(TALLY))?.commutative(),
            ))
        };
        Ok(Self {
            workshop,
            strips,
            packing: order.packing,
            chunk,
            reduce: workshop.keep(&Wgsl::file(TALLY), reduce)?,
        })
    }

    pub fn strip_bytes(&self) -> usize {
        4 * self.chunk.strip_words as usize
    }

    pub fn chunks(&self, strips: Vec<Range<u32>>) -> impl Iterator<Item = Range<u32>> {
        let texels = CHUNK_TEXELS.min(self.workshop.largest_binding() / 16);
        let at_once = (texels as u32 / self.strips.room()).max(1);
        strips.into_iter().flat_map(move |Range { start, end }| {
            (start..end).step_by(at_once as usize).map(move |first| first..end.min(first + at_once))
        })
    }

    /// Returns a tally for each strip, and their bytes. It overwrites the sums.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        sums: &Buffer,
        strips: Range<u32>,
    ) -> Result<[Buffer; 2]> {
        let (workshop, count) = (self.workshop, strips.len() as u32);
        let [across, down] =
            [self.strips.width, self.chunk.strip_rows].map(|texels| texels.div_ceil(4));
        let chunk =
            workshop.constants("chunk", &[Chunk { first_strip: strips.start, ..self.chunk }]);
        let [of_blocks, of_strips] = [across * down * count, count]
            .map(|count| workshop.storage("tallies", u64::from(count) * size_of::<Tally>() as u64));
        let words = workshop.storage("packed", (self.strip_bytes() * strips.len()) as u64);
        let add_up = |encoder: &mut CommandEncoder| {
            self.reduce.record(
                encoder,
                of_blocks.slice(..),
                of_strips.slice(..),
                Count::in_each_of(count, across * down),
            )
        };
        workshop.dispatch(
            encoder,
            &workshop.kernel(shader()),
            &[&chunk, sums, &of_blocks, &words],
            [across.div_ceil(64), down * count],
        )?;
        add_up(encoder)?;
        if self.packing.has_blocks() {
            let record =
                if self.packing == Packing::Astc { astc::gpu::record } else { bc6h::gpu::record };
            record(
                workshop,
                encoder,
                [&chunk, sums, &of_blocks, &words, &of_strips],
                [across, down * count],
            )?;
            add_up(encoder)?;
        }
        Ok([of_strips, words])
    }
}

/// The quick fit and the search of a block format, which both import `kernels/pack/judge`.
pub(crate) fn block_shaders(label: &'static str, sources: [Wgsl; 2]) -> [Shader; 2] {
    let bindings = &[Uniform, ReadWrite, ReadWrite, ReadWrite, Read, Read];
    sources.map(|wgsl| Shader::new(label, super::judge::with_constants(wgsl), bindings))
}

/// Runs those over so many blocks across and down, with the format's tables.
pub(crate) fn record_blocks<T: Pod>(
    workshop: &Workshop,
    encoder: &mut CommandEncoder,
    ([quick, search], tables): ([Shader; 2], fn() -> T),
    buffers: [&Buffer; 5],
    [across, down]: [u32; 2],
) -> Result<()> {
    let tables =
        workshop.keep(&quick.wgsl, || Ok::<_, Error>(workshop.constants("tables", &[tables()])))?;
    let buffers = [&buffers[..], &[&tables]].concat();
    workshop.dispatch(encoder, &workshop.kernel(quick), &buffers, [across.div_ceil(64), down])?;
    workshop.dispatch(encoder, &workshop.kernel(search), &buffers, [across, down])
}

/// Some strips of an image in memory, as sums with a weight of 1.
pub(super) fn upload(
    workshop: &Workshop,
    texels: &[[f32; 3]],
    strips: Strips,
    chunk: Range<u32>,
) -> Buffer {
    let mut sums = vec![[0.0f32; 4]; strips.room() as usize * chunk.len()];
    for (sums, rows) in
        sums.chunks_mut(strips.room() as usize).zip(chunk.map(|strip| strips.rows(strip)))
    {
        let [start, end] = [rows.start, rows.end].map(|y| y as usize * strips.width as usize);
        sums.iter_mut()
            .zip(&texels[start..end])
            .for_each(|(sum, &[r, g, b])| *sum = [r, g, b, 1.0]);
    }
    workshop.constants("sums", &sums)
}

pub(crate) fn shader() -> Shader {
    let [red, green, blue] = LUMINANCE.as_vec3().to_array();
    let wgsl = Wgsl::file("kernels/pack/pack")
        .set("RED_LUMINANCE", red)
        .set("GREEN_LUMINANCE", green)
        .set("BLUE_LUMINANCE", blue);
    Shader::new("shbake pack", wgsl, &[Uniform, ReadWrite, ReadWrite, ReadWrite])
}

#[test]
fn structs_have_one_layout_in_rust_and_wgsl() {
    use crate::gpu::checks::assert_layout;
    let wgsl = shader().wgsl;
    assert_layout!(&wgsl, Tally as Element { light, debt, kept, peak, stored, cost });
    assert_layout!(
        &wgsl,
        Chunk {
            colors,
            half_stops,
            recolors,
            gain,
            largest,
            packing,
            kind,
            mean_area,
            width,
            face_height,
            strip_rows,
            strip_words,
            first_strip
        }
    );
}
