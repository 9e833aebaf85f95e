//! Panoramas that cover a part of the sphere, or that were taken with a tilted camera.

use serde_json::Value;
use shbake::glam::{DMat3, DVec3};
use shbake::{Layout, ReadOptions};

use super::images::{Picture, with_chunk, xmp, xmp_segment};
use super::samples::{self, assert_is_the_scene, assert_refused, bake};
use crate::support::command::{Scratch, coefficients};
use crate::support::scene::{self, Grid, assert_close, rows};
use crate::support::{Outcome, Trial, reference, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_crop_lies_where_its_metadata_says,
        a_tilt_is_levelled_unless_the_layout_is_named,
        every_command_levels,
        stale_metadata_on_a_cross_is_ignored,
        metadata_that_cannot_be_followed_is_refused,
    ]
}

/// Any prefix will do.
const NAMESPACE: &str = "xmlns:p='http://ns.google.com/photos/1.0/panorama/'";

/// The same properties in a JPEG as attributes and as elements, and in each kind of text chunk
/// at both ends of a PNG.
fn files(picture: &Picture, properties: &[(&str, f64)]) -> [Vec<u8>; 7] {
    let each = |write: &dyn Fn(&str, f64) -> String| -> String {
        properties.iter().map(|&(name, value)| write(name, value)).collect()
    };
    let attributes =
        format!("{NAMESPACE}{}", each(&|name, value| format!("\n p:{name} = '{value}'")));
    let elements = each(&|name, value| format!("<note>R & D</note><p:{name}> {value} </p:{name}>"));
    const KEYWORD: &[u8] = b"XML:com.adobe.xmp\0";
    let packet = xmp(&attributes, "");
    let digits: String = packet.bytes().map(|byte| format!("{byte:02x}")).collect();
    let raw_profile = format!("\nxmp\n{:8}\n{}\n{}\n", packet.len(), &digits[..72], &digits[72..]);
    let deflate = |text: &str| miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 6);
    let png = |kind, parts: &[&[u8]], is_last| {
        with_chunk(&picture.png(true, |_| {}), kind, &parts.concat(), is_last)
    };
    let jpeg = |segment: Vec<u8>| picture.jpeg_with(&[(0xe1, &segment)]);
    [
        jpeg(xmp_segment(&attributes, "")),
        jpeg(xmp_segment(NAMESPACE, &elements)),
        png(b"iTXt", &[KEYWORD, b"\0\0\0\0", packet.as_bytes()], false),
        png(b"iTXt", &[KEYWORD, b"\0\0\0\0", packet.as_bytes()], true),
        png(b"iTXt", &[KEYWORD, b"\x01\0en\0XMP\0", &deflate(&packet)], false),
        png(b"tEXt", &[KEYWORD, packet.as_bytes()], true),
        png(b"zTXt", &[b"Raw profile type xmp\0\0", &deflate(&raw_profile)], true),
    ]
}

fn crop(numbers: [f64; 6]) -> Vec<(&'static str, f64)> {
    let names = "FullPanoWidthPixels FullPanoHeightPixels CroppedAreaLeftPixels CroppedAreaTopPixels \
        CroppedAreaImageWidthPixels CroppedAreaImageHeightPixels";
    names.split_whitespace().zip(numbers).collect()
}

fn a_crop_lies_where_its_metadata_says() -> Outcome {
    let whole = samples::panorama(32);
    // A band, a square, a 4:3 part across the seam, and the first again after it was made smaller.
    for ([left, top, width, height], scale) in
        [([0, 8, 64, 16], 1), ([9, 3, 24, 24], 1), ([48, 0, 32, 24], 1), ([0, 8, 64, 16], 100)]
    {
        let places = Vec::from_iter(
            (0..width * height).map(|i| (top + i / width) * 64 + (left + i % width) % 64),
        );
        let part = Picture {
            width: width as u32,
            texels: places.iter().map(|&i| whole.texels[i]).collect(),
        };
        let mut placed = vec![[0.0; 3]; 64 * 32];
        places.iter().for_each(|&i| placed[i] = whole.texels[i]);
        let expected = reference::project(Layout::Panorama, 64, &placed, 3);
        let numbers = [64, 32, left, top, width, height].map(|number| (number * scale) as f64);
        for file in files(&part, &crop(numbers)) {
            let baked = bake(&file, &ReadOptions::default()).unwrap();
            assert_close(&rows(baked.sh()), &expected, 3e-3, &format!("{numbers:?}"));
            assert!(baked.report.notes[0].contains("black"));
        }
    }
    Ok(())
}

