//! A cube's light as a pyramid of cells.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;

use super::{Lobe, OPENING};
use crate::sphere::Mapping;

/// The coarsest level. Larger cells would blur the horizon, where the cosine has a kink.
pub(crate) const ROOTS_ACROSS: u32 = 16;

/// `Node` in `shaders/kernels/prefilter/convolve.wgsl`.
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

/// Level after level from the roots down, each as six faces of rows.
pub(crate) struct Tree {
    pub leaves_across: u32,
    /// The radiance that all texels have in common, which the nodes leave out.
    pub floor: Vec3,
    pub nodes: Vec<Node>,
}

impl Tree {
    /// Such a tree fits a binding at wgpu's default limit.
    pub const MOST_LEAVES_ACROSS: u32 = 512;

    /// A size of cube whose texels are fine enough for the narrowest of some lobes.
    pub fn leaves_across_for(lobes: &[Lobe]) -> u32 {
        let alpha = lobes.iter().map(|lobe| lobe.alpha).fold(1.0, f32::min);
        let needed = (1.0 / (alpha * OPENING)) as u32;
        needed.next_power_of_two().clamp(256, Self::MOST_LEAVES_ACROSS)
    }

    /// Where the level with so many cells across a face starts.
    pub fn start_of(across: u32) -> usize {
        2 * (across * across - ROOTS_ACROSS * ROOTS_ACROSS) as usize
    }

    /// `texels` are a cube whose size is a power of two.
    pub fn new(texels: &[[f32; 3]], size: u32) -> Self {
        let (mapping, face_texels) = (Mapping::cube(size), size * size);
        let areas = (0..face_texels)
            .into_par_iter()
            .map(|i| mapping.solid_angle(i % size, i / size) as f32);
        let areas: Vec<f32> = areas.collect();
        let widen = |(least, most): (Vec3, Vec3), &rgb: &[f32; 3]| {
            (least.min(rgb.into()), most.max(rgb.into()))
        };
        let (least, most) = texels.iter().fold((Vec3::MAX, Vec3::MIN), widen);
        let floor = Vec3::ZERO.clamp(least, most);
        let mut nodes = bytemuck::zeroed_vec::<Node>(Self::start_of(2 * size));
        nodes[Self::start_of(size)..].par_iter_mut().zip(texels).enumerate().for_each(
            |(i, (node, &rgb))| {
                let (i, solid_angle) = (i as u32, areas[i % areas.len()]);
                let centre = mapping.direction(i % size, i / size).as_vec3().to_array();
                *node = Node {
                    light: ((Vec3::from(rgb) - floor) * solid_angle).into(),
                    solid_angle,
                    centre,
                    spread: 0.0,
                };
            },
        );
        let mut across = size;
        while across > ROOTS_ACROSS {
            let (above, children) = nodes.split_at_mut(Self::start_of(across));
            let pitch = across as usize;
            across /= 2;
            above[Self::start_of(across)..].par_iter_mut().enumerate().for_each(|(i, parent)| {
                let first = 2 * (i / (pitch / 2) * pitch + i % (pitch / 2));
                *parent = merge([0, 1, pitch, pitch + 1].map(|offset| children[first + offset]));
            });
        }
        Self { leaves_across: size, floor, nodes }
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
