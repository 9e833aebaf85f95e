//! Where to run.

use std::num::NonZeroUsize;
use std::path::Path;

use shbake::{Baker, Device, DeviceOptions};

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

    /// Tells a user who asked for a GPU that a command has no use for one.
    pub fn note_cpu_only(&self, input: &Path, command: &str, console: &Console) {
        if self.device == Device::Gpu || self.adapter.is_some() {
            console.note(input, format!("{command} always runs on the CPU"));
        }
    }

    /// A baker for several jobs at once, which leaves the progress bar to the batch.
    pub fn batch_baker(&self, console: &Console) -> Outcome<Baker> {
        let mut options = DeviceOptions::default();
        options.device = self.device;
        options.adapter.clone_from(&self.adapter);
        options.no_subgroups = self.no_subgroups;
        options.threads = self.threads;
        options.time_kernels = console.is_verbose();
        Ok(Baker::new(&options)?)
    }
}
