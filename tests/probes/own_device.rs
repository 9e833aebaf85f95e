//! Jobs on a caller's device, and that device's loss.

use shbake::gpu::primitives::{Context, PrimitiveError};
use shbake::gpu::probes::Readback;
use shbake::gpu::wgpu::{Features, Limits};
use shbake::{Backend, BakeOptions, Baker, ErrorKind, Layout};

use super::rig::Rig;
use crate::support::reference::{self, assert_within_1e5};
use crate::support::{Outcome, Trial, maps, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_baker_works_on_the_callers_device,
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
