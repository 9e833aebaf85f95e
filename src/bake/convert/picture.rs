//! A conversion to PNG or JPEG, which is held as bytes.

use std::sync::Mutex;

use rayon::prelude::*;

use super::Conversion;
use super::shape::{NewShape, RowPlace};
use crate::kernels::pack::{Order, Packing, StripSink, Strips};
use crate::locks::{into_inner, lock};
use crate::memory::{room_for, zeroed_result};
use crate::write::image::picture::{ToneTable, jpeg, png};
use crate::write::{Draft, MapFormat, Output, ToneMap};
use crate::{Result, Setting};

/// Resampling can take white a little past 1.
const WHITE: f32 = 1.001;

/// The files, and a note that states the tone map.
pub(super) fn drafts<'a>(
    job: &Conversion<'_>,
    (format, chosen): (MapFormat, Option<ToneMap>),
    outputs: &'a [Output],
) -> Result<(Vec<Draft<'a>>, Option<String>)> {
    let mut tone_map = chosen.unwrap_or(ToneMap::Shoulder);
    let (mut images, peak) = paint(job, tone_map, outputs.len())?;
    // A map that is a picture already is to stay as it is.
    if chosen.is_none() && peak <= WHITE {
        (tone_map, images) = (ToneMap::Clip, Vec::new());
        images.extend(paint(job, tone_map, outputs.len())?.0);
    }
    let comment = format!("{}\ntone map: {tone_map}", job.comment);
    let size = [job.target.shape.width, job.target.shape.height];
    let encode = |(rgb, output): (Vec<[u8; 3]>, &'a Output)| {
        let rgb = rgb.as_flattened();
        room_for(2 * rgb.len(), Setting::Size)?;
        let is_png = format == MapFormat::Png;
        let file = if is_png { png(rgb, size, &comment) } else { jpeg(rgb, size, &comment)? };
        let mut draft = Draft::new(output, None)?;
        draft.append(&file).map(|()| draft)
    };
    let note = (peak > WHITE || tone_map != ToneMap::Clip).then(|| {
        format!("the picture has the tone map {tone_map}, so it serves as a background but does not hold the map's light")
    });
    Ok((images.into_par_iter().zip(outputs).map(encode).collect::<Result<_>>()?, note))
}

/// The images, and the highest linear channel.
fn paint(
    job: &Conversion<'_>,
    tone_map: ToneMap,
    count: usize,
) -> Result<(Vec<Vec<[u8; 3]>>, f32)> {
    let target = job.target;
    let pixels = u64::from(target.shape.width) * u64::from(target.shape.height);
    let images = (0..count).map(|_| zeroed_result(pixels, Setting::Size).map(Mutex::new));
    let sink =
        Painter { target, table: ToneTable::new(tone_map), images: images.collect::<Result<_>>()? };
    let tally = job.pass.stream(Order {
        image: target.mapping,
        part: None,
        colors: Some(job.colors),
        gain: 1.0,
        packing: Packing::Float,
        setting: Setting::Size,
        sink: &sink,
    })?;
    Ok((sink.images.into_iter().map(into_inner).collect(), tally.peak()))
}

struct Painter<'a> {
    target: &'a NewShape,
    table: ToneTable,
    images: Vec<Mutex<Vec<[u8; 3]>>>,
}

impl StripSink for Painter<'_> {
    fn put(&self, strip: u32, bytes: &[u8]) -> Result<()> {
        let rows = Strips::of(&self.target.mapping).rows(strip);
        for (floats, y) in bytes.chunks_exact(bytes.len() / rows.len()).zip(rows) {
            let channels = floats.as_chunks().0.iter().map(|&word| f32::from_ne_bytes(word));
            let mut row = Vec::from_iter(channels.map(|linear| self.table.byte(linear)));
            let row = row.as_chunks_mut::<3>().0;
            let RowPlace { image, start: [x, y], is_reversed } = self.target.place(y as usize);
            if is_reversed {
                row.reverse();
            }
            let start = y * self.target.shape.width as usize + x;
            lock(&self.images[image])[start..][..row.len()].copy_from_slice(row);
        }
        Ok(())
    }
}
