//! Jobs on a caller's device, and that device's loss.

use shbake::glam::Vec3;
use shbake::gpu::primitives::{Context, PrimitiveError};
use shbake::gpu::probes::Readback;
use shbake::gpu::wgpu::{Features, Limits};
use shbake::lights::Clamp;
use shbake::{Backend, BakeOptions, Baker, ConvertOptions, ErrorKind, Layout};

use super::rig::Rig;
use crate::support::backends::Way;
use crate::support::reference::{self, assert_within_1e5};
use crate::support::{Outcome, Trial, maps, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_baker_works_on_the_callers_device,
        a_map_past_the_devices_limits_goes_in_tiles,
        a_lost_device_gives_errors,
        a_device_that_is_too_small_gives_an_error
    ]
}

fn baker_on(rig: &Rig) -> Baker {
    Baker::default().on_device(&Context::new(&rig.device, &rig.queue).unwrap())
}

fn a_baker_works_on_the_callers_device() -> Outcome {
    let (rig, texels) = (Rig::plain()?, maps::noise(96 * 48, 5));
    let (baker, map) = (baker_on(&rig), maps::floats(Layout::Panorama, 96, &texels));
    let expected = reference::project(Layout::Panorama, 96, &texels, 3);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let baked = baker.bake(&map, &BakeOptions::default()).unwrap();
                assert_within_1e5(&baked, &expected, "on the caller's device");
                assert!(matches!(baked.report.backend, Backend::Gpu(adapter) if adapter.subgroup_size.is_none()));
            });
        }
        // The game goes on with its frames.
        (0..200).for_each(|_| {
            rig.submit(|encoder| drop(encoder.begin_compute_pass(&Default::default())))
        });
    });
    Ok(())
}

/// The map takes five bindings and the results several, and an enlarged map trades light between them.
fn a_map_past_the_devices_limits_goes_in_tiles() -> Outcome {
    let limits = Limits {
        max_storage_buffer_binding_size: 5 << 20,
        max_buffer_size: 6 << 20,
        ..Limits::default()
    };
    let (baker, texels) =
        (baker_on(&Rig::new(Features::SUBGROUP, limits)?), maps::noise(2048 * 1024, 5));
    for (rows, layout, size, clamp) in [
        (1024, Layout::Strip, 400, None),
        (1024, Layout::Panorama, 100, Some(Clamp::Luminance(0.5))),
        (512, Layout::Panorama, 2048, None),
    ] {
        let map = maps::floats(Layout::Panorama, 2 * rows, &texels[..2 * (rows * rows) as usize]);
        let mut options = ConvertOptions::new(layout);
        (options.size, options.clamp, options.rotate) = (Some(size), clamp, [20.0, 0.0, 0.0]);
        let [tiled, whole] =
            [&baker, Way::Cpu.baker()].map(|baker| baker.convert(&map, &options).unwrap());
        assert!(matches!(tiled.report.backend, Backend::Gpu(_)));
        for (&found, &wanted) in tiled.images[0].texels().iter().zip(whole.images[0].texels()) {
            // A corner's rounding moves a few millionths of a spike, which is up to 1000.
            let off = (Vec3::from(found) - Vec3::from(wanted)).abs().max_element();
            assert!(
                off < 0.01 + 1e-3 * Vec3::from(wanted).max_element(),
                "{layout} {size}: {found:?} for {wanted:?}"
            );
        }
    }
    Ok(())
}

fn a_lost_device_gives_errors() -> Outcome {
    let (rig, texels) = (Rig::new(Features::SUBGROUP, Limits::default())?, maps::noise(8 * 4, 5));
    let (baker, map) = (baker_on(&rig), maps::floats(Layout::Panorama, 8, &texels));
    baker.bake(&map, &BakeOptions::default()).unwrap();
    let (probes, mut encoder) =
        (rig.blank(9), rig.device.create_command_encoder(&Default::default()));
    let readbacks =
        [Readback::new(&rig.device), Readback::new(&rig.device).polling_through(&rig.queue)];
    let pending =
        readbacks.map(|readback| readback.record(&mut encoder, probes.slice(..)).unwrap());
    rig.queue.submit([encoder.finish()]);
    rig.device.destroy();

    for mut pending in pending {
        assert_eq!(pending.try_take().unwrap_err().kind(), ErrorKind::Device);
    }
    assert!(matches!(Context::new(&rig.device, &rig.queue), Err(PrimitiveError::Device(_))));
    for _ in 0..2 {
        let error = baker.bake(&map, &BakeOptions::default()).unwrap_err();
        assert!(error.kind() == ErrorKind::Device && error.to_string().contains("lost"), "{error}");
    }
    Ok(())
}

/// wgpu would hand such an error to the device's own handler, which panics by default.
fn a_device_that_is_too_small_gives_an_error() -> Outcome {
    let texels = maps::noise(512 * 256, 5);
    for limits in [
        Limits { max_storage_buffers_per_shader_stage: 2, ..Limits::default() },
        Limits { max_buffer_size: 1 << 20, ..Limits::default() },
    ] {
        let baker = baker_on(&Rig::new(Features::empty(), limits)?);
        let error = baker
            .bake(&maps::floats(Layout::Panorama, 512, &texels), &BakeOptions::default())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Device, "{error}");
        assert!(std::error::Error::source(&error).is_some());
    }
    Ok(())
}
