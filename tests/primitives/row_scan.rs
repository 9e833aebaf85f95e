use std::fmt::Debug;

use bytemuck::Pod;
use shbake::gpu::primitives::{Count, FusedRowScan, Monoid, Rectangle, RowScan};

use super::monoids::{self, Twin};
use super::rig::{Rig, UNTOUCHED, around, on_both_paths, random};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        rows_of_any_shape,
        order_is_kept,
        in_place_with_an_indirect_count,
        wild_rectangles_stay_inside_the_output,
        fused_row_totals_of_overlapping_rectangles,
    ]
}

/// Rectangles of these sizes one after the other, with a gap after each row, and their extent.
fn laid_out(sizes: &[[u32; 2]]) -> (Vec<Rectangle>, u32) {
    let mut end = 1;
    let place = |&[width, height]: &[u32; 2]| {
        let rectangle = Rectangle { offset: end, pitch: width + 1, width, height };
        end += rectangle.pitch * height;
        rectangle
    };
    (sizes.iter().map(place).collect(), end)
}

/// One huge rectangle among thousands that are tiny or empty.
pub fn skewed() -> Vec<[u32; 2]> {
    let mut sizes = random(11, 9000, |rng| [rng.u32(..4), rng.u32(..3)]);
    sizes[5000] = [5003, 17];
    sizes
}

fn rows(rectangle: &Rectangle) -> impl Iterator<Item = std::ops::Range<usize>> {
    let starts = (0..rectangle.height).map(|y| (rectangle.offset + y * rectangle.pitch) as usize);
    starts.map(|start| start..start + rectangle.width as usize)
}

fn serial<T: Pod>(
    twin: &Twin<T>,
    rectangles: &[Rectangle],
    input: &[T],
    output: &mut [T],
    inclusive: bool,
) {
    for row in rectangles.iter().flat_map(rows) {
        let prefixes = twin.prefixes(&input[row.clone()]);
        output[row.clone()].copy_from_slice(&prefixes[inclusive.into()..][..row.len()]);
    }
}

pub fn check<T: Pod + Send + Debug>(rig: &Rig, twin: &Twin<T>, cases: &[Vec<[u32; 2]>]) {
    let scan = RowScan::new(&rig.context, &twin.monoid);
    for (case, sizes) in cases.iter().enumerate() {
        let (rectangles, length) = laid_out(sizes);
        let items = random(12, length, twin.random);
        let (input, on_gpu) = (rig.upload(&items), rig.upload(&rectangles));
        let outputs = [(); 2].map(|()| rig.blank::<T>(items.len() + 1));
        let mut expected = rig.download::<T>(&outputs[0]);
        rig.submit(|encoder| {
            let (input, on_gpu, count) = (input.slice(..), on_gpu.slice(..), sizes.len() as u32);
            scan.exclusive(encoder, input, outputs[0].slice(..), on_gpu, count).unwrap();
            scan.inclusive(encoder, input, outputs[1].slice(..), on_gpu, count).unwrap();
        });
        for (output, inclusive) in outputs.iter().zip([false, true]) {
            serial(twin, &rectangles, &items, &mut expected, inclusive);
            rig.assert_holds(output, &expected, &format!("{}, case {case}", twin.name));
        }
    }
}

fn rows_of_any_shape() -> Outcome {
    let mut cases = vec![vec![], vec![[0, 5], [5, 0]], skewed(), vec![[1, 5000]]];
    cases.extend(
        around([256, 3 * 256, 9 * 128 * 256]).into_iter().map(|width| vec![[width, 2], [3, 3]]),
    );
    cases.extend(around([3 * 256, 6 * 256]).into_iter().map(|count| vec![[2, 1]; count as usize]));
    cases.push(random(13, 200, |rng| [rng.u32(..70), rng.u32(..30)]));
    on_both_paths(|rig| check(rig, &monoids::sum_u32(), &cases))
}

fn order_is_kept() -> Outcome {
    on_both_paths(|rig| {
        check(rig, &monoids::affine(), &[skewed()]);
        check(rig, &monoids::sum_floats::<4>(), &[skewed()]);
    })
}

fn in_place_with_an_indirect_count() -> Outcome {
    on_both_paths(|rig| {
        let (twin, (rectangles, length)) = (monoids::sum_f32(), laid_out(&skewed()));
        let items = random(14, length, twin.random);
        let (buffer, on_gpu, used) =
            (rig.upload(&items), rig.upload(&rectangles), rig.upload(&[6000u32]));
        let (scan, all) = (RowScan::new(&rig.context, &twin.monoid), buffer.slice(..));
        let count = Count::indirect(used.slice(..), rectangles.len() as u32);
        rig.submit(|encoder| scan.inclusive(encoder, all, all, on_gpu.slice(..), count).unwrap());
        let mut expected = items.clone();
        serial(&twin, &rectangles[..6000], &items, &mut expected, true);
        rig.assert_holds(&buffer, &expected, "in place");
    })
}

fn wild_rectangles_stay_inside_the_output() -> Outcome {
    on_both_paths(|rig| {
        let words = random(15, 4 * 500, |rng| rng.u32(..) >> rng.u32(..32));
        let (input, output) = (rig.upload(&[1u32; 5000]), rig.blank::<u32>(20_000));
        let (scan, rectangles) =
            (RowScan::new(&rig.context, &Monoid::sum::<u32>()), rig.upload(&words));
        rig.submit(|encoder| {
            for skipped in 0..20 {
                let rectangles = rectangles.slice(256 * skipped..);
                scan.inclusive(encoder, input.slice(..), output.slice(..), rectangles, 100)
                    .unwrap();
            }
        });
        let found = rig.download::<u32>(&output);
        assert!(found[..5000].iter().any(|&word| word != UNTOUCHED));
        assert!(found[5000..].iter().all(|&word| word == UNTOUCHED));
    })
}

fn fused_row_totals_of_overlapping_rectangles() -> Outcome {
    let source = "
        @group(1) @binding(0) var<storage, read> image: array<u32>;
        @group(1) @binding(1) var<storage, read_write> totals: array<u32>;
        fn load(cell: Cell) -> Element { return image[cell.index]; }
        fn store(cell: Cell, value: Element, before: Element) {
            if cell.x + 1u == cell.width {
                totals[cell.rectangle * 8u + cell.y] = combine(before, value);
            }
        }";
    on_both_paths(|rig| {
        let twin = monoids::sum_u32();
        let image = random(16, 1000 * 20, twin.random);
        let rectangles = random(17, 50, |rng| Rectangle {
            offset: rng.u32(..10_000),
            pitch: 1000,
            width: rng.u32(1..1000),
            height: 8,
        });
        let (totals, on_gpu) = (rig.blank::<u32>(50 * 8 + 1), rig.upload(&rectangles));
        let (fusion, resources) = rig.fuse(source, &[&rig.upload(&image), &totals]);
        let scan = FusedRowScan::new(&rig.context, &twin.monoid, &fusion).unwrap();
        rig.submit(|encoder| {
            scan.record(encoder, &resources, on_gpu.slice(..), 50, 400_000).unwrap()
        });
        let expected = rectangles.iter().flat_map(rows).map(|row| twin.reduce(&image[row]));
        rig.assert_holds(&totals, &Vec::from_iter(expected), "row totals");
    })
}
