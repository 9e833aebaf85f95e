//! Memory whose size a user decides.

use bytemuck::Zeroable;

use crate::{Error, ErrorKind, Result, Setting, message};

/// `setting` is the size that it grows with.
pub(crate) fn zeroed_result<T: Zeroable>(count: u64, setting: Setting) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(usize::try_from(count).unwrap_or(usize::MAX)).map_err(|()| {
        let mebibytes = (count * size_of::<T>() as u64) >> 20;
        let advice = message!(
            "the result takes {mebibytes} MiB, which is more than is free; lower ",
            setting.set()
        );
        Error::new(ErrorKind::TooLarge, advice)
    })
}
