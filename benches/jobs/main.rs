//! What jobs cost on a GPU beside their work: compiling shaders, and memory as they grow in number.
//!
//! `cargo bench --bench jobs`. It needs GNU time, and takes any adapter, a software one too.

#[expect(dead_code, reason = "the GPU's own times are not wanted here")]
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use ddsfile::{AlphaMode, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams};
use support::{Result, seconds, seconds_and_memory, shbake, write_sky};

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    write_sky(&folder.join("sky.hdr"), 1024)?;
    let mut first = shbake(folder, &["sky.hdr", "--extract-sun", "--device=gpu"]);
    first.env("MESA_SHADER_CACHE_DISABLE", "true").env("__GL_SHADER_DISK_CACHE", "0");
    println!("--extract-sun with a cold shader cache: {:.2} s\n", seconds(&mut first, 3)?.0);

    println!("| Job | Count | GPU, s | Peak MiB | CPU, s |\n|---|---|---|---|---|");
    write_sky(&folder.join("small.hdr"), 64)?;
    for count in [400, 4000] {
        write_array(&folder.join("array.dds"), count)?;
        row("array of 8² probes", count, folder, &["array.dds", "-o", "out.sh9"])?;
    }
    for count in [100, 1000] {
        let names = Vec::from_iter((0..count).map(|number| format!("{number}.hdr")));
        names.iter().try_for_each(|name| {
            std::fs::copy(folder.join("small.hdr"), folder.join(name)).map(drop)
        })?;
        std::fs::write(folder.join("list"), names.join("\n"))?;
        row("batch of 64 × 32 maps", count, folder, &["@list", "--out-dir=out"])?;
    }
    Ok(())
}

fn row(name: &str, count: u32, folder: &Path, arguments: &[&str]) -> Result<()> {
    let (on_gpu, peak) =
        seconds_and_memory(shbake(folder, arguments).args(["-q", "--device=gpu"]), 3)?;
    let (on_cpu, _) = seconds(shbake(folder, arguments).arg("--device=cpu"), 3)?;
    println!("| {name} | {count} | {on_gpu:.2} | {peak:.0} | {on_cpu:.2} |");
    Ok(())
}

fn write_array(path: &Path, probes: u32) -> Result<()> {
    let mut array = Dds::new_dxgi(NewDxgiParams {
        height: 8,
        width: 8,
        depth: None,
        format: DxgiFormat::R16G16B16A16_Float,
        mipmap_levels: None,
        array_layers: Some(6 * probes),
        caps2: None,
        is_cubemap: true,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode: AlphaMode::Opaque,
    })?;
    let mut random = fastrand::Rng::with_seed(1);
    let samples = (0..probes * 6 * 64 * 4).map(|_| half::f16::from_f32(random.f32()));
    array.data = samples.flat_map(half::f16::to_le_bytes).collect();
    Ok(array.write(&mut std::fs::File::create(path)?)?)
}
