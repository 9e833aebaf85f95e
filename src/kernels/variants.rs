//! Every variant of the kernels' shaders, for the tests of `gpu::checks`.

use super::cells::CellSums;
use super::edit::{Changes, PackedHole};
use super::prefilter::SourceTexels;
use super::prefilter::gpu::{LobeTiles, TreeShape};
use super::prefilter::tree::Node;
use super::survey::gpu::Extremes;
use super::{
    astc, bc6h, brdf, cells, distributions, edit, pack, prefilter, profiles, project, resample,
    select, survey,
};
use crate::gpu::assembler::Wgsl;
use crate::gpu::batch::{MapShape, Tile};
use crate::gpu::checks::assert_layout;
use crate::gpu::primitives::variants::{compact, row_scan, scan};
use crate::gpu::primitives::{DeviceTraits, Monoid, Shader, reduce};
use crate::sphere::{Mapping, Projection};

fn monoid(path: &'static str) -> Monoid {
    Monoid::of(Wgsl::file(path)).unwrap()
}

pub(crate) fn all(traits: DeviceTraits) -> Vec<Shader> {
    let extremes = monoid(survey::gpu::EXTREMES).commutative();
    let in_place = Wgsl::file("primitives/scan/on_buffers").set("IN_PLACE", true);
    let mut shaders = vec![
        brdf::gpu::shader(),
        pack::gpu::shader(),
        reduce::shader(traits, &monoid(pack::gpu::TALLY).commutative(), None),
        reduce::shader(traits, &monoid(prefilter::gpu::FLOOR).commutative(), None),
        distributions::gpu::steps_shader(),
        select::gpu::count_shader(),
        reduce::shader(traits, &extremes, None),
        scan(traits, &monoid(survey::gpu::WEIGHTS), in_place),
        row_scan(traits, &Monoid::sum::<[u32; 2]>(), Wgsl::file(profiles::gpu::FUSION)),
    ];
    shaders.extend(
        distributions::gpu::row_scans().map(|(monoid, fused)| row_scan(traits, &monoid, fused)),
    );
    shaders.extend(
        prefilter::gpu::shaders()
            .into_iter()
            .chain(bc6h::gpu::shaders())
            .chain(astc::gpu::shaders()),
    );
    shaders.extend(project::gpu::texture_variants(traits));
    let squares = [Projection::Angular, Projection::MirrorBall, Projection::Octahedral];
    let squares = squares.map(|projection| Mapping::square(projection, 4));
    for mapping in
        [Mapping::panorama(8, 4), Mapping::cube(4), Mapping::edge_cube(4)].iter().chain(&squares)
    {
        shaders.extend(
            [3, 4, 8].map(|bands| project::gpu::band_shader(traits, mapping.projection, bands)),
        );
        shaders.extend(
            [false, true]
                .into_iter()
                .flat_map(|smooths| resample::gpu::shaders(mapping.projection, smooths)),
        );
        shaders.extend([
            edit::shader(traits, mapping),
            survey::gpu::shader(traits, &extremes, mapping),
            row_scan(traits, &Monoid::sum::<CellSums>(), cells::gpu::fusion(mapping)),
            compact(traits, select::gpu::filter(mapping)),
            scan(traits, &monoid(select::gpu::MONOID), select::gpu::scanner(mapping)),
        ]);
    }
    shaders
}

#[test]
fn structs_have_one_layout_in_rust_and_wgsl() {
    let extremes = monoid(survey::gpu::EXTREMES);
    let survey = survey::gpu::shader(DeviceTraits::LEAST, &extremes, &Mapping::cube(4)).wgsl;
    assert_layout!(&survey, MapShape { width, height, sample_bytes, texel_area });
    assert_layout!(&survey, Tile { offset, first_row, rows });
    assert_layout!(&survey, Extremes as Element { not_least, not_least_lit, most, not_brightest, light });
    let edit = edit::shader(DeviceTraits::LEAST, &Mapping::cube(4)).wgsl;
    assert_layout!(&edit, Changes { up, tallest, ground, limit, hole_count, holes });
    assert_layout!(&edit, PackedHole { axis, reach, fill, glints_beyond, glints_above });
    let prefilter = prefilter::gpu::shaders()[0].wgsl.clone();
    assert_layout!(&prefilter, LobeTiles { size, alpha, scale, roots_across, first_tile });
    assert_layout!(&prefilter, TreeShape { source, leaves_across, opening, lobe_count });
    assert_layout!(&prefilter, SourceTexels { pole, at_pole, at_horizon });
    assert_layout!(&prefilter, Node { light, solid_angle, centre, spread });
}
