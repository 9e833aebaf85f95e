//! Memory whose size a user decides.
//!
//! Rust aborts when an ordinary allocation fails. So whatever grows with a job is announced here first,
//! and is refused unless it leaves room for the small allocations around it.

use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Zeroable;

use crate::{Error, ErrorKind, Result, Setting, message};

const HEADROOM: usize = 48 << 20;

/// The system is asked once for every so many bytes.
const STRIDE: usize = 4 << 20;

static ANNOUNCED: AtomicUsize = AtomicUsize::new(0);

/// `setting` is the size that the memory grows with.
pub(crate) fn room_for(bytes: usize, setting: Setting) -> Result<()> {
    let before = ANNOUNCED.fetch_add(bytes, Ordering::Relaxed);
    if (before % STRIDE).saturating_add(bytes) < STRIDE {
        return Ok(());
    }
    // It is never touched, so it costs no more than the call.
    let mut trial = Vec::<u8>::new();
    let outcome = trial.try_reserve_exact(bytes.saturating_add(HEADROOM));
    std::hint::black_box(&mut trial);
    outcome.map_err(|_| out_of_memory(setting))
}

pub(crate) fn zeroed_result<T: Zeroable>(count: u64, setting: Setting) -> Result<Vec<T>> {
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    room_for(count.saturating_mul(size_of::<T>()), setting)?;
    bytemuck::try_zeroed_vec(count).map_err(|()| out_of_memory(setting))
}

/// Whether the address space has a tight limit. A GPU's driver reserves gigabytes of it, and may crash without them.
pub(crate) fn is_capped() -> bool {
    #[cfg(unix)]
    {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the call only writes to the struct that it is given.
        unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
        limit.rlim_cur < 16 << 30
    }
    #[cfg(not(unix))]
    false
}

fn out_of_memory(setting: Setting) -> Error {
    Error::new(
        ErrorKind::TooLarge,
        message!("the result takes more memory than is free; lower ", setting.set()),
    )
}
