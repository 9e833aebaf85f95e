//! Radiance files as other tools write them.

use std::io::Cursor;

use fastrand::Rng;
use shbake::glam::{DMat3, DVec3};
use shbake::{Baker, ConvertOptions, Environment, ErrorKind, Layout, ReadOptions, WarningKind};

use super::images::{Coding, ORIENTATIONS, PLAIN_HEADER, Picture, scan_line};
use super::same_light::SAMPLING;
use super::samples::{self, bake};
use crate::support::scene::{self, Grid, assert_close, rows};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        headers_of_other_tools_change_nothing,
        exposure_is_reported_and_not_applied,
        xyze_becomes_rec709,
        every_coding_decodes_to_its_texels,
        a_flat_line_may_start_like_a_line_of_runs,
        old_runs_may_save_nothing,
        line_marks_among_the_texels_mislead_no_thread,
        converted_line_ends_are_noticed,
    ]
}

fn with_header(header: &str) -> shbake::Baked {
    let file = samples::panorama(16).radiance(header, ORIENTATIONS[0], Coding::Runs);
    bake(&file, &ReadOptions::default()).unwrap_or_else(|error| panic!("{header:.80}: {error}"))
}

fn headers_of_other_tools_change_nothing() -> Outcome {
    let long = format!("#?RADIANCE\n# {}\nFORMAT=32-bit_rle_rgbe\n\n", "é".repeat(200_000));
    for header in [
        "#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n",
        "#?RADIANCE\n#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n",
        "#?RADIANCE\r\n# Windows\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n",
        "#?RADIANCE\n\n",
        "#?RADIANCE\nMade with a tool\npfilt -x 2 -y 1\nVIEW= -vta\nGAMMA=1\nFORMAT= 32-bit_rle_rgbe \n\n",
        "#?RADIANCE\n# first\n\n# EXPOSURE=2 was undone\nFORMAT=32-bit_rle_rgbe\n\n",
        "#?RADIANCE\nEXPOSURE=          1.0000000000000\nPRIMARIES=0 0 0 0 0 0 0 0\n\n",
        "#?RADIANCE\nEXPOSURE=0\nPRIMARIES= 0.64 0.33 0.3 0.6 0.15 0.06 0.3127 0.329\n\n",
        &long,
    ] {
        let baked = with_header(header);
        assert_eq!(baked.lighting, with_header(PLAIN_HEADER).lighting, "{header:.80}");
        assert_eq!(baked.report.warnings, [], "{header:.80}");
    }
    Ok(())
}

fn exposure_is_reported_and_not_applied() -> Outcome {
    let baked = with_header("#?RADIANCE\nEXPOSURE=2\nEXPOSURE=4e0\n\n");
    assert_eq!(baked.lighting, with_header(PLAIN_HEADER).lighting);
    let [warning] = &baked.report.warnings[..] else { panic!("{:?}", baked.report) };
    assert_eq!(warning.kind(), WarningKind::IgnoredMetadata);
    assert!(warning.to_string().contains("EXPOSURE=8"), "{warning}");
    Ok(())
}

fn xyze_becomes_rec709() -> Outcome {
    // As IEC 61966-2-1 gives it, and then Bradford's adaptation from D65 to equal energy.
    let to_xyz = DMat3::from_cols_array(&[
        0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505,
    ]);
    let to_white_e = DMat3::from_cols_array(&[
        1.0502616, 0.0390650, -0.0024047, 0.0270757, 0.9729502, 0.0026446, -0.0232523, -0.0092579,
        0.9180873,
    ]);
    let texels = Grid::new(Layout::Panorama, 128, 64)
        .paint(|d: DVec3| to_white_e * to_xyz * scene::radiance(d), 0.0);
    let header = "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n";
    let file = Picture { width: 128, texels }.radiance(header, ORIENTATIONS[0], Coding::Runs);
    let baked = bake(&file, &ReadOptions::default()).unwrap();
    assert_close(&rows(baked.sh()), &scene::coefficients(), SAMPLING + 5e-4, "XYZE");
    Ok(())
}

fn file_of(width: usize, texels: &[[u8; 4]], mut coding: impl FnMut() -> Coding) -> Vec<u8> {
    let header = format!("{PLAIN_HEADER}-Y {} +X {width}\n", texels.len() / width);
    header.bytes().chain(texels.chunks(width).flat_map(|line| scan_line(line, coding()))).collect()
}

