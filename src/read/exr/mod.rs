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
use self::display::DisplayWindow;
use self::layer::Encoding;
use self::rows::Rows;
use super::ReadOptions;
use super::picture::Picture;
use super::source::Source;
use crate::{ColorSpace, Layout, Result, Warning, WarningKind};

pub(crate) fn open<'a>(source: Source<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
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
    let luminance = (layer.encoding == Encoding::LuminanceChroma)
        .then(|| chroma::luminance_weights(part.primaries))
        .transpose()?;
    let rows = Rows::new(chunks, layer.channels, luminance);

    let mut picture = Picture::new(format, DisplayWindow::new(rows, part)?);
    picture.layout = part.environment.map(|environment| match environment {
        EnvironmentMap::LatitudeLongitude => Layout::Panorama,
        EnvironmentMap::Cube => Layout::ExrCube,
    });
    let named = part.color_interop_id.as_deref().filter(|_| part.primaries.is_none());
    let space = named.and_then(ColorSpace::from_interop_id);
    if let (Some(id), None, None) = (named, space, options.color_space) {
        let message = format!(
            "the colour space {id:?} is not known, so linear Rec.709 is assumed; pass --color-space to choose"
        );
        picture.warnings.push(Warning::new(WarningKind::IgnoredMetadata, message));
    }
    let primaries = part.primaries.or(space.map(ColorSpace::primaries));
    picture.primaries = primaries.filter(|_| layer.encoding != Encoding::Grey);
    Ok(picture)
}
