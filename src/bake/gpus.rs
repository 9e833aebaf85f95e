//! The device that a baker and its clones keep between jobs.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::{Device, DeviceOptions};
use crate::Result;
use crate::gpu::primitives::Context;
use crate::gpu::{self, AdapterRequest, Workshop};
use crate::locks::lock;

#[derive(Default)]
pub(super) struct KeptGpu {
    /// The caller's, in place of one that is opened here.
    given: Option<Context>,
    /// `Some(None)` where the machine has proved to have none.
    workshop: Mutex<Option<Option<Arc<Workshop>>>>,
}

impl KeptGpu {
    pub fn on(context: &Context) -> Self {
        Self { given: Some(context.clone()), ..Self::default() }
    }

    /// The kept workshop, or a new one if there is none yet or it has failed.
    pub fn get(&self, options: &DeviceOptions) -> Result<Option<Arc<Workshop>>> {
        let mut kept = lock(&self.workshop);
        kept.take_if(|found| {
            found.as_ref().is_some_and(|workshop| workshop.has_failed.load(Ordering::Relaxed))
        });
        if let Some(found) = &*kept {
            return Ok(found.clone());
        }
        let workshop = match &self.given {
            Some(context) => Some(Workshop::new(context)?),
            None => gpu::open(AdapterRequest {
                name: options.adapter.as_deref(),
                only_fast: options.device == Device::Auto,
                no_subgroups: options.no_subgroups,
            })?,
        };
        Ok(kept.insert(workshop.map(Arc::new)).clone())
    }
}
