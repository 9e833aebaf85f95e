//! Files that are made while the map streams are those that whole textures give, on either device.

use std::sync::{Arc, Mutex};

use shbake::Layout;
use shbake::glam::DVec3;
use shbake::ibl::{Container, IblOptions, Mip, Part, TexelFormat};
use shbake::lights::Clamp;
use shbake::write::Engine;

use super::convolution::bake;
use super::encodings::read_as_mirror;
use crate::support::backends::{Way, both_devices};
use crate::support::command::Scratch;
use crate::support::ggx::light;
use crate::support::sky::{LAYOUTS, LUMINANCE, Sky, daylight, relative_error, wide};
use crate::support::{Outcome, Trial};

pub fn all() -> Vec<Trial> {
    both_devices![
        streamed_files_are_those_of_whole_textures,
        every_format_holds_the_nearest_values,
        edits_reach_the_textures_in_every_layout,
        progress_runs_through_every_stage,
    ]
}

fn sunny(layout: Layout, level: f64) -> Sky {
    let sun = DVec3::new(0.7, 0.5, -0.5).normalize();
    Sky::paint(layout, 128, |d| daylight(d) * level).with_disc(sun, 1.0, DVec3::splat(9.0 * level))
}

fn small_options() -> IblOptions {
    let mut options = IblOptions::default();
    (options.size, options.skybox_size) = (16, Some(64));
    options.parts = Some(vec![Part::Specular, Part::Skybox]);
    options
}

fn skybox_in(files: Vec<(String, Vec<u8>)>) -> Mip {
    let scratch = Scratch::new();
    files.into_iter().for_each(|(name, bytes)| scratch.write(name, bytes));
    read_as_mirror(&scratch, "skybox").0
}

/// Light past the format's range takes a second stream, and negative light takes floats.
fn streamed_files_are_those_of_whole_textures(way: Way) -> Outcome {
    let mut ringing = sunny(Layout::Panorama, 1.0);
    ringing.texels[9000..9020].fill([-3.0; 3]);
    for (case, sky) in
        [sunny(Layout::Panorama, 1.0), sunny(Layout::Panorama, 1e6), ringing].iter().enumerate()
    {
        for (engine, extract_sun, container) in [
            (Engine::Three, false, None),
            (Engine::Bevy, true, None),
            (Engine::Babylon, false, None),
            (Engine::Blender, false, Some(Container::Exr)),
        ] {
            let mut options = small_options();
            (options.convention, options.light.extract_sun) = (engine.into(), extract_sun);
            options.container = container;
            options.parts.take_if(|_| engine == Engine::Blender);
            let streamed = way.baker().ibl_files(&sky.environment(), &options, "sky").unwrap();
            let whole = way.baker().ibl(&sky.environment(), &options).unwrap();
            let whole = way.baker().encode_ibl(&whole, "sky").unwrap();
            assert_eq!(
                (streamed.intensity, streamed.intensity == 1.0),
                (whole.intensity, case != 1)
            );
            assert!(streamed.into_bytes().unwrap() == whole.files, "{case} for {engine}");
        }
    }
    Ok(())
}

fn every_format_holds_the_nearest_values(way: Way) -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 128, |d| daylight(d) * (4.0 * d.z).exp2());
    // Half a step, as a share of the brightest channel. RGBD's steps are those of eight bits under a gamma.
    for (engine, format, half_step) in [
        (Engine::Three, Some(TexelFormat::Rgba16F), 1.0 / 2048.0),
        (Engine::Bevy, Some(TexelFormat::Rgb9E5), 1.0 / 511.0),
        (Engine::Bevy, Some(TexelFormat::R11G11B10), 1.0 / 64.0),
        (Engine::Babylon, None, 0.06),
    ] {
        let mut options = small_options();
        (options.convention, options.texel_format) = (engine.into(), format);
        options.container = format.map(|_| Container::Ktx2);
        let files = way.baker().ibl_files(&sky.environment(), &options, "sky").unwrap();
        way.assert_ran(&files.report);
        let stored = skybox_in(files.into_bytes().unwrap());
        let exact = Way::Cpu.baker().ibl(&sky.environment(), &options).unwrap().skybox.unwrap();
        assert_eq!(stored.texels.len(), exact.texels.len());
        for (&stored, &exact) in stored.texels.iter().zip(&exact.texels) {
            assert!(
                relative_error(wide(stored), wide(exact)) < 1.1 * half_step,
                "{format:?}: {stored:?} for {exact:?}"
            );
        }
    }
    Ok(())
}

fn edits_reach_the_textures_in_every_layout(way: Way) -> Outcome {
    for layout in LAYOUTS {
        let (sky, limit) = (sunny(layout, 1.0), 0.6);
        let clamped =
            |(rgb, _, area): (DVec3, _, f64)| rgb * area * (limit / LUMINANCE.dot(rgb)).min(1.0);
        let kept: DVec3 = sky.each().map(clamped).sum();
        let ibl = bake(way, &sky.environment(), |options| {
            *options = small_options();
            options.light.clamp = Some(Clamp::Luminance(limit as f32));
        });
        let removed = 1.0 - LUMINANCE.dot(kept) / LUMINANCE.dot(sky.light());
        assert!((f64::from(ibl.clamped.unwrap().removed_share) - removed).abs() < 1e-4, "{layout}");
        for mip in ibl.specular.iter().chain(&ibl.skybox) {
            assert!(relative_error(light(mip.size, &mip.texels), kept) < 0.002, "{layout} {mip:?}");
        }

        let ibl = bake(way, &sky.environment(), |options| {
            *options = small_options();
            options.light.extract_sun = true;
        });
        let (mirror, clear) = (&ibl.specular[0], Sky::paint(layout, 128, daylight).light());
        assert!(relative_error(light(mirror.size, &mirror.texels), clear) < 0.002, "{layout}");
    }
    Ok(())
}

/// Reading is a small part of this job, so a bar that showed only that would leap.
fn progress_runs_through_every_stage(way: Way) -> Outcome {
    let heard = Arc::new(Mutex::new(vec![0.0]));
    let listener = heard.clone();
    let baker = way.baker().clone().on_progress(move |share| listener.lock().unwrap().push(share));
    let mut options = small_options();
    // A GPU convolves a smaller cube in one step.
    (options.size, options.skybox_size, options.quality) =
        (512, Some(256), shbake::ibl::Quality::Fast);
    baker.ibl_files(&sunny(Layout::Panorama, 1.0).environment(), &options, "sky").unwrap();
    let mut heard = heard.lock().unwrap();
    assert_eq!(heard.last(), Some(&1.0));
    heard.sort_by(f32::total_cmp);
    assert!(heard.windows(2).all(|pair| pair[1] - pair[0] < 0.5), "{heard:?}");
    assert!(heard[heard.len() - 2] > 0.9, "{heard:?}");
    Ok(())
}
