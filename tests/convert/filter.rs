//! The filter keeps energy, direction and constants, between any two layouts at any size.

use std::num::NonZeroUsize;

use fastrand::Rng;
use shbake::Layout::{self, *};
use shbake::glam::{DMat3, DVec3, Vec3};
use shbake::write::{Convention, Engine};
use shbake::{BakeOptions, Baker, ConvertOptions, DeviceOptions};

use crate::support::backends::{Way, both_devices};
use crate::support::maps::{floats, noise};
use crate::support::scene::{self, Grid};
use crate::support::sky::{Sky, relative_error};
use crate::support::{Outcome, Trial, joined, trials};

pub fn all() -> Vec<Trial> {
    let on_both = both_devices![
        a_one_texel_sun_keeps_its_energy_and_its_place,
        a_real_sun_keeps_its_light_at_every_size,
        a_constant_map_stays_constant,
        every_layout_keeps_its_directions,
        cubes_and_quarter_turns_are_copied_exactly,
        halving_a_panorama_takes_means_by_area,
        an_enlarged_gradient_has_no_steps,
        large_maps_stream_with_their_light_in_place
    ];
    joined([
        on_both,
        trials![an_engine_gets_the_same_light_from_both_maps, threads_do_not_change_a_byte],
    ])
}

struct Map {
    grid: Grid,
    texels: Vec<[f32; 3]>,
}

impl Map {
    fn convert(
        &self,
        way: Way,
        layout: Layout,
        size: u32,
        change: impl Fn(&mut ConvertOptions),
    ) -> Self {
        let mut options = ConvertOptions::new(layout);
        options.size = Some(size);
        change(&mut options);
        let source = floats(self.grid.layout, self.grid.width, &self.texels);
        let mut converted = way.baker().convert(&source, &options).unwrap();
        way.assert_ran(&converted.report);
        let image = converted.images.remove(0);
        Self {
            grid: Grid::new(layout, image.width(), image.height()),
            texels: image.texels().into(),
        }
    }

    fn bake(&self) -> shbake::Sh {
        let map = floats(self.grid.layout, self.grid.width, &self.texels);
        Baker::default().bake(&map, &BakeOptions::default()).unwrap().sh().clone()
    }

    /// ∫ L dω and ∫ L·d dω of the red channel.
    fn moments(&self) -> (f64, DVec3) {
        let lit = self.grid.texels().zip(&self.texels).filter(|(_, texel)| texel[0] != 0.0);
        lit.fold((0.0, DVec3::ZERO), |(energy, vector), ((x, y), texel)| {
            let part = f64::from(texel[0]) * self.grid.solid_angle(x, y);
            (energy + part, vector + self.grid.centre(x, y).unwrap() * part)
        })
    }
}

fn of_size(layout: Layout, size: u32) -> Grid {
    match layout {
        Panorama => Grid::new(layout, size, size / 2),
        Strip => Grid::new(layout, size, 6 * size),
        _ => Grid::new(layout, size, size),
    }
}

/// A size with 2 to `most` texels around the horizon, spread evenly over the octaves.
fn random_size(layout: Layout, most: f64, rng: &mut Rng) -> u32 {
    let around = 2.0 * (most / 2.0).powf(rng.f64());
    match layout {
        Panorama => around as u32,
        Strip => (around / 4.0).ceil() as u32,
        _ => 2.max(around as u32 / 2),
    }
}

fn random_angles(rng: &mut Rng) -> [f32; 3] {
    if rng.bool() { [0.0; 3] } else { [0; 3].map(|_| rng.f32() * 360.0) }
}

fn euler(degrees: [f32; 3]) -> DMat3 {
    let [yaw, pitch, roll] = degrees.map(|angle| f64::from(angle).to_radians());
    DMat3::from_rotation_y(yaw) * DMat3::from_rotation_x(pitch) * DMat3::from_rotation_z(roll)
}

