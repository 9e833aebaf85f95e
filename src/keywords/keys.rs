//! The kinds of job, and the keys that each takes. A key is the flag of that name.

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

/// In a project these hold for the whole build, wherever they stand.
pub(crate) const DEVICE: &[&str] = &["device", "adapter", "no-subgroups", "threads"];

pub(super) const SWITCHES: &[&str] =
    &["condon-shortley", "dering", "extract-sun", "no-subgroups", "strict", "vertical"];

/// These change no byte of an output.
pub(crate) const HANDLING: &[&str] = &["out-dir", "force", "deny-warnings"];

pub(super) const READ: &[&str] =
    &["layout", "color-space", "decode", "layer", "bad-texels", "strict"];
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
pub(crate) const RIVALS: &[[&str; 2]] = &[
    ["clamp", "clamp-percentile"],
    ["dering", "window"],
    ["strict", "bad-texels"],
    ["for", "axes"],
    ["for", "quantity"],
    ["for", "condon-shortley"],
];

impl JobKind {
    /// All that [`Keywords::from_json`](super::Keywords::from_json) takes for it.
    pub fn keywords(self, spelling: super::Spelling) -> Vec<String> {
        self.own_keys().map(|key| spelling.of(key)).collect()
    }

    pub(super) fn own_keys(self) -> impl Iterator<Item = &'static str> {
        [&self.keys(), DEVICE].concat().into_iter().filter(|key| !HANDLING.contains(key))
    }

    pub(crate) fn keys(self) -> Vec<&'static str> {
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

pub(crate) fn nearest<'a>(text: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |other: &&str| {
        let (text, other) = (&text.to_lowercase(), &other.to_lowercase());
        strsim::normalized_damerau_levenshtein(text, other) + strsim::jaro_winkler(text, other)
    };
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