/// A conversion to the same layout and size copies the texels.
fn assert_decodes_to(file: &[u8], texels: &[[u8; 4]]) {
    let map = Environment::from_bytes(file, &ReadOptions::default()).unwrap();
    let copy = Baker::default().convert(&map, &ConvertOptions::new(Layout::Panorama)).unwrap();
    let value =
        |&[r, g, b, e]: &[u8; 4]| [r, g, b].map(|m| f32::from(m) * (f32::from(e) - 136.0).exp2());
    assert!(copy.images[0].texels() == Vec::from_iter(texels.iter().map(value)));
}

/// Noise with runs of every length.
fn runs_and_noise(count: usize, rng: &mut Rng) -> Vec<[u8; 4]> {
    let run = |_| {
        let texel = [rng.u8(128..), rng.u8(..), rng.u8(..), rng.u8(120..140)];
        std::iter::repeat_n(texel, if rng.u8(..) == 0 { rng.usize(..600) } else { 1 })
    };
    (0..).flat_map(run).take(count).collect()
}

fn every_coding_decodes_to_its_texels() -> Outcome {
    let rng = &mut Rng::with_seed(1);
    let codings = [Coding::Runs, Coding::Flat, Coding::OldRuns];
    // The widest files take several pieces, and so several threads.
    for width in [8, 126, 130, 1100] {
        let texels = runs_and_noise(width * width / 2, rng);
        for coding in codings {
            assert_decodes_to(&file_of(width, &texels, || coding), &texels);
        }
        assert_decodes_to(&file_of(width, &texels, || codings[rng.usize(..3)]), &texels);

        let file = file_of(width, &texels, || Coding::Runs);
        let decoder = image::codecs::hdr::HdrDecoder::new(Cursor::new(&file)).unwrap();
        let theirs = image::DynamicImage::from_decoder(decoder).unwrap().into_rgb32f();
        let theirs =
            Picture { width: width as u32, texels: theirs.pixels().map(|p| p.0).collect() };
        let [ours, theirs] =
            [file, theirs.pfm(false)].map(|file| bake(&file, &Default::default()).unwrap());
        assert_close(&rows(ours.sh()), &rows(theirs.sh()), 1e-6, "the image crate's decoder");
    }
    Ok(())
}

fn a_flat_line_may_start_like_a_line_of_runs() -> Outcome {
    for start in [[2, 2, 200, 130], [2, 2, 5, 130], [2, 2, 0, 130], [1, 1, 1, 130]] {
        let mut texels = runs_and_noise(130 * 65, &mut Rng::with_seed(2));
        texels.iter_mut().step_by(130).for_each(|texel| *texel = start);
        assert_decodes_to(&file_of(130, &texels, || Coding::Flat), &texels);
    }
    Ok(())
}

fn old_runs_may_save_nothing() -> Outcome {
    let pairs = Vec::from_iter((0..32).map(|i| [200, i / 2, 100, 128]));
    let file = file_of(8, &pairs, || Coding::OldRuns);
    assert_eq!(file.len(), file_of(8, &pairs, || Coding::Flat).len());
    assert_decodes_to(&file, &pairs);
    Ok(())
}

fn line_marks_among_the_texels_mislead_no_thread() -> Outcome {
    let rng = &mut Rng::with_seed(3);
    let mut texels = runs_and_noise(1024 * 512, rng);
    for (texel, byte) in texels.iter_mut().zip([2, 2, 4, 0].into_iter().cycle()) {
        texel[1] = byte;
    }
    assert_decodes_to(&file_of(1024, &texels, || Coding::Runs), &texels);
    Ok(())
}

fn converted_line_ends_are_noticed() -> Outcome {
    let texels = runs_and_noise(128 * 64, &mut Rng::with_seed(4));
    let files = [Coding::Runs, Coding::Flat].map(|coding| file_of(128, &texels, || coding));
    for file in files.into_iter().chain([samples::panorama(64).pfm(false)]) {
        let lines = Vec::from_iter(file.split(|&byte| byte == b'\n'));
        let error = bake(&lines.join(&b"\r\n"[..]), &ReadOptions::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Corrupt, "{error}");
    }
    Ok(())
}
