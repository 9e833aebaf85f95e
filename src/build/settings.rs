//! The keys of one table of a project, each with its line, as the text that the flag would take.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use toml::de::DeValue;

use super::keys::{HANDLING, RIVALS};
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum KeyValue {
    Switch(bool),
    Text(String),
    List(Vec<String>),
}

impl KeyValue {
    /// `None` for what no flag takes, such as a table or a date.
    pub fn new(value: &DeValue<'_>) -> Option<Self> {
        let text = |value: &DeValue<'_>| match value {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Integer(n) => {
                Some(i64::from_str_radix(n.as_str(), n.radix()).ok()?.to_string())
            }
            DeValue::Float(number) => Some(number.as_str().parse::<f64>().ok()?.to_string()),
            _ => None,
        };
        match value {
            DeValue::Boolean(is_on) => Some(Self::Switch(*is_on)),
            DeValue::Array(items) => {
                items.iter().map(|item| text(item.get_ref())).collect::<Option<_>>().map(Self::List)
            }
            other => text(other).map(Self::Text),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Settings(pub BTreeMap<String, (usize, KeyValue)>);

pub(super) fn wrong_at(line: usize, cause: impl Display) -> Error {
    Error::invalid(format!("line {line}: {cause}"))
}

impl Settings {
    /// An error in a key that is there.
    pub fn wrong(&self, key: &str, cause: impl Display) -> Error {
        wrong_at(self.line_of(key).unwrap_or_default(), format_args!("`{key}`: {cause}"))
    }

    pub fn line_of(&self, key: &str) -> Option<usize> {
        self.0.get(key).map(|&(line, _)| line)
    }

    pub fn value(&self, key: &str) -> Option<&KeyValue> {
        self.0.get(key).map(|(_, value)| value)
    }

    fn is_set(&self, key: &str) -> bool {
        self.value(key).is_some_and(|value| *value != KeyValue::Switch(false))
    }

    pub fn refuse_rivals(&self) -> Result<()> {
        match RIVALS.iter().find(|pair| pair.iter().all(|key| self.is_set(key))) {
            Some([one, other]) => {
                Err(self.wrong(other, format_args!("it cannot go with `{one}`; keep one")))
            }
            None => Ok(()),
        }
    }

    /// With those of a map's own keys that are among `taken`.
    pub fn overridden(&self, own: &Self, taken: &[&str]) -> Self {
        let own = own.0.iter().filter(|(key, _)| taken.contains(&key.as_str()));
        let own = Self(own.map(|(key, value)| (key.clone(), value.clone())).collect());
        let mut merged = self.clone();
        for [key, rival] in RIVALS.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            if own.is_set(key) {
                merged.0.remove(rival);
            }
        }
        merged.0.extend(own.0);
        merged
    }

    /// All that bears on the outputs, whatever the order and the spelling in the file.
    pub fn canonical(&self) -> String {
        let keys =
            self.0.keys().filter(|key| self.is_set(key) && !HANDLING.contains(&key.as_str()));
        keys.map(|key| format!("{key}={:?};", self.text(key).ok().flatten())).collect()
    }

    pub fn switch(&self, key: &str) -> Result<bool> {
        match self.value(key) {
            None => Ok(false),
            Some(&KeyValue::Switch(is_on)) => Ok(is_on),
            _ => Err(self.wrong(key, "give true or false, without quotes")),
        }
    }

    /// With `false`, a map does without a key of its job.
    pub fn texts(&self, key: &str) -> Result<Option<Vec<String>>> {
        match self.value(key) {
            None | Some(KeyValue::Switch(false)) => Ok(None),
            Some(KeyValue::Text(text)) => Ok(Some(vec![text.clone()])),
            Some(KeyValue::List(items)) if !items.is_empty() => Ok(Some(items.clone())),
            _ => Err(self.wrong(key, "give it a value")),
        }
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        Ok(self.texts(key)?.map(|items| items.join(",")))
    }

    pub fn parsed<T: FromStr<Err = Error>>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: String| text.parse().map_err(|error| self.wrong(key, error));
        self.text(key)?.map(parse).transpose()
    }

    /// From a list, or from text with commas.
    pub fn list<T: FromStr<Err = Error>>(&self, key: &str) -> Result<Option<Vec<T>>> {
        let parse = |item: &str| item.trim().parse().map_err(|error| self.wrong(key, error));
        self.text(key)?.map(|text| text.split(',').map(parse).collect()).transpose()
    }

    pub fn count<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let parse =
            |text: String| text.parse().map_err(|_| self.wrong(key, "give a whole number above 0"));
        self.text(key)?.map(parse).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f32>> {
        Ok(self.numbers(key, None)?.map(|[number]| number))
    }

    /// `from_one` makes all of them, where the key may have a single number.
    pub fn numbers<const N: usize>(
        &self,
        key: &str,
        from_one: Option<fn(f32) -> [f32; N]>,
    ) -> Result<Option<[f32; N]>> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let numbers: Option<Vec<f32>> =
            text.split(',').map(|part| part.trim().parse().ok()).collect();
        let numbers = numbers.and_then(|numbers| match (&numbers[..], from_one) {
            (&[one], Some(from_one)) => Some(from_one(one)),
            _ => numbers.try_into().ok(),
        });
        let wanted = match (N, from_one) {
            (1, _) => "a number".into(),
            (_, None) => format!("a list of {N} numbers"),
            _ => format!("a number or a list of {N}"),
        };
        let wrong = || self.wrong(key, format_args!("give {wanted}, with a point for decimals"));
        numbers.map(Some).ok_or_else(wrong)
    }
}
