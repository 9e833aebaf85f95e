//! The size of a converted map, and where its faces go.

use super::{ConvertOptions, Image};
use crate::kernels::resample::black_image;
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
            _ => {
                return Err(Error::invalid(format!(
                    "the layout {layout} cannot be written; choose panorama, faces, cross, strip or octahedral"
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
        let size = options.size.unwrap_or(kept);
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
            (Layout::Faces, _) => (size, size),
            (Layout::Cross, false) => (4 * size, 3 * size),
            (Layout::Cross, true) => (3 * size, 4 * size),
            (Layout::Strip, false) => (6 * size, size),
            _ => (mapping.width, mapping.height),
        };
        Ok(Self { shape: Shape::new(layout, width, height), mapping })
    }

    /// The shape's images, from the texels of the mapping.
    pub fn unfold(&self, mut texels: Vec<[f32; 3]>, precision: Precision) -> Result<Vec<Image>> {
        let Shape { layout, width, height } = self.shape;
        let image = |texels| Image { width, texels, precision };
        let size = self.mapping.width as usize;
        let cells = match (layout, width > height) {
            (Layout::Faces, _) => {
                let mut images =
                    Vec::from_iter((0..6).map(|_| image(last_face(&mut texels, size))));
                images.reverse();
                return Ok(images);
            }
            (Layout::Cross, true) => [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)],
            (Layout::Cross, false) => [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (1, 3)],
            (Layout::Strip, true) => [0, 1, 2, 3, 4, 5].map(|column| (column, 0)),
            _ => return Ok(vec![image(texels)]),
        };
        let mut net = black_image(u64::from(width) * u64::from(height))?;
        for (column, row) in cells.into_iter().rev() {
            let face = last_face(&mut texels, size);
            // Past the bottom of a vertical cross, −Z comes up again upside down.
            let is_turned = row == 3;
            for (y, texels) in face.chunks_exact(size).enumerate() {
                let y = row * size + if is_turned { size - 1 - y } else { y };
                let line = &mut net[y * width as usize + column * size..][..size];
                line.copy_from_slice(texels);
                if is_turned {
                    line.reverse();
                }
            }
        }
        Ok(vec![image(net)])
    }
}

/// Takes a face off the end and gives its memory back, so that the cube is never held twice.
fn last_face(texels: &mut Vec<[f32; 3]>, size: usize) -> Vec<[f32; 3]> {
    let face = texels.split_off(texels.len() - size * size);
    texels.shrink_to_fit();
    face
}
