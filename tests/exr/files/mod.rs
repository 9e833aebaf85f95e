//! Writing files with the `exr` crate, and baking them.

use std::path::Path;
use std::process::{Command, Output};

use exr::prelude::*;
use tempfile::NamedTempFile;

pub type Flat = Layer<AnyChannels<FlatSamples>>;

/// Half channels in ZIP scan lines. `value` takes a channel's number, a column and a row.
pub fn layer(
    (width, height): (usize, usize),
    names: &[&str],
    mut value: impl FnMut(usize, usize, usize) -> f32,
) -> Flat {
    let channels = names.iter().enumerate().map(|(number, name)| {
        let values =
            (0..width * height).map(|i| f16::from_f32(value(number, i % width, i / width)));
        AnyChannel::new(*name, FlatSamples::F16(values.collect()))
    });
    let channels = AnyChannels::sort(channels.collect());
    Layer::new((width, height), LayerAttributes::default(), Encoding::SMALL_LOSSLESS, channels)
}

pub fn save(image: &Image<Flat>) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(".exr").unwrap();
    image.write().non_parallel().to_file(&file).unwrap();
    file
}

pub fn shbake(file: &(impl AsRef<Path> + ?Sized), flags: &[&str]) -> Command {
    let mut command = Command::new(crate::support::command::binary());
    command.arg(file.as_ref()).args(["--format=json", "--device=cpu"]).args(flags);
    command
}

/// The coefficients that a command prints.
pub fn coefficients(command: &mut Command) -> Vec<[f64; 3]> {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    let json: serde_json::Value = serde_json::from_slice(&stdout).unwrap();
    serde_json::from_value(json["coefficients"].clone()).unwrap()
}

/// The message of a command that must fail and print no result.
pub fn refusal(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr).into_owned();
    assert_eq!((status.code(), stdout.len()), (Some(1), 0), "{command:?}: {message}");
    message
}

/// Within a share of the largest channel of the first coefficient.
pub fn assert_close(actual: &[[f64; 3]], expected: &[[f64; 3]], tolerance: f64) {
    let allowed = tolerance * expected[0].into_iter().fold(0.0, f64::max);
    for (a, b) in actual.as_flattened().iter().zip(expected.as_flattened()) {
        assert!((a - b).abs() <= allowed, "{actual:?} is not {expected:?}");
    }
}
