//! Projectors on both workgroup paths, and textures and buffers for them.

use std::sync::mpsc;

use bytemuck::Pod;
use shbake::gpu::primitives::{Context, WorkgroupPath};
use shbake::gpu::probes::{ProbeRows, Projector, Source};
use shbake::gpu::wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};
use shbake::gpu::wgpu::{self, Buffer, BufferUsages, Features, Texture, TextureFormat};
use shbake::write::Convention;

use super::maps::Map;
use crate::support::sky::Sky;
use crate::support::{self, Outcome, Skip};

/// A row that no projection gives, for memory that must stay as it is.
pub const UNTOUCHED: [f32; 4] = [-7.0; 4];

pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub context: Context,
    pub projector: Projector,
    pub path: WorkgroupPath,
}

/// Runs a test on the path that the device chooses, and with no optional features if that is another.
pub fn on_both_paths(test: impl Fn(&Rig)) -> Outcome {
    let rig = Rig::new(Features::SUBGROUP, wgpu::Limits::default())?;
    test(&rig);
    let on_subgroups = rig.path == WorkgroupPath::Subgroups;
    match support::expected_subgroup_size() {
        // In the script's runs, subgroups of 4 are the turn of shared memory.
        Some(size) => assert_eq!(on_subgroups, size >= 8),
        None if on_subgroups => test(&Rig::plain()?),
        None => {}
    }
    Ok(())
}

impl Rig {
    /// With default limits and no optional features.
    pub fn plain() -> Result<Self, Skip> {
        Self::new(Features::empty(), wgpu::Limits::default())
    }

    /// On a device of its own, with those of the features that the adapter has.
    pub fn new(features: Features, required_limits: wgpu::Limits) -> Result<Self, Skip> {
        let adapter = &support::gpu()?.adapter;
        let required_features = adapter.features() & features;
        let descriptor =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let context = Context::new(&device, &queue).unwrap();
        Ok(Self {
            device,
            queue,
            projector: Projector::new(&context),
            path: context.path(),
            context,
        })
    }

    /// A texture from the bytes of each mip level in turn.
    pub fn texture(&self, descriptor: &wgpu::TextureDescriptor, texels: &[impl Pod]) -> Texture {
        let (order, bytes) = (wgpu::util::TextureDataOrder::MipMajor, bytemuck::cast_slice(texels));
        self.device.create_texture_with_data(&self.queue, descriptor, order, bytes)
    }

    /// Maps of one size as the layers of a texture.
    pub fn layers(&self, maps: &[Map]) -> Texture {
        let faces = if maps[0].layout == shbake::Layout::Strip { 6 } else { 1 };
        let size = [maps[0].width, maps[0].height / faces, faces * maps.len() as u32];
        let texels: Vec<_> = maps.iter().flat_map(|map| map.texels.clone()).collect();
        self.texture(&describe(size), &texels)
    }

    /// A painted panorama, or a strip as a cube.
    pub fn sky(&self, sky: &Sky) -> Texture {
        let texels = sky.texels.iter().map(|&[r, g, b]| [r, g, b, 1.0]).collect();
        let (layout, width) = (sky.layout, sky.width);
        self.layers(&[Map { layout, width, height: sky.texels.len() as u32 / width, texels }])
    }

    /// The bytes of one mip of one cube.
    pub fn cube_bytes(&self, texture: &Texture, mip_level: u32, cube: u32) -> Vec<u8> {
        let size = texture.width() >> mip_level;
        let row = size * texture.format().block_copy_size(None).unwrap();
        let (pitch, origin) =
            (row.next_multiple_of(256), wgpu::Origin3d { x: 0, y: 0, z: 6 * cube });
        let usage = BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
        let buffer = &self.buffer(&vec![0u8; (6 * size * pitch) as usize], usage);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch),
            rows_per_image: Some(size),
        };
        self.submit(|encoder| {
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer, layout },
                wgpu::Extent3d { width: size, height: size, depth_or_array_layers: 6 },
            )
        });
        let padded = self.download::<u8>(buffer);
        padded.chunks(pitch as usize).flat_map(|padded| &padded[..row as usize]).copied().collect()
    }

    /// The number of the device's allocations.
    pub fn allocations(&self) -> Result<usize, Skip> {
        let report = self.device.generate_allocator_report();
        let report = report.ok_or(Skip::Missing("a back end that reports allocations".into()))?;
        Ok(report.allocations.len())
    }

    pub fn buffer(&self, items: &[impl Pod], usage: BufferUsages) -> Buffer {
        let contents = bytemuck::cast_slice(items);
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    /// A buffer of this many [`UNTOUCHED`] rows.
    pub fn blank(&self, rows: usize) -> Buffer {
        self.buffer(&vec![UNTOUCHED; rows], BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    pub fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let result = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        result
    }

    pub fn download<T: Pod + Send>(&self, buffer: &Buffer) -> Vec<T> {
        let (sender, receiver) = mpsc::channel();
        DownloadBuffer::read_buffer(&self.device, &self.queue, &buffer.slice(..), move |bytes| {
            sender.send(bytemuck::pod_collect_to_vec::<u8, T>(&bytes.unwrap())).unwrap();
        });
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap()
    }

    /// Projects a source of `count` probes, and checks that nothing after them is written.
    pub fn project(&self, source: &Source<'_>, count: usize) -> Vec<ProbeRows> {
        let output = self.blank(9 * (count + 1));
        self.submit(|encoder| {
            self.projector.record(encoder, source, output.slice(..), Convention::default()).unwrap()
        });
        let mut probes = self.download::<ProbeRows>(&output);
        assert_eq!(probes.pop(), Some([UNTOUCHED; 9]));
        probes
    }

    /// Asserts that the source's probes are these maps.
    #[track_caller]
    pub fn assert_projects(&self, source: &Source<'_>, maps: &[Map]) {
        for (index, (found, map)) in self.project(source, maps.len()).iter().zip(maps).enumerate() {
            map.assert_gives(found, &format!("probe {index}, {}", self.path));
        }
    }
}

/// A float texture of this width, height and number of layers.
pub fn describe([width, height, layers]: [u32; 3]) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Rgba32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

/// Six layers are a cube, and one is a panorama.
pub fn source_of(texture: &Texture) -> Source<'_> {
    if texture.depth_or_array_layers() == 1 {
        Source::panoramas(texture)
    } else {
        Source::cubes(texture)
    }
}
