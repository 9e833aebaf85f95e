//! OpenEXR: one layer of one part, at its largest level, streamed a block of rows at a time.
//!
//! `header` and `layer` settle what to read. `chunks` finds each compressed block and `codec`
//! decodes it. `rows` turns blocks into bands of the data window, `chroma` turns luminance and
//! chroma into RGB, and `display` frames the result.

mod chroma;
mod chunks;
mod codec;
mod display;
mod header;
mod layer;
mod rows;
#[cfg(test)]
mod tests;

use exr::meta::attribute::{EnvironmentMap, SampleType};

use self::chunks::Chunks;
use self::display::display_window;
use self::header::ExrPart;
use self::layer::ChannelSet;
use self::rows::ExrRows;
use super::ReadOptions;
use super::color::Stated;
use super::meaning::Meaning;
use super::picture::Picture;
use super::source::FileBytes;
use crate::{Layout, Result};

pub(crate) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let header = header::read(&source)?;
    let layer = layer::choose(&header.parts, options.layer.as_deref())?;
    let part = &header.parts[layer.part];
    let chunks = Chunks::locate(source, &header, layer.part)?;

    let samples = match part.channels[layer.channels[0]].sample_type {
        SampleType::F16 => "half",
        SampleType::F32 => "float",
        SampleType::U32 => "integer",
    };
    let format = format!("OpenEXR ({samples}, {})", chunks.compression.name());
    let luminance = (layer.encoding == ChannelSet::LuminanceChroma)
        .then(|| chroma::luminance_weights(part.primaries))
        .transpose()?;
    let rows = ExrRows::new(chunks, layer.channels, luminance);

    let mut stated = stated_colors(part);
    stated.primaries = stated.primaries.filter(|_| layer.encoding != ChannelSet::Grey);
    let texels = Box::new(display_window(rows, part)?);
    let layout = part.environment.map(|environment| match environment {
        EnvironmentMap::LatitudeLongitude => Layout::Panorama,
        EnvironmentMap::Cube => Layout::ExrCube,
    });
    Ok(Picture { layout, ..Meaning::of_floats(&stated, options)?.picture(format, vec![texels]) })
}

/// A known ID wins, because tools that convert a map write a new one and leave the old
/// chromaticities in.
fn stated_colors(part: &ExrPart) -> Stated {
    let id = part.color_interop_id.as_deref().unwrap_or_default();
    let states_nothing = matches!(id, "" | "data" | "unknown");
    let is_logarithmic = id.contains("log") || id.contains("adx");
    Stated::from_interop_id(id).unwrap_or_else(|| match part.primaries {
        primaries if states_nothing || primaries.is_some() && !is_logarithmic => {
            Stated { primaries, ..Stated::default() }
        }
        _ => Stated::not_understood(format!("the colour space {id:?}")),
    })
}
