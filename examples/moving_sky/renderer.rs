//! The engine's side: plain wgpu, with shbake's shading functions joined to its shader.

use std::error::Error;
use std::sync::mpsc;

use shbake::glam::Vec3;
use shbake::gpu::probes::SKY_SIZE;
use shbake::gpu::wgpu::util::DownloadBuffer;
use shbake::gpu::wgpu::{self, BindingResource, BufferUsages, TextureFormat, TextureUsages};
use shbake::ibl::ShadingLanguage;

use crate::FRAMES;

const FACE_SIZE: u32 = 128;
const WIDTH: u32 = 960;
const HEIGHT: u32 = WIDTH / 5;
const SCREEN_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// A `ShbakeSky`.
    pub light: wgpu::Buffer,
    sun: wgpu::Buffer,
    screen: wgpu::Texture,
    paint: (wgpu::ComputePipeline, wgpu::BindGroup),
    draw: (wgpu::RenderPipeline, wgpu::BindGroup),
}

pub fn sky_cube(device: &wgpu::Device) -> wgpu::Texture {
    let painted = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
    texture(device, [FACE_SIZE, FACE_SIZE, 6], TextureFormat::Rgba16Float, painted)
}

impl Renderer {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        sky: &wgpu::Texture,
        specular: &wgpu::Texture,
    ) -> Self {
        let drawn = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let screen = texture(device, [WIDTH, FRAMES * HEIGHT, 1], SCREEN_FORMAT, drawn);
        let light = buffer(device, SKY_SIZE, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let sun = buffer(device, 16, BufferUsages::UNIFORM | BufferUsages::COPY_DST);

        let (paint, draw) = pipelines(device);
        let bind = |layout, own: &[(u32, BindingResource<'_>)]| {
            let resources = [(0, sun.as_entire_binding())].into_iter().chain(own.iter().cloned());
            let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
            let entries = &Vec::from_iter(resources.map(entry));
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        };
        let (faces, dimension) =
            (sky.create_view(&Default::default()), Some(wgpu::TextureViewDimension::Cube));
        let mips =
            specular.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let layouts = [paint.get_bind_group_layout(0), draw.get_bind_group_layout(0)];
        let lit_by = [
            (2, light.as_entire_binding()),
            (3, BindingResource::TextureView(&mips)),
            (4, BindingResource::Sampler(&sampler)),
        ];
        let paint = (paint, bind(&layouts[0], &[(1, BindingResource::TextureView(&faces))]));
        let draw = (draw, bind(&layouts[1], &lit_by));
        Self { device: device.clone(), queue: queue.clone(), light, sun, screen, paint, draw }
    }

    pub fn paint_sky(&self, encoder: &mut wgpu::CommandEncoder, sun: Vec3) {
        self.queue.write_buffer(&self.sun, 0, bytemuck::bytes_of(&sun.to_array()));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.paint.0);
        pass.set_bind_group(0, &self.paint.1, &[]);
        pass.dispatch_workgroups(FACE_SIZE / 8, FACE_SIZE / 8, 6);
    }

    pub fn draw_spheres(&self, encoder: &mut wgpu::CommandEncoder, frame: u32) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.screen.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_viewport(0.0, (frame * HEIGHT) as f32, WIDTH as f32, HEIGHT as f32, 0.0, 1.0);
        pass.set_pipeline(&self.draw.0);
        pass.set_bind_group(0, &self.draw.1, &[]);
        pass.draw(0..3, 0..1);
    }

    /// Waits for the GPU, and returns all the frames.
    pub fn download(&self) -> Result<image::RgbaImage, Box<dyn Error>> {
        let (size, usage) = (self.screen.size(), BufferUsages::COPY_DST | BufferUsages::COPY_SRC);
        let pixels = buffer(&self.device, (4 * size.width * size.height).into(), usage);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
        encoder.copy_texture_to_buffer(self.screen.as_image_copy(), target, size);
        self.queue.submit([encoder.finish()]);

        let (sender, receiver) = mpsc::channel();
        DownloadBuffer::read_buffer(&self.device, &self.queue, &pixels.slice(..), move |bytes| {
            sender.send(bytes.map(|bytes| bytes.to_vec())).ok();
        });
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let picture = image::RgbaImage::from_raw(size.width, size.height, receiver.recv()??);
        Ok(picture.ok_or("the picture is incomplete")?)
    }
}

fn pipelines(device: &wgpu::Device) -> (wgpu::ComputePipeline, wgpu::RenderPipeline) {
    let source = [
        shbake::wgsl::SHADE,
        &ShadingLanguage::Wgsl.include(),
        include_str!("sky.wgsl"),
        include_str!("spheres.wgsl"),
    ];
    let source = wgpu::ShaderSource::Wgsl(source.concat().into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let paint = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let draw = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(SCREEN_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    (paint, draw)
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    device.create_buffer(&descriptor)
}

fn texture(
    device: &wgpu::Device,
    [width, height, layers]: [u32; 3],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}
