//! Devices with other limits than the default ones, and the life of scratch memory.

use shbake::gpu::primitives::{Count, KeyType, Monoid, Reduce, Scan, Sort};
use shbake::gpu::wgpu::Limits;

use super::rig::{around, on_both_paths, with_limits};
use super::{monoids, reduce, row_scan, scan, sort};
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        dispatches_fold_into_two_dimensions,
        more_workgroup_memory_gives_larger_tiles,
        scratch_grows_only_past_its_capacity,
        parameters_outlast_thousands_of_calls_in_one_encoder,
    ]
}

fn dispatches_fold_into_two_dimensions() -> Outcome {
    let limits = Limits { max_compute_workgroups_per_dimension: 9, ..Limits::default() };
    with_limits(limits, |rig| {
        reduce::check(rig, &monoids::affine(), &[20_000, 22_000, 150_001]);
        reduce::check(rig, &monoids::sum_u32(), &[20_000, 22_000, 150_001]);
        scan::check(rig, &monoids::sum_u32(), &[120_000, 500_001]);
        // The row scan's count of cells is on the GPU.
        row_scan::check(rig, &monoids::sum_u32(), &[vec![[701, 50], [3, 3]]]);
        let sort = Sort::new(&rig.context, KeyType::U32).unwrap();
        sort::check_pairs(rig, &sort, &[sort::words(38_000), sort::words(80_001)], sort::unsigned);
    })
}

fn more_workgroup_memory_gives_larger_tiles() -> Outcome {
    let most = support::gpu()?.adapter.limits().max_compute_workgroup_storage_size;
    with_limits(Limits { max_compute_workgroup_storage_size: most, ..Limits::default() }, |rig| {
        let cases: Vec<_> = around([21, 22, 42, 44].map(|items| items * 256))
            .into_iter()
            .map(sort::words)
            .collect();
        let sort = Sort::new(&rig.context, KeyType::U32).unwrap();
        sort::check_pairs(rig, &sort, &cases, sort::unsigned);
        sort::check_keys(rig, &sort, &cases);
    })
}

fn scratch_grows_only_past_its_capacity() -> Outcome {
    on_both_paths(|rig| {
        let sort = Sort::new(&rig.context, KeyType::U32).unwrap();
        let scan = Scan::new(&rig.context, &Monoid::sum::<u32>());
        assert_eq!([sort.scratch_size(), scan.scratch_size()], [0, 0]);
        let sizes = [20_000, 100, 20_000, 50_000, 0].map(|count| {
            let words = sort::words(count);
            let (input, output) = (rig.upload(&words), rig.blank::<u32>(words.len() + 1));
            rig.submit(|encoder| scan.inclusive(encoder, input.slice(..), output.slice(..), count))
                .unwrap();
            rig.assert_holds(&output, &monoids::sum_u32().prefixes(&words)[1..], "sums");
            sort::check_keys(rig, &sort, &[words]);
            [sort.scratch_size(), scan.scratch_size()]
        });
        assert_eq!([sizes[1], sizes[2], sizes[4]], [sizes[0], sizes[0], sizes[3]]);
        assert!(sizes[3][0] > sizes[0][0] && sizes[3][1] > sizes[0][1], "{sizes:?}");
    })
}

fn parameters_outlast_thousands_of_calls_in_one_encoder() -> Outcome {
    on_both_paths(|rig| {
        let (ones, totals) = (rig.upload(&[1u32; 2100]), rig.blank::<u32>(2100));
        let reduce = Reduce::new(&rig.context, &Monoid::sum::<u32>());
        rig.submit(|encoder| {
            for count in 0..2100 {
                let total = totals.slice(4 * u64::from(count)..);
                reduce.record(encoder, ones.slice(..), total, Count::from(count)).unwrap();
            }
        });
        rig.assert_holds(&totals, &Vec::from_iter(0..2100u32), "counts");
    })
}
