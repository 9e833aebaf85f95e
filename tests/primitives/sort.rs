use std::cmp::Ordering;

use shbake::gpu::primitives::{Count, KeyType, Sort, SortOptions};

use super::rig::{Rig, UNTOUCHED, around, on_both_paths, random, with_fallbacks};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        keys_and_pairs_of_any_count_and_pattern,
        every_look_back_falls_back,
        signed_keys_descend,
        floats_in_both_directions,
        bit_ranges,
        indirect_counts_are_clamped,
    ]
}

pub fn unsigned(a: u32, b: u32) -> Ordering {
    a.cmp(&b)
}

pub fn words(count: u32) -> Vec<u32> {
    random(count.into(), count, |rng| rng.u32(..))
}

fn padded(words: impl IntoIterator<Item = u32>) -> Vec<u32> {
    words.into_iter().chain([UNTOUCHED; 2]).collect()
}

/// Sorts each case with its indices as values, all in one encoder.
pub fn check_pairs(
    rig: &Rig,
    sort: &Sort,
    cases: &[Vec<u32>],
    order: impl Fn(u32, u32) -> Ordering,
) {
    let buffers: Vec<_> = rig.submit(|encoder| {
        let sorted = |case: &Vec<u32>| {
            let count = case.len() as u32;
            let (keys, values) = (rig.upload(&padded(case.clone())), rig.upload(&padded(0..count)));
            sort.pairs(encoder, keys.slice(..), values.slice(..), count).unwrap();
            (keys, values)
        };
        cases.iter().map(sorted).collect()
    });
    for (number, (case, (keys, values))) in cases.iter().zip(buffers).enumerate() {
        let mut pairs: Vec<_> = case.iter().copied().zip(0u32..).collect();
        pairs.sort_by(|a, b| order(a.0, b.0));
        let (sorted, origins): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        rig.assert_holds(&keys, &sorted, &format!("keys of case {number}"));
        rig.assert_holds(&values, &origins, &format!("values of case {number}"));
    }
}

pub fn check_keys(rig: &Rig, sort: &Sort, cases: &[Vec<u32>]) {
    for case in cases {
        let keys = rig.upload(&padded(case.clone()));
        rig.submit(|encoder| sort.keys(encoder, keys.slice(..), case.len() as u32).unwrap());
        let mut sorted = case.clone();
        sorted.sort_unstable();
        rig.assert_holds(&keys, &sorted, &format!("{} keys", case.len()));
    }
}

fn keys_and_pairs_of_any_count_and_pattern() -> Outcome {
    let counts = around([32, 256, 13 * 256, 14 * 256, 26 * 256, 28 * 256, 56 * 256]);
    let mut cases = vec![words(100_003)];
    cases.extend(counts.into_iter().map(words));
    cases.extend([0, 0x1234_5678, u32::MAX].map(|key| vec![key; 12_000]));
    cases.extend([(0..20_000).collect(), (0..20_000).rev().collect()]);
    cases.push(random(18, 30_000, |rng| rng.u32(..) & rng.u32(..) & 0x8103_0081));
    cases.push(words(200_000));
    on_both_paths(|rig| {
        let sort = Sort::new(&rig.context, KeyType::U32).unwrap();
        check_pairs(rig, &sort, &cases, unsigned);
        check_keys(rig, &sort, &cases);
    })
}

fn every_look_back_falls_back() -> Outcome {
    with_fallbacks(|rig| {
        let sort = Sort::new(&rig.context, KeyType::I32).unwrap();
        let cases = [words(4000), words(8000), words(60_001), vec![7; 20_000]];
        check_pairs(rig, &sort, &cases, |a, b| a.cast_signed().cmp(&b.cast_signed()));
    })
}

fn signed_keys_descend() -> Outcome {
    let extremes = [i32::MIN, -1, 0, 1, i32::MAX].map(i32::cast_unsigned);
    let cases = [words(10_000), random(19, 10_000, |rng| rng.choice(extremes).unwrap())];
    on_both_paths(|rig| {
        let sort =
            Sort::new(&rig.context, SortOptions::new(KeyType::I32).descending(true)).unwrap();
        check_pairs(rig, &sort, &cases, |a, b| b.cast_signed().cmp(&a.cast_signed()));
    })
}

fn floats_in_both_directions() -> Outcome {
    let special = [0.0, 1e-45, f32::MIN_POSITIVE, 1.0, f32::MAX, f32::INFINITY, f32::NAN];
    let either_sign =
        |rng: &mut fastrand::Rng| rng.choice(special).unwrap().to_bits() | rng.u32(..2) << 31;
    let cases = [words(10_000), random(20, 10_000, either_sign)];
    on_both_paths(|rig| {
        for descending in [false, true] {
            let options = SortOptions::new(KeyType::F32).descending(descending);
            check_pairs(rig, &Sort::new(&rig.context, options).unwrap(), &cases, |a, b| {
                let order = f32::from_bits(a).total_cmp(&f32::from_bits(b));
                if descending { order.reverse() } else { order }
            });
        }
    })
}

fn bit_ranges() -> Outcome {
    on_both_paths(|rig| {
        for bits in [5..5, 31..32, 3..14, 7..29] {
            let field = |key: u32| (u64::from(key) % (1 << bits.end)) >> bits.start;
            let sort = Sort::new(&rig.context, SortOptions::new(KeyType::U32).bits(bits.clone()));
            check_pairs(rig, &sort.unwrap(), &[words(9000)], |a, b| field(a).cmp(&field(b)));
        }
    })
}

fn indirect_counts_are_clamped() -> Outcome {
    on_both_paths(|rig| {
        let (counts, most) = ([15_000, 0, 1, 3585, u32::MAX], 20_000);
        let (original, on_gpu) = (words(most + 1), rig.upload(&counts));
        let buffers = counts.map(|_| rig.upload(&original));
        // Three passes, so that the copy back is counted too.
        let sort = Sort::new(&rig.context, SortOptions::new(KeyType::U32).bits(8..32)).unwrap();
        rig.submit(|encoder| {
            for (index, keys) in (0..).zip(&buffers) {
                let count = Count::indirect(on_gpu.slice(4 * index..), most);
                sort.keys(encoder, keys.slice(..), count).unwrap();
            }
        });
        for (count, keys) in counts.iter().zip(&buffers) {
            let mut expected = original.clone();
            expected[..most.min(*count) as usize].sort_by_key(|key| key >> 8);
            rig.assert_holds(keys, &expected, &format!("a count of {count}"));
        }
    })
}
