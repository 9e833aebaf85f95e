//! One attempt at a job: the back end it has, and its environment's texels, clean and counted.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::workload::Workload;
use crate::measure::Meter;
use crate::texels::{BadTexels, Clean, Kept, SampleFormat, Sink, Texels};
use crate::{Environment, Error, ErrorKind, Result, Warning, WarningKind};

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

/// A probe's clean texels. Streaming them moves the job's progress on.
pub(super) struct Layer<'a> {
    clean: Kept<Clean<'a>>,
    progress: Option<&'a Progress>,
    rows_read: Arc<AtomicU64>,
    rows_to_read: u64,
}

impl<'a> Run<'a> {
    pub fn new(
        environment: &'a Environment<'a>,
        processor: Processor<'a>,
        workload: Workload,
        progress: Option<&'a Progress>,
    ) -> Self {
        let rows_read = Arc::default();
        let rows = u64::from(environment.mapping.height) * environment.layers.len() as u64;
        let worth_keeping = workload.passes > 1 && environment.layers.len() == 1;
        let layers = environment.layers.iter().map(|stored| Layer {
            clean: Kept::new(Clean::new(stored.as_ref(), environment.mapping), worth_keeping),
            progress,
            rows_read: Arc::clone(&rows_read),
            rows_to_read: rows * u64::from(workload.passes),
        });
        Self { environment, processor, layers: layers.collect() }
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

    pub fn meter(&self) -> Meter {
        Meter::new(self.environment.mapping, self.environment.to_rec709)
    }

    /// The warnings that reading gave, or the error of `--strict`.
    pub fn finish(self) -> Result<Vec<Warning>> {
        let mut warnings = self.environment.all_warnings();
        for (index, layer) in self.layers.iter().enumerate() {
            let Some(mut found) = describe(layer.bad_texels(), self.environment) else { continue };
            if self.layers.len() > 1 {
                found += &format!(" of layer {index}");
            }
            if self.environment.strict {
                return Err(Error::new(
                    ErrorKind::NotFinite,
                    format!("{found}; repair the map, or drop --strict"),
                ));
            }
            let message = format!("{found}; NaN and -Inf count as 0, and +Inf as 65504");
            warnings.push(Warning::new(WarningKind::BadTexels, message));
        }
        Ok(warnings)
    }
}

fn describe(bad: BadTexels, environment: &Environment<'_>) -> Option<String> {
    let (y, x) = bad.first?;
    let position = environment.describe_texel(x, y);
    Some(format!("{} NaN and {} infinite texels, the first at {position}", bad.nan, bad.infinite))
}

impl Layer<'_> {
    /// What the last whole stream replaced.
    pub fn bad_texels(&self) -> BadTexels {
        self.clean.source.bad_texels()
    }
}

impl Texels for Layer<'_> {
    fn size(&self) -> (u32, u32) {
        self.clean.size()
    }

    fn format(&self) -> SampleFormat {
        self.clean.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let Some(progress) = self.progress else { return self.clean.stream(sink) };
        self.clean.stream(&|band| {
            sink(band)?;
            let rows = u64::from(band.rows);
            let read = self.rows_read.fetch_add(rows, Ordering::Relaxed) + rows;
            progress((read as f32 / self.rows_to_read as f32).min(1.0));
            Ok(())
        })
    }
}
