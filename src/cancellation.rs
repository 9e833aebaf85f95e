//! Stopping a job from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, ErrorKind, Result};

/// A switch that stops the jobs of every [baker that has it](crate::Baker::cancelled_by). They end
/// within a band of texels or a part of a texture, with [`ErrorKind::Cancelled`]. Clones share it.
///
/// ```
/// use shbake::{BakeOptions, Baker, Cancellation, Environment, ErrorKind, ReadOptions};
///
/// let sky = Environment::open("assets/sun_and_sky.exr", &ReadOptions::default())?;
/// let (baker, switch) = (Baker::default(), Cancellation::default());
/// let for_one_job = baker.clone().cancelled_by(&switch);
/// switch.cancel();
/// let stopped = for_one_job.bake(&sky, &BakeOptions::default()).unwrap_err();
/// assert_eq!(stopped.kind(), ErrorKind::Cancelled);
/// assert!(baker.bake(&sky, &BakeOptions::default()).is_ok());
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Stops the jobs that are running, and any later ones.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.is_cancelled() {
            true => Err(Error::new(ErrorKind::Cancelled, "the job was cancelled")),
            false => Ok(()),
        }
    }
}
