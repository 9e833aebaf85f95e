//! A caller's texture as kernels bind it, in group 1. The shaders of `shaders/common/texture` read it.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, BindGroupLayout};

use super::primitives::{Access, Binding, Context};
use crate::Layout;
use crate::sphere::Mapping;

/// Of the `PackedHole` in `shaders/common/hole.wgsl`.
pub(crate) const HOLE_BYTES: usize = 48;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ProbeShape {
    pub size: [u32; 2],
    pub corner: [u32; 2],
    pub in_atlas: u32,
    pub grey: u32,
}

/// Some probes of a texture that was found fit to be read.
pub(crate) struct LocatedProbes {
    pub view: wgpu::TextureView,
    /// Of a face, or of the panorama.
    pub size: [u32; 2],
    /// The strips in a row of an atlas, or 0 where faces are layers.
    pub columns: u32,
    /// Among those of the view.
    pub first: u32,
    pub count: u32,
    pub layout: Layout,
    pub grey: bool,
    /// Where the sun of a lone probe is painted over.
    pub hole: Option<wgpu::Buffer>,
}

impl LocatedProbes {
    pub fn mapping(&self) -> Mapping {
        match self.layout {
            Layout::Panorama => Mapping::panorama(self.size[0], self.size[1]),
            _ => Mapping::cube(self.size[0]),
        }
    }

    /// The first probe, for `probe.wgsl`. The layout has a uniform, and then the kernel's `own` buffers.
    pub fn bind(&self, context: &Context, layout: &BindGroupLayout, own: &[&Binding]) -> BindGroup {
        let (size, columns) = (self.size, self.columns.max(1));
        let shape = context.uniform(&ProbeShape {
            size,
            corner: [6 * (self.first % columns), self.first / columns].map(|faces| faces * size[0]),
            in_atlas: (self.columns > 0).into(),
            grey: self.grey.into(),
        });
        context.bind_texture(layout, &self.view, &[&[&shape], own].concat())
    }

    /// The first probe, for `sunless.wgsl`.
    pub fn bind_sunless(&self, context: &Context) -> BindGroup {
        let none = || context.uniform(&[0u8; HOLE_BYTES]);
        let hole = self.hole.as_ref().map_or_else(none, Binding::whole);
        self.bind(context, &sunless_layout(context), &[&hole])
    }
}

pub(crate) fn sunless_layout(context: &Context) -> BindGroupLayout {
    context.texture_layout(&[Access::Uniform, Access::Uniform])
}
