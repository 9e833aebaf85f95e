//! The threads and the device that jobs share, and the choice between them.

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "gpu")]
use super::gpus::KeptGpu;
use super::run::Run;
use super::workload::Workload;
use super::{Device, DeviceOptions, Report};
use crate::kernels::Processor;
use crate::kernels::resample::Plans;
use crate::progress::{Listener, Progress, READING_COST};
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
    progress: Option<Arc<Listener>>,
    batch_size: usize,
    plans: Arc<Plans>,
    pub(crate) cancellation: Cancellation,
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

    /// Has each job call `progress` from its threads with the share of its work that is done.
    #[must_use]
    pub fn on_progress(mut self, progress: impl Fn(f32) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(progress));
        self
    }

    /// Says that about so many jobs of one size will follow. They share a GPU's start-up, so
    /// [`Device::Auto`] takes it for smaller ones.
    #[must_use]
    pub fn for_batch(self, jobs: usize) -> Self {
        Self { batch_size: jobs, ..self }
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

    /// Runs a job over a map.
    pub(super) fn run<T: Send>(
        &self,
        environment: &Environment<'_>,
        workload: Workload,
        job: impl Fn(&Run<'_>) -> Result<T> + Sync,
    ) -> Result<(T, Report)> {
        let texels = environment.mapping.texel_count() * environment.layers.len() as u64;
        let work = READING_COST * texels * u64::from(workload.passes) + workload.making;
        let outcome = self.process(workload, |processor| {
            let progress = self.progress.as_deref().map(|listener| Progress::new(listener, work));
            let processor = Processor { progress: progress.as_ref(), ..processor };
            let done = Run::new(environment, processor, &self.plans, workload).complete(&job)?;
            progress.iter().for_each(Progress::finish);
            Ok(done)
        });
        outcome.map_err(|error| environment.blame(error))
    }

    /// Runs a job on the back end that the options and its workload choose. If `auto` chose a GPU
    /// and that fails, the job runs again on the CPU.
    pub(super) fn process<T: Send>(
        &self,
        workload: Workload,
        job: impl Fn(Processor<'_>) -> Result<(T, Report)> + Sync,
    ) -> Result<(T, Report)> {
        let on_cpu = || job(Processor::cpu(&self.cancellation));
        let automatic = self.options.device == Device::Auto;
        self.on_threads(|| {
            let suits_gpu = workload
                .suits_gpu(rayon::current_num_threads(), self.batch_size.max(1))
                && !crate::memory::is_capped();
            if self.options.device == Device::Cpu || (automatic && !suits_gpu) {
                return on_cpu();
            }
            match self.on_gpu(&job) {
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
        })
    }

    /// `None` where there is no GPU to try.
    #[cfg(feature = "gpu")]
    fn on_gpu<T>(
        &self,
        job: &impl Fn(Processor<'_>) -> Result<(T, Report)>,
    ) -> Result<Option<(T, Report)>> {
        let Some(workshop) = self.gpu.get(&self.options)? else { return Ok(None) };
        let (cancellation, timed) = (&self.cancellation, self.options.time_kernels);
        let ((value, report), kernel_times) =
            crate::gpu::Driver::run(&workshop, cancellation, timed, |driver| {
                job(Processor { gpu: Some(driver), ..Processor::cpu(cancellation) })
            })?;
        let backend = super::Backend::Gpu(workshop.adapter.clone());
        Ok(Some((value, Report { backend, kernel_times, ..report })))
    }

    #[cfg(not(feature = "gpu"))]
    fn on_gpu<T>(
        &self,
        _: &impl Fn(Processor<'_>) -> Result<(T, Report)>,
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
