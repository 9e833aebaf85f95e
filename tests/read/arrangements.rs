//! Cubes whose faces are not arranged in the usual way, or not exposed alike, and OpenEXR's own.

use shbake::glam::DVec3;
use shbake::{BakeOptions, Baker, ConvertOptions, Environment, Layout, ReadOptions, WarningKind};

use super::images::{Coding, ORIENTATIONS, Picture};
use super::samples::{self, assert_is_the_scene, bake};
use crate::support::backends::{Way, every_way};
use crate::support::command::Scratch;
use crate::support::scene::{self, Grid, assert_close, on_face, rows};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    let mut all = trials![
        faces_are_taken_as_their_seams_meet,
        a_cross_is_taken_as_its_seams_meet,
        flat_faces_stay_as_they_are_named,
        a_flat_bottom_does_not_hide_the_arrangement,
        faces_with_exposures_of_their_own_are_levelled,
        an_exr_cube_keeps_an_edge_texels_light_when_converted,
    ];
    all.extend(every_way![an_exr_cubes_edge_texels_count_half]);
    all
}

fn paint(
    width: u32,
    height: u32,
    n: u32,
    direction: impl Fn(u32, u32, f64, f64) -> Option<DVec3>,
) -> Picture {
    let along = |at: u32| (2.0 * f64::from(at % n) + 1.0) / f64::from(n) - 1.0;
    let texel = |i: u32| {
        let (x, y) = (i % (width * n), i / (width * n));
        let direction = direction(x / n, y / n, along(x), along(y));
        direction.map_or([0.0; 3], |d| scene::radiance(d.normalize()).as_vec3().into())
    };
    Picture { width: width * n, texels: (0..width * height * n * n).map(texel).collect() }
}

fn bake_faces(files: impl IntoIterator<Item = Vec<u8>>) -> shbake::Result<shbake::Baked> {
    let scratch = Scratch::new();
    for (name, file) in "right left top bottom front back".split(' ').zip(files) {
        scratch.write(format!("cube/{name}.img"), file);
    }
    shbake::bake(scratch.path("cube"))
}

fn faces_are_taken_as_their_seams_meet() -> Outcome {
    for (n, tolerance) in [(8, 8e-3), (33, 5e-4), (200, 5e-4)] {
        for (order, down, words) in
            [([0, 1, 2, 3, 5, 4], 1.0, "front as -Z"), ([0, 1, 2, 3, 4, 5], -1.0, "upside down")]
        {
            let face = |face: u32| paint(1, 1, n, |_, _, s, t| Some(on_face(face, s, t * down)));
            let strip = paint(6, 1, n, |column, _, s, t| {
                Some(on_face(order[column as usize], s, t * down))
            });
            for baked in [
                bake_faces(order.map(|i| face(i).png(true, |_| {}))),
                bake(&strip.pfm(false), &ReadOptions::default()),
            ] {
                assert!(
                    assert_is_the_scene(baked, tolerance, words).report.notes[0].contains(words)
                );
            }
        }
    }
    Ok(())
}

fn a_cross_is_taken_as_its_seams_meet() -> Outcome {
    const ROW: [u32; 4] = [1, 4, 0, 5];
    for (top, bottom) in (0..16).map(|pair| (pair / 4, pair % 4)) {
        let cross = paint(4, 3, 32, |column, row, s, t| {
            let side = |s, t| on_face(ROW[column as usize], s, t);
            let (out, right) = (side(0.0, 0.0), (side(1.0, 0.0) - side(-1.0, 0.0)).normalize());
            match row {
                0 => (column == top).then(|| DVec3::Y + right * s + out * t),
                1 => Some(side(s, t)),
                _ => (column == bottom).then(|| DVec3::NEG_Y + right * s - out * t),
            }
        });
        let baked = bake(&cross.pfm(false), &ReadOptions::default());
        let notes = assert_is_the_scene(baked, 5e-4, &format!("{top} {bottom}")).report.notes;
        assert_eq!(notes.is_empty(), (top, bottom) == (1, 1));
    }
    let unturned = paint(3, 4, 32, |column, row, s, t| match (column, row) {
        (_, 1) => Some(on_face(ROW[column as usize], s, t)),
        (1, _) => Some(on_face([2, 4, 3, 5][row as usize], s, t)),
        _ => None,
    });
    assert_is_the_scene(bake(&unturned.hdr(), &ReadOptions::default()), 7e-4, "unturned");
    Ok(())
}

fn a_flat_bottom_does_not_hide_the_arrangement() -> Outcome {
    let strip = |order: [u32; 6]| {
        let face = |column: u32| Some(order[column as usize]).filter(|&face| face != 3);
        let strip = paint(6, 1, 32, |column, _, s, t| face(column).map(|face| on_face(face, s, t)));
        bake(&strip.pfm(false), &ReadOptions::default()).unwrap()
    };
    let (usual, swapped) = (strip([0, 1, 2, 3, 4, 5]), strip([0, 1, 2, 3, 5, 4]));
    assert!(usual.report.notes.is_empty() && swapped.report.notes[0].contains("front as -Z"));
    assert_close(&rows(swapped.sh()), &rows(usual.sh()), 1e-6, "swapped");
    Ok(())
}

