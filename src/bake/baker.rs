//! The threads and the device that jobs share, and the choice between them.

use std::fmt;
#[cfg(feature = "gpu")]
use std::sync::{Arc, Mutex, PoisonError};

use super::run::{Processor, Progress, Run};
use super::workload::Workload;
use super::{Backend, Device, DeviceOptions, Report};
#[cfg(feature = "gpu")]
use crate::gpu::{Gpu, Job, Request};
use crate::{Environment, Error, ErrorKind, Result, Warning, WarningKind};

const MOST_THREADS: usize = 1024;

/// Runs jobs, and keeps its threads, its device and its pipelines between them. Several threads
/// may use one baker at once.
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
#[derive(Default)]
pub struct Baker {
    options: DeviceOptions,
    pool: Option<rayon::ThreadPool>,
    progress: Option<Box<Progress>>,
    #[cfg(feature = "gpu")]
    gpu: Mutex<GpuState>,
}

#[cfg(feature = "gpu")]
#[derive(Default)]
enum GpuState {
    #[default]
    Unopened,
    Absent,
    Open(Arc<Gpu>),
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
            return Err(Error::invalid("--adapter needs a GPU; drop it, or use --device gpu"));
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
        Ok(Self { options, pool, ..Self::default() })
    }

    /// Has each job call `progress` from its threads with the share of its reading that is done.
    #[must_use]
    pub fn on_progress(mut self, progress: impl Fn(f32) + Send + Sync + 'static) -> Self {
        self.progress = Some(Box::new(progress));
        self
    }

    /// Runs `work` on this baker's threads, which then also do what it hands to rayon, such as the
    /// compression of [`Image::to_exr`](crate::Image::to_exr).
    /// For the command line, and no part of the API.
    #[doc(hidden)]
    pub fn on_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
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
        let attempt = |processor: Processor<'_>, backend: Backend| {
            Run::new(environment, processor, workload, self.progress.as_deref())
                .complete(backend, &job)
        };
        let on_cpu = || self.on_cpu(environment, workload, &job);
        let automatic = self.options.device == Device::Auto;
        let outcome = self.on_threads(|| {
            if self.options.device == Device::Cpu || (automatic && !workload.suits_gpu) {
                return on_cpu();
            }
            match self.on_gpu(&attempt) {
                Ok(Some(done)) => Ok(done),
                Ok(None) if automatic => on_cpu(),
                Ok(None) => Err(no_gpu()),
                Err(error) if automatic && error.kind() == ErrorKind::Device => {
                    let (value, mut report) = on_cpu()?;
                    let message = format!("the CPU took over because {error}");
                    report.warnings.push(Warning::new(WarningKind::DeviceFallback, message));
                    Ok((value, report))
                }
                Err(error) => Err(error),
            }
        });
        outcome.map_err(|error| environment.blame(error))
    }

    /// Runs a job of one pass that has no GPU twin.
    pub(super) fn run_on_cpu<T: Send>(
        &self,
        environment: &Environment<'_>,
        job: impl Fn(&Run<'_>) -> Result<T> + Sync,
    ) -> Result<(T, Report)> {
        let workload = Workload { passes: 1, suits_gpu: false };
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
        Run::new(environment, Processor::Cpu, workload, self.progress.as_deref())
            .complete(backend, job)
    }

    /// `None` where there is no GPU to try.
    #[cfg(feature = "gpu")]
    fn on_gpu<T>(
        &self,
        attempt: &impl Fn(Processor<'_>, Backend) -> Result<(T, Report)>,
    ) -> Result<Option<(T, Report)>> {
        let Some(gpu) = self.gpu()? else { return Ok(None) };
        let job = Job::new(&gpu, self.options.time_kernels);
        let (value, report) = attempt(Processor::Gpu(&job), Backend::Gpu(gpu.adapter.clone()))?;
        Ok(Some((value, Report { kernel_times: job.take_times()?, ..report })))
    }

    #[cfg(not(feature = "gpu"))]
    fn on_gpu<T>(
        &self,
        _: &impl Fn(Processor<'_>, Backend) -> Result<(T, Report)>,
    ) -> Result<Option<(T, Report)>> {
        Ok(None)
    }

    /// The kept device, or a new one if there is none yet or it has failed.
    #[cfg(feature = "gpu")]
    pub(super) fn gpu(&self) -> Result<Option<Arc<Gpu>>> {
        let mut state = self.gpu.lock().unwrap_or_else(PoisonError::into_inner);
        match &*state {
            GpuState::Absent => return Ok(None),
            GpuState::Open(gpu) if gpu.check().is_ok() => return Ok(Some(gpu.clone())),
            _ => {}
        }
        let gpu = Gpu::open(Request {
            name: self.options.adapter.as_deref(),
            hardware_only: self.options.device == Device::Auto,
            no_subgroups: self.options.no_subgroups,
        })?;
        let gpu = gpu.map(Arc::new);
        *state = gpu.clone().map_or(GpuState::Absent, GpuState::Open);
        Ok(gpu)
    }
}

pub(super) fn no_gpu() -> Error {
    let message = if cfg!(feature = "gpu") {
        "no GPU was found; install a Vulkan, Metal or Direct3D 12 driver, or use --device cpu"
    } else {
        "this build has no GPU support; turn on the `gpu` feature, or use --device cpu"
    };
    Error::new(ErrorKind::Device, message)
}
