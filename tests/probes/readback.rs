//! The read-back that does not block.

use shbake::gpu::probes::{PROBE_SIZE, PendingProbes, ProbeRows, Readback, Source};
use shbake::gpu::wgpu::BufferUsages;
use shbake::write::Convention;

use super::maps::Map;
use super::rig::{Rig, UNTOUCHED};
use crate::support::{Outcome, Skip, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![each_frame_gets_its_own_probes, staging_buffers_are_kept, wrong_calls]
}

fn arrived(pending: &mut PendingProbes) -> Vec<ProbeRows> {
    std::iter::repeat_with(|| pending.try_take().unwrap()).flatten().next().unwrap()
}

fn each_frame_gets_its_own_probes() -> Outcome {
    let rig = Rig::plain()?;
    let (readback, output) = (Readback::new(&rig.device), rig.blank(18));
    let mut frames = [1, 2, 3].map(|seed| {
        let cube = [Map::cube(16, seed)];
        let pending = rig.submit(|encoder| {
            let (texture, second) = (rig.layers(&cube), output.slice(PROBE_SIZE..));
            let source = Source::cubes(&texture);
            rig.projector.record(encoder, &source, second, Convention::default()).unwrap();
            let mut pending = readback.record(encoder, second).unwrap();
            assert_eq!(pending.try_take().unwrap(), None, "nothing is submitted yet");
            pending
        });
        (cube, pending)
    });
    for ([cube], pending) in frames.iter_mut().rev() {
        let [found] = arrived(pending).try_into().unwrap();
        cube.assert_gives(&found, "a frame");
        assert!(pending.try_take().unwrap_err().to_string().contains("taken already"));
    }
    Ok(())
}

fn staging_buffers_are_kept() -> Outcome {
    let rig = Rig::plain()?;
    let (readback, output) = (Readback::new(&rig.device), rig.blank(9 * 3));
    let mut kept = Vec::new();
    for count in [1, 3, 2, 3, 1] {
        let probes = output.slice(..PROBE_SIZE * count as u64);
        let mut pending = rig.submit(|encoder| readback.record(encoder, probes).unwrap());
        assert_eq!(arrived(&mut pending), vec![[UNTOUCHED; 9]; count]);
        let report = rig.device.generate_allocator_report();
        let report = report.ok_or(Skip::Missing("a back end that reports allocations".into()))?;
        kept.push((report.allocations.len(), pending));
    }
    assert!(kept[1].0 > kept[0].0 && kept[2..].iter().all(|later| later.0 == kept[1].0));
    Ok(())
}

fn wrong_calls() -> Outcome {
    let rig = Rig::plain()?;
    let (readback, output) = (Readback::new(&rig.device), rig.blank(10));
    let sealed = rig.buffer(&[UNTOUCHED; 9], BufferUsages::STORAGE);
    rig.submit(|encoder| {
        for (slice, cause) in [
            (sealed.slice(..), "COPY_SRC"),
            (output.slice(..), "whole probes"),
            (output.slice(2..146), "whole probes"),
        ] {
            assert!(readback.record(encoder, slice).unwrap_err().to_string().contains(cause));
        }
    });
    let mut encoder = rig.device.create_command_encoder(&Default::default());
    let mut pending = readback.record(&mut encoder, output.slice(16..)).unwrap();
    drop(encoder);
    assert!(pending.try_take().unwrap_err().to_string().contains("never submitted"));
    Ok(())
}
