//! The threads and the device that jobs share, and the choice between them.

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "gpu")]
use super::gpus::KeptGpu;
use super::run::{Progress, Run};
use super::workload::Workload;
use super::{Backend, Device, DeviceOptions, Report};
use crate::kernels::Processor;
use crate::{
    Cancellation, Environment, Error, ErrorKind, Result, Setting, Warning, WarningKind, message,
};

const MOST_THREADS: usize = 1024;

/// Runs jobs, and keeps its threads, its device and its pipelines between them. Several threads
/// may use one baker at once. A clone shares all three, and can have its own progress and cancellation.
///
/// ```
/// use shbake::{BakeOptions, Baker, Environment, ReadOptions};
///
/// let baker = Baker::default();
/// let sky = Environment::open("assets/sun_and_sky.exr", &ReadOptions::default())?;
/// let baked = baker.bake(&sky, &BakeOptions::default())?;
/// assert_eq!(baked.sh().coefficients().len(), 9);
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Baker {
    options: DeviceOptions,
    pool: Option<Arc<rayon::ThreadPool>>,
    progress: Option<Arc<Progress>>,
    pub(super) cancellation: Cancellation,
    #[cfg(feature = "gpu")]
    gpu: Arc<KeptGpu>,
}

impl fmt::Debug for Baker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Baker").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Baker {
    /// A baker with these options. No GPU is opened until a job needs one.
    pub fn new(options: &DeviceOptions) -> Result<Self> {
        let mut options = options.clone();
        if options.device == Device::Cpu && options.adapter.is_some() {
            return Err(Error::invalid(message!(
                Setting::Adapter.unset(),
                " needs a GPU; drop it, or use ",
                Setting::Device.to(["gpu"])
            )));
        }
        if options.adapter.is_some() {
            options.device = Device::Gpu;
        }
        let pool = match options.threads.map(usize::from) {
            Some(threads) if threads > MOST_THREADS => {
                return Err(Error::invalid(format!(
                    "{threads} threads are too many; use at most {MOST_THREADS}"
                )));
            }
            Some(threads) => Some(
                rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
                    Error::new(
                        ErrorKind::Io,
                        format!("cannot start {threads} threads: {error}; use fewer"),
                    )
                })?,
            ),
            None => None,
        };
        Ok(Self { options, pool: pool.map(Arc::new), ..Self::default() })
    }

    /// Has each job call `progress` from its threads with the share of its reading that is done.
    #[must_use]
    pub fn on_progress(mut self, progress: impl Fn(f32) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(progress));
        self
    }

    /// Has each job end early once `cancellation` is cancelled.
    #[must_use]
    pub fn cancelled_by(self, cancellation: &Cancellation) -> Self {
        Self { cancellation: cancellation.clone(), ..self }
    }

    /// Runs every job that has GPU kernels on your device, as [`Device::Gpu`] would on one of its
    /// own. The context decides about subgroups.
    ///
    /// Jobs submit to your queue and block until their own work is done, so call them off the frame's
    /// thread. The device's error and loss callbacks stay yours, and its failures are the job's error.
    #[cfg(feature = "gpu")]
    #[must_use]
    pub fn on_device(self, context: &crate::gpu::primitives::Context) -> Self {
        let options = DeviceOptions { device: Device::Gpu, ..self.options };
        Self { options, gpu: Arc::new(KeptGpu::on(context)), ..self }
    }

    /// Runs `work` on this baker's threads, which then also do what it hands to rayon.
    pub(super) fn on_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Runs a job on the back end that the options and its workload choose. If `auto` chose a GPU
    /// and that fails, the job runs again on the CPU.
    pub(super) fn run<T: Send>(
        &self,
        environment: &Environment<'_>,
        workload: Workload,
        job: impl Fn(&Run<'_>) -> Result<T> + Sync,
    ) -> Result<(T, Report)> {
        let on_cpu = || self.on_cpu(environment, workload, &job);
        let automatic = self.options.device == Device::Auto;
        let outcome = self.on_threads(|| {
            if self.options.device == Device::Cpu || (automatic && !workload.suits_gpu) {
                return on_cpu();
            }
            match self.on_gpu(environment, workload, &job) {
                Ok(Some(done)) => Ok(done),
                Ok(None) if automatic => on_cpu(),
                Ok(None) => Err(no_gpu()),
                Err(error) if automatic && error.kind() == ErrorKind::Device => {
                    let (value, mut report) = on_cpu()?;
                    let message = message!("the CPU took over because ", error.into_message());
                    report.warnings.push(Warning::new(WarningKind::DeviceFallback, message));
                    Ok((value, report))
                }
                Err(error) => Err(error),
            }
        });
        outcome.map_err(|error| environment.blame(error))
    }

    /// Runs a job that has no GPU twin.
    pub(super) fn run_on_cpu<T: Send>(
        &self,
        environment: &Environment<'_>,
        workload: Workload,
        job: impl Fn(&Run<'_>) -> Result<T> + Sync,
    ) -> Result<(T, Report)> {
        let outcome = self.on_threads(|| self.on_cpu(environment, workload, &job));
        outcome.map_err(|error| environment.blame(error))
    }

    fn on_cpu<T>(
        &self,
        environment: &Environment<'_>,
        workload: Workload,
        job: &impl Fn(&Run<'_>) -> Result<T>,
    ) -> Result<(T, Report)> {
        let backend =
            Backend::Cpu { threads: rayon::current_num_threads(), simd: crate::simd::level_name() };
        Run::new(
            environment,
            Processor::cpu(&self.cancellation),
            workload,
            self.progress.as_deref(),
        )
        .complete(backend, job)
    }

    /// `None` where there is no GPU to try.
    #[cfg(feature = "gpu")]
    fn on_gpu<T>(
        &self,
        environment: &Environment<'_>,
        workload: Workload,
        job: &impl Fn(&Run<'_>) -> Result<T>,
    ) -> Result<Option<(T, Report)>> {
        let Some(workshop) = self.gpu.get(&self.options)? else { return Ok(None) };
        let (cancellation, timed) = (&self.cancellation, self.options.time_kernels);
        let ((value, report), kernel_times) =
            crate::gpu::Driver::run(&workshop, cancellation, timed, |driver| {
                let processor = Processor { gpu: Some(driver), cancellation };
                Run::new(environment, processor, workload, self.progress.as_deref())
                    .complete(Backend::Gpu(workshop.adapter.clone()), job)
            })?;
        Ok(Some((value, Report { kernel_times, ..report })))
    }

    #[cfg(not(feature = "gpu"))]
    fn on_gpu<T>(
        &self,
        _: &Environment<'_>,
        _: Workload,
        _: &impl Fn(&Run<'_>) -> Result<T>,
    ) -> Result<Option<(T, Report)>> {
        Ok(None)
    }
}

fn no_gpu() -> Error {
    let advice = if cfg!(feature = "gpu") {
        "no GPU was found; install a Vulkan, Metal or Direct3D 12 driver"
    } else {
        "this build has no GPU support; turn on the `gpu` feature"
    };
    Error::new(ErrorKind::Device, message!(advice, ", or use ", Setting::Device.to(["cpu"])))
}
