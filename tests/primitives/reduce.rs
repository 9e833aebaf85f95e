use std::fmt::Debug;

use bytemuck::Pod;
use shbake::gpu::primitives::{Count, Monoid, Reduce};

use super::monoids::{self, Twin};
use super::rig::{Rig, UNTOUCHED, around, on_both_paths, random};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        built_in_monoids,
        arrays_through_three_levels,
        nine_colours_through_three_passes,
        order_is_kept,
        more_items_than_a_dispatch_has_threads,
        indirect_counts_are_clamped,
        floats_are_accurate_and_repeatable,
    ]
}

/// Reduces each count of the same items, all in one encoder and into one buffer.
pub fn check<T: Pod + Send + Debug>(rig: &Rig, twin: &Twin<T>, counts: &[u32]) {
    let items = random(1, *counts.iter().max().unwrap(), twin.random);
    let (input, output) = (rig.upload(&items), rig.blank::<T>(counts.len() + 1));
    let reduce = Reduce::new(&rig.context, &twin.monoid);
    rig.submit(|encoder| {
        for (index, &count) in counts.iter().enumerate() {
            let place = output.slice((index * size_of::<T>()) as u64..);
            reduce.record(encoder, input.slice(..), place, count).unwrap();
        }
    });
    let totals: Vec<T> = counts.iter().map(|&n| twin.reduce(&items[..n as usize])).collect();
    rig.assert_holds(&output, &totals, &format!("{} of {counts:?}", twin.name));
}

/// Tiles are powers of two, or for odd sizes of element a few times 256.
fn tile_boundaries() -> Vec<u32> {
    around((8..=16).map(|power| 1 << power))
}

fn built_in_monoids() -> Outcome {
    on_both_paths(|rig| {
        let counts = tile_boundaries();
        check(rig, &monoids::sum_u32(), &counts);
        check(rig, &monoids::min_u32(), &counts);
        check(rig, &monoids::max_i32(), &counts);
        check(rig, &monoids::sum_f32(), &counts);
        check(rig, &monoids::max_f32(), &counts);
        check(rig, &monoids::min_vec4(), &counts);
    })
}

fn arrays_through_three_levels() -> Outcome {
    on_both_paths(|rig| {
        check(rig, &monoids::max_integers::<64>(), &[1, 700]);
        check(rig, &monoids::sum_floats::<9>(), &around([256, 512, 65_536, 512 * 512]))
    })
}

/// The sum that finishes every projection, with totals that go to both halves of the scratch buffer.
fn nine_colours_through_three_passes() -> Outcome {
    on_both_paths(|rig| {
        let (twin, count) = (monoids::sum_floats::<27>(), 512 * 512 + 513);
        assert_eq!(Reduce::new(&rig.context, &twin.monoid).passes(count), 3);
        check(rig, &twin, &[count]);
    })
}

fn order_is_kept() -> Outcome {
    on_both_paths(|rig| {
        check(rig, &monoids::affine(), &tile_boundaries());
        check(rig, &monoids::wide_affine(), &around([256, 512, 512 * 512]));
    })
}

fn more_items_than_a_dispatch_has_threads() -> Outcome {
    on_both_paths(|rig| {
        check(rig, &monoids::sum_u32(), &[256 * 4096 + 1, 65_535 * 256 + 1, 4096 * 4096 + 1]);
        check(rig, &monoids::sum_f32(), &[4096 * 4096, 4096 * 4096 + 1]);
    })
}

fn indirect_counts_are_clamped() -> Outcome {
    fn check<T: Pod + Send + Debug>(rig: &Rig, twin: &Twin<T>, most: u32) {
        let items = random(2, most, twin.random);
        let counts = [0, 1, 2049, most, most + 1, u32::MAX];
        let (input, on_gpu) = (rig.upload(&items), rig.upload(&counts));
        let output = rig.blank::<T>(counts.len());
        let reduce = Reduce::new(&rig.context, &twin.monoid);
        rig.submit(|encoder| {
            for index in 0..counts.len() as u64 {
                let count = Count::indirect(on_gpu.slice(4 * index..), most);
                let place = output.slice(size_of::<T>() as u64 * index..);
                reduce.record(encoder, input.slice(..), place, count).unwrap();
            }
        });
        let totals = counts.map(|count| twin.reduce(&items[..count.min(most) as usize]));
        rig.assert_holds(&output, &totals, twin.name);
    }
    on_both_paths(|rig| {
        check(rig, &monoids::affine(), 70_000);
        check(rig, &monoids::sum_u32(), 5_000_000);
    })
}

fn floats_are_accurate_and_repeatable() -> Outcome {
    on_both_paths(|rig| {
        let items = random(3, 1_000_003, fastrand::Rng::f32);
        let (input, output) = (rig.upload(&items), rig.upload(&[UNTOUCHED; 4]));
        let reduce = Reduce::new(&rig.context, &Monoid::sum::<f32>());
        for run in 0..4 {
            let place = output.slice(4 * run..);
            rig.submit(|encoder| {
                reduce.record(encoder, input.slice(..), place, 1_000_003).unwrap()
            });
        }
        let totals = rig.download::<f32>(&output);
        let exact: f64 = items.iter().copied().map(f64::from).sum();
        assert!((f64::from(totals[0]) / exact - 1.0).abs() < 1e-6, "{totals:?} for {exact}");
        assert_eq!(totals, [totals[0]; 4]);
    })
}