/// Such cubes are drawn to test axes, and no arrangement makes them meet better than all others.
fn flat_faces_stay_as_they_are_named() -> Outcome {
    for grid in &samples::grids(16)[1..5] {
        for lit in (0..6).map(|face| on_face(face, 0.0, 0.0)) {
            let light = |d: DVec3| DVec3::splat(f64::from(d.dot(lit) == d.abs().max_element()));
            let file = Picture { width: grid.width, texels: grid.paint(light, 0.0) }.pfm(false);
            let baked = bake(&file, &ReadOptions::default()).unwrap();
            let toward = baked.sh().dominant_light().unwrap().direction;
            assert!(lit.as_vec3().abs_diff_eq(toward.into(), 1e-4), "{grid:?} {lit}");
            assert_eq!(baked.report.warnings[0].kind(), WarningKind::Seams);
        }
    }
    Ok(())
}

fn faces_with_exposures_of_their_own_are_levelled() -> Outcome {
    let exposed = |face: u32, lines: &str, gain: [f32; 3]| {
        let mut picture = paint(1, 1, 32, |_, _, s, t| Some(on_face(face, s, t)));
        picture.texels.iter_mut().for_each(|rgb| *rgb = [0, 1, 2].map(|c| rgb[c] * gain[c]));
        picture.radiance(&format!("#?RADIANCE\n{lines}\n"), ORIENTATIONS[0], Coding::Runs)
    };
    let files = [
        exposed(0, "", [1.0; 3]),
        exposed(1, "EXPOSURE=8\n", [8.0; 3]),
        exposed(2, "EXPOSURE= 2.5e-01\nEXPOSURE=0.5\n", [0.125; 3]),
        exposed(3, "EXPOSURE=0\n", [1.0; 3]),
        exposed(4, "COLORCORR=2 1 1.5\n", [2.0, 1.0, 1.5]),
        paint(1, 1, 32, |_, _, s, t| Some(on_face(5, s, t))).pfm(false),
    ];
    assert_is_the_scene(bake_faces(files), 7e-4, "their own");

    let shared = bake_faces((0..6).map(|face| exposed(face, "EXPOSURE=2\n", [1.0; 3]))).unwrap();
    assert_close(&rows(shared.sh()), &scene::coefficients(), 7e-4, "one for all");
    assert!(shared.report.warnings[0].to_string().contains("EXPOSURE=2"));
    Ok(())
}

/// Cubes with one lit texel in a corner, on an edge and inside, and that texel's light and direction.
fn lone_texels() -> impl Iterator<Item = (Environment<'static>, f64, DVec3)> {
    [2, 5, 70, 300].into_iter().flat_map(|n: u32| {
        let grid = Grid::new(Layout::ExrCube, n, 6 * n);
        [(0, 0), (n - 1, 3 * n - 1), (n / 2, n), (n - 1, 4 * n + n / 2), (n / 2, 5 * n + n / 2)]
            .map(|(x, y)| {
                let mut texels = vec![[0.0; 3]; (6 * n * n) as usize];
                texels[(y * n + x) as usize] = [100.0; 3];
                let file = Picture { width: n, texels }.exr(true);
                let cube = Environment::from_bytes(file, &ReadOptions::default()).unwrap();
                (cube, 100.0 * grid.solid_angle(x, y), grid.centre(x, y).unwrap())
            })
    })
}

fn an_exr_cubes_edge_texels_count_half(way: Way) -> Outcome {
    for (cube, light, toward) in lone_texels() {
        let basis = |(i, p): (usize, f64)| DVec3::splat(light * p * scene::normalisation(i));
        let expected =
            Vec::from_iter(scene::polynomials(toward).into_iter().enumerate().map(basis));
        assert_close(
            &rows(way.bake(&cube, 3).sh()),
            &expected,
            1e-5,
            &format!("{cube:?} {toward}"),
        );
    }
    Ok(())
}

fn an_exr_cube_keeps_an_edge_texels_light_when_converted() -> Outcome {
    let baker = Baker::default();
    for (cube, light, toward) in lone_texels() {
        let mut options = ConvertOptions::new(Layout::Panorama);
        options.size = Some(64);
        let file = baker.convert(&cube, &options).unwrap().images[0].to_exr().unwrap();
        let panorama = Environment::from_bytes(file, &ReadOptions::default()).unwrap();
        let found = rows(baker.bake(&panorama, &BakeOptions::default()).unwrap().sh())[0].x;
        assert!((found / scene::normalisation(0) / light - 1.0).abs() < 0.005, "{cube:?} {toward}");
    }
    Ok(())
}
