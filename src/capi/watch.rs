//! Progress and cancellation.

use std::ffi::c_void;
use std::sync::Mutex;

use super::arguments::{free, hand_over};
use super::bake::ShbakeBaker;
use super::status::ShbakeStatus;
use crate::locks::lock;
use crate::{Baker, Cancellation};

/// A switch that stops jobs. Once cancelled, it stays so.
pub struct ShbakeCancellation(Cancellation);

/// Gets the share of a job that is done, which grows to 1. It is called from the job's threads, one at
/// a time. It must return, and must not start a job.
pub type ShbakeProgress = Option<unsafe extern "C" fn(share: f32, user: *mut c_void)>;

/// Makes a switch.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_cancellation_new(
    out: Option<&mut *mut ShbakeCancellation>,
) -> ShbakeStatus {
    hand_over(out, || Ok(ShbakeCancellation(Cancellation::default())))
}

/// Ends the jobs of every baker that has this switch, with SHBAKE_STATUS_CANCELLED. Any thread may
/// call it, and so may a progress callback.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_cancel(cancellation: Option<&ShbakeCancellation>) {
    cancellation.inspect(|it| it.0.cancel());
}

/// Frees a switch, or does nothing with NULL. Its bakers stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn shbake_cancellation_free(cancellation: Option<Box<ShbakeCancellation>>) {
    free(cancellation);
}

/// Makes a baker for one job, with its own progress and cancellation. It is cheap, as it shares
/// the threads and the GPU of `baker`. Each of the first four arguments may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shbake_baker_watched(
    baker: Option<&ShbakeBaker>,
    progress: ShbakeProgress,
    user: *mut c_void,
    cancellation: Option<&ShbakeCancellation>,
    out: Option<&mut *mut ShbakeBaker>,
) -> ShbakeStatus {
    hand_over(out, || {
        let baker = baker.map_or_else(Baker::default, |baker| baker.0.clone());
        let baker = baker.cancelled_by(&cancellation.map(|it| it.0.clone()).unwrap_or_default());
        let (user, told) = (user.expose_provenance(), Mutex::new(0.0));
        Ok(ShbakeBaker(baker.on_progress(move |share| {
            let mut told = lock(&told);
            // Threads may report out of order.
            if let Some(progress) = progress.filter(|_| share > *told) {
                // After 1 comes the next job.
                *told = share.fract();
                // SAFETY: the header's rules.
                unsafe { progress(share, std::ptr::with_exposed_provenance_mut(user)) };
            }
        })))
    })
}
