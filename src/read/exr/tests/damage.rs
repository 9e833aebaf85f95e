//! Files that are cut short, lie about themselves or are damaged at random.

use super::*;
use crate::ErrorKind;

/// A small file in each compression, in scan lines and in tiles.
fn small_files() -> impl Iterator<Item = Vec<u8>> {
    COMPRESSIONS.into_iter().flat_map(|compression| {
        [Blocks::ScanLines, Blocks::Tiles(Vec2(32, 9))].map(|blocks| {
            let mut layer = layer((41, 10), &["R", "G", "B", "A"]);
            layer.encoding = Encoding { compression, blocks, line_order: LineOrder::Increasing };
            write_layer(&layer)
        })
    })
}

#[test]
fn every_truncated_prefix_is_an_error() {
    for file in small_files() {
        for length in 0..file.len() {
            let error = decode(&file[..length], None).unwrap_err();
            assert!(error.to_string().contains("truncated"), "{length} of {}: {error}", file.len());
        }
    }
}

#[test]
fn mutated_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    for file in small_files() {
        for _ in 0..1000 {
            let mut file = file.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..file.len());
                file[at] =
                    [0, 255, random.u8(..), file[at] ^ (1 << random.u8(..8))][random.usize(..4)];
            }
            decode_if_small(&file, None);
        }
    }
}

#[test]
fn mutated_subsampled_and_zstd_parts_never_panic() {
    let mut random = fastrand::Rng::with_seed(4);
    let subsampled = (openexr::SUBSAMPLED, &openexr::SUBSAMPLED_PARTS[..]);
    for (file, parts) in [subsampled, (openexr::ZSTD, &["lines", "tiles", "float lines"])] {
        for _ in 0..500 {
            let mut file = file.to_vec();
            for _ in 0..20 {
                let at = random.usize(..file.len());
                file[at] ^= 1 << random.u8(..8);
            }
            parts.iter().for_each(|part| decode_if_small(&file, Some(part)));
        }
    }
}

/// A display window may be far larger than its data, which is only slow.
fn decode_if_small(file: &[u8], layer: Option<&str>) {
    if let Ok(picture) = open(file, layer)
        && picture.layers[0].size().0.max(picture.layers[0].size().1) < 1000
    {
        decode(file, layer).ok();
    }
}

#[test]
fn a_header_that_claims_too_much_is_refused_on_opening() {
    for file in small_files() {
        for (window, corners, kind) in [
            ("dataWindow", [0, 0, 65535, 32767], ErrorKind::Corrupt),
            ("dataWindow", [0, 0, 1 << 20, 1 << 19], ErrorKind::TooLarge),
            ("dataWindow", [i32::MIN, i32::MIN, i32::MAX, i32::MAX], ErrorKind::TooLarge),
            ("dataWindow", [40, 9, 0, 0], ErrorKind::Corrupt),
            ("displayWindow", [0, 0, 1 << 20, 1 << 19], ErrorKind::TooLarge),
        ] {
            let mut file = file.clone();
            patch(&mut file, &format!("{window}\0box2i"), bytemuck::bytes_of(&corners));
            assert_eq!(
                open(&file, None).err().map(|error| error.kind()),
                Some(kind),
                "{corners:?}"
            );
        }
    }
}

#[test]
fn a_header_past_the_limit_is_refused() {
    let mut layer = layer((4, 2), &["Y"]);
    layer.attributes.comments = Some("x".repeat(1 << 20).as_str().into());
    assert_eq!(decode(&write_layer(&layer), None).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn an_unreadable_compression_is_refused_by_name() {
    let mut file = write_layer(&layer((4, 2), &["Y"]));
    for (number, name) in [(10, "HTJ2K256"), (11, "HTJ2K32"), (12, "LJ2K"), (99, "type 99")] {
        patch(&mut file, "compression\0compression", &[number]);
        let error = decode(&file, None).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains(name) && error.to_string().contains("oiiotool"));
    }
}