fn a_one_texel_sun_keeps_its_energy_and_its_place(way: Way) -> Outcome {
    let rng = &mut Rng::with_seed(1);
    let layouts = [Panorama, Strip, Octahedral];
    let cases = std::env::var("SHBAKE_CASES").map_or(180, |count| count.parse().unwrap());
    let mut worst: f64 = 0.0;
    for case in 0..cases {
        let (from, to) = (layouts[case % 3], layouts[case / 3 % 3]);
        let grid = of_size(from, random_size(from, 2500.0, rng));
        // Poles, seams, corners and folds are all on a border or in the middle.
        let mut place =
            |len: u32| [0, len - 1, len / 2, rng.u32(..len), rng.u32(..len)][rng.usize(..5)];
        let (x, y) = (place(grid.width), place(grid.height));
        let mut texels = vec![[0.0; 3]; (grid.width * grid.height) as usize];
        texels[(y * grid.width + x) as usize] = [1e5, 0.0, 1.0];
        let (size, angles) = (random_size(to, 700.0, rng), random_angles(rng));
        let source = Map { grid, texels };
        let result = source.convert(way, to, size, |options| options.rotate = angles);

        let case = format!("({x}, {y}) of {grid:?} to {:?} by {angles:?}", result.grid);
        let ((before, toward), (after, found)) = (source.moments(), result.moments());
        assert!((after / before - 1.0).abs() < 0.005, "{case}: {}", after / before);
        worst = worst.max((after / before - 1.0).abs());
        let texel = |grid: Grid| (20.0 / f64::from(grid.width * grid.height)).sqrt();
        let moved = (euler(angles) * toward / before).distance(found / after);
        assert!(moved < texel(grid) + texel(result.grid), "{case}: moved by {moved}");
        assert!(result.texels.iter().all(|texel| texel[1] == 0.0 && texel[2] >= 0.0), "{case}");
    }
    println!("the largest change of energy is {worst:e}");
    Ok(())
}

/// Round probes are included, and sizes on either side of the one where enlarging starts.
fn a_real_sun_keeps_its_light_at_every_size(way: Way) -> Outcome {
    let (rng, sunlight) = (&mut Rng::with_seed(3), DVec3::splat(5.0));
    for from in [Panorama, Strip, Octahedral, Angular, MirrorBall] {
        let direction = DVec3::from([0; 3].map(|_| rng.f64() - 0.5)).normalize();
        let sky = Sky::paint(from, 100, |_| DVec3::ZERO).with_disc(direction, 0.5, sunlight);
        let grid = Grid::new(from, sky.width, sky.texels.len() as u32 / sky.width);
        let source = Map { grid, texels: sky.texels };
        for (to, largest) in [(Panorama, 900), (Strip, 220), (Octahedral, 450)] {
            for size in [16, 17, 31, 50, 99, 100, 200, largest] {
                let angles = random_angles(rng);
                let (light, _) = source
                    .convert(way, to, size, |options| {
                        (options.rotate, options.vertical) = (angles, to == Strip)
                    })
                    .moments();
                let error = relative_error(DVec3::splat(light), sunlight);
                assert!(error < 0.005, "{from} to {to} {size} by {angles:?}: {error}");
            }
        }
    }
    Ok(())
}

fn a_constant_map_stays_constant(way: Way) -> Outcome {
    let rng = &mut Rng::with_seed(2);
    let color = DVec3::new(0.25, 1.0, 3000.0);
    for from in [Panorama, Strip, Octahedral, Angular, MirrorBall] {
        for to in [Panorama, Strip, Octahedral].repeat(2) {
            let grid = of_size(from, random_size(from, 1500.0, rng));
            let (size, angles) = (random_size(to, 500.0, rng), random_angles(rng));
            let source = Map { grid, texels: grid.paint(|_| color, 1e9) };
            for texel in source.convert(way, to, size, |options| options.rotate = angles).texels {
                let error = (Vec3::from(texel).as_dvec3() / color - 1.0).abs().max_element();
                assert!(error < 1e-6, "{grid:?} to {to} {size}: {texel:?}");
            }
        }
    }
    Ok(())
}

