//! Runs a job beside the interpreter, which stays free for other threads and for Ctrl-C.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use pyo3::prelude::*;
use shbake::{Baker, Cancellation};

use crate::errors::{exception, raised};

const TICK: Duration = Duration::from_millis(40);

/// `progress` is called on the caller's thread. If it or a signal handler raises, the job ends.
pub fn watched<T: Send>(
    py: Python<'_>,
    baker: &Baker,
    progress: Option<&Py<PyAny>>,
    job: impl FnOnce(&Baker) -> shbake::Result<T> + Send,
) -> PyResult<T> {
    let (cancellation, share) = (Cancellation::default(), Arc::new(AtomicU32::new(0)));
    let reported = share.clone();
    // The bits of floats above 0 are in their order.
    let baker = baker.clone().cancelled_by(&cancellation).on_progress(move |done| {
        reported.fetch_max(done.to_bits(), Relaxed);
    });
    let tell = |done: f32| progress.map_or(Ok(()), |it| it.call1(py, (done,)).map(drop));
    tell(0.0)?;
    // The global pool's threads would be missing in a process that `multiprocessing` has forked.
    let pool = rayon::ThreadPoolBuilder::new().build();
    let pool = pool.map_err(|error| exception("io", format!("cannot start threads: {error}")))?;

    let (alive, ended) = mpsc::channel::<()>();
    let ended = Mutex::new(ended);
    let is_running = || {
        ended.lock().is_ok_and(|it| it.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout))
    };
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
            let _alive = alive;
            pool.install(|| job(&baker))
        })?;
        let mut watching = Ok(());
        while py.detach(is_running) {
            watching = watching
                .and_then(|()| py.check_signals())
                .and_then(|()| tell(f32::from_bits(share.load(Relaxed))))
                .inspect_err(|_| cancellation.cancel());
        }
        let outcome = worker.join().map_err(|panic| {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(panic.downcast_ref().copied()).unwrap_or_default();
            exception("internal", format!("shbake failed: {cause}; please report this"))
        });
        let value = watching.and(outcome)?.map_err(raised)?;
        tell(1.0).map(|()| value)
    })
}
