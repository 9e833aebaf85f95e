//! Every variant of the kernels' shaders, for the tests of `gpu::checks`.

use super::cells::CellSums;
use super::edit::{Changes, PackedHole};
use super::pack::Packing;
use super::prefilter::SourceTexels;
use super::prefilter::gpu::{LobeTiles, TreeShape};
use super::prefilter::staging::{self, StagedCubes};
use super::prefilter::tree::Node;
use super::sun::gpu::SunJob;
use super::survey::gpu::Extremes;
use super::{
    astc, bc6h, brdf, cells, distributions, edit, pack, prefilter, profiles, project, resample,
    select, sun, survey,
};
use crate::gpu::assembler::Wgsl;
use crate::gpu::batch::{MapShape, Tile};
use crate::gpu::checks::assert_layout;
use crate::gpu::primitives::variants::{compact, row_scan, scan};
use crate::gpu::primitives::{DeviceTraits, Monoid, Shader, reduce};
use crate::gpu::texture::{HOLE_BYTES, ProbeShape};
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
        row_scan(traits, &Monoid::sum::<[u32; 2]>(), Wgsl::file(profiles::gpu::FUSION)),
    ];
    shaders.extend(
        distributions::gpu::row_scans().map(|(monoid, fused)| row_scan(traits, &monoid, fused)),
    );
    shaders.extend(scan(traits, &monoid(survey::gpu::WEIGHTS), in_place));
    shaders.extend(bc6h::gpu::shaders().into_iter().chain(astc::gpu::shaders()));
    shaders.extend(prefilter::gpu::shaders(Wgsl::file(prefilter::gpu::TO_TILES)));
    for packing in [Packing::Rgba16F, Packing::Rgb9E5, Packing::R11G11B10, Packing::Float] {
        shaders.extend(prefilter::gpu::shaders(staging::sink(packing)));
        shaders.push(staging::mirror_shader(packing));
    }
    for (is_panorama, projection) in [(false, Projection::Cube), (true, Projection::Panorama)] {
        shaders.extend(compact(traits, sun::gpu::filter(is_panorama)));
        shaders.push(sun::gpu::search_shader(traits, is_panorama).unwrap());
        for smooths in [false, true] {
            shaders.extend(resample::gpu::shaders(projection, smooths, true));
        }
    }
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
                .flat_map(|smooths| resample::gpu::shaders(mapping.projection, smooths, false)),
        );
        shaders.extend([
            edit::shader(traits, mapping),
            survey::gpu::shader(traits, &extremes, mapping),
            row_scan(traits, &Monoid::sum::<CellSums>(), cells::gpu::fusion(mapping)),
        ]);
        shaders.extend(compact(traits, select::gpu::filter(mapping)));
        shaders.extend(scan(traits, &monoid(select::gpu::MONOID), select::gpu::scanner(mapping)));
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
    assert_eq!(size_of::<PackedHole>(), HOLE_BYTES);
    let search = sun::gpu::search_shader(DeviceTraits::LEAST, false).unwrap().wgsl;
    assert_layout!(&search, SunJob { axes, texel_side, first_row });
    assert_layout!(&search, ProbeShape { size, corner, in_atlas, grey });
    let prefilter = prefilter::gpu::shaders(staging::sink(Packing::Float))[0].wgsl.clone();
    assert_layout!(&prefilter, StagedCubes { gain, largest, cubes });
    assert_layout!(
        &prefilter,
        LobeTiles { size, alpha, scale, squares_across, first_tile, first_walk }
    );
    assert_layout!(&prefilter, TreeShape { source, leaves_across, lobe_count });
    assert_layout!(&prefilter, SourceTexels { pole, at_pole, at_horizon });
    assert_layout!(&prefilter, Node { light, solid_angle, centre, spread });
}
