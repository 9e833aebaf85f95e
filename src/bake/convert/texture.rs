//! A conversion to a cube with mips, in DDS or KTX2.

use std::f64::consts::PI;

use glam::{DMat3, Vec3};

use super::Conversion;
use crate::color::LUMINANCE;
use crate::kernels::pack::{Packing, Tally, pack};
use crate::write::texture::{Encoding, Excess, MipSink, dds, ktx2};
use crate::write::{Draft, MapFormat, Output};
use crate::{Result, Setting};

/// Under this mean luminance, the dark parts of a map lose their digits in halves.
const DIMMEST: f64 = 1.0 / 1024.0;

/// The file, and a note if it is of floats. The first try takes the map to be an ordinary one.
pub(super) fn draft<'a>(
    job: &Conversion<'_>,
    format: MapFormat,
    output: &'a Output,
) -> Result<(Vec<Draft<'a>>, Option<String>)> {
    let mut encoding = Encoding {
        packing: Packing::Rgba16F,
        compression: None,
        excess: Excess::Clipped,
        gain: 1.0,
        setting: Setting::Size,
    };
    let mut floats = None::<Vec<_>>;
    let largest = loop {
        let sink = MipSink::new(job.target.mapping, encoding);
        let tally = match &floats {
            Some(floats) => pack(job.on, floats, sink.order(DMat3::IDENTITY))?,
            None => job.pass.stream(sink.order(job.colors))?,
        };
        if tally.has_debts() && floats.is_none() {
            drop(sink);
            floats = Some(job.floats()?);
        } else if encoding.packing != Packing::Float && !fits_halves(&tally) {
            encoding.packing = Packing::Float;
        } else {
            break sink.into_texture(&tally);
        }
    };
    drop(floats);
    let is_ktx2 = format == MapFormat::Ktx2;
    let texture = largest.with_smaller_mips(job.on, encoding)?.for_container(is_ktx2)?;
    let write = if is_ktx2 { ktx2::write } else { dds::write };
    let mut draft = Draft::new(output, None)?;
    write(texture, &job.comment).iter().try_for_each(|piece| draft.append(piece))?;
    let note = "the light is outside the range of half floats, so the cube has full ones";
    Ok((vec![draft], (encoding.packing == Packing::Float).then(|| note.into())))
}

fn fits_halves(tally: &Tally) -> bool {
    let level = LUMINANCE.dot(Vec3::from(tally.light).as_dvec3()) / (4.0 * PI);
    tally.peak() <= Packing::Rgba16F.largest() && (level == 0.0 || level >= DIMMEST)
}
