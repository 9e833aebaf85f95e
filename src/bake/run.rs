//! One attempt at a job: the back end it has, and its environment's texels, clean and counted.

use std::sync::Arc;

use super::layer::{Layer, Reading};
use super::workload::Workload;
use super::{Backend, Report};
use crate::kernels::Processor;
use crate::texels::until_settled;
use crate::{Environment, Error, Result, Setting, message};

pub(super) type Progress = dyn Fn(f32) + Send + Sync;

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
        let reading = Reading {
            progress,
            cancellation: processor.cancellation,
            rows_read: Arc::default(),
            rows_to_read,
        };
        let worth_keeping = workload.passes > 1 && count == 1;
        let layer = |index| Layer::new(environment, index, worth_keeping, reading.clone());
        Self { environment, processor, layers: (0..count).map(layer).collect() }
    }

    /// The map of a job that cannot take a cube array.
    pub fn only_layer(&self) -> Result<&Layer<'a>> {
        match self.layers.as_slice() {
            [layer] => Ok(layer),
            layers => {
                let count = layers.len();
                Err(Error::ambiguous(message!(
                    "this array has {count} cubes; choose one with ",
                    Setting::Layer.to(["N"])
                )))
            }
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
