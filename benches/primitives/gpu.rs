//! A device with its adapter's limits, and a stopwatch on it.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use bytemuck::Pod;
use shbake::gpu::wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};
use shbake::gpu::wgpu::{self, Buffer, BufferUsages, CommandEncoder, Features};

use crate::{RUNS, Result};

pub struct Gpu {
    pub info: wgpu::AdapterInfo,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: Features::TIMESTAMP_QUERY
                | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS
                | adapter.features() & Features::SUBGROUP,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { info: adapter.get_info(), device, queue })
    }

    pub fn buffer(&self, size: u64) -> Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: BufferUsages::STORAGE
                | BufferUsages::COPY_SRC
                | BufferUsages::COPY_DST
                | BufferUsages::QUERY_RESOLVE,
            mapped_at_creation: false,
        })
    }

    pub fn upload(&self, items: &[impl Pod]) -> Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(items),
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        })
    }

    /// An RGBA16F texture of these samples.
    pub fn upload_halves(
        &self,
        [width, height, layers]: [u32; 3],
        samples: &[u16],
    ) -> wgpu::Texture {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba16Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let (order, bytes) = (Default::default(), bytemuck::cast_slice(samples));
        self.device.create_texture_with_data(&self.queue, &descriptor, order, bytes)
    }

    pub fn heading(&self, path: impl std::fmt::Display) -> String {
        let wgpu::AdapterInfo { name, backend, driver_info, .. } = &self.info;
        format!("{name}, {backend} {driver_info}, {path}")
    }

    pub fn download<T: Pod>(&self, buffer: &Buffer) -> Result<Vec<T>> {
        let (sender, receiver) = mpsc::channel();
        DownloadBuffer::read_buffer(&self.device, &self.queue, &buffer.slice(..), move |bytes| {
            sender.send(bytes).ok();
        });
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::pod_collect_to_vec::<u8, T>(&receiver.recv()??))
    }

    /// A GPU that has been idle, as while a scene is made, runs at a fifth of its clock until it is busy.
    pub fn time_when_warm(
        &self,
        job: impl Fn(&mut CommandEncoder) -> shbake::Result<()>,
    ) -> Result<f64> {
        self.time(&[], &job)?; // This compiles the pipelines.
        let ([from, to], started) = ([(); 2].map(|()| self.buffer(256 << 20)), Instant::now());
        while started.elapsed() < Duration::from_millis(300) {
            self.time(&[[&from, &to]], &job)?;
        }
        self.time(&[], job)
    }

    /// The median of the seconds that `job` takes on the GPU. Before each run, and outside its
    /// time, the first buffer of each of `restore` is copied to the second.
    pub fn time<E: std::error::Error + 'static>(
        &self,
        restore: &[[&Buffer; 2]],
        job: impl Fn(&mut CommandEncoder) -> Result<(), E>,
    ) -> Result<f64> {
        let stamps = self.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2 * RUNS,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for run in 0..RUNS {
            for [from, to] in restore {
                encoder.copy_buffer_to_buffer(from, 0, to, 0, None);
            }
            encoder.write_timestamp(&stamps, 2 * run);
            job(&mut encoder)?;
            encoder.write_timestamp(&stamps, 2 * run + 1);
        }
        let resolved = self.buffer(16 * u64::from(RUNS));
        encoder.resolve_query_set(&stamps, 0..2 * RUNS, &resolved, 0);
        self.queue.submit([encoder.finish()]);
        let spans = self.download::<[u64; 2]>(&resolved)?;
        let mut ticks: Vec<_> = spans.iter().map(|[start, end]| end - start).collect();
        ticks.sort_unstable();
        Ok(ticks[ticks.len() / 2] as f64 * f64::from(self.queue.get_timestamp_period()) * 1e-9)
    }
}