/// Light as a camera stores it whose centre is 25° above the horizon, and whose right side has
/// sunk by 40°, so that the horizon turns counterclockwise in its picture.
fn tilted(light: impl Fn(DVec3) -> DVec3, height: u32) -> [Vec<u8>; 7] {
    let ((sin_pitch, cos_pitch), (sin, cos)) =
        (25f64.to_radians().sin_cos(), 40f64.to_radians().sin_cos());
    let (forward, up) =
        (DVec3::new(cos_pitch, sin_pitch, 0.0), DVec3::new(-sin_pitch, cos_pitch, 0.0));
    let camera = DMat3::from_cols(forward, up * cos + DVec3::Z * sin, DVec3::Z * cos - up * sin);
    let texels = Grid::new(Layout::Panorama, 2 * height, height).paint(|d| light(camera * d), 0.0);
    let pose =
        [("PoseHeadingDegrees", 77.0), ("PosePitchDegrees", 25.0), ("PoseRollDegrees", 40.0)];
    files(&Picture { width: 2 * height, texels }, &pose)
}

fn a_tilt_is_levelled_unless_the_layout_is_named() -> Outcome {
    let mut as_stored = ReadOptions::default();
    as_stored.layout = Some(Layout::Panorama);
    for file in tilted(scene::radiance, 64) {
        assert_is_the_scene(bake(&file, &ReadOptions::default()), 3e-3, "levelled");
        let stored = rows(bake(&file, &as_stored).unwrap().sh());
        assert!(reference::error(&stored, &scene::coefficients()) > 0.05);
    }
    Ok(())
}

fn every_command_levels() -> Outcome {
    let (scratch, lamp) = (Scratch::new(), DVec3::new(0.6, 0.48, -0.64));
    let light = |d: DVec3| DVec3::splat(if d.dot(lamp) > 0.999 { 1.0 } else { 1e-4 });
    scratch.write("tilted.png", &tilted(light, 256)[2]);
    let run = |line: &str| scratch.run(&Vec::from_iter(line.split(' ')));
    let vector =
        |json: &Value| DVec3::from(serde_json::from_value::<[f64; 3]>(json.clone()).unwrap());
    let linear_band = |input: &str| {
        let rows = coefficients(&run(&format!("{input} --format=json")).json());
        DVec3::new(rows[3].x, rows[1].x, rows[2].x)
    };
    run("convert tilted.png --to=cross -o cross.exr");
    run("ibl tilted.png --only=skybox --out-dir=out");
    let tables =
        shbake::lights::SamplingTables::from_bytes(&run("cdf tilted.png -o -").stdout).unwrap();
    let info = run("info tilted.png --format=json").json();
    for (what, found, degrees) in [
        ("sun", vector(&info["sun"]["direction"]), 0.2),
        ("brightest", vector(&info["brightest_direction"]), 3.0),
        (
            "lights",
            vector(
                &run("lights tilted.png --count=1 --format=json").json()["lights"][0]["direction"],
            ),
            0.2,
        ),
        ("convert", linear_band("cross.exr"), 0.2),
        ("ibl", linear_band("out/skybox.ktx2"), 0.2),
        ("cdf", tables.sample([0.5, 0.5]).0.as_dvec3(), 3.5),
    ] {
        assert!(found.angle_between(lamp).to_degrees() < degrees, "{what}: {found}");
    }
    Ok(())
}

fn stale_metadata_on_a_cross_is_ignored() -> Outcome {
    let cross = samples::picture(Grid::new(Layout::Cross, 128, 96), 0.0);
    let stale = [crop([4096.0, 2048.0, 0.0, 0.0, 4096.0, 2048.0]), vec![("PosePitchDegrees", 9.0)]];
    assert_is_the_scene(
        bake(&files(&cross, &stale.concat())[2], &ReadOptions::default()),
        5e-4,
        "cross",
    );
    Ok(())
}

fn metadata_that_cannot_be_followed_is_refused() -> Outcome {
    let (picture, options) = (samples::panorama(16), ReadOptions::default());
    for numbers in
        [[64.0, 32.0, 0.0, 30.0, 32.0, 16.0], [16.0, 8.0, 0.0, 0.0, 32.0, 16.0], [0.0; 6]]
    {
        assert_refused(&files(&picture, &crop(numbers))[0], &options, &["--layout panorama"]);
    }
    assert_refused(
        &files(&picture, &crop([1e12, 5e11, 0.0, 0.0, 32.0, 16.0]))[0],
        &options,
        &["limits"],
    );
    let cylinder = xmp_segment(&format!("{NAMESPACE} p:ProjectionType='cylindrical'"), "");
    assert_refused(&picture.jpeg_with(&[(0xe1, &cylinder)]), &options, &["cylindrical"]);
    Ok(())
}
