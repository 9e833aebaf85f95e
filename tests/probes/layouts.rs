//! Every kind of source, at sizes on both sides of each block and tile.

use std::f32::consts::PI;

use shbake::gpu::probes::Source;
use shbake::gpu::wgpu::{Features, Limits, TextureDescriptor};

use super::maps::{self, Map, assert_close};
use super::rig::{Rig, describe, on_both_paths};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        cubes_of_any_size,
        panoramas_of_any_size,
        a_lone_texel_at_each_pole,
        a_lit_hemisphere_has_its_closed_form,
        ranges_of_arrays,
        an_atlas_of_thousands,
        mip_levels,
        dispatches_fold_into_two_dimensions,
    ]
}

fn cubes_of_any_size() -> Outcome {
    on_both_paths(|rig| {
        for size in [1, 2, 3, 15, 16, 17, 32, 33, 63, 64, 65, 256, 531] {
            let cube = [Map::cube(size, size.into())];
            rig.assert_projects(&Source::cubes(&rig.layers(&cube)), &cube);
        }
    })
}

fn panoramas_of_any_size() -> Outcome {
    on_both_paths(|rig| {
        let sizes = [[1, 1], [2, 1], [3, 2], [7, 5], [64, 16], [65, 33], [100, 100], [2048, 1024]];
        for [width, height] in sizes {
            let panorama = [Map::panorama(width, height, width.into())];
            rig.assert_projects(&Source::panoramas(&rig.layers(&panorama)), &panorama);
        }
    })
}

/// The thinnest texels are where a difference of cosines would cancel.
fn a_lone_texel_at_each_pole() -> Outcome {
    on_both_paths(|rig| {
        let lit_at = |index: usize| {
            let mut map = Map::panorama(8, 4096, 0);
            map.texels.fill([0.0; 4]);
            map.texels[index] = [3.0, 2.0, 1.0, 1.0];
            map
        };
        let panoramas = [lit_at(2), lit_at(8 * 4096 - 1)];
        rig.assert_projects(&Source::panoramas(&rig.layers(&panoramas)), &panoramas);
    })
}

/// Radiance 1 on the side of an axis has c₀ = √π, √(3π)/2 along the axis, and no second band.
fn a_lit_hemisphere_has_its_closed_form() -> Outcome {
    on_both_paths(|rig| {
        type IsLit = fn(u32, u32) -> bool;
        let sides: [(usize, IsLit); 3] =
            [(1, |_, y| y < 8), (2, |x, _| x >= 16), (3, |x, _| (8..24).contains(&x))];
        for (row, is_lit) in sides {
            let texels = Vec::from_iter((0..512).map(|i| [f32::from(is_lit(i % 32, i / 32)); 4]));
            let texture = rig.texture(&describe([32, 16, 1]), &texels);
            let mut expected = [[0.0; 3]; 9];
            (expected[0], expected[row]) = ([PI.sqrt(); 3], [(3.0 * PI).sqrt() / 2.0; 3]);
            assert_close(&rig.project(&Source::panoramas(&texture), 1)[0], &expected, "hemisphere");
        }
    })
}

fn ranges_of_arrays() -> Outcome {
    on_both_paths(|rig| {
        for size in [8, 48] {
            let cubes = Vec::from_iter((0..5).map(|seed| Map::cube(size, seed)));
            let panoramas = Vec::from_iter((0..5).map(|seed| Map::panorama(2 * size, size, seed)));
            let extent = [12 * size + 5, 3 * size + 3];
            let atlas = maps::atlas(&cubes, extent);
            let atlas = rig.texture(&describe([extent[0], extent[1], 1]), &atlas);
            let (cube_array, panorama_array) = (rig.layers(&cubes), rig.layers(&panoramas));
            for (source, maps) in [
                (Source::cubes(&cube_array), &cubes),
                (Source::panoramas(&panorama_array), &panoramas),
                (Source::atlas(&atlas, size), &cubes),
            ] {
                for range in [0..5, 1..4, 4..5, 2..2] {
                    let expected = &maps[range.start as usize..range.end as usize];
                    rig.assert_projects(&source.clone().probes(range), expected);
                }
            }
        }
    })
}

fn an_atlas_of_thousands() -> Outcome {
    let cubes = Vec::from_iter((0..2048).map(|seed| Map::cube(4, seed)));
    let texels = maps::atlas(&cubes, [32 * 24, 64 * 4]);
    on_both_paths(|rig| {
        let atlas = rig.texture(&describe([32 * 24, 64 * 4, 1]), &texels);
        rig.assert_projects(&Source::atlas(&atlas, 4), &cubes);
    })
}

fn mip_levels() -> Outcome {
    on_both_paths(|rig| {
        let mipped = |size, levels: &[Vec<[f32; 4]>]| {
            let mip_level_count = levels.len() as u32;
            rig.texture(&TextureDescriptor { mip_level_count, ..describe(size) }, &levels.concat())
        };
        let joined = |maps: &[Map; 2]| [&maps[0].texels[..], &maps[1].texels].concat();
        let cubes = [40, 20, 10, 5, 2, 1].map(|size| [1, 2].map(|seed| Map::cube(size, seed)));
        let cube_array = mipped([40, 40, 12], &cubes.each_ref().map(joined));
        for (mip, level) in (0..).zip(&cubes) {
            rig.assert_projects(&Source::cubes(&cube_array).mip(mip), level);
        }

        let strips = |level: &[Map; 2]| maps::atlas(level, [12 * level[0].width, level[0].width]);
        let atlas = mipped([480, 40, 1], &Vec::from_iter(cubes[..4].iter().map(strips)));
        for (mip, level) in (0..4).zip(&cubes) {
            rig.assert_projects(&Source::atlas(&atlas, 40).mip(mip), level);
        }

        let panoramas = [[10, 5], [5, 2], [2, 1], [1, 1]].map(|[x, y]| Map::panorama(x, y, 3));
        let panorama = mipped([10, 5, 1], &panoramas.clone().map(|map| map.texels));
        for (mip, level) in (0..).zip(panoramas) {
            rig.assert_projects(&Source::panoramas(&panorama).mip(mip), &[level]);
        }
    })
}

fn dispatches_fold_into_two_dimensions() -> Outcome {
    let limits = Limits { max_compute_workgroups_per_dimension: 6, ..Limits::default() };
    let rig = Rig::new(Features::SUBGROUP, limits)?;
    for size in [8, 50] {
        let cubes = Vec::from_iter((0..7).map(|seed| Map::cube(size, seed)));
        rig.assert_projects(&Source::cubes(&rig.layers(&cubes)), &cubes);
    }
    Ok(())
}
