//! Where the probes lie in a texture.

use std::ops::Range;

use wgpu::{Texture, TextureSampleType};

use super::SunFinder;
use crate::gpu::texture::LocatedProbes;
use crate::{Error, Layout, Result};

/// The probes of a 2D texture that has `TEXTURE_BINDING` usage and a format that is read as floats.
///
/// Texels are taken as a shader sees them: an sRGB format is decoded, and any other is linear.
/// Alpha is ignored, and a lone channel is grey.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    texture: &'a Texture,
    kind: SourceKind,
    mip: u32,
    probes: Option<Range<u32>>,
    hole: Option<&'a wgpu::Buffer>,
}

#[derive(Clone, Copy, Debug)]
enum SourceKind {
    Cubes,
    Panoramas,
    Atlas { face_size: u32 },
}

/// All probes of a texture, as in [`LocatedProbes`].
struct Contents {
    size: [u32; 2],
    columns: u32,
    count: u32,
    layout: Layout,
}

impl<'a> Source<'a> {
    /// A cube or an array of cubes: a probe for every six layers, in the order +X −X +Y −Y +Z −Z.
    pub fn cubes(texture: &'a Texture) -> Self {
        Self { texture, kind: SourceKind::Cubes, mip: 0, probes: None, hole: None }
    }

    /// An equirectangular panorama, or an array of them: a probe for every layer.
    pub fn panoramas(texture: &'a Texture) -> Self {
        Self { kind: SourceKind::Panoramas, ..Self::cubes(texture) }
    }

    /// One layer with a grid of 6:1 strips, whose faces have this size at mip level 0. Probes are
    /// numbered row by row from the top left. A margin at the right or the bottom is never read.
    pub fn atlas(texture: &'a Texture, face_size: u32) -> Self {
        Self { kind: SourceKind::Atlas { face_size }, ..Self::cubes(texture) }
    }

    /// Reads this mip level in place of level 0.
    #[must_use]
    pub fn mip(self, mip: u32) -> Self {
        Self { mip, ..self }
    }

    /// Takes only these probes. The first of them goes to the start of the output.
    #[must_use]
    pub fn probes(self, probes: Range<u32>) -> Self {
        Self { probes: Some(probes), ..self }
    }

    /// Paints the sky over the sun that `finder` has found, as `--extract-sun` does. That is the sun of
    /// its last [`record`](SunFinder::record) before this source is read. The source is one probe.
    #[must_use]
    pub fn without_sun(self, finder: &'a SunFinder) -> Self {
        Self { hole: Some(finder.hole()), ..self }
    }

    /// For the work that takes one probe at a time.
    pub(super) fn locate_one(&self) -> Result<LocatedProbes> {
        match self.locate()? {
            Some(probes) if probes.count == 1 => Ok(probes),
            probes => Err(not_one(probes.map_or(0, |probes| probes.count))),
        }
    }

    /// `None` for an empty range.
    pub(super) fn locate(&self) -> Result<Option<LocatedProbes>> {
        self.check_texture()?;
        let Contents { size, columns, count, layout } = self.contents()?;
        let Range { start, end } = self.probes.clone().unwrap_or(0..count);
        if start > end || end > count {
            return Err(Error::invalid(format!(
                "the texture has no probes {start}..{end}; choose a range within 0..{count}"
            )));
        }
        if start == end {
            return Ok(None);
        }
        let probes = end - start;
        if self.hole.is_some() && probes > 1 {
            return Err(not_one(probes));
        }
        // The view has only the layers that are read, as others may be render targets by now.
        let (first_layer, layers, first) = match self.kind {
            SourceKind::Cubes => (6 * start, 6 * probes, 0),
            SourceKind::Panoramas => (start, probes, 0),
            SourceKind::Atlas { .. } => (0, 1, start),
        };
        let view = self.texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("shbake probes"),
            dimension: Some(wgpu::TextureViewDimension::D2Array),
            usage: Some(wgpu::TextureUsages::TEXTURE_BINDING),
            base_mip_level: self.mip,
            mip_level_count: Some(1),
            base_array_layer: first_layer,
            array_layer_count: Some(layers),
            ..Default::default()
        });
        let grey = self.texture.format().components() == 1;
        let hole = self.hole.cloned();
        Ok(Some(LocatedProbes { view, size, columns, first, count: probes, layout, grey, hole }))
    }

    fn check_texture(&self) -> Result<()> {
        let (texture, format) = (self.texture, self.texture.format());
        let is_float = format.has_color_aspect()
            && matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
        let fault = if !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING) {
            "cannot be bound; create it with TextureUsages::TEXTURE_BINDING".to_owned()
        } else if texture.dimension() != wgpu::TextureDimension::D2 {
            "is not 2D; copy it to a 2D texture or array".to_owned()
        } else if texture.sample_count() > 1 {
            "is multisampled; resolve it first".to_owned()
        } else if !is_float {
            format!("is {format:?}, which holds no colours; use a float, unorm or sRGB format")
        } else if self.mip >= texture.mip_level_count() {
            format!("has no mip level {}; choose one below {}", self.mip, texture.mip_level_count())
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("the texture {fault}")))
    }

    fn contents(&self) -> Result<Contents> {
        let wgpu::Extent3d { width, height, depth_or_array_layers: layers } = self.texture.size();
        let contents = |size: [u32; 2], count, layout| {
            let size = size.map(|texels| (texels >> self.mip).max(1));
            Contents { size, columns: 0, count, layout }
        };
        let misfit = |needs: &str| {
            Err(Error::invalid(format!(
                "the texture is {width}×{height} with {layers} layers, but {needs}"
            )))
        };
        match self.kind {
            SourceKind::Cubes if width != height || !layers.is_multiple_of(6) => {
                misfit("a cube is six square layers; for one image use a panorama or an atlas")
            }
            SourceKind::Cubes => Ok(contents([width, height], layers / 6, Layout::Cube)),
            SourceKind::Panoramas => Ok(contents([width, height], layers, Layout::Panorama)),
            SourceKind::Atlas { face_size }
                if layers > 1 || !(1..=height.min(width / 6)).contains(&face_size) =>
            {
                misfit(&format!(
                    "an atlas is one layer with room for six faces of {face_size} in a row"
                ))
            }
            SourceKind::Atlas { face_size } if !face_size.is_multiple_of(1 << self.mip) => {
                Err(Error::invalid(format!(
                    "faces of {face_size} share texels at mip level {}; choose a lower level",
                    self.mip
                )))
            }
            SourceKind::Atlas { face_size } => {
                let columns = width / (6 * face_size);
                let count = columns * (height / face_size);
                Ok(Contents { columns, ..contents([face_size; 2], count, Layout::Strip) })
            }
        }
    }
}

fn not_one(count: u32) -> Error {
    Error::invalid(format!(
        "suns and reflections take one probe at a time, not {count}; choose one with `probes(i..i + 1)`"
    ))
}