fn every_layout_keeps_its_directions(way: Way) -> Outcome {
    let sources = [
        Grid::new(Panorama, 1030, 515),
        Grid::new(Cross, 600, 800),
        Grid::new(ExrCube, 600, 3600),
        Grid::new(Octahedral, 701, 701),
        Grid::new(Angular, 800, 800),
        Grid::new(MirrorBall, 2100, 2100),
    ];
    let targets =
        [(Panorama, 96), (Cross, 24), (Cross, 25), (Strip, 24), (Strip, 25), (Octahedral, 64)];
    for grid in sources {
        let source = Map { grid, texels: grid.paint(scene::radiance, 1e9) };
        for (layout, size) in targets {
            let angles = if size == 25 { [40.0, -25.0, 110.0] } else { [0.0; 3] };
            let result = source.convert(way, layout, size, |options| {
                (options.rotate, options.vertical) = (angles, size == 25);
            });
            let expected =
                result.grid.paint(|d| scene::radiance(euler(angles).transpose() * d), 0.0);
            for (i, (&actual, expected)) in result.texels.iter().zip(expected).enumerate() {
                // A mirror ball's last ring of texels spans 5° even at this size.
                let tolerance = if grid.layout == MirrorBall { 0.015 } else { 0.004 };
                let is_close = Vec3::from(actual).abs_diff_eq(expected.into(), tolerance);
                assert!(is_close, "{grid:?} to {:?}, {i}: {actual:?} {expected:?}", result.grid);
            }
        }
    }
    Ok(())
}

fn cubes_and_quarter_turns_are_copied_exactly(way: Way) -> Outcome {
    for size in [3, 64, 257] {
        let grid = of_size(Strip, size);
        let mut texels = noise(6 * size * size, 3);
        texels.iter_mut().step_by(3).for_each(|texel| *texel = [0.0; 3]);
        let source = Map { grid, texels };
        let cross = source.convert(way, Cross, size, |options| options.rotate = [90.0, 0.0, 0.0]);
        let back = cross.convert(way, Strip, size, |options| {
            (options.rotate, options.vertical) = ([-90.0, 0.0, 0.0], true);
        });
        assert!(back.texels == source.texels, "faces of {size}");
    }
    let source = Map { grid: of_size(Panorama, 128), texels: noise(128 * 64, 4) };
    let mut turned =
        source.convert(way, Panorama, 128, |options| options.rotate = [90.0, 0.0, 0.0]);
    turned.texels.chunks_mut(128).for_each(|row| row.rotate_right(32));
    assert!(turned.texels == source.texels);
    Ok(())
}

fn halving_a_panorama_takes_means_by_area(way: Way) -> Outcome {
    let source = Map { grid: of_size(Panorama, 1024), texels: noise(1024 * 512, 5) };
    // A half turn takes the general path.
    for (factor, yaw) in [(2, 0.0), (8, 0.0), (2, 180.0), (8, 180.0)] {
        let mut result =
            source.convert(way, Panorama, 1024 / factor, |options| options.rotate[0] = yaw);
        let width = result.grid.width as usize;
        result.texels.chunks_mut(width).for_each(|row| row.rotate_left(width * yaw as usize / 360));
        for ((x, y), &actual) in result.grid.texels().zip(&result.texels) {
            let light = |(dx, dy)| {
                let (x, y) = (x * factor + dx, y * factor + dy);
                let texel = Vec3::from(source.texels[(y * 1024 + x) as usize]);
                texel.as_dvec3() * source.grid.solid_angle(x, y)
            };
            let sum: DVec3 = Grid::new(Panorama, factor, factor).texels().map(light).sum();
            let ratio = Vec3::from(actual).as_dvec3() * result.grid.solid_angle(x, y) / sum;
            assert!(ratio.abs_diff_eq(DVec3::ONE, 1e-5), "({x}, {y}): {ratio}");
        }
    }
    Ok(())
}

