//! Texel by texel: files that the `exr` crate writes, against what went in or what it reads back.

mod damage;
mod decoding;
mod inflating;
mod openexr;
mod structure;

use std::io::Cursor;
use std::sync::Mutex;

use exr::image::write::layers::WritableLayers;
use exr::prelude::*;

use crate::read::ReadOptions;
use crate::read::picture::Picture;
use crate::read::source::FileBytes;

type Flat = Layer<AnyChannels<FlatSamples>>;

const COMPRESSIONS: [Compression; 10] = [
    Compression::Uncompressed,
    Compression::RLE,
    Compression::ZIP1,
    Compression::ZIP16,
    Compression::PIZ,
    Compression::PXR24,
    Compression::B44,
    Compression::B44A,
    Compression::DWAA(None),
    Compression::DWAB(None),
];

/// A slope with noise and flat stretches, so that every compression has something to do.
fn channel(
    name: &str,
    kind: SampleType,
    size: Vec2<usize>,
    random: &mut fastrand::Rng,
) -> AnyChannel<FlatSamples> {
    let noise = [0.0, 0.002, 0.05, 1.0][random.usize(..4)];
    let (level, flat) = (random.f32() * 20.0, random.usize(..=size.x()));
    let values = (0..size.area()).map(|index| match index % size.x() {
        x if x < flat / 2 => level,
        x => level * (0.1 + x as f32 / 64.0) * (1.0 + noise * (random.f32() - 0.6)),
    });
    AnyChannel::new(
        name,
        match kind {
            SampleType::F16 => FlatSamples::F16(values.map(f16::from_f32).collect()),
            SampleType::F32 => FlatSamples::F32(values.collect()),
            SampleType::U32 => FlatSamples::U32(values.map(|value| value as u32).collect()),
        },
    )
}

/// Half channels in ZIP scan lines.
fn layer(size: (usize, usize), names: &[&str]) -> Flat {
    let mut random = fastrand::Rng::with_seed(names.concat().bytes().map(u64::from).sum());
    let channels =
        names.iter().map(|name| channel(name, SampleType::F16, size.into(), &mut random));
    let channels = AnyChannels::sort(channels.collect());
    Layer::new(size, LayerAttributes::default(), Encoding::SMALL_LOSSLESS, channels)
}

fn write<'a, L: WritableLayers<'a>>(image: &'a Image<L>) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).unwrap();
    file.into_inner()
}

fn write_layer(layer: &Flat) -> Vec<u8> {
    write(&Image::from_layer(layer.clone()))
}

/// Three of a layer's channels, as texels.
fn texels_of(layer: &Flat, names: [&str; 3]) -> Vec<[f32; 3]> {
    let list = &layer.channel_data.list;
    let planes = names.map(|name| list.iter().find(|channel| channel.name == *name).unwrap());
    (0..layer.size.area())
        .map(|index| planes.map(|plane| plane.sample_data.value_by_flat_index(index).to_f32()))
        .collect()
}

fn open<'a>(file: &'a [u8], layer: Option<&str>) -> crate::Result<Picture<'a>> {
    let options = ReadOptions { layer: layer.map(str::to_owned), ..Default::default() };
    super::open(FileBytes::Memory(file.into()), &options)
}

/// All texels, having checked that each row comes once, whole and in the stated format.
fn decode(file: &[u8], layer: Option<&str>) -> crate::Result<Vec<[f32; 3]>> {
    let picture = open(file, layer)?;
    let texels = &picture.layers[0];
    let (width, height) = texels.size();
    let rows = Mutex::new(vec![None; height as usize]);
    texels.stream(&|band| {
        assert_eq!((band.width, band.format()), (width, texels.format()));
        for y in band.row_range() {
            let row: Vec<_> = (0..width).map(|x| band.texel(x, y)).collect();
            assert!(rows.lock().unwrap()[y as usize].replace(row).is_none(), "row {y} came twice");
        }
        Ok(())
    })?;
    Ok(rows.into_inner().unwrap().into_iter().flat_map(|row| row.expect("every row")).collect())
}

/// Overwrites the start of an attribute's value.
fn patch(file: &mut [u8], name_and_type: &str, value: &[u8]) {
    let key = name_and_type.as_bytes();
    let start = file.windows(key.len()).position(|window| window == key).unwrap() + key.len() + 5;
    file[start..][..value.len()].copy_from_slice(value);
}
