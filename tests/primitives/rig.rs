//! Contexts on both paths, and buffers to and from the host.

use std::fmt::Debug;
use std::sync::mpsc;

use bytemuck::Pod;
use shbake::gpu::primitives::{Context, ContextOptions, Fusion, WorkgroupPath};
use shbake::gpu::wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};
use shbake::gpu::wgpu::{self, Buffer, BufferUsages};

use crate::support::{self, Outcome, Skip, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![the_path_follows_the_subgroup_size, a_device_without_the_feature_takes_shared_memory]
}

/// A word that no test computes, for memory that must stay as it is.
pub const UNTOUCHED: u32 = 0xdead_beef;

pub struct Rig {
    pub context: Context,
}

/// Runs a test on the path that the device chooses, and on shared memory if that is another.
pub fn on_both_paths(test: impl Fn(&Rig)) -> Outcome {
    with_options(ContextOptions::default(), test)
}

fn with_options(options: ContextOptions, test: impl Fn(&Rig)) -> Outcome {
    let gpu = support::gpu()?;
    on_device(&gpu.device, &gpu.queue, options, test);
    Ok(())
}

/// With every look-back falling back, and with wgpu's checks in the shaders.
pub fn with_fallbacks(test: impl Fn(&Rig)) -> Outcome {
    with_options(ContextOptions::default().force_fallback(true).runtime_checks(true), test)
}

/// As [`on_both_paths`], on a device of its own.
pub fn with_limits(limits: wgpu::Limits, test: impl Fn(&Rig)) -> Outcome {
    let (device, queue) = new_device(wgpu::Features::SUBGROUP, limits)?;
    on_device(&device, &queue, ContextOptions::default(), test);
    Ok(())
}

fn new_device(
    features: wgpu::Features,
    required_limits: wgpu::Limits,
) -> Result<(wgpu::Device, wgpu::Queue), Skip> {
    let adapter = &support::gpu()?.adapter;
    let required_features = adapter.features() & features;
    let descriptor =
        wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    Ok(pollster::block_on(adapter.request_device(&descriptor)).unwrap())
}

fn on_device(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    options: ContextOptions,
    test: impl Fn(&Rig),
) {
    let chosen = Rig { context: Context::with_options(device, queue, options).unwrap() };
    if let Some(size) = support::expected_subgroup_size() {
        assert_eq!(chosen.context.subgroup_size(), Some(size));
        assert_eq!(chosen.context.path() == WorkgroupPath::Subgroups, size >= 8);
    }
    test(&chosen);
    // In the script's runs, subgroups of 4 are the turn of shared memory.
    if chosen.context.path() == WorkgroupPath::Subgroups
        && support::expected_subgroup_size().is_none()
    {
        let context = Context::with_options(device, queue, options.subgroups(false)).unwrap();
        assert_eq!(context.path(), WorkgroupPath::SharedMemory);
        test(&Rig { context });
    }
}

impl Rig {
    pub fn upload<T: Pod>(&self, items: &[T]) -> Buffer {
        self.context.device().create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(items),
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        })
    }

    /// A buffer of `count` items, filled with [`UNTOUCHED`].
    pub fn blank<T: Pod>(&self, count: usize) -> Buffer {
        self.upload(&vec![UNTOUCHED; count * size_of::<T>() / 4])
    }

    pub fn download<T: Pod + Send>(&self, buffer: &Buffer) -> Vec<T> {
        let (device, queue) = (self.context.device(), self.context.queue());
        let (sender, receiver) = mpsc::channel();
        DownloadBuffer::read_buffer(device, queue, &buffer.slice(..), move |bytes| {
            sender.send(bytemuck::pod_collect_to_vec::<u8, T>(&bytes.unwrap())).unwrap();
        });
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap()
    }

    /// A fusion and its resources: one buffer to read, and then those to write.
    pub fn fuse(&self, source: &str, buffers: &[&Buffer]) -> (Fusion, wgpu::BindGroup) {
        let device = self.context.device();
        let declare = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding == 0 },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: &Vec<_> = &(0..buffers.len() as u32).map(declare).collect();
        let layout = &device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries: &Vec<_> = &(0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            })
            .collect();
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        (Fusion::new(source, layout), group)
    }

    /// Submits what `record` puts into one encoder.
    pub fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.context.device().create_command_encoder(&Default::default());
        let result = record(&mut encoder);
        self.context.queue().submit([encoder.finish()]);
        result
    }

    /// Asserts that `buffer` has the bits of `expected`, and after them only [`UNTOUCHED`].
    #[track_caller]
    pub fn assert_holds<T: Pod + Send + Debug>(&self, buffer: &Buffer, expected: &[T], case: &str) {
        let (found, path) = (self.download::<T>(buffer), self.context.path());
        let (found, rest) = found.split_at(expected.len());
        let differ =
            |&at: &usize| bytemuck::bytes_of(&found[at]) != bytemuck::bytes_of(&expected[at]);
        if let Some(at) = (0..expected.len()).find(differ) {
            panic!("{case}, {path}: item {at} is {:?}, not {:?}", found[at], expected[at]);
        }
        let untouched = bytemuck::cast_slice::<T, u32>(rest).iter().all(|&word| word == UNTOUCHED);
        assert!(untouched, "{case}, {path}: written past the end");
    }
}

/// 0, and each boundary with its neighbours.
pub fn around(boundaries: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut counts = vec![0, 1, 2];
    counts.extend(boundaries.into_iter().flat_map(|count| [count - 1, count, count + 1]));
    counts
}

pub fn random<T>(seed: u64, count: u32, item: impl Fn(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| item(&mut rng)).collect()
}

fn the_path_follows_the_subgroup_size() -> Outcome {
    let gpu = support::gpu()?;
    let context = Context::new(&gpu.device, &gpu.queue).unwrap();
    let size = context.subgroup_size();
    assert_eq!(size.is_some(), gpu.device.features().contains(wgpu::Features::SUBGROUP));
    assert_eq!(size, support::expected_subgroup_size().or(size));
    assert_eq!(context.path() == WorkgroupPath::Subgroups, size >= Some(8));
    Ok(())
}

fn a_device_without_the_feature_takes_shared_memory() -> Outcome {
    let (device, queue) = new_device(wgpu::Features::empty(), wgpu::Limits::default())?;
    let context = Context::new(&device, &queue).unwrap();
    assert_eq!((context.path(), context.subgroup_size()), (WorkgroupPath::SharedMemory, None));
    Ok(())
}
