//! A cube's light as a pyramid of cells.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;

use super::Filtering;
use crate::Result;
use crate::memory::zeroed_result;
use crate::simd::vectorized;
use crate::sphere::{Geometry, RUN};

/// The cells across a face of the coarsest level.
pub(super) const TOP_ACROSS: u32 = 4;

/// `Node` in `shaders/kernels/prefilter/node.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    /// ∫ RGB dω.
    pub light: [f32; 3],
    pub solid_angle: f32,
    /// The unit vector to the light's centroid.
    pub centre: [f32; 3],
    /// The light's mean squared distance from there.
    pub spread: f32,
}

/// Where the level with so many cells across a face starts.
pub(super) fn start_of(across: u32) -> usize {
    2 * (across * across - TOP_ACROSS * TOP_ACROSS) as usize
}

/// Level after level from the top down, each as six faces of rows.
pub(super) struct Tree {
    /// The radiance that all texels have in common, which the nodes leave out.
    pub floor: Vec3,
    pub nodes: Vec<Node>,
}

impl Tree {
    /// `shaders/kernels/prefilter/leaves.wgsl` explains the leaves' negative spread.
    pub fn new(texels: &[[f32; 3]], filtering: &Filtering) -> Result<Self> {
        let (mapping, size) = (filtering.leaves(), filtering.leaves_across);
        let widen = |a: (Vec3, Vec3), b: (Vec3, Vec3)| (a.0.min(b.0), a.1.max(b.1));
        let none = (Vec3::MAX, Vec3::MIN);
        let of_row =
            |row: &[[f32; 3]]| row.iter().map(|&rgb| (rgb.into(), rgb.into())).fold(none, widen);
        let (least, most) = texels.par_chunks(size as usize).map(of_row).reduce(|| none, widen);
        let floor = Vec3::ZERO.clamp(least, most);
        let mut nodes = zeroed_result::<Node>(start_of(2 * size) as u64, filtering.setting)?;
        const { assert!(super::MOST_LEAVES_ACROSS as usize <= RUN) };
        let rows = nodes[start_of(size)..]
            .par_chunks_mut(size as usize)
            .zip(texels.par_chunks(size as usize));
        rows.enumerate().for_each_init(Geometry::new, |geometry, (y, (nodes, texels))| {
            vectorized!(_ => geometry.fill(&mapping, 0, y as u32, nodes.len()));
            for (x, (node, &rgb)) in nodes.iter_mut().zip(texels).enumerate() {
                let (solid_angle, centre) =
                    (geometry.solid_angle[x], [geometry.x[x], geometry.y[x], geometry.z[x]]);
                *node = Node {
                    light: ((Vec3::from(rgb) - floor) * solid_angle).into(),
                    solid_angle,
                    centre,
                    spread: -(solid_angle + filtering.source.squared_side(centre.into())) / 6.0,
                };
            }
        });
        let mut across = size;
        while across > TOP_ACROSS {
            let (above, children) = nodes.split_at_mut(start_of(across));
            let pitch = across as usize;
            across /= 2;
            above[start_of(across)..].par_iter_mut().enumerate().for_each(|(i, parent)| {
                let first = 2 * (i / (pitch / 2) * pitch + i % (pitch / 2));
                *parent = merge([0, 1, pitch, pitch + 1].map(|offset| children[first + offset]));
            });
        }
        Ok(Self { floor, nodes })
    }
}

fn merge(children: [Node; 4]) -> Node {
    let light: Vec3 = children.iter().map(|child| Vec3::from(child.light)).sum();
    let solid_angle: f32 = children.iter().map(|child| child.solid_angle).sum();
    // A colour outside the gamut has a negative channel, which must not push the centroid away.
    let strength = |child: &Node| Vec3::from(child.light).abs().element_sum();
    let total: f32 = children.iter().map(strength).sum();
    let weights = children.map(|child| match total {
        total if total.is_normal() => strength(&child) / total,
        _ => child.solid_angle / solid_angle,
    });
    let weighted = || children.iter().zip(weights);
    let centre = weighted()
        .map(|(child, weight)| Vec3::from(child.centre) * weight)
        .sum::<Vec3>()
        .normalize();
    let spread = weighted().map(|(child, weight)| {
        weight * (child.spread + centre.distance_squared(child.centre.into()))
    });
    Node { light: light.into(), solid_angle, centre: centre.into(), spread: spread.sum() }
}
