//! Tests of every variant of the projection's shader, which need no device.

use super::project::shader;
use crate::gpu::batch::Map;
use crate::gpu::primitives::Monoid;
use crate::gpu::primitives::translation::*;
use crate::gpu::upload::Tile;
use crate::sphere::{Mapping, Projection};
use crate::texels::SampleFormat;

pub(super) fn formats_and_mappings() -> impl Iterator<Item = (SampleFormat, Mapping)> {
    let squares = [Projection::Angular, Projection::MirrorBall, Projection::Octahedral];
    let squares = squares.map(|projection| Mapping::square(projection, 4));
    let formats = [SampleFormat::Rgbe, SampleFormat::Half, SampleFormat::Float];
    let mappings = [Mapping::panorama(8, 4), Mapping::cube(4), Mapping::edge_cube(4)]
        .into_iter()
        .chain(squares);
    mappings.flat_map(move |mapping| formats.map(|format| (format, mapping)))
}

#[test]
fn projections_translate_and_share_their_layouts() {
    for operations in on_both_paths(&Monoid::sum::<[[f32; 3]; 9]>()) {
        for (format, mapping) in formats_and_mappings() {
            for bands in [3, 4, 8] {
                let shader = shader(&operations, format, mapping.projection, bands);
                assert_translates(&shader, LEAST_WORKGROUP_MEMORY);
                assert_layout!(&shader, Map { width, height, quads, texel_area });
                assert_layout!(&shader, Tile { offset, first_row, rows });
            }
        }
    }
}
