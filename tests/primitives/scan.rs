use std::fmt::Debug;

use bytemuck::Pod;
use shbake::gpu::primitives::{Count, FusedScan, Monoid, Scan};

use super::monoids::{self, Twin};
use super::rig::{Rig, around, on_both_paths, random, with_fallbacks};
use crate::support::{Outcome, Trial, trials};

/// The elements of four bytes that a workgroup scans at once.
const ROUND: u32 = 9 * 256;

pub fn all() -> Vec<Trial> {
    trials![
        sums_wrap_in_a_single_pass,
        every_look_back_falls_back,
        built_in_monoids,
        order_is_kept_through_three_levels,
        in_place,
        indirect_counts_are_clamped,
        floats_are_accurate_and_repeatable,
        a_fused_loader_and_consumer,
    ]
}

/// Scans each count of the same items both ways, all in one encoder.
pub fn check<T: Pod + Send + Debug>(rig: &Rig, twin: &Twin<T>, counts: &[u32]) {
    let items = random(4, *counts.iter().max().unwrap(), twin.random);
    let (input, prefixes) = (rig.upload(&items), twin.prefixes(&items));
    let scan = Scan::new(&rig.context, &twin.monoid);
    let outputs: Vec<_> = rig.submit(|encoder| {
        let both_ways = |&count: &u32| {
            let [before, through] = [(); 2].map(|()| rig.blank::<T>(count as usize + 2));
            scan.exclusive(encoder, input.slice(..), before.slice(..), count).unwrap();
            scan.inclusive(encoder, input.slice(..), through.slice(..), count).unwrap();
            (count as usize, before, through)
        };
        counts.iter().map(both_ways).collect()
    });
    for (count, before, through) in outputs {
        rig.assert_holds(
            &before,
            &prefixes[..count],
            &format!("exclusive {} of {count}", twin.name),
        );
        rig.assert_holds(&through, &prefixes[1..=count], &format!("{} of {count}", twin.name));
    }
}

fn sums_wrap_in_a_single_pass() -> Outcome {
    on_both_paths(|rig| {
        // Each round of a tile, two tiles, and a look-back's window of tiles.
        let boundaries = [1, 2, 3, 4, 5, 10, 5 * 64, 5 * 65].map(|rounds| rounds * ROUND);
        let counts = [vec![1_000_003], around(boundaries), vec![1_500_000]].concat();
        check(rig, &monoids::sum_u32(), &counts);
    })
}

fn every_look_back_falls_back() -> Outcome {
    with_fallbacks(|rig| check(rig, &monoids::sum_u32(), &[0, 1, 12_000, 24_000, 36_000, 900_001]))
}

fn built_in_monoids() -> Outcome {
    on_both_paths(|rig| {
        check(rig, &monoids::sum_f32(), &around([256, ROUND, 2 * ROUND, ROUND * ROUND]));
        check(rig, &monoids::min_u32(), &[1, 50_001]);
        check(rig, &monoids::max_f32(), &[1, 200_001]);
        check(rig, &monoids::sum_floats::<3>(), &around([768, 1280, 20_000]));
        check(rig, &monoids::min_vec4(), &around([1024, 100_000]));
        check(rig, &monoids::sum_floats::<9>(), &around([768, 768 * 768]));
    })
}

fn order_is_kept_through_three_levels() -> Outcome {
    on_both_paths(|rig| {
        check(rig, &monoids::affine(), &around([256, 5 * 256, 30_000]));
        check(rig, &monoids::wide_affine(), &around([512, 512 * 512]));
    })
}

fn in_place() -> Outcome {
    // A fallback would read what another tile has overwritten.
    with_fallbacks(|rig| {
        let twin = monoids::sum_u32();
        let items = random(5, 100_001, twin.random);
        let buffer = rig.upload(&items);
        let (scan, all) = (Scan::new(&rig.context, &twin.monoid), buffer.slice(..));
        rig.submit(|encoder| scan.inclusive(encoder, all, all, 100_001).unwrap());
        rig.assert_holds(&buffer, &twin.prefixes(&items)[1..], "in place");
    })
}

fn indirect_counts_are_clamped() -> Outcome {
    fn check<T: Pod + Send + Debug>(rig: &Rig, twin: &Twin<T>) {
        let (counts, most) = ([40_000, 0, 1, 5 * ROUND + 1, u32::MAX], 50_000);
        let items = random(6, most, twin.random);
        let (input, on_gpu) = (rig.upload(&items), rig.upload(&counts));
        let outputs = counts.map(|_| rig.blank::<T>(most as usize + 1));
        let scan = Scan::new(&rig.context, &twin.monoid);
        rig.submit(|encoder| {
            for (index, output) in (0..).zip(&outputs) {
                let count = Count::indirect(on_gpu.slice(4 * index..), most);
                scan.exclusive(encoder, input.slice(..), output.slice(..), count).unwrap();
            }
        });
        for (count, output) in counts.iter().zip(&outputs) {
            rig.assert_holds(
                output,
                &twin.prefixes(&items)[..most.min(*count) as usize],
                twin.name,
            );
        }
    }
    on_both_paths(|rig| {
        check(rig, &monoids::sum_u32());
        check(rig, &monoids::affine());
    })
}

fn floats_are_accurate_and_repeatable() -> Outcome {
    on_both_paths(|rig| {
        let items = random(7, 1_000_003, fastrand::Rng::f32);
        let input = rig.upload(&items);
        let scan = Scan::new(&rig.context, &Monoid::sum::<f32>());
        let [first, second] = [(); 2].map(|()| {
            let output = rig.blank::<f32>(items.len());
            rig.submit(|encoder| {
                scan.inclusive(encoder, input.slice(..), output.slice(..), 1_000_003)
            })
            .unwrap();
            output
        });
        let sums = rig.download::<f32>(&first);
        let mut exact = 0.0;
        for (&item, &sum) in items.iter().zip(&sums) {
            exact += f64::from(item);
            assert!((f64::from(sum) - exact).abs() <= 1e-6 * exact, "{sum} for {exact}");
        }
        rig.assert_holds(&second, &sums, "a second run");
    })
}

fn a_fused_loader_and_consumer() -> Outcome {
    // Signed sums of bytes that are packed four to a word.
    let source = "
        @group(1) @binding(0) var<storage, read> input: array<i32>;
        @group(1) @binding(1) var<storage, read_write> output: array<vec2<i32>>;
        @group(1) @binding(2) var<storage, read_write> total: i32;
        fn load(index: u32) -> i32 { return extractBits(input[index / 4u], index % 4u * 8u, 8u); }
        fn store(index: u32, value: i32, before: i32) { output[index] = vec2(value, before); }
        fn finish(sum: i32) { total = sum; }";
    on_both_paths(|rig| {
        let bytes = random(8, 40_000, |rng| rng.i8(..));
        let (output, total) = (rig.blank::<[i32; 2]>(40_000), rig.blank::<i32>(1));
        let (fusion, resources) = rig.fuse(source, &[&rig.upload(&bytes), &output, &total]);
        let scan = FusedScan::new(&rig.context, &Monoid::sum::<i32>(), &fusion).unwrap();
        for count in [0, 1, 39_999] {
            rig.submit(|encoder| scan.record(encoder, &resources, count).unwrap());
            let (mut expected, mut sum) = (Vec::new(), 0);
            for &byte in &bytes[..count as usize] {
                expected.push([i32::from(byte), sum]);
                sum += i32::from(byte);
            }
            rig.assert_holds(&output, &expected, "prefixes");
            rig.assert_holds(&total, &[sum], "total");
        }
    })
}
