//! Where to run.

use std::num::NonZeroUsize;
use std::path::Path;

use shbake::{Backend, Baker, Device, DeviceOptions, Report};

use super::one_of;
use crate::cli::console::Console;
use crate::cli::failure::Outcome;

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceFlags {
    /// auto takes a hardware GPU for the jobs where that pays; cpu gives the same bytes everywhere
    #[arg(long, env = "SHBAKE_DEVICE", default_value = "auto", value_parser = one_of(Device::ALL, Device::name))]
    device: Device,

    /// Use the GPU with this in its name (see `shbake devices`)
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,

    /// Reduce through shared memory even where the GPU has subgroups
    #[arg(long)]
    no_subgroups: bool,

    /// Threads for decoding and for the CPU's kernels [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl DeviceFlags {
    /// A baker whose jobs move the progress bar.
    pub fn baker(&self, console: &Console) -> Outcome<Baker> {
        let bar = console.clone();
        Ok(self.batch_baker(console)?.on_progress(move |fraction| bar.show_progress(fraction, "")))
    }

    /// Passes on a job's report, and warns of flags for a GPU that did not run it.
    pub fn report(&self, input: &Path, report: &Report, console: &Console) {
        console.report(input, report);
        if matches!(report.backend, Backend::Cpu { .. }) {
            self.warn_of_gpu_flags("this job runs on the CPU", console);
        }
    }

    pub fn warn_of_gpu_flags(&self, reason: &str, console: &Console) {
        // What the environment sets is meant for whichever jobs can use it.
        let is_typed = std::env::var("SHBAKE_DEVICE").as_deref() != Ok(self.device.name());
        let flags = [
            ("--device gpu", self.device == Device::Gpu && is_typed),
            ("--adapter", self.adapter.is_some()),
            ("--no-subgroups", self.no_subgroups),
        ];
        flags.into_iter().filter(|flag| flag.1).for_each(|(flag, _)| console.unused(flag, reason));
    }

    /// For a job that has no texels to work on.
    pub fn warn_of_all(&self, reason: &str, console: &Console) {
        self.warn_of_gpu_flags(reason, console);
        if self.threads.is_some() {
            console.unused("--threads", reason);
        }
    }

    /// A baker for several jobs at once, which leaves the progress bar to the batch.
    pub fn batch_baker(&self, console: &Console) -> Outcome<Baker> {
        Ok(Baker::new(&self.options(console))?)
    }

    pub fn options(&self, console: &Console) -> DeviceOptions {
        let mut options = DeviceOptions::default();
        options.device = self.device;
        options.adapter.clone_from(&self.adapter);
        options.no_subgroups = self.no_subgroups;
        options.threads = self.threads;
        options.time_kernels = console.is_verbose();
        options
    }
}
