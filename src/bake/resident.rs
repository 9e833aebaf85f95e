//! What `benches/projection` times: the kernels alone, on texels that are already on the device.

use std::time::Duration;

use super::Baker;
use super::baker::no_gpu;
use super::run::{Processor, Run};
use super::workload::Workload;
use crate::gpu::kernels::Projector;
use crate::gpu::{Job, batch};
use crate::texels::{Texels, until_settled};
use crate::{Environment, Result, Sh};

impl Baker {
    /// The GPU time of each of `rounds` projections and reductions, and their result.
    /// For this crate's benchmark, and no part of its API.
    #[doc(hidden)]
    pub fn __time_resident_projection(
        &self,
        environment: &Environment<'_>,
        rounds: usize,
    ) -> Result<(Vec<Duration>, Sh)> {
        let gpu = self.gpu()?.ok_or_else(no_gpu)?;
        let job = Job::new(&gpu, true);
        let mapping = &environment.mapping;
        let run = Run::new(environment, Processor::Gpu(&job), Workload::projection(0), None);
        let texels = run.only_layer()?;
        let batches = until_settled(|| batch::keep(&job, texels, mapping))?;
        let projector = Projector::new(&job, texels.format(), mapping, 3);
        job.take_times()?;
        let mut times = Vec::new();
        for _ in 0..rounds {
            job.submit("project and reduce", |encoder| {
                batches.iter().try_for_each(|batch| projector.record(encoder, batch))?;
                projector.record_reduction(encoder)
            })?;
            times.extend(job.take_times()?.into_iter().map(|(_, time)| time));
        }
        Ok((times, Sh::from_f64(&projector.read()?)))
    }
}
