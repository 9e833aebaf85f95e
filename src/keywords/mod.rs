//! A job's options by the names of its flags, as a project and the bindings give them.
//!
//! ```
//! use shbake::keywords::{JobKind, Keywords, Spelling};
//! use shbake::{Baker, Environment};
//!
//! let given = r#"{"extractSun": true, "rotate": 90}"#;
//! let keywords = Keywords::from_json(JobKind::Bake, given, Spelling::JavaScript)?;
//! let sky = Environment::open("assets/sun_and_sky.exr", &keywords.read_options()?)?;
//! assert!(keywords.bake(&Baker::default(), &sky)?.lighting.probes[0].sun.is_some());
//! # Ok::<(), shbake::Error>(())
//! ```

pub(crate) mod keys;
mod options;
mod spelling;
mod values;

use serde_json::{Map, Value};

pub use self::keys::JobKind;
pub use self::spelling::Spelling;
pub(crate) use self::values::KeyValue;
pub use self::values::Keywords;
#[cfg(feature = "build")]
pub(crate) use self::values::wrong_at;
use crate::preview::PreviewOptions;
use crate::{Baked, Baker, Environment, Error, Lighting, Report, Result, Warning};

impl Keywords {
    /// From an object of numbers, texts, lists and switches. `null` and `false` are the defaults.
    pub fn from_json(kind: JobKind, json: &str, spelling: Spelling) -> Result<Self> {
        let given: Map<String, Value> = serde_json::from_str(json)
            .map_err(|_| Error::invalid("the keywords are not JSON; give only finite numbers"))?;
        let mut keywords = Self { spelling: Some(spelling), ..Self::default() };
        for (name, value) in given {
            let Some(key) = kind.own_keys().find(|key| spelling.of(key) == name) else {
                let nearest = keys::nearest(&name, kind.own_keys()).unwrap_or_default();
                let nearest = keywords.name_of(nearest);
                let cause =
                    format!("`{name}` is not a keyword of {kind}; the nearest is {nearest}");
                return Err(Error::invalid(cause));
            };
            let text = |value: &Value| match value {
                Value::String(text) => Some(text.clone()),
                // A language may have no whole numbers apart from its floats.
                value => value.as_f64().map(|number| number.to_string()),
            };
            let value = match value {
                Value::Null => continue,
                Value::Bool(is_on) => Some(KeyValue::Switch(is_on)),
                Value::Array(items) => {
                    items.iter().map(text).collect::<Option<_>>().map(KeyValue::List)
                }
                other => text(&other).map(KeyValue::Text),
            };
            let wrong = || keywords.wrong(key, "give text, a number, true, false or a flat list");
            let value = value.ok_or_else(wrong)?;
            keywords.values.insert(key.into(), (0, value));
        }
        keywords.refuse_rivals().map(|()| keywords)
    }

    /// Whether the flag of this name takes no value.
    pub fn is_switch(flag: &str) -> bool {
        keys::SWITCHES.contains(&flag)
    }

    /// Bakes a map, and then applies a window or deringing.
    pub fn bake(&self, baker: &Baker, map: &Environment<'_>) -> Result<Baked> {
        let (light, adjustments) = (self.light()?, self.adjustments()?);
        light.check()?;
        adjustments.check(light.bands)?;
        self.exports()?.iter().try_for_each(|export| export.check(light.bands))?;
        let mut baked = baker.bake(map, &light)?;
        adjustments.apply(&mut baked.lighting).map(|_| baked)
    }

    /// The same for the bytes of a `.sh9` file or its JSON.
    pub fn restore(&self, stored: &[u8]) -> Result<(Lighting, Vec<Warning>)> {
        if let Some(key) = keys::READ.iter().find(|key| self.is_set(key)) {
            let cause = "works on texels, and a .sh9 file has none; give the map itself";
            return Err(Error::invalid(format!("{} {cause}", self.name_of(key))));
        }
        let mut lighting = Lighting::from_sh9(stored)?;
        self.count("bands")?.map_or(Ok(()), |bands| lighting.truncate_bands(bands))?;
        let warnings = self.light()?.edits.apply_to_lighting(&mut lighting)?;
        self.adjustments()?.apply(&mut lighting).map(|_| (lighting, warnings))
    }

    /// A bake's [picture](Baker::preview), as a PNG.
    pub fn preview(
        &self,
        baker: &Baker,
        map: &Environment<'_>,
        title: &str,
    ) -> Result<(Vec<u8>, Report)> {
        let Baked { lighting, report, .. } = self.bake(baker, map)?;
        let wording = self.spelling.unwrap_or(Spelling::Toml).wording();
        let options = PreviewOptions { title: title.into(), edits: self.light()?.edits, wording };
        Ok((baker.preview(&lighting, Some(map), &options)?, report))
    }
}
