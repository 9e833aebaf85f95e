//! The size of a converted map, and where its faces go.

use std::ops::Range;

use super::{ConvertOptions, Image};
use crate::kernels::pack::Strips;
use crate::memory::{room_for, zeroed_result};
use crate::sphere::{Mapping, Projection};
use crate::write::image::exr::Precision;
use crate::{Error, Layout, Result, Setting, Shape, message};

pub(super) struct NewShape {
    pub shape: Shape,
    pub mapping: Mapping,
}

impl NewShape {
    pub fn new(options: &ConvertOptions, source: &Mapping) -> Result<Self> {
        let layout = options.layout;
        let (sizes, widths_around_horizon) = match layout {
            Layout::Panorama => (2..=65536, 1),
            Layout::Octahedral => (2..=32768, 2),
            Layout::Faces | Layout::Cross | Layout::Strip => (1..=16384, 4),
            Layout::Cube => (8..=8192, 4),
            _ => {
                return Err(Error::invalid(format!(
                    "the layout {layout} cannot be written; choose panorama, faces, cube, cross, strip or octahedral"
                )));
            }
        };
        if options.vertical && !matches!(layout, Layout::Cross | Layout::Strip) {
            return Err(Error::invalid(message!(
                "only a cross or a strip can be vertical; drop ",
                Setting::Vertical.unset()
            )));
        }
        let (least, most) = (*sizes.start(), *sizes.end());
        let kept =
            source.texels_around_horizon().div_ceil(widths_around_horizon).clamp(least, most);
        // Mips halve. A map that is a few texels over a power of two does not need the next one.
        let is_cube = layout == Layout::Cube;
        let kept = if is_cube { (kept - kept / 16).next_power_of_two() } else { kept };
        let size = options.size.unwrap_or(kept);
        if is_cube && !size.is_power_of_two() {
            return Err(Error::invalid(format!(
                "a cube with mips cannot have the size {size}; choose a power of two from {least} to {most}"
            )));
        }
        if !sizes.contains(&size) {
            return Err(Error::invalid(format!(
                "the size {size} is out of range for the layout {layout}; choose from {least} to {most}"
            )));
        }
        let mapping = match layout {
            Layout::Panorama => Mapping::panorama(size, size / 2),
            Layout::Octahedral => Mapping::square(Projection::Octahedral, size),
            _ => Mapping::cube(size),
        };
        let (width, height) = match (layout, options.vertical) {
            (Layout::Faces | Layout::Cube, _) => (size, size),
            (Layout::Cross, false) => (4 * size, 3 * size),
            (Layout::Cross, true) => (3 * size, 4 * size),
            (Layout::Strip, false) => (6 * size, size),
            _ => (mapping.width, mapping.height),
        };
        Ok(Self { shape: Shape::new(layout, width, height), mapping })
    }

    /// The column and the row of each face in a cross or a wide strip. Any other image is as its mapping has it.
    fn cells(&self) -> Option<[(usize, usize); 6]> {
        match (self.shape.layout, self.shape.width > self.shape.height) {
            (Layout::Cross, true) => Some([(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)]),
            (Layout::Cross, false) => Some([(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (1, 3)]),
            (Layout::Strip, true) => Some([0, 1, 2, 3, 4, 5].map(|column| (column, 0))),
            _ => None,
        }
    }

    /// Where a row of the mapping goes.
    pub fn place(&self, y: usize) -> RowPlace {
        let size = self.mapping.width as usize;
        let Some((column, row)) = self.cells().map(|cells| cells[y / size]) else {
            let height = self.shape.height as usize;
            return RowPlace { image: y / height, start: [0, y % height], is_reversed: false };
        };
        // Past the bottom of a vertical cross, −Z comes up again upside down.
        let is_reversed = row == 3;
        let y = row * size + if is_reversed { size - 1 - y % size } else { y % size };
        RowPlace { image: 0, start: [column * size, y], is_reversed }
    }

    /// The mapping's strips in so many parts, from the top of the images down.
    pub fn parts(&self, count: usize) -> Vec<Vec<Range<u32>>> {
        let strips = Strips::of(&self.mapping);
        let mut all = Vec::from_iter(0..strips.count());
        all.sort_by_key(|&strip| {
            let RowPlace { image, start: [_, y], .. } =
                self.place(strips.rows(strip).start as usize);
            (image, y)
        });
        let in_part = all.len().div_ceil(count);
        let ranges = |part: &mut [u32]| {
            part.sort_unstable();
            part.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len() as u32).collect()
        };
        all.chunks_mut(in_part).map(ranges).collect()
    }

    /// How many texels of an image's row are part of the map.
    pub fn texels_in(&self, y: u32) -> u32 {
        let size = self.mapping.width;
        size * self
            .cells()
            .map_or(1, |cells| cells.iter().filter(|cell| cell.1 as u32 == y / size).count() as u32)
    }

    /// The shape's images, from the texels of the mapping.
    pub fn unfold(
        &self,
        mut texels: Vec<[f32; 3]>,
        precision: Precision,
        comment: &str,
    ) -> Result<Vec<Image>> {
        let Shape { layout, width, height } = self.shape;
        let image = |texels| Image { width, texels, precision, comment: comment.into() };
        let size = self.mapping.width as usize;
        if matches!(layout, Layout::Faces | Layout::Cube) {
            let faces = (0..6).map(|_| last_face(&mut texels, size).map(image));
            return Ok(faces.collect::<Result<Vec<_>>>()?.into_iter().rev().collect());
        }
        if self.cells().is_none() {
            return Ok(vec![image(texels)]);
        }
        let mut net = zeroed_result(u64::from(width) * u64::from(height), Setting::Size)?;
        for face in (0..6).rev() {
            for (y, texels) in (face * size..).zip(last_face(&mut texels, size)?.chunks_exact(size))
            {
                let RowPlace { start: [x, y], is_reversed, .. } = self.place(y);
                let line = &mut net[y * width as usize + x..][..size];
                line.copy_from_slice(texels);
                if is_reversed {
                    line.reverse();
                }
            }
        }
        Ok(vec![image(net)])
    }
}

pub(super) struct RowPlace {
    pub image: usize,
    pub start: [usize; 2],
    pub is_reversed: bool,
}

/// Takes a face off the end and gives its memory back, so that the cube is never held twice.
fn last_face(texels: &mut Vec<[f32; 3]>, size: usize) -> Result<Vec<[f32; 3]>> {
    room_for(size * size * size_of::<[f32; 3]>(), Setting::Size)?;
    let face = texels.split_off(texels.len() - size * size);
    texels.shrink_to_fit();
    Ok(face)
}
