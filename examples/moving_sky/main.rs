//! Paints a moving sky into a cube, finds its sun, filters the rest and lights spheres from the results, all
//! in one encoder a frame and without waiting for the GPU. The frames go one below the other into a PNG.
//!
//! `cargo run --example moving_sky -- frames.png`

mod renderer;

use std::collections::VecDeque;
use std::error::Error;
use std::f32::consts::PI;

use shbake::glam::Vec3;
use shbake::gpu::primitives::Context;
use shbake::gpu::probes::{
    PendingProbes, Prefilter, PrefilterOptions, Readback, Source, SunFinder,
};
use shbake::gpu::wgpu;

use renderer::Renderer;

const FRAMES: u32 = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of the PNG to write")?;
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let sky = renderer::sky_cube(&device);

    let (context, mut options) = (Context::new(&device, &queue)?, PrefilterOptions::default());
    options.size = sky.width();
    let (source, finder) = (Source::cubes(&sky), SunFinder::new(&context)?);
    let prefilter = Prefilter::new(&context, &source, &options)?;
    let reflections = prefilter.create_reflections();
    let renderer = Renderer::new(&device, &queue, &sky, &reflections.specular);
    let (readback, mut in_flight) = (Readback::new(&device), VecDeque::new());

    for frame in 0..FRAMES {
        let (height, east) = (PI * (frame as f32 + 0.2) / (FRAMES as f32 - 0.6)).sin_cos();
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.paint_sky(&mut encoder, Vec3::new(east, height, 0.5).normalize());
        let light = renderer.light.slice(..);
        finder.record(&mut encoder, &source, light, options.convention)?;
        prefilter.record(&mut encoder, &source.clone().without_sun(&finder), &reflections)?;
        renderer.draw_spheres(&mut encoder, frame);
        in_flight.push_back((frame, readback.record(&mut encoder, light)?));
        queue.submit([encoder.finish()]);
        report_arrivals(&mut in_flight)?;
    }

    renderer.download()?.save(path)?;
    Ok(report_arrivals(&mut in_flight)?)
}

/// Game logic can have the light too, a frame or two late.
fn report_arrivals(in_flight: &mut VecDeque<(u32, PendingProbes)>) -> shbake::Result<()> {
    while let Some((frame, pending)) = in_flight.front_mut()
        && let Some(probes) = pending.try_take()?
    {
        match SunFinder::light(&probes[1]) {
            Some(sun) => println!("frame {frame}: the sun is {:.0}° high", sun.elevation_degrees()),
            None => println!("frame {frame}: there is no sun"),
        }
        in_flight.pop_front();
    }
    Ok(())
}
