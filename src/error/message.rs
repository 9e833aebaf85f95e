//! A sentence in which settings stay data until a front end words them. They are kept apart from
//! the text, so a file's name is never taken for one.

use super::{Remedy, Setting, Wording};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Message(Vec<Phrase>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Phrase {
    Text(String),
    /// A setting that the sentence is about.
    Mention(Setting),
    Remedy(Remedy),
}

/// Joins format strings, [`Setting`]s, [`Remedy`]s and other messages.
macro_rules! message {
    (@ $done:expr;) => { $done };
    (@ $done:expr; $text:literal $(, $($rest:tt)*)?) => {
        $crate::message!(@ $done.then(format_args!($text)); $($($rest)*)?)
    };
    (@ $done:expr; $part:expr $(, $($rest:tt)*)?) => {
        $crate::message!(@ $done.then($part); $($($rest)*)?)
    };
    ($($parts:tt)*) => { $crate::message!(@ $crate::error::Message::default(); $($parts)*) };
}
pub(crate) use message;

impl Message {
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.0.iter().filter_map(|phrase| match phrase {
            Phrase::Remedy(remedy) => Some(remedy),
            _ => None,
        })
    }

    #[cfg(feature = "build")]
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.0.iter().filter_map(|phrase| match *phrase {
            Phrase::Text(_) => None,
            Phrase::Mention(setting)
            | Phrase::Remedy(Remedy::Set(setting, _) | Remedy::Unset(setting)) => Some(setting),
        })
    }

    pub fn worded(&self, wording: Wording) -> String {
        let word = |phrase: &Phrase| match phrase {
            Phrase::Text(text) => text.clone(),
            Phrase::Mention(setting) | Phrase::Remedy(Remedy::Unset(setting)) => {
                wording(*setting, None)
            }
            Phrase::Remedy(Remedy::Set(setting, values)) => {
                let choices = values.split_last().map(|(last, others)| match others {
                    [] => last.clone(),
                    others => format!("{} or {last}", others.join(", ")),
                });
                wording(*setting, choices.as_deref())
            }
        };
        self.0.iter().map(word).collect()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Phrase::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<std::fmt::Arguments<'_>> for Message {
    fn from(text: std::fmt::Arguments<'_>) -> Self {
        text.to_string().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Phrase::Mention(setting)])
    }
}

impl From<Remedy> for Message {
    fn from(remedy: Remedy) -> Self {
        Self(vec![Phrase::Remedy(remedy)])
    }
}
