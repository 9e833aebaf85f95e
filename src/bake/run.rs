//! One attempt at a job: the back end it has, and its environment's texels, clean and counted.

use std::sync::Arc;

use super::layer::{Layer, Reading};
use super::workload::Workload;
use super::{Backend, Report};
use crate::texels::until_settled;
use crate::{Environment, Error, ErrorKind, Result};

pub(super) type Progress = dyn Fn(f32) + Send + Sync;

#[cfg(feature = "gpu")]
type GpuJob<'a> = crate::gpu::Job<'a>;

#[derive(Clone, Copy)]
pub(super) enum Processor<'a> {
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu(&'a GpuJob<'a>),
    /// Gives the lifetime a use in a build without a GPU.
    #[cfg(not(feature = "gpu"))]
    #[expect(dead_code)]
    Never(&'a std::convert::Infallible),
}

/// Calls a kernel's CPU or GPU twin: `on_processor!(run.processor, project(texels, mapping))`.
/// The GPU's takes its job as a further first argument.
macro_rules! on_processor {
    ($processor:expr, $($kernel:ident)::+($($argument:expr),* $(,)?)) => {
        match $processor {
            #[cfg(feature = "gpu")]
            $crate::bake::run::Processor::Gpu(job) => $crate::gpu::kernels::$($kernel)::+(job, $($argument),*),
            _ => $crate::cpu::$($kernel)::+($($argument),*),
        }
    };
}
pub(super) use on_processor;

pub(super) struct Run<'a> {
    pub environment: &'a Environment<'a>,
    pub processor: Processor<'a>,
    /// One for each probe.
    pub layers: Vec<Layer<'a>>,
}

impl<'a> Run<'a> {
    pub fn new(
        environment: &'a Environment<'a>,
        processor: Processor<'a>,
        workload: Workload,
        progress: Option<&'a Progress>,
    ) -> Self {
        let count = environment.layers.len();
        let rows = u64::from(environment.mapping.height) * count as u64;
        let rows_to_read = rows * u64::from(workload.passes);
        let reading = Reading { progress, rows_read: Arc::default(), rows_to_read };
        let worth_keeping = workload.passes > 1 && count == 1;
        let layer = |index| Layer::new(environment, index, worth_keeping, reading.clone());
        Self { environment, processor, layers: (0..count).map(layer).collect() }
    }

    /// The map of a job that cannot take a cube array.
    pub fn only_layer(&self) -> Result<&Layer<'a>> {
        match self.layers.as_slice() {
            [layer] => Ok(layer),
            layers => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("this array has {} cubes; choose one with --layer N", layers.len()),
            )),
        }
    }

    /// Does a job, as often as its texels ask to be read again, and reports on it.
    pub fn complete<T>(
        self,
        backend: Backend,
        job: impl Fn(&Self) -> Result<T>,
    ) -> Result<(T, Report)> {
        let value = until_settled(|| job(&self))?;
        let mut warnings = self.environment.all_warnings();
        warnings.extend(self.layers.iter().flat_map(Layer::warnings));
        let notes = self.environment.all_notes();
        Ok((value, Report { warnings, notes, backend, kernel_times: Vec::new() }))
    }
}
