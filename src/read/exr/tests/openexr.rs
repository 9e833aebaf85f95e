//! What `exr` can neither write nor read, in files from OpenEXR itself: see `tests/exr/files`.

use super::*;

pub const SUBSAMPLED: &[u8] = include_bytes!("../../../../tests/exr/files/subsampled.exr");
pub const ZSTD: &[u8] = include_bytes!("../../../../tests/exr/files/zstd.exr");

pub const SUBSAMPLED_PARTS: [&str; 9] =
    ["no", "rle", "zips", "zip", "piz", "zstd", "pxr24", "b44a", "dwaa"];

fn part(file: &[u8], name: &str) -> Vec<[f32; 3]> {
    decode(file, Some(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn largest_error(actual: &[[f32; 3]], expected: &[[f32; 3]]) -> f32 {
    assert_eq!(actual.len(), expected.len());
    let pairs = actual.as_flattened().iter().zip(expected.as_flattened());
    pairs.map(|(a, b)| (a / b - 1.0).abs()).max_by(f32::total_cmp).unwrap()
}

#[test]
fn zstd_holds_what_zip_does() {
    for (zstd, zip) in [
        ("lines", "zip"),
        ("tiles", "zip"),
        ("lines.half", "zip.half"),
        ("tiles.half", "zip.half"),
        ("float lines", "float zip"),
    ] {
        assert!(open(ZSTD, Some(zstd)).unwrap().format.contains("ZSTD"));
        assert_eq!(part(ZSTD, zstd), part(ZSTD, zip), "{zstd}");
    }
}

#[test]
fn subsampled_chroma_is_read_from_every_compression() {
    for name in &SUBSAMPLED_PARTS[1..6] {
        assert_eq!(part(SUBSAMPLED, name), part(SUBSAMPLED, "no"), "{name}");
    }
    for (name, tolerance) in [("pxr24", 0.0), ("b44a", 0.0), ("dwaa", 0.02)] {
        let expected = part(SUBSAMPLED, &format!("{name} decoded"));
        assert!(largest_error(&part(SUBSAMPLED, name), &expected) <= tolerance, "{name}");
    }
}

#[test]
fn luminance_and_chroma_give_back_the_picture() {
    const WIDTH: usize = 44;
    let (actual, expected) = (part(SUBSAMPLED, "no"), part(SUBSAMPLED, "rgb"));
    // The last row and column have no chroma beyond them.
    let inside = |texels: &[[f32; 3]]| -> Vec<_> {
        let rows = texels[..texels.len() - WIDTH].chunks(WIDTH);
        rows.flat_map(|row| row[..WIDTH - 1].to_vec()).collect()
    };
    let error = largest_error(&inside(&actual), &inside(&expected));
    assert!(error < 0.02, "{error}");
}
