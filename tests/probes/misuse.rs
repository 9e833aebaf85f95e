//! Each wrong call is an error that names its cause, and leaves the encoder fit to submit.

use shbake::ErrorKind;
use shbake::gpu::probes::Source;
use shbake::gpu::wgpu::{
    BufferSlice, BufferUsages, TextureDescriptor, TextureDimension, TextureFormat, TextureUsages,
};
use shbake::write::Convention;

use super::rig::{Rig, UNTOUCHED, describe};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![wrong_textures, wrong_places, wrong_outputs]
}

#[track_caller]
fn assert_refused(rig: &Rig, source: &Source<'_>, output: BufferSlice<'_>, cause: &str) {
    let refused =
        rig.submit(|encoder| rig.projector.record(encoder, source, output, Convention::default()));
    let error = refused.expect_err(cause);
    assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    assert!(error.to_string().contains(cause), "{error}");
}

fn wrong_textures() -> Outcome {
    let rig = &Rig::plain()?;
    let (output, plain) = (rig.blank(9), describe([8, 4, 1]));
    let multisampled = TextureDescriptor {
        sample_count: 4,
        format: TextureFormat::Rgba8Unorm,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        ..plain
    };
    for (descriptor, cause) in [
        (TextureDescriptor { usage: TextureUsages::COPY_DST, ..plain }, "TEXTURE_BINDING"),
        (TextureDescriptor { dimension: TextureDimension::D3, ..plain }, "not 2D"),
        (TextureDescriptor { format: TextureFormat::Rgba8Uint, ..plain }, "Rgba8Uint"),
        (TextureDescriptor { format: TextureFormat::Depth32Float, ..plain }, "Depth32Float"),
        (multisampled, "multisampled"),
    ] {
        let texture = rig.device.create_texture(&descriptor);
        assert_refused(rig, &Source::panoramas(&texture), output.slice(..), cause);
    }
    assert_eq!(rig.download::<[f32; 4]>(&output), [UNTOUCHED; 9]);
    Ok(())
}

fn wrong_places() -> Outcome {
    let rig = &Rig::plain()?;
    let [cubes, seven, oblong, sheet] =
        [[8, 8, 12], [8, 8, 7], [48, 8, 6], [72, 12, 1]].map(|size| {
            rig.device.create_texture(&TextureDescriptor { mip_level_count: 3, ..describe(size) })
        });
    let (output, backwards) = (rig.blank(9 * 200), std::ops::Range { start: 2, end: 1 });
    for (source, cause) in [
        (Source::cubes(&seven), "six square layers"),
        (Source::cubes(&oblong), "six square layers"),
        (Source::cubes(&cubes).mip(3), "no mip level 3"),
        (Source::cubes(&cubes).mip(u32::MAX), "no mip level"),
        (Source::cubes(&cubes).probes(1..3), "within 0..2"),
        (Source::cubes(&cubes).probes(backwards), "within 0..2"),
        (Source::atlas(&oblong, 8), "one layer"),
        (Source::atlas(&sheet, 0), "faces of 0"),
        (Source::atlas(&sheet, 13), "faces of 13"),
        (Source::atlas(&sheet, u32::MAX), "six faces"),
        (Source::atlas(&sheet, 6).mip(2), "share texels"),
        (Source::atlas(&sheet, 6).probes(0..5), "within 0..4"),
    ] {
        assert_refused(rig, &source, output.slice(..), cause);
    }
    Ok(())
}

fn wrong_outputs() -> Outcome {
    let rig = &Rig::plain()?;
    let cubes = rig.device.create_texture(&describe([8, 8, 12]));
    let (output, uniform) = (rig.blank(20), rig.buffer(&[UNTOUCHED; 20], BufferUsages::UNIFORM));
    for (slice, cause) in [
        (output.slice(..272), "needs 288"),
        (output.slice(48..), "needs 288"),
        (output.slice(4..), "multiple of 16"),
        (uniform.slice(..), "STORAGE"),
    ] {
        assert_refused(rig, &Source::cubes(&cubes), slice, cause);
    }
    Ok(())
}
