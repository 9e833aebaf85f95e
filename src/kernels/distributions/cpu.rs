//! The distributions on the CPU, a row for each task.

use rayon::prelude::*;

use super::RowDistributions;
use super::WHOLE_SHARE;
use crate::sampling::CDF_STEPS;

pub(super) fn distributions(values: &[f32], width: u32) -> RowDistributions {
    let mut cumulative = vec![0.0; values.len()];
    let rows = values.par_chunks(width as usize).zip(cumulative.par_chunks_mut(width as usize));
    let sums = rows.map(|(values, cumulative)| distribute(values, cumulative)).collect();
    RowDistributions { cumulative, sums }
}

fn distribute(values: &[f32], cumulative: &mut [f32]) -> f32 {
    let sum = values.iter().copied().map(f64::from).sum::<f64>() as f32;
    let cell = |value: f32| {
        let (value, sum) = if sum > 0.0 { (value, sum) } else { (1.0, values.len() as f32) };
        [(value / sum * WHOLE_SHARE) as u32, u32::from(value > 0.0)]
    };
    let add = |[share, lit]: [u32; 2], [more, also]: [u32; 2]| [share + more, lit + also];
    let [whole, lit] = values.iter().copied().map(cell).fold([0, 0], add);
    let spare = CDF_STEPS - lit;
    let mut so_far = [0, 0];
    for (&value, entry) in values.iter().zip(cumulative) {
        so_far = add(so_far, cell(value));
        let shared = (so_far[0] as f32 * (spare as f32 / whole as f32)) as u32;
        let shared = if so_far[0] == whole { spare } else { shared.min(spare) };
        *entry = (shared + so_far[1]) as f32 / CDF_STEPS as f32;
    }
    sum
}
