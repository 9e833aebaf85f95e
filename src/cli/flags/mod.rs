//! The groups of flags that commands share. Each turns into the library's options in one step.

mod device;
mod edits;
mod light;
mod numbers;
mod read;

pub use device::DeviceFlags;
pub use edits::{EditFlags, note_clamp, note_suns};
pub use light::LightFlags;
pub use numbers::{AxesFlags, NumberFlags};
pub use read::ReadFlags;

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use shbake::Setting;

/// How the library's messages name a setting here.
pub fn as_flag(setting: Setting, value: Option<&str>) -> String {
    let name = setting.flag();
    value.map_or(format!("--{name}"), |value| format!("--{name} {value}"))
}

/// Parses one of the library's named values, and lists them in help and completions.
pub fn one_of<T>(
    all: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = shbake::Error> + Copy + Send + Sync + 'static,
{
    let names = all.iter().map(|&value| match name(value) {
        "panorama" => PossibleValue::new("panorama").aliases(["equirect", "latlong"]),
        other => PossibleValue::new(other),
    });
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

/// The syntax of a command that reports rather than bakes.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    #[default]
    Table,
    Json,
}
