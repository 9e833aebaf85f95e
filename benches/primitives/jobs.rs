//! What is timed. Each job checks its result, so that no figure comes from a wrong one.

use std::iter;

use shbake::gpu::primitives::{
    Compact, Context, KeyType, Monoid, Rectangle, Reduce, RowScan, Scan, Sort,
};
use shbake::gpu::wgpu::Buffer;

use crate::Result;
use crate::gpu::Gpu;

/// Returns the seconds of one run.
type Job = fn(&Input, &Context) -> Result<f64>;

/// The percent of CUB's speed to reach at some power of two of items.
type Targets = &'static [(u32, f64)];

pub const JOBS: [(&str, Job, Targets); 9] = [
    ("reduce", reduce, &[(27, 95.0)]),
    ("scan", scan, &[(20, 75.0), (27, 85.0)]),
    ("scan-tree", scan_tree, &[]),
    ("compact", compact, &[(20, 75.0), (27, 90.0)]),
    ("sort-keys", sort_keys, &[(27, 95.0)]),
    ("sort-pairs", sort_pairs, &[(27, 95.0)]),
    ("rows-equal", rows_equal, &[]),
    ("rows-skewed", rows_skewed, &[]),
    ("rows-tiny", rows_tiny, &[]),
];

/// Evenly spread words, no two of them equal.
fn item(index: u32) -> u32 {
    let word = (index ^ index >> 16).wrapping_mul(0x9e37_79b1);
    let word = (word ^ word >> 15).wrapping_mul(0x9e37_79b1);
    word ^ word >> 16
}

fn sum(words: &[u32]) -> u32 {
    words.iter().copied().fold(0, u32::wrapping_add)
}

fn is_exclusive_sum(sums: &[u32], items: &[u32]) -> bool {
    let follows = |(pair, item): (&[u32], &u32)| pair[0].wrapping_add(*item) == pair[1];
    sums.first().is_none_or(|&first| first == 0) && sums.windows(2).zip(items).all(follows)
}

pub struct Input<'a> {
    gpu: &'a Gpu,
    count: u32,
    on_host: Vec<u32>,
    items: Buffer,
    indices: Buffer,
}

impl<'a> Input<'a> {
    pub fn new(gpu: &'a Gpu, count: u32) -> Self {
        let on_host: Vec<_> = (0..count).map(item).collect();
        let (items, indices) = (gpu.upload(&on_host), gpu.upload(&Vec::from_iter(0..count)));
        Self { gpu, count, on_host, items, indices }
    }

    fn output(&self) -> Buffer {
        self.gpu.buffer(self.items.size())
    }
}

fn reduce(input @ Input { gpu, items, count, .. }: &Input, context: &Context) -> Result<f64> {
    let (reduce, total) = (Reduce::new(context, &Monoid::sum::<u32>()), gpu.buffer(4));
    let seconds =
        gpu.time(&[], |encoder| reduce.record(encoder, items.slice(..), total.slice(..), *count))?;
    assert_eq!(gpu.download::<u32>(&total)?, [sum(&input.on_host)]);
    Ok(seconds)
}

fn scan(input @ Input { gpu, items, count, .. }: &Input, context: &Context) -> Result<f64> {
    let (scan, sums) = (Scan::new(context, &Monoid::sum::<u32>()), input.output());
    let seconds =
        gpu.time(&[], |encoder| scan.exclusive(encoder, items.slice(..), sums.slice(..), *count))?;
    assert!(is_exclusive_sum(&gpu.download(&sums)?, &input.on_host));
    Ok(seconds)
}

/// A scan in place takes the tree, as floats do.
fn scan_tree(input @ Input { gpu, items, count, .. }: &Input, context: &Context) -> Result<f64> {
    let (scan, sums) = (Scan::new(context, &Monoid::sum::<u32>()), input.output());
    let all = sums.slice(..);
    let seconds =
        gpu.time(&[[items, &sums]], |encoder| scan.exclusive(encoder, all, all, *count))?;
    assert!(is_exclusive_sum(&gpu.download(&sums)?, &input.on_host));
    Ok(seconds)
}

