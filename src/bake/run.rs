//! One attempt at a job: the back end it has, and its environment's texels, clean and counted.

use std::sync::Mutex;

use super::Report;
use super::layer::Layer;
use super::workload::Workload;
use crate::kernels::Processor;
use crate::kernels::resample::Plans;
use crate::locks::lock;
use crate::texels::until_settled;
use crate::{Environment, Error, Result, Setting, Warning, message};

pub(super) struct Run<'a> {
    pub environment: &'a Environment<'a>,
    pub processor: Processor<'a>,
    pub plans: &'a Plans,
    /// One for each probe.
    pub layers: Vec<Layer<'a>>,
    warnings: Mutex<Vec<Warning>>,
}

impl<'a> Run<'a> {
    pub fn new(
        environment: &'a Environment<'a>,
        processor: Processor<'a>,
        plans: &'a Plans,
        workload: Workload,
    ) -> Self {
        let count = environment.layers.len();
        let spare_bytes = if count == 1 { workload.spare_bytes() } else { 0 };
        // Resampling needs the whole map on a GPU anyway.
        let is_resident = count == 1 && workload.making > 0;
        let layer = |index| Layer::new(environment, index, spare_bytes, is_resident, processor);
        let layers = (0..count).map(layer).collect();
        Self { environment, processor, plans, layers, warnings: Mutex::default() }
    }

    /// Each is given once, however many probes and attempts it is true of.
    pub fn warn(&self, warnings: Vec<Warning>) {
        let mut known = lock(&self.warnings);
        for warning in warnings {
            if !known.contains(&warning) {
                known.push(warning);
            }
        }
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
    pub fn complete<T>(self, job: impl Fn(&Self) -> Result<T>) -> Result<(T, Report)> {
        let value = until_settled(|| job(&self))?;
        let mut warnings = self.environment.all_warnings();
        warnings.extend(self.layers.iter().flat_map(Layer::warnings));
        warnings.append(&mut lock(&self.warnings));
        let notes = self.environment.all_notes();
        Ok((value, Report { warnings, notes, ..Report::of_cpu() }))
    }
}
