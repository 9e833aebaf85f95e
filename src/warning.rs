//! Things a user should hear of that do not fail a job. The library returns them and never prints.

use std::fmt;

use crate::error::Message;
use crate::{Remedy, Setting, Wording};

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// NaN or infinite texels were replaced.
    BadTexels,
    /// A file states something that is not applied, such as Radiance's `EXPOSURE`.
    IgnoredMetadata,
    /// A cube's faces do not meet at their edges.
    Seams,
    /// The GPU failed and the CPU did the work.
    DeviceFallback,
    /// An output's encoding cannot hold all of the light.
    LostLight,
    /// The brightest texels stop at the largest half float, so a sun lacks some of its light.
    Clipped,
    /// The map has no light at all.
    Black,
    /// An option has no effect on this input or this job.
    UnusedOption,
    /// An option gives mips other than those that the chosen engine's shader reads.
    UnfitMips,
    /// An edit needs a sun, and none was found.
    NoSun,
    /// Something in a project names no file, or six inputs look like one cube's faces.
    Inputs,
}

impl WarningKind {
    /// Its name in a [report](crate::write::RunReport), which stays the same from release to release.
    pub fn code(self) -> &'static str {
        match self {
            Self::BadTexels => "bad-texels",
            Self::IgnoredMetadata => "ignored-metadata",
            Self::Seams => "seams",
            Self::DeviceFallback => "device-fallback",
            Self::LostLight => "lost-light",
            Self::Clipped => "clipped",
            Self::Black => "black",
            Self::UnusedOption => "unused-option",
            Self::UnfitMips => "unfit-mips",
            Self::NoSun => "no-sun",
            Self::Inputs => "inputs",
        }
    }
}

/// Something suspect about a job that still gave a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: Message,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, message: impl Into<Message>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What the warning is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// As [`Error::remedies`](crate::Error::remedies).
    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.message.remedies()
    }

    /// As [`Error::worded`](crate::Error::worded).
    pub fn worded(&self, wording: Wording) -> String {
        self.message.worded(wording)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Setting::as_field))
    }
}
