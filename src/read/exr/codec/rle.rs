//! Runs of bytes: a negative count of bytes to copy, or one less than a count of repetitions.

use super::{BlockResult, Fault, take};

/// Fills `bytes`, which the runs have to match in length.
pub fn expand(mut packed: &[u8], mut bytes: &mut [u8]) -> BlockResult<()> {
    while let Some(&count) = packed.split_off_first() {
        let count = count as i8;
        let length = usize::from(count.unsigned_abs()) + usize::from(count >= 0);
        let run = bytes.split_off_mut(..length).ok_or(Fault::LENGTH)?;
        if count < 0 {
            run.copy_from_slice(packed.split_off(..length).ok_or(Fault::SHORT)?);
        } else {
            run.fill(take::<1>(&mut packed)?[0]);
        }
    }
    if bytes.is_empty() { Ok(()) } else { Err(Fault::LENGTH) }
}
