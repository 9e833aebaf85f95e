//! Chooses the cells of the tree that stand for the whole map, as seen from anywhere in a square of results.

use std::f32::consts::SQRT_2;

use glam::{Vec3, Vec4};

use super::{Filtering, Lobe};
use crate::sphere::cube::FACES;

/// Some texels of a lobe's cube.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub lobe: Lobe,
    pub face: u32,
    pub corner: [u32; 2],
    pub side: u32,
}

impl Square {
    /// Of a point that is so many texels from the centre of the first.
    pub fn direction(&self, x: f32, y: f32) -> Vec3 {
        let (face, side) = (&FACES[self.face as usize], 2.0 / self.lobe.size as f32);
        let [left, top] = self.corner.map(|at| at as f32);
        let (s, t) = ((left + x + 0.5) * side - 1.0, (top + y + 0.5) * side - 1.0);
        (face.normal.as_vec3() + face.right.as_vec3() * s + face.down.as_vec3() * t).normalize()
    }
}

/// A cell of the level that has so many across a face.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub across: u32,
    pub face: u32,
    pub x: u32,
    pub y: u32,
}

/// What a walk fills.
pub(super) trait Chosen {
    fn take(&mut self, cell: Cell);

    /// This cell, the one to its right, and the two below those.
    fn take_four(&mut self, first: Cell) {
        (0..4).for_each(|i| self.take(Cell { x: first.x + i % 2, y: first.y + i / 2, ..first }));
    }
}

pub(super) fn walk(filtering: &Filtering, square: Square, chosen: &mut impl Chosen) {
    let (last, at) = ((square.side - 1) as f32, |x, y| square.direction(x, y));
    let centre = at(last / 2.0, last / 2.0);
    let corners = [at(0.0, 0.0), at(last, 0.0), at(0.0, last), at(last, last)];
    let mut walk = Walk {
        leaves_across: filtering.leaves_across,
        opening: filtering.opening(),
        on_face: [Vec4::ZERO; 3],
        radius: corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max),
        width: 2.0 * square.lobe.alpha,
        chosen,
    };
    let across = filtering.roots_across(square.lobe) / 2;
    for (face, axes) in (0..).zip(&FACES) {
        let axes = [axes.right, axes.down, axes.normal].map(|axis| axis.as_vec3());
        walk.on_face = axes.map(|axis| Vec4::splat(axis.dot(centre)));
        for root in 0..across * across {
            walk.open(Cell { across, face, x: root % across, y: root / across });
        }
    }
}

struct Walk<'a, C> {
    leaves_across: u32,
    opening: f32,
    /// The square's centre along the right, the down and the normal of the face that is being walked.
    on_face: [Vec4; 3],
    radius: f32,
    width: f32,
    chosen: &'a mut C,
}

impl<C: Chosen> Walk<'_, C> {
    /// Looks at a cell's four children at once.
    fn open(&mut self, Cell { across, face, x, y }: Cell) {
        let (across, x, y, [right, down, normal]) = (2 * across, 2 * x, 2 * y, self.on_face);
        let step = 2.0 / across as f32;
        let s = (Vec4::new(0.5, 1.5, 0.5, 1.5) + x as f32) * step - 1.0;
        let t = (Vec4::new(0.5, 0.5, 1.5, 1.5) + y as f32) * step - 1.0;
        let scale = (1.0 + s * s + t * t).sqrt().recip();
        let [a, b, c] = [s * scale - right, t * scale - down, scale - normal];
        let (distance, side) = ((a * a + b * b + c * c).sqrt() - self.radius, scale * step);
        let nearest = distance.max(Vec4::ZERO);
        let reach = (nearest * nearest + self.width * self.width) * (self.opening * self.opening);
        let is_lit = (distance - side).cmple(Vec4::splat(SQRT_2)).bitmask();
        let is_large =
            (side * side).cmpgt(reach).bitmask() * u32::from(across < self.leaves_across);
        if is_lit & !is_large == 0b1111 {
            return self.chosen.take_four(Cell { across, face, x, y });
        }
        for child in (0..4).filter(|child| is_lit >> child & 1 == 1) {
            let cell = Cell { across, face, x: x + child % 2, y: y + child / 2 };
            match is_large >> child & 1 == 1 {
                true => self.open(cell),
                false => self.chosen.take(cell),
            }
        }
    }
}
