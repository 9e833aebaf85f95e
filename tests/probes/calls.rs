//! What a frame does: many calls in one encoder, again and again.

use shbake::Layout;
use shbake::gpu::probes::{PROBE_SIZE, Source};
use shbake::gpu::wgpu::CommandEncoder;
use shbake::write::{Convention, Engine, Quantity};

use super::maps::{self, Map, assert_close};
use super::rig::{Rig, UNTOUCHED, describe, on_both_paths};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        every_convention_in_one_encoder,
        every_run_gives_the_same_bytes,
        warm_calls_create_no_buffers
    ]
}

fn every_convention_in_one_encoder() -> Outcome {
    let mut conventions: Vec<_> = Engine::ALL.iter().copied().map(Convention::from).collect();
    for (&quantity, axes) in Quantity::ALL.iter().zip(["x,-z,y", "-y,z,-x", "z,x,y", "-x,-y,-z"]) {
        let custom = |signed| Convention::custom(axes.parse().unwrap(), quantity, signed);
        conventions.extend([false, true].map(custom));
    }
    // The later sources need more scratch memory than the earlier ones.
    let [strip, cube, panorama] = [Map::cube(8, 1), Map::cube(70, 2), Map::panorama(256, 128, 3)];
    on_both_paths(|rig| {
        let atlas = maps::atlas(std::slice::from_ref(&strip), [48, 8]);
        let atlas = rig.texture(&describe([48, 8, 1]), &atlas);
        let textures = [&cube, &panorama].map(|map| rig.layers(std::slice::from_ref(map)));
        let sources = [
            (Source::atlas(&atlas, 8), Layout::Strip, strip.bake()),
            (Source::cubes(&textures[0]), Layout::Cube, cube.bake()),
            (Source::panoramas(&textures[1]), Layout::Panorama, panorama.bake()),
        ];
        let calls: Vec<_> = conventions
            .iter()
            .flat_map(|&c| sources.iter().map(move |source| (c, source)))
            .collect();
        // Each probe has a row before it that stays as it is.
        let output = rig.blank(10 * calls.len());
        rig.submit(|encoder| {
            for (index, (convention, (source, ..))) in (0..).zip(&calls) {
                let place = output.slice(160 * index + 16..);
                rig.projector.record(encoder, source, place, *convention).unwrap();
            }
        });
        let found = rig.download::<[[f32; 4]; 10]>(&output);
        for ([gap, rows @ ..], (convention, (_, layout, sh))) in found.iter().zip(calls) {
            assert_eq!(*gap, UNTOUCHED);
            let expected = convention.coefficients(sh, *layout).unwrap();
            assert_close(rows, &expected, &format!("{convention:?}, {layout}"));
        }
    })
}

fn every_run_gives_the_same_bytes() -> Outcome {
    on_both_paths(|rig| {
        let texture = rig.layers(&[Map::cube(128, 1), Map::cube(128, 2)]);
        let both = rig.project(&Source::cubes(&texture), 2);
        assert_eq!(rig.project(&Source::cubes(&texture), 2), both);
        assert_eq!(rig.project(&Source::cubes(&texture).probes(1..2), 1), both[1..]);
    })
}

/// An engine that refreshes an atlas one probe at a time makes thousands of different calls.
fn warm_calls_create_no_buffers() -> Outcome {
    const PROBES: u32 = 2500;
    let rig = Rig::plain()?;
    let atlas = rig.device.create_texture(&describe([6 * 50, 50, 1]));
    let (cube, output) = (rig.layers(&[Map::cube(64, 1)]), rig.blank(9 * PROBES as usize));
    // An encoder that is never submitted keeps every buffer that was made for it.
    let record_all = || -> CommandEncoder {
        let mut encoder = rig.device.create_command_encoder(&Default::default());
        let one_by_one = (0..PROBES).map(|at| (Source::atlas(&atlas, 1).probes(at..at + 1), at));
        for (source, at) in one_by_one.chain([(Source::cubes(&cube), 0)]) {
            let place = output.slice(PROBE_SIZE * u64::from(at)..);
            rig.projector.record(&mut encoder, &source, place, Engine::Bevy).unwrap();
        }
        encoder
    };
    let allocations = || rig.allocations();
    let cold = allocations()?;
    let _warming = [record_all(), record_all()];
    let warm = allocations()?;
    let _again = record_all();
    assert!(warm > cold);
    assert_eq!(allocations()?, warm);
    Ok(())
}
