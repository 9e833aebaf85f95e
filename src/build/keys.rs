//! The commands of a project, and the keys that each takes. A key is the flag of that name.

use crate::names::named_enum;

named_enum! {
    /// What a job makes.
    pub enum JobKind as "a command" {
        /// Harmonics.
        Bake = "bake",
        /// A folder of textures.
        Ibl = "ibl",
        /// Directional lights.
        Lights = "lights",
        /// Sampling tables.
        Cdf = "cdf",
        /// Another map.
        Convert = "convert",
        /// A picture.
        Preview = "preview",
    }
}

/// These hold for the whole build, wherever they stand.
pub(super) const DEVICE: &[&str] = &["device", "adapter", "no-subgroups", "threads"];

/// Those of the whole file.
pub(super) const TOP: &[&str] = &["out-dir", "deny-warnings", "job", "map"];

/// Those of a job that no one map can have.
pub(super) const JOB: &[&str] = &["command", "inputs", "exclude"];

/// These change no byte of an output.
pub(super) const HANDLING: &[&str] = &["out-dir", "force", "deny-warnings"];

const READ: &[&str] = &["layout", "color-space", "decode", "layer", "bad-texels", "strict"];
const EDITS: &[&str] = &[
    "extract-sun",
    "suns",
    "sun-near",
    "clamp",
    "clamp-percentile",
    "rotate",
    "sun-azimuth",
    "tint",
    "ground",
    "normalize",
    "exposure",
];
const HARMONICS: &[&str] = &["bands", "dering", "window"];
const NUMBERS: &[&str] = &["for", "axes", "quantity", "condon-shortley"];
const IBL: &[&str] = &[
    "size",
    "roughness-curve",
    "mips",
    "diffuse-size",
    "brdf-size",
    "skybox-size",
    "skybox-blur",
    "texel-format",
    "container",
    "only",
];

/// Pairs that cannot both be set. A map's own key displaces its rival in the job.
pub(super) const RIVALS: &[[&str; 2]] = &[
    ["clamp", "clamp-percentile"],
    ["dering", "window"],
    ["strict", "bad-texels"],
    ["for", "axes"],
    ["for", "quantity"],
    ["for", "condon-shortley"],
];

impl JobKind {
    pub(super) fn keys(self) -> Vec<&'static str> {
        let own: &[&[&str]] = match self {
            Self::Bake => &[HARMONICS, NUMBERS, &["format", "symbol"]],
            Self::Ibl => &[HARMONICS, NUMBERS, IBL],
            Self::Lights => &[&["count", "format", "for", "axes"]],
            Self::Cdf => &[&["size", "for", "axes"]],
            Self::Convert => &[&["to", "size", "vertical", "for", "format", "tone-map"]],
            Self::Preview => &[HARMONICS],
        };
        [&[READ, EDITS, HANDLING], own].concat().concat()
    }
}

/// Those of any command.
pub(super) fn of_maps() -> Vec<&'static str> {
    JobKind::ALL.iter().flat_map(|kind| kind.keys()).collect()
}

/// The way out of a key that is none of the `known`.
pub(super) fn advice(key: &str, known: &[&str]) -> String {
    let takers = JobKind::ALL.iter().filter(|kind| kind.keys().contains(&key));
    let takers = Vec::from_iter(takers.map(|kind| kind.name())).join(", ");
    let spelled = key.trim_start_matches('-').replace('_', "-").to_lowercase();
    match key {
        "output" => "outputs mirror the inputs' tree, so set `out-dir` and `format`".into(),
        "report" | "depfile" | "quiet" | "verbose" => "give such a flag on the command line".into(),
        _ if takers.is_empty() && !JOB.contains(&key) => {
            format!(
                "the nearest key is `{}`",
                nearest(&spelled, known.iter().copied()).unwrap_or_default()
            )
        }
        _ if takers.is_empty() || !known.contains(&"inputs") => "move it into a [[job]]".into(),
        _ => format!("it is a key of {takers}"),
    }
}

pub(super) fn nearest<'a>(text: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |other: &&str| {
        let (text, other) = (&text.to_lowercase(), &other.to_lowercase());
        strsim::normalized_damerau_levenshtein(text, other) + strsim::jaro_winkler(text, other)
    };
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
