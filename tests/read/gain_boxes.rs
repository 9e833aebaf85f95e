//! The gain maps of ISO 21496-1 in AVIF and JPEG XL, put together from plain images.

use gamut_isobmff::{Item, ItemReference};
use shbake::ReadOptions;

use super::converted::written;
use super::images::png_of;
use super::samples::{self, bake};
use super::variants::SAMPLING;
use crate::support::command::Scratch;
use crate::support::scene::{self, assert_close, rows};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![a_gain_map_counts_unless_the_base_is_the_hdr_image]
}

/// From 0 to 5 stops, without offsets, between images of these headrooms.
fn record([base, other]: [u32; 2]) -> Vec<u8> {
    let fractions = [base, other, 0, 5, 1, 0, 0].map(|over| [over, 1].map(u32::to_be_bytes));
    [&[0; 5], fractions.as_flattened().as_flattened()].concat()
}

fn avif(base: &[u8], map: &[u8], record: &[u8]) -> Vec<u8> {
    let mut file = gamut_isobmff::read(base).unwrap();
    let map = Item { id: 2, hidden: true, ..gamut_isobmff::read(map).unwrap().items.remove(0) };
    let gains = Item {
        id: 3,
        item_type: *b"tmap",
        references: vec![ItemReference { reference_type: *b"dimg", to_item_ids: vec![1, 2] }],
        properties: Vec::new(),
        payload: [&[0], record].concat(),
        ..file.items[0].clone()
    };
    file.items.extend([map, gains]);
    gamut_isobmff::write(&file).unwrap()
}

fn jpeg_xl(base: &[u8], map: &[u8], record: &[u8]) -> Vec<u8> {
    let body = [&[0, 0, record.len() as u8], record, &[0; 5], map].concat();
    [base, &(body.len() as u32 + 8).to_be_bytes(), b"jhgm", &body].concat()
}

fn a_gain_map_counts_unless_the_base_is_the_hdr_image() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("base.png", samples::panorama(64).png(true, |_| {}));
    // Three fifths of the way is three stops.
    scratch.write("map.png", png_of(16, png::ColorType::Grayscale, &[153; 16 * 8]));
    let avifs = [
        written(&scratch, "avifenc -s 9 --min 0 --max 0 -d 12 base.png", "base.avif")?,
        written(&scratch, "avifenc --min 0 --max 0 -y 400 map.png", "map.avif")?,
    ];
    let jxls = [
        written(&scratch, "cjxl -d 0 --container=1 base.png", "base.jxl")?,
        written(&scratch, "cjxl -d 0 map.png", "map.jxl")?,
    ];
    for (headrooms, gain) in [([0, 5], 8.0), ([5, 0], 1.0)] {
        let record = record(headrooms);
        let expected = Vec::from_iter(scene::coefficients().into_iter().map(|row| row * gain));
        for file in [avif(&avifs[0], &avifs[1], &record), jpeg_xl(&jxls[0], &jxls[1], &record)] {
            let baked = bake(&file, &ReadOptions::default()).unwrap();
            assert_close(&rows(baked.sh()), &expected, SAMPLING, &format!("a gain of {gain}"));
            assert!(bake(&[&file[..], b"\n"].concat(), &ReadOptions::default()).is_ok());
            assert!(bake(&file[..file.len() - 3], &ReadOptions::default()).is_err());
        }
    }
    Ok(())
}
