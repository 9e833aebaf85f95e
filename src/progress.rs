//! How far a job has come, through all its stages.

use std::sync::atomic::{AtomicU64, Ordering};

/// The work of decoding one texel.
pub(crate) const READING_COST: u64 = 4;

pub(crate) type Listener = dyn Fn(f32) + Send + Sync;

/// Work is counted in the nanoseconds that it roughly takes a core.
pub(crate) struct Progress<'a> {
    listener: &'a Listener,
    done: AtomicU64,
    total: u64,
}

impl<'a> Progress<'a> {
    pub fn new(listener: &'a Listener, total: u64) -> Self {
        Self { listener, done: AtomicU64::new(0), total: total.max(1) }
    }

    /// The listener hears of every thousandth.
    pub fn advance(&self, work: u64) {
        let before = self.done.fetch_add(work, Ordering::Relaxed);
        let [before, after] = [before, before + work]
            .map(|done| (done as f64 / self.total as f64 * 1000.0).min(999.0) as u32);
        if after > before {
            (self.listener)(after as f32 / 1000.0);
        }
    }

    pub fn finish(&self) {
        (self.listener)(1.0);
    }
}
