//! How the light of each rectangle of a median cut builds up along its axis.

use crate::Result;
use crate::measure::{Cut, Profiler};

/// `shares` has `pitch` columns, and is above zero in every lit cell.
pub(crate) fn profiler(shares: &[u32], pitch: u32) -> Result<Profiler<'_>> {
    let profile = move |cut: &Cut| {
        let mut steps = vec![[0, 0]; cut.cells.size[cut.axis] as usize];
        let add = |step: &mut [u32; 2], share: u32| {
            *step = [step[0] + share, step[1] + u32::from(share > 0)];
        };
        for (y, row) in cut.cells.rows(pitch).enumerate() {
            if cut.axis == 0 {
                steps.iter_mut().zip(&shares[row]).for_each(|(step, &share)| add(step, share));
            } else {
                shares[row].iter().for_each(|&share| add(&mut steps[y], share));
            }
        }
        steps.into_iter().scan([0, 0], |total, [share, lit]| {
            *total = [total[0] + share, total[1] + lit];
            Some(*total)
        })
    };
    Ok(Box::new(move |cuts| Ok(cuts.iter().flat_map(profile).collect())))
}
