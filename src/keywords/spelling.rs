//! How each language writes a flag's name.

use crate::names::named_enum;
use crate::{Setting, Wording};

named_enum! {
    /// How keywords are written, in a call and in its messages.
    pub enum Spelling as "a spelling" {
        /// `extract-sun`
        Toml = "toml",
        /// `extract_sun`, and `for_`.
        Python = "python",
        /// `extractSun`
        JavaScript = "javascript",
        /// As in TOML, with two dashes in messages.
        Flag = "flag",
    }
}

impl Spelling {
    /// For [`Error::worded`](crate::Error::worded).
    pub fn wording(self) -> Wording {
        match self {
            Self::Toml => |setting, value| Self::Toml.with_value(&setting.flag(), value),
            Self::Python => |setting, value| Self::Python.with_value(&setting.flag(), value),
            Self::JavaScript => |setting, value| match setting {
                // It has no folders, and so no batches.
                Setting::Folder => "a call for each".into(),
                _ => Self::JavaScript.with_value(&setting.flag(), value),
            },
            Self::Flag => |setting, value| Self::Flag.with_value(&setting.flag(), value),
        }
    }

    pub(super) fn of(self, key: &str) -> String {
        match (self, key.split_once('-')) {
            (Self::Python, _) if key == "for" => "for_".into(),
            (Self::Python, _) => key.replace('-', "_"),
            (Self::JavaScript, Some((first, rest))) => {
                format!("{first}{}{}", rest[..1].to_uppercase(), self.of(&rest[1..]))
            }
            _ => key.into(),
        }
    }

    pub(crate) fn with_value(self, key: &str, value: Option<&str>) -> String {
        match (self, value) {
            (Self::Flag, None) => format!("--{key}"),
            (Self::Flag, Some(value)) => format!("--{key} {value}"),
            (_, None) => format!("`{}`", self.of(key)),
            (_, Some(value)) => format!("`{}` = {value}", self.of(key)),
        }
    }
}