fn compact(input @ Input { gpu, items, count, .. }: &Input, context: &Context) -> Result<f64> {
    let source = "alias Item = u32; fn keep(item: Item) -> bool { return (item & 1u) == 1u; }";
    let (compact, odd, kept) = (Compact::new(context, source)?, input.output(), gpu.buffer(4));
    let seconds = gpu.time(&[], |encoder| {
        compact.record(encoder, items.slice(..), odd.slice(..), kept.slice(..), *count)
    })?;
    let (odd, kept) = (gpu.download::<u32>(&odd)?, gpu.download::<u32>(&kept)?[0]);
    assert!(input.on_host.iter().filter(|&item| item % 2 == 1).eq(&odd[..kept as usize]));
    Ok(seconds)
}

fn sort_keys(input @ Input { gpu, items, count, .. }: &Input, context: &Context) -> Result<f64> {
    let (sort, keys) = (Sort::new(context, KeyType::U32)?, input.output());
    let seconds =
        gpu.time(&[[items, &keys]], |encoder| sort.keys(encoder, keys.slice(..), *count))?;
    let keys = gpu.download(&keys)?;
    assert!(keys.is_sorted_by(|a, b| a < b) && sum(&keys) == sum(&input.on_host));
    Ok(seconds)
}

fn sort_pairs(input @ Input { gpu, items, count, .. }: &Input, context: &Context) -> Result<f64> {
    let (sort, keys, values) = (Sort::new(context, KeyType::U32)?, input.output(), input.output());
    let seconds = gpu.time(&[[items, &keys], [&input.indices, &values]], |encoder| {
        sort.pairs(encoder, keys.slice(..), values.slice(..), *count)
    })?;
    let (keys, values) = (gpu.download::<u32>(&keys)?, gpu.download::<u32>(&values)?);
    assert!(keys.is_sorted_by(|a, b| a < b));
    assert!(values.iter().zip(&keys).all(|(&value, &key)| value < *count && item(value) == key));
    Ok(seconds)
}

/// Squares of 128 × 128.
fn rows_equal(input: &Input, context: &Context) -> Result<f64> {
    rows(input, context, iter::repeat_n([128, 128], input.count as usize >> 14).collect())
}

/// One huge rectangle amid 8,192 that are tiny or empty.
fn rows_skewed(input: &Input, context: &Context) -> Result<f64> {
    let mut sizes = tiny_sizes(8192);
    sizes.insert(4096, [16384, input.count / 16384 - 2]);
    rows(input, context, sizes)
}

/// Half of the cells in one rectangle, and half in rectangles of up to 3 × 3.
fn rows_tiny(input: &Input, context: &Context) -> Result<f64> {
    let mut sizes = tiny_sizes(input.count / 72 * 16);
    sizes.push([16384, input.count / 32768 - 1]);
    rows(input, context, sizes)
}

/// 36 cells in every 16 rectangles.
fn tiny_sizes(count: u32) -> Vec<[u32; 2]> {
    (0..count).map(|index| [index % 4, index / 4 % 4]).collect()
}

/// Scans rectangles of these sizes, and one more row that uses up the items.
fn rows(input: &Input, context: &Context, mut sizes: Vec<[u32; 2]>) -> Result<f64> {
    let Input { gpu, items, count, on_host, .. } = input;
    sizes.push([count - sizes.iter().map(|[width, height]| width * height).sum::<u32>(), 1]);
    let mut end = 0;
    let place = |[width, height]: [u32; 2]| {
        let offset = end;
        end += width * height;
        Rectangle { offset, pitch: width, width, height }
    };
    let rectangles: Vec<_> = sizes.into_iter().map(place).collect();
    let (on_gpu, number) = (gpu.upload(&rectangles), rectangles.len() as u32);
    let (scan, sums) = (RowScan::new(context, &Monoid::sum::<u32>()), input.output());
    let seconds = gpu.time(&[], |encoder| {
        scan.exclusive(encoder, items.slice(..), sums.slice(..), on_gpu.slice(..), number)
    })?;
    let sums = gpu.download(&sums)?;
    for Rectangle { offset, pitch, width, height } in rectangles {
        for start in (0..height).map(|y| (offset + y * pitch) as usize) {
            assert!(is_exclusive_sum(&sums[start..][..width as usize], &on_host[start..]));
        }
    }
    Ok(seconds)
}
