//! Many jobs on one baker.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Calls `job` for each item from a few threads, and gives the results in the items' order.
///
/// Jobs share a [`Baker`](crate::Baker)'s threads. A few at once fill the gaps while one opens or writes a
/// file or waits for the GPU, and the bound keeps memory flat.
pub fn run_batch<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let at_once = thread::available_parallelism().map_or(1, |cores| cores.get() / 2).clamp(4, 8);
    let started = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| started.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indices.map_while(|index| Some((index, job(items.get(index)?)))))
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers = Vec::from_iter((0..at_once.min(items.len())).map(|_| scope.spawn(work)));
        let finished = workers.into_iter().map(|worker| worker.join());
        finished
            .flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
