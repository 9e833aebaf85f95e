//! AVIF as libavif writes it, against the scene and against what libavif reads back.

use shbake::{Decode, ReadOptions};

use super::converted::{LOSSY, written};
use super::images::{png_of, with_chunk};
use super::samples::{self, assert_is_the_scene, bake};
use super::variants::SAMPLING;
use crate::support::command::Scratch;
use crate::support::scene::{assert_close, rows};
use crate::support::{Outcome, Trial, trials};

/// libavif rounds its colours to 8 bits, by a matrix of fewer.
const ROUNDING: f64 = 5e-3;

pub fn all() -> Vec<Trial> {
    trials![every_coding_gives_what_libavif_reads, turns_and_crops_are_applied, alpha_is_read]
}

fn every_coding_gives_what_libavif_reads() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("in.png", samples::panorama(128).png(true, |_| {}));
    scratch.write("odd.png", samples::panorama(67).png(true, |_| {}));
    for (flags, is_the_scene) in [
        ("-y 420 -d 8 odd.png", true),
        ("-y 422 -d 10 -r limited --cicp 1/13/1 odd.png", true),
        ("-y 444 -d 12 --cicp 1/13/9 in.png", true),
        ("-y 444 -d 10 --cicp 1/13/8 in.png", true),
        ("-y 444 -d 10 --cicp 1/13/12 in.png", true),
        ("--lossless in.png", true),
        ("-y 420 --grid 2x2 in.png", true),
        ("in.png in.png", true),
        ("-y 400 -d 10 -r limited in.png", false),
    ] {
        let file = written(&scratch, &format!("avifenc -s 9 --min 0 --max 8 {flags}"), "it.avif")?;
        let read_back = written(&scratch, "avifdec -d 16 it.avif", "back.png")?;
        let [ours, theirs] = [file, read_back].map(|file| bake(&file, &ReadOptions::default()));
        let ours =
            if is_the_scene { assert_is_the_scene(ours, LOSSY, flags) } else { ours.unwrap() };
        assert_close(&rows(ours.sh()), &rows(theirs.unwrap().sh()), ROUNDING, flags);
    }
    // The same codes in other colour spaces, against a PNG that says so.
    let profile = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    scratch.write("p3.icc", &profile);
    let coded = |curve| with_chunk(&scratch.read("in.png"), b"cICP", &[9, curve, 0, 1], false);
    let profiled = samples::panorama(128).png(true, |info| info.icc_profile = Some(profile.into()));
    for (flags, png) in
        [("--cicp 9/16/9", coded(16)), ("--cicp 9/18/9", coded(18)), ("--icc p3.icc", profiled)]
    {
        let line = format!("avifenc -s 9 --min 0 --max 0 -d 12 {flags} in.png");
        let [ours, expected] = [written(&scratch, &line, "it.avif")?, png]
            .map(|file| rows(bake(&file, &ReadOptions::default()).unwrap().sh()));
        assert_close(&ours, &expected, ROUNDING, &line);
    }
    Ok(())
}

fn turns_and_crops_are_applied() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("in.png", samples::panorama(64).png(true, |_| {}));
    for (stored, flags) in [
        ("--rotate90", "--irot 1"),
        ("--rotate180", "--irot 2"),
        ("--rotate270", "--irot 3"),
        ("--flip", "--imir 0"),
        ("--flop --rotate90", "--irot 1 --imir 1"),
        ("--origin +20+6 --cut 160x80+0+0", "--crop 20,6,128,64"),
    ] {
        written(&scratch, &format!("oiiotool in.png {stored} -o"), "stored.png")?;
        let line = format!("avifenc -s 9 --min 0 --max 0 -d 12 --cicp 1/13/6 {flags} stored.png");
        let file = written(&scratch, &line, "it.avif")?;
        assert_is_the_scene(bake(&file, &ReadOptions::default()), SAMPLING, flags);
    }
    Ok(())
}

fn alpha_is_read() -> Outcome {
    let (scratch, mut over_black) = (Scratch::new(), ReadOptions::default());
    over_black.decode = Some(Decode::OverBlack);
    let colors = samples::panorama(64).srgb8();
    let with_alpha = |(index, &[r, g, b]): (usize, &[u8; 3])| [r, g, b, 64 + (index / 64) as u8];
    let codes = Vec::from_iter(colors.as_chunks().0.iter().enumerate().flat_map(with_alpha));
    let png = png_of(128, png::ColorType::Rgba, &codes);
    scratch.write("in.png", &png);
    for flags in ["-d 8", "-d 10 -r limited", "--premultiply"] {
        let file =
            written(&scratch, &format!("avifenc --min 0 --max 4 {flags} in.png"), "it.avif")?;
        let [ours, expected] =
            [&file, &png].map(|file| rows(bake(file, &over_black).unwrap().sh()));
        assert_close(&ours, &expected, LOSSY, flags);
    }
    Ok(())
}
