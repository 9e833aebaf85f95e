//! A profile on the CPU.

use super::Cut;

pub(super) fn profile(shares: &[u32], pitch: u32, cut: &Cut) -> Vec<[u32; 2]> {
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
    let so_far = steps.into_iter().scan([0, 0], |total, [share, lit]| {
        *total = [total[0] + share, total[1] + lit];
        Some(*total)
    });
    so_far.collect()
}
