use shbake::gpu::primitives::{Compact, Count, FusedCompact, KeyType, Monoid, Scan, Sort};

use super::monoids;
use super::rig::{Rig, UNTOUCHED, around, on_both_paths, random, with_fallbacks};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        kept_items_stay_in_order,
        every_look_back_falls_back,
        words_stay_in_order_at_every_size,
        a_fused_test_with_a_short_output,
        sort_and_scan_follow_with_no_read_back,
    ]
}

pub const ODD_WORDS: &str =
    "alias Item = u32; fn keep(item: Item) -> bool { return item % 2 == 1; }";

pub fn check(rig: &Rig, counts: &[u32]) {
    let source = "struct Item { mark: u32, origin: u32, more: u32 }
        fn keep(item: Item) -> bool { return item.mark != 0u; }";
    let compact = Compact::new(&rig.context, source).unwrap();
    for percent in [0, 1, 50, 100] {
        let marks = random(9, *counts.iter().max().unwrap(), |rng| rng.u32(..100) < percent);
        let items: Vec<_> = (0..).zip(marks).map(|(at, mark)| [mark.into(), at, !at]).collect();
        let (input, kept) = (rig.upload(&items), rig.blank::<u32>(counts.len() + 1));
        let outputs: Vec<_> =
            counts.iter().map(|&n| rig.blank::<[u32; 3]>(n as usize + 1)).collect();
        rig.submit(|encoder| {
            for (index, (&count, output)) in (0..).zip(counts.iter().zip(&outputs)) {
                let kept = kept.slice(4 * index..);
                compact.record(encoder, input.slice(..), output.slice(..), kept, count).unwrap();
            }
        });
        let mut numbers = Vec::new();
        for (&count, output) in counts.iter().zip(&outputs) {
            let mut expected: Vec<[u32; 3]> = items[..count as usize].to_vec();
            expected.retain(|item| item[0] != 0);
            rig.assert_holds(output, &expected, &format!("{percent}% of {count}"));
            numbers.push(expected.len() as u32);
        }
        rig.assert_holds(&kept, &numbers, "the numbers kept");
    }
}

fn kept_items_stay_in_order() -> Outcome {
    on_both_paths(|rig| check(rig, &around([256, 7 * 256, 21 * 256, 42 * 256, 100_000])))
}

fn every_look_back_falls_back() -> Outcome {
    with_fallbacks(|rig| {
        check(rig, &[6000, 50_001]);
        check_words(rig, &[8192, 50_001]);
    })
}

/// Items of one word have a kernel of their own.
fn check_words(rig: &Rig, counts: &[u32]) {
    let compact = Compact::new(&rig.context, ODD_WORDS).unwrap();
    for (&count, percent) in counts.iter().zip([50, 100, 1, 0].into_iter().cycle()) {
        let word = |rng: &mut fastrand::Rng| rng.u32(..) << 1 | u32::from(rng.u32(..100) < percent);
        let mut words = random(3, count + 1, word);
        let (input, kept) = (rig.upload(&words), rig.blank::<u32>(1));
        let output = rig.blank::<u32>(words.len());
        rig.submit(|encoder| {
            compact
                .record(encoder, input.slice(..), output.slice(..), kept.slice(..), count)
                .unwrap()
        });
        words.truncate(count as usize);
        words.retain(|word| word % 2 == 1);
        rig.assert_holds(&output, &words, &format!("{percent}% of {count}"));
        rig.assert_holds(&kept, &[words.len() as u32], "the number kept");
    }
}

/// Past 2²¹ items, one pass takes the place of two.
fn words_stay_in_order_at_every_size() -> Outcome {
    on_both_paths(|rig| {
        check_words(rig, &[(1 << 21) + 77, (1 << 21) + 8192, 1 << 21, 5000]);
        check_words(rig, &around([256, 8 * 256, 16 * 256, 100_000]));
    })
}

fn a_fused_test_with_a_short_output() -> Outcome {
    let source = "
        @group(1) @binding(0) var<storage, read> divisor: u32;
        @group(1) @binding(1) var<storage, read_write> multiples: array<u32>;
        fn keep(index: u32) -> bool { return index % divisor == 0u; }
        fn emit(index: u32, position: u32) {
            if position < arrayLength(&multiples) { multiples[position] = index; }
        }";
    on_both_paths(|rig| {
        let (multiples, kept) = (rig.blank::<u32>(1000), rig.blank::<u32>(1));
        let (fusion, resources) = rig.fuse(source, &[&rig.upload(&[7u32]), &multiples]);
        let compact = FusedCompact::new(&rig.context, &fusion).unwrap();
        rig.submit(|encoder| compact.record(encoder, &resources, kept.slice(..), 70_001).unwrap());
        rig.assert_holds(&multiples, &Vec::from_iter((0..7000u32).step_by(7)), "multiples");
        rig.assert_holds(&kept, &[10_001u32], "the number kept");
    })
}

fn sort_and_scan_follow_with_no_read_back() -> Outcome {
    on_both_paths(|rig| {
        let (context, most) = (&rig.context, 60_000);
        let mut words = random(10, most, |rng| rng.u32(..));
        let (input, kept) = (rig.upload(&words), rig.upload(&[UNTOUCHED]));
        let [odd, sums] = [(); 2].map(|()| rig.blank::<u32>(words.len()));
        rig.submit(|encoder| {
            let (odd, kept) = (odd.slice(..), kept.slice(..));
            let count = Count::indirect(kept, most);
            Compact::new(context, ODD_WORDS)?.record(encoder, input.slice(..), odd, kept, most)?;
            Sort::new(context, KeyType::U32)?.keys(encoder, odd, count)?;
            Scan::new(context, &Monoid::sum::<u32>()).exclusive(encoder, odd, sums.slice(..), count)
        })
        .unwrap();
        words.retain(|word| word % 2 == 1);
        words.sort_unstable();
        rig.assert_holds(&odd, &words, "sorted");
        rig.assert_holds(&sums, &monoids::sum_u32().prefixes(&words)[..words.len()], "summed");
    })
}
