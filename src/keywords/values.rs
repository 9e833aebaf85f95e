//! Keys, each with the text that its flag would take.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use super::Spelling;
use super::keys::RIVALS;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum KeyValue {
    Switch(bool),
    Text(String),
    List(Vec<String>),
}

/// A job's options, named as its flags are.
#[derive(Clone, Debug, Default)]
pub struct Keywords {
    /// Each with its line in a project, and otherwise with 0.
    pub(crate) values: BTreeMap<String, (usize, KeyValue)>,
    pub(crate) spelling: Option<Spelling>,
}

pub(crate) fn wrong_at(line: usize, cause: impl Display) -> Error {
    Error::invalid(if line == 0 { cause.to_string() } else { format!("line {line}: {cause}") })
}

impl Keywords {
    /// An error in a key that is there.
    pub(crate) fn wrong(&self, key: &str, cause: impl Display) -> Error {
        wrong_at(
            self.line_of(key).unwrap_or_default(),
            format_args!("{}: {cause}", self.name_of(key)),
        )
    }

    pub(crate) fn name_of(&self, key: &str) -> String {
        self.spelling.unwrap_or(Spelling::Toml).with_value(key, None)
    }

    pub(crate) fn line_of(&self, key: &str) -> Option<usize> {
        self.values.get(key).map(|&(line, _)| line)
    }

    pub(crate) fn value(&self, key: &str) -> Option<&KeyValue> {
        self.values.get(key).map(|(_, value)| value)
    }

    pub(crate) fn is_set(&self, key: &str) -> bool {
        self.value(key).is_some_and(|value| *value != KeyValue::Switch(false))
    }

    pub(crate) fn refuse_rivals(&self) -> Result<()> {
        match RIVALS.iter().find(|pair| pair.iter().all(|key| self.is_set(key))) {
            Some([one, other]) => Err(self
                .wrong(other, format_args!("it cannot go with {}; keep one", self.name_of(one)))),
            None => Ok(()),
        }
    }

    pub(crate) fn switch(&self, key: &str) -> Result<bool> {
        match self.value(key) {
            None => Ok(false),
            Some(&KeyValue::Switch(is_on)) => Ok(is_on),
            _ => Err(self.wrong(key, "give true or false, without quotes")),
        }
    }

    /// With `false`, a map does without a key of its job.
    pub(crate) fn texts(&self, key: &str) -> Result<Option<Vec<String>>> {
        match self.value(key) {
            None | Some(KeyValue::Switch(false)) => Ok(None),
            Some(KeyValue::Text(text)) => Ok(Some(vec![text.clone()])),
            Some(KeyValue::List(items)) if !items.is_empty() => Ok(Some(items.clone())),
            _ => Err(self.wrong(key, "give it a value")),
        }
    }

    pub(crate) fn text(&self, key: &str) -> Result<Option<String>> {
        Ok(self.texts(key)?.map(|items| items.join(",")))
    }

    pub(crate) fn parsed<T: FromStr<Err = Error>>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: String| text.parse().map_err(|error| self.wrong(key, error));
        self.text(key)?.map(parse).transpose()
    }

    /// From a list, or from text with commas.
    pub(crate) fn list<T: FromStr<Err = Error>>(&self, key: &str) -> Result<Option<Vec<T>>> {
        let parse = |item: &str| item.trim().parse().map_err(|error| self.wrong(key, error));
        self.text(key)?.map(|text| text.split(',').map(parse).collect()).transpose()
    }

    pub(crate) fn count<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let parse =
            |text: String| text.parse().map_err(|_| self.wrong(key, "give a whole number above 0"));
        self.text(key)?.map(parse).transpose()
    }

    pub(crate) fn number(&self, key: &str) -> Result<Option<f32>> {
        Ok(self.numbers(key, None)?.map(|[number]| number))
    }

    /// `from_one` makes all of them, where the key may have a single number.
    pub(crate) fn numbers<const N: usize>(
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
