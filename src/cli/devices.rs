//! `shbake devices`.

use serde_json::json;
use shbake::write::Output;
use shbake::{Adapter, DeviceOptions};

use super::failure::Outcome;
use super::flags::ReportFormat;

#[derive(clap::Args)]
pub struct DevicesArgs {
    /// Show the paths that --no-subgroups would take
    #[arg(long)]
    no_subgroups: bool,

    /// The syntax to write
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

pub fn run(args: &DevicesArgs) -> Outcome {
    let mut options = DeviceOptions::default();
    options.no_subgroups = args.no_subgroups;
    let adapters = options.adapters();
    let text = match args.format {
        ReportFormat::Table => {
            let gpus = adapters.iter().map(|adapter| format!("gpu  {adapter}\n"));
            gpus.chain(["cpu  always there, and needs no driver\n".to_owned()]).collect()
        }
        ReportFormat::Json => {
            let describe = |adapter: &Adapter| {
                json!({
                    "name": adapter.name,
                    "api": adapter.api,
                    "software": adapter.software,
                    "reduction": if adapter.subgroup_size.is_some() { "subgroups" } else { "shared-memory" },
                    "subgroup_size": adapter.subgroup_size,
                })
            };
            format!(
                "{:#}\n",
                json!({"version": 1, "adapters": adapters.iter().map(describe).collect::<Vec<_>>()})
            )
        }
    };
    Ok(Output::stdout().write(text.as_bytes())?)
}
