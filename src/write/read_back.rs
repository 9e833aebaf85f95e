//! Reads a `.sh9` file or the JSON export back, and undoes its convention.

use std::collections::HashMap;
use std::slice;

use glam::Vec3;
use serde::Deserialize;
use serde_json::Value;

use super::json::VERSION;
use super::sh9::MAGIC;
use super::stored::{StoredProbe, StoredShape};
use super::{Axes, Convention, Engine, Quantity};
use crate::lighting::cells_of;
use crate::sh::MAX_BANDS;
use crate::sh::rotate::Rotation;
use crate::{Error, ErrorKind, Light, Lighting, Probe, Result, Sh};

const ROW_BYTES: usize = 12;

impl Lighting {
    /// Whether a file that starts with these bytes is a `.sh9` file. Four bytes are enough.
    pub fn is_sh9(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    /// Whether a file that starts with these bytes is for [`Self::from_sh9`]: a `.sh9` file, or JSON.
    pub fn is_stored(start: &[u8]) -> bool {
        let start = &start[..start.len().min(512)];
        Self::is_sh9(start) || encoding_rs::UTF_8.decode(start).0.trim_start().starts_with('{')
    }

    /// Reads a `.sh9` file or shbake's JSON, and undoes the convention that it was exported in.
    ///
    /// ```
    /// use shbake::write::{Engine, Export, Format};
    /// use shbake::{Layout, Lighting, Sh, Shape};
    ///
    /// let lamp = Sh::directional_light([1.0, 0.0, 0.0], [1.0, 1.0, 1.0], 3)?;
    /// let lighting = Lighting::new(lamp, Shape::new(Layout::Panorama, 1024, 512));
    /// let file = Export::new(Format::Sh9).convention(Engine::Godot).to_bytes(&lighting)?;
    /// let stored = Lighting::from_sh9(&file)?;
    /// assert!(stored.probes[0].sh.irradiance([1.0, 0.0, 0.0]).x > 1.0);
    /// # Ok::<(), shbake::Error>(())
    /// ```
    pub fn from_sh9(bytes: &[u8]) -> Result<Self> {
        Ok(Self::from_sh9_with_convention(bytes)?.0)
    }

    /// The same, and the convention that was undone.
    pub fn from_sh9_with_convention(bytes: &[u8]) -> Result<(Self, Convention)> {
        let File { bands, rows, trailer } = if Self::is_stored(bytes) && !Self::is_sh9(bytes) {
            File::from_json(bytes)?
        } else {
            File::split(bytes)?
        };
        let (axes, convention) = trailer.convention(bands)?;
        let (count, values) = (rows.len() / (bands * bands), convention.values());
        if trailer.grid.is_some_and(|grid| cells_of(grid) != count as u128) {
            return Err(Error::corrupt("the trailer's grid does not fit the header's probes"));
        }
        let extras = trailer.probes(count)?;
        let mut rotations = HashMap::new();

        let probe = |(rows, listed): (&[Vec3], &ListedProbe)| {
            let (axes, extra) =
                (listed.axes.as_deref().map_or(Ok(axes), parse_axes)?, &listed.light);
            let source =
                listed.source.as_ref().map(StoredShape::shape).transpose().map_err(too_new)?;
            let rotation = rotations
                .entry(axes)
                .or_insert_with(|| Rotation::new(axes.inverse().matrix(), bands));
            let rows = Vec::from_iter(rows.iter().map(|row| row.as_dvec3()));
            let sh = Sh::from_f64(&rotation.apply(&values.decode(&rows)));
            let suns = extra.suns(axes);
            if !sh.is_finite() || !suns.iter().all(Light::is_finite) {
                return Err(Error::corrupt("the file holds numbers that are not finite"));
            }
            Ok(Probe { edits: extra.edits(), source, ..Probe::new(sh) }.with_suns(suns))
        };
        let lighting = Self {
            source: trailer.source.shape().map_err(too_new)?,
            probes: rows.chunks(bands * bands).zip(&extras).map(probe).collect::<Result<_>>()?,
            sun_extracted: extras.iter().any(|extra| extra.light.sun.is_some()),
            grid: trailer.grid,
        };
        Ok((lighting, convention))
    }
}

fn row(bytes: &[u8; ROW_BYTES]) -> Vec3 {
    let (channels, _) = bytes.as_chunks();
    Vec3::from([0, 1, 2].map(|channel| f32::from_le_bytes(channels[channel])))
}

struct File {
    bands: usize,
    rows: Vec<Vec3>,
    trailer: Trailer,
}

impl File {
    /// The JSON export is a trailer that holds the coefficients too.
    fn from_json(bytes: &[u8]) -> Result<Self> {
        let damaged = |error| Error::damaged("the JSON is damaged", error);
        let document: Value = encoding_rs::UTF_8.decode(bytes).0.parse().map_err(damaged)?;
        let probes = document["probes"].as_array().map_or(slice::from_ref(&document), |all| all);
        if !probes.first().is_some_and(|probe| probe["coefficients"].is_array()) {
            let message = "this JSON holds no coefficients from shbake; give the map, or the JSON of its bake. If it is a server's error, download the file again";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        if document["version"] != VERSION {
            return Err(too_new(format_args!("it has version {}", document["version"])));
        }
        let (trailer, mut rows) = (Trailer::deserialize(&document).map_err(damaged)?, Vec::new());
        let bands = trailer.bands;
        for probe in probes {
            let own = Vec::<[f32; 3]>::deserialize(&probe["coefficients"]).map_err(damaged)?;
            if !(1..=MAX_BANDS).contains(&bands) || own.len() != bands * bands {
                let count = own.len();
                return Err(Error::corrupt(format!("{count} coefficients are not {bands} bands")));
            }
            rows.extend(own.into_iter().map(Vec3::from));
        }
        Ok(Self { bands, rows, trailer })
    }

    fn split(bytes: &[u8]) -> Result<Self> {
        if !Lighting::is_sh9(bytes) && !MAGIC.starts_with(bytes) {
            return Err(Error::new(ErrorKind::Unsupported, "not a .sh9 file; bake one first"));
        }
        let (header, body) = bytes.split_first_chunk::<16>().ok_or_else(Error::truncated)?;
        let u16_at = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let u32_at = |at: usize| u64::from(u16_at(at)) | u64::from(u16_at(at + 2)) << 16;
        let (version, bands) = (u16_at(4), usize::from(u16_at(6)));
        let (probes, trailer_bytes) = (u32_at(8), u32_at(12));
        if version != VERSION {
            return Err(too_new(format_args!("it has version {version}")));
        }
        if !(1..=MAX_BANDS).contains(&bands) || probes == 0 {
            return Err(Error::corrupt(format!(
                "the header has {bands} bands and {probes} probes"
            )));
        }
        let coefficient_bytes = probes * (bands * bands * ROW_BYTES) as u64;
        match (body.len() as u64).checked_sub(coefficient_bytes + trailer_bytes) {
            None => return Err(Error::truncated()),
            Some(0) => {}
            Some(extra) => return Err(Error::corrupt(format!("{extra} bytes follow the trailer"))),
        }
        let (coefficients, trailer) = body.split_at(coefficient_bytes as usize);
        let trailer = serde_json::from_slice(trailer)
            .map_err(|error| Error::damaged("the trailer is damaged", error))?;
        Ok(Self { bands, rows: coefficients.as_chunks().0.iter().map(row).collect(), trailer })
    }
}

#[derive(Deserialize)]
struct Trailer {
    bands: usize,
    convention: String,
    axes: String,
    quantity: String,
    condon_shortley: bool,
    source: StoredShape,
    grid: Option<[u32; 3]>,
    #[serde(flatten)]
    only: StoredProbe,
    probes: Option<Vec<ListedProbe>>,
}

/// One from a map of another layout has a source and axes of its own.
#[derive(Clone, Deserialize)]
struct ListedProbe {
    axes: Option<String>,
    source: Option<StoredShape>,
    #[serde(flatten)]
    light: StoredProbe,
}

impl Trailer {
    /// The axes are the file's and not the engine table's, so that a file outlives a mended row.
    fn convention(&self, bands: usize) -> Result<(Axes, Convention)> {
        let axes = parse_axes(&self.axes)?;
        let quantity: Quantity = self.quantity.parse().map_err(too_new)?;
        let convention = match self.convention.as_str() {
            "shbake" | "custom" => Convention::custom(axes, quantity, self.condon_shortley),
            name => name.parse::<Engine>().map_err(too_new)?.into(),
        };
        let values = convention.values();
        let stated = (self.bands, quantity, self.condon_shortley);
        if convention.check(bands).is_err()
            || values.stored_bands(bands) != bands
            || stated != (bands, values.quantity, values.condon_shortley)
        {
            return Err(Error::corrupt("the trailer contradicts itself or the header"));
        }
        if !values.is_reversible(bands) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!(
                    "the file holds {bands} bands as {quantity}, which has lost the radiance of \
                     band 3; bake the map again, and store radiance"
                ),
            ));
        }
        Ok((axes, convention))
    }

    fn probes(&self, count: usize) -> Result<Vec<ListedProbe>> {
        match &self.probes {
            Some(probes) if probes.len() == count => Ok(probes.clone()),
            None if count == 1 || self.only.sun.is_none() => {
                Ok(vec![ListedProbe { axes: None, source: None, light: self.only.clone() }; count])
            }
            _ => Err(Error::corrupt("the trailer and the header count different probes")),
        }
    }
}

fn parse_axes(text: &str) -> Result<Axes> {
    text.parse().map_err(|_| Error::corrupt("the trailer's axes are damaged"))
}

fn too_new(cause: impl std::fmt::Display) -> Error {
    let message = format!("the file is damaged or needs a newer shbake ({cause})");
    Error::new(ErrorKind::Unsupported, message)
}
