//! A table of a project as keywords, and a map's own keys over those of its job.

use toml::de::DeValue;

use crate::keywords::keys::{HANDLING, RIVALS};
use crate::keywords::{KeyValue, Keywords};

impl KeyValue {
    /// `None` for what no flag takes, such as a table or a date.
    pub(super) fn new(value: &DeValue<'_>) -> Option<Self> {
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

impl Keywords {
    /// With those of a map's own keys that are among `taken`.
    pub(super) fn overridden(&self, own: &Self, taken: &[&str]) -> Self {
        let own = own.values.iter().filter(|(key, _)| taken.contains(&key.as_str()));
        let own = Self {
            values: own.map(|(key, value)| (key.clone(), value.clone())).collect(),
            spelling: None,
        };
        let mut merged = self.clone();
        for [key, rival] in RIVALS.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            if own.is_set(key) {
                merged.values.remove(rival);
            }
        }
        merged.values.extend(own.values);
        merged
    }

    /// All that bears on the outputs, whatever the order and the spelling in the file.
    pub(super) fn canonical(&self) -> String {
        let keys =
            self.values.keys().filter(|key| self.is_set(key) && !HANDLING.contains(&key.as_str()));
        keys.map(|key| format!("{key}={:?};", self.text(key).ok().flatten())).collect()
    }
}
