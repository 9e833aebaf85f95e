//! Blends the particles in front of a camera with one submit and no read-back between the steps:
//! compact the visible ones, sort them by depth, and scan them with a monoid of our own.
//!
//! `cargo run --example primitives`

use std::error::Error;
use std::sync::mpsc;

use bytemuck::Pod;
use shbake::gpu::primitives::{
    Context, Count, FusedCompact, FusedScan, Fusion, KeyType, Monoid, Sort,
};
use shbake::gpu::wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};
use shbake::gpu::wgpu::{self, Buffer, BufferUsages, Device};

const PARTICLES: u32 = 100_000;

/// One translucent layer over another. The order matters, and a scan keeps it.
const OVER: &str = "
    struct Element { light: f32, transmittance: f32 }
    fn identity() -> Element { return Element(0.0, 1.0); }
    fn combine(near: Element, far: Element) -> Element {
        let light = near.light + near.transmittance * far.light;
        return Element(light, near.transmittance * far.transmittance);
    }";

const PARTICLE: &str = "
    struct Particle { depth: f32, light: f32, opacity: f32 }
    @group(1) @binding(0) var<storage, read> particles: array<Particle>;";

const CULL: &str = "
    @group(1) @binding(1) var<storage, read_write> depths: array<f32>;
    @group(1) @binding(2) var<storage, read_write> order: array<u32>;
    fn keep(index: u32) -> bool { return particles[index].depth > 0.0; }
    fn emit(index: u32, position: u32) {
        depths[position] = particles[index].depth;
        order[position] = index;
    }";

const BLEND: &str = "
    @group(1) @binding(1) var<storage, read_write> order: array<u32>;
    @group(1) @binding(2) var<storage, read_write> visibility: array<f32>;
    @group(1) @binding(3) var<storage, read_write> pixel: Element;
    fn load(index: u32) -> Element {
        let particle = particles[order[index]];
        return Element(particle.light * particle.opacity, 1.0 - particle.opacity);
    }
    fn store(index: u32, layer: Element, in_front: Element) {
        visibility[order[index]] = in_front.transmittance;
    }
    fn finish(total: Element) { pixel = total; }";

fn main() -> Result<(), Box<dyn Error>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: adapter.features() & wgpu::Features::SUBGROUP,
        ..Default::default()
    }))?;
    let context = Context::new(&device, &queue)?;

    // Depth, light and opacity. Far particles are brighter, so a wrong order shows.
    let mut rng = fastrand::Rng::with_seed(1);
    let mut cloud: Vec<[f32; 3]> = (0..PARTICLES)
        .map(|_| 2.0 * rng.f32() - 1.0)
        .map(|depth| [depth, depth.abs(), 1.0 / 16384.0])
        .collect();
    let particles = upload(&device, &cloud);
    let [depths, order, visibility] = [(); 3].map(|()| upload(&device, &vec![0u32; cloud.len()]));
    let (visible, pixel) = (upload(&device, &[0u32]), upload(&device, &[0f32; 2]));

    let (cull, cull_buffers) = fuse(&device, CULL, &[&particles, &depths, &order]);
    let (blend, blend_buffers) = fuse(&device, BLEND, &[&particles, &order, &visibility, &pixel]);
    let compact = FusedCompact::new(&context, &cull)?;
    let sort = Sort::new(&context, KeyType::F32)?;
    let scan = FusedScan::new(&context, &Monoid::from_wgsl(OVER)?, &blend)?;

    let mut encoder = device.create_command_encoder(&Default::default());
    compact.record(&mut encoder, &cull_buffers, visible.slice(..), PARTICLES)?;
    let count = Count::indirect(visible.slice(..), PARTICLES);
    sort.pairs(&mut encoder, depths.slice(..), order.slice(..), count)?;
    scan.record(&mut encoder, &blend_buffers, count)?;
    queue.submit([encoder.finish()]);

    let (visible, light) = (first::<u32>(&context, &visible)?, first::<f32>(&context, &pixel)?);
    println!("{}, {}", adapter.get_info().name, context.path());
    println!("GPU: {visible} particles give {light:.4}");

    cloud.retain(|&[depth, ..]| depth > 0.0);
    cloud.sort_by(|a, b| b[0].total_cmp(&a[0]));
    let expected = cloud.iter().fold(0.0, |behind, particle| {
        let [_, light, opacity] = particle.map(f64::from);
        light * opacity + (1.0 - opacity) * behind
    });
    println!("CPU: {} particles give {expected:.4}", cloud.len());
    if visible as usize != cloud.len() || (f64::from(light) - expected).abs() > 1e-4 {
        return Err("the results differ".into());
    }
    Ok(())
}

fn upload(device: &Device, items: &[impl Pod]) -> Buffer {
    device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(items),
        usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC,
    })
}

/// WGSL with its bind group: the particles to read, and then buffers to write.
fn fuse(device: &Device, source: &str, buffers: &[&Buffer]) -> (Fusion, wgpu::BindGroup) {
    let (declared, bound): (Vec<_>, Vec<_>) = (0..)
        .zip(buffers)
        .map(|(binding, buffer)| {
            let ty = wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding == 0 },
                has_dynamic_offset: false,
                min_binding_size: None,
            };
            let visibility = wgpu::ShaderStages::COMPUTE;
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() },
            )
        })
        .unzip();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &declared };
    let layout = device.create_bind_group_layout(&descriptor);
    let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &bound };
    (Fusion::new(&[PARTICLE, source].concat(), &layout), device.create_bind_group(&descriptor))
}

/// Reads back the first item of a buffer.
fn first<T: Pod + Send>(context: &Context, buffer: &Buffer) -> Result<T, Box<dyn Error>> {
    let (sender, receiver) = mpsc::channel();
    let slice = buffer.slice(..size_of::<T>() as u64);
    DownloadBuffer::read_buffer(context.device(), context.queue(), &slice, move |bytes| {
        sender.send(bytes.map(|bytes| bytemuck::pod_read_unaligned::<T>(&bytes))).ok();
    });
    context.device().poll(wgpu::PollType::wait_indefinitely())?;
    Ok(receiver.recv()??)
}