fn an_engine_gets_the_same_light_from_both_maps() -> Outcome {
    for (from, to) in [(of_size(Panorama, 128), (Cross, 32)), (of_size(Strip, 32), (Panorama, 128))]
    {
        let source = Map { grid: from, texels: from.paint(scene::radiance, 0.0) };
        for &engine in Engine::ALL {
            let result =
                source.convert(Way::Cpu, to.0, to.1, |options| options.engine = Some(engine));
            let [before, after] = [&source, &result].map(|map| {
                let radiance =
                    Convention::custom(engine.axes(map.grid.layout), Default::default(), false);
                let rows = radiance.coefficients(&map.bake(), map.grid.layout).unwrap();
                Vec::from_iter(rows.into_iter().map(|row| Vec3::from(row).as_dvec3()))
            });
            scene::assert_close(&after, &before, 1e-3, engine.name());
        }
    }
    Ok(())
}

/// The true steps are below 0.004, and those of the sources' texels up to 0.1.
fn an_enlarged_gradient_has_no_steps(way: Way) -> Outcome {
    let axis = DVec3::new(0.6, 0.0, -0.8);
    for grid in [
        of_size(Panorama, 64),
        of_size(Strip, 16),
        Grid::new(ExrCube, 17, 102),
        of_size(Octahedral, 32),
    ] {
        let source =
            Map { grid, texels: grid.paint(|d| DVec3::splat(1.0 + 0.5 * d.dot(axis)), 0.0) };
        let result = source.convert(way, Strip, 256, |options| options.vertical = true);
        let value = |x: u32, y: u32| f64::from(result.texels[(y * 256 + x) as usize][0]);
        for (x, y) in result.grid.texels().filter(|&(x, y)| x > 0 && y % 256 > 0) {
            let d = result.grid.centre(x, y).unwrap();
            let step =
                (value(x, y) - value(x - 1, y)).abs().max((value(x, y) - value(x, y - 1)).abs());
            assert!(step < 0.012, "{grid:?} at ({x}, {y}): {step}");
            assert!((value(x, y) - 1.0 - 0.5 * d.dot(axis)).abs() < 0.03, "{grid:?} at ({x}, {y})");
        }
    }
    Ok(())
}

/// Large enough for tiles to be made while the map streams, most of them eight texels at a time.
fn large_maps_stream_with_their_light_in_place(way: Way) -> Outcome {
    let (rng, grid) = (&mut Rng::with_seed(7), of_size(Panorama, 2048));
    let mut texels = grid.paint(|d| DVec3::new(0.0, 2.0 + d.x, 2.0 + d.y), 0.0);
    for y in (0..1024).step_by(31) {
        texels[y * 2048 + rng.usize(..2048)][0] = 1e5;
    }
    let source = Map { grid, texels };
    for (size, angles) in [(512, [0.0; 3]), (250, [40.0, -25.0, 110.0]), (130, [10.0, 0.0, 0.0])] {
        let result = source.convert(way, Strip, size, |options| {
            (options.rotate, options.vertical) = (angles, true)
        });
        let ((before, toward), (after, found)) = (source.moments(), result.moments());
        assert!((after / before - 1.0).abs() < 1e-3, "{size}: {}", after / before);
        assert!((euler(angles) * toward / before).distance(found / after) < 2e-3, "{size}");
        for ((x, y), texel) in result.grid.texels().zip(&result.texels) {
            let d = euler(angles).transpose() * result.grid.centre(x, y).unwrap();
            let off = (f64::from(texel[1]) - 2.0 - d.x)
                .abs()
                .max((f64::from(texel[2]) - 2.0 - d.y).abs());
            assert!(off < 0.004, "{size} at ({x}, {y}): {off}");
        }
    }
    Ok(())
}

fn threads_do_not_change_a_byte() -> Outcome {
    let texels = noise(1500 * 750, 6);
    let mut options = ConvertOptions::new(Octahedral);
    (options.size, options.rotate) = (Some(90), [10.0, 20.0, 30.0]);
    let [one, five] = [1, 5].map(|threads| {
        let mut device = DeviceOptions::default();
        device.threads = NonZeroUsize::new(threads);
        let baker = Baker::new(&device).unwrap();
        let converted = baker.convert(&floats(Panorama, 1500, &texels), &options).unwrap();
        baker.encode_exr(&converted.images[0]).unwrap()
    });
    assert!(one == five);
    Ok(())
}
