//! The loops that spread texels over the threads: the one that readers decode with, and the one
//! that kernels read with.

use std::sync::Mutex;

use super::{Band, Texels};
use crate::locks::{into_inner, lock};
use crate::{Error, Result};

/// Runs `work` on each job that `next` hands out, on all threads of the current rayon pool.
///
/// `next` runs under a lock, so it may read a file in order. Both get the calling thread's own
/// scratch value, which bounds memory by the number of threads. Of several failures the earliest
/// job's is returned, so that the message does not depend on timing.
pub(crate) fn in_parallel<Scratch: Default, Job>(
    next: impl FnMut(&mut Scratch) -> Result<Option<Job>> + Send,
    work: impl Fn(Job, &mut Scratch) -> Result<()> + Sync,
) -> Result<()> {
    struct Queue<Next> {
        next: Next,
        handed_out: usize,
        finished: bool,
        failure: Option<(usize, Error)>,
    }

    impl<Next> Queue<Next> {
        fn fail(&mut self, job: usize, error: Error) {
            self.finished = true;
            if self.failure.as_ref().is_none_or(|(earliest, _)| job < *earliest) {
                self.failure = Some((job, error));
            }
        }
    }

    let shared = Mutex::new(Queue { next, handed_out: 0, finished: false, failure: None });
    let worker = || {
        let mut scratch = Scratch::default();
        loop {
            let mut queue = lock(&shared);
            if queue.finished {
                return;
            }
            let number = queue.handed_out;
            queue.handed_out += 1;
            match (queue.next)(&mut scratch) {
                Ok(Some(job)) => {
                    drop(queue);
                    if let Err(error) = work(job, &mut scratch) {
                        lock(&shared).fail(number, error);
                    }
                }
                Ok(None) => queue.finished = true,
                Err(error) => queue.fail(number, error),
            }
        }
    };
    rayon::scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(|_| worker());
        }
        worker();
    });
    into_inner(shared).failure.map_or(Ok(()), |(_, error)| Err(error))
}

/// Runs `work` on every band, and returns its results in the order of the rows.
pub(crate) fn map_bands<T: Send>(
    texels: &dyn Texels,
    work: impl Fn(Band<'_>) -> T + Sync,
) -> Result<Vec<T>> {
    let results = Mutex::new(Vec::new());
    texels.stream(&|band| {
        let result = work(band);
        lock(&results).push((band.first_row, result));
        Ok(())
    })?;
    let mut results = into_inner(results);
    results.sort_unstable_by_key(|&(first_row, _)| first_row);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
