//! The GPU time of a frame's reflections and sun, for RGBA16F cubes of real maps.
//!
//! `cargo bench --bench frames [-- MAP...]`, by default of the sample map.

#[expect(dead_code, reason = "no buffer is uploaded here")]
#[path = "../primitives/gpu.rs"]
mod gpu;

use half::f16;
use shbake::gpu::primitives::{Context, ContextOptions};
use shbake::gpu::probes::{Prefilter, PrefilterOptions, ProbeRows, SKY_SIZE, Source, SunFinder};
use shbake::gpu::wgpu::Texture;
use shbake::ibl::Quality;
use shbake::write::Convention;
use shbake::{Baker, ConvertOptions, Device, DeviceOptions, Environment, Layout, ReadOptions};

use gpu::Gpu;

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

const RUNS: u32 = 41;

fn main() -> Result<()> {
    let mut maps =
        Vec::from_iter(std::env::args().skip(1).filter(|argument| argument != "--bench"));
    maps.extend(maps.is_empty().then(|| "assets/sun_and_sky.exr".into()));
    let gpu = Gpu::open()?;
    let context = Context::new(&gpu.device, &gpu.queue)?;
    let shared =
        Context::with_options(&gpu.device, &gpu.queue, ContextOptions::default().subgroups(false))?;
    println!("{}", gpu.heading(context.path()));
    println!("Microseconds, as medians of {RUNS} runs.\n");

    println!(
        "| Reflections | All | The first of two parts | Without subgroups |\n|---|---:|---:|---:|"
    );
    for (size, quality) in
        [(128, Quality::Fast), (256, Quality::Fast), (256, Quality::Exact), (512, Quality::Fast)]
    {
        let (cube, mut options) = (cube_of(&gpu, &maps[0], size)?, PrefilterOptions::default());
        (options.size, options.quality) = (size, quality);
        let source = Source::cubes(&cube);
        let time = |context, parts| -> Result<f64> {
            let prefilter = Prefilter::new(context, &source, &options)?;
            let reflections = prefilter.create_reflections();
            Ok(1e6
                * gpu.time_when_warm(|encoder| {
                    prefilter.record_part(encoder, &source, &reflections, 0, parts)
                })?)
        };
        let (all, first, without) = (time(&context, 1)?, time(&context, 2)?, time(&shared, 1)?);
        println!("| {size}², {quality} | {all:.0} | {first:.0} | {without:.0} |");
    }

    println!(
        "\n| The sun and the rest, 256² | Its radius | All | Without subgroups |\n|---|---:|---:|---:|"
    );
    let (finders, output) =
        ([SunFinder::new(&context)?, SunFinder::new(&shared)?], gpu.buffer(SKY_SIZE));
    for map in &maps {
        let cube = cube_of(&gpu, map, 256)?;
        let time = |finder: &SunFinder| {
            gpu.time_when_warm(|encoder| {
                finder.record(
                    encoder,
                    &Source::cubes(&cube),
                    output.slice(..),
                    Convention::default(),
                )
            })
        };
        let (all, without) = (1e6 * time(&finders[0])?, 1e6 * time(&finders[1])?);
        let sun = SunFinder::light(&gpu.download::<ProbeRows>(&output)?[1]);
        let radius =
            sun.map_or("no sun".into(), |sun| format!("{:.1}°", sun.angular_radius_degrees));
        println!("| {map} | {radius} | {all:.0} | {without:.0} |");
    }
    Ok(())
}

fn cube_of(gpu: &Gpu, map: &str, size: u32) -> Result<Texture> {
    let (mut device, mut options) = (DeviceOptions::default(), ConvertOptions::new(Layout::Faces));
    (device.device, options.size) = (Device::Cpu, Some(size));
    let faces = Baker::new(&device)?
        .convert(&Environment::open(map, &ReadOptions::default())?, &options)?
        .images;
    let texels = faces.iter().flat_map(|face| face.texels());
    let halves = Vec::from_iter(texels.flat_map(|&[r, g, b]| [r, g, b, 1.0].map(f16::from_f32)));
    Ok(gpu.upload_halves([size, size, 6], bytemuck::cast_slice(&halves)))
}
