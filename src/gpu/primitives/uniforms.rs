//! Parameters, each written once. `write_buffer` takes effect before a whole submit, so rewriting
//! one would change the calls that are already recorded.

use std::collections::HashMap;
use std::sync::Mutex;

use super::{Binding, Context};
use crate::locks::lock;

/// The largest `min_uniform_buffer_offset_alignment` that a device may have.
pub(super) const UNIFORM_BYTES: u64 = 256;

/// A full page is left to the calls that use it. The next is larger, until one holds all the
/// different calls that a program repeats.
const FIRST_PAGE_BYTES: u64 = 256 << 10;
const LARGEST_PAGE_BYTES: u64 = 4 << 20;

#[derive(Debug, Default)]
pub(super) struct Uniforms(Mutex<Option<Page>>);

#[derive(Debug)]
struct Page {
    buffer: wgpu::Buffer,
    used: u64,
    offsets: HashMap<Vec<u8>, u64>,
}

impl Page {
    fn new(device: &wgpu::Device, size: u64) -> Self {
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("shbake parameters"),
            size,
            usage: wgpu::BufferUsages::UNIFORM
                | wgpu::BufferUsages::STORAGE
                | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { buffer, used: 0, offsets: HashMap::new() }
    }
}

impl Uniforms {
    pub fn holding(&self, context: &Context, bytes: &[u8]) -> Binding {
        let size = (bytes.len() as u64).next_multiple_of(UNIFORM_BYTES);
        let mut kept = lock(&self.0);
        let page = kept.get_or_insert_with(|| Page::new(context.device(), FIRST_PAGE_BYTES));
        if !page.offsets.contains_key(bytes) {
            if page.used + size > page.buffer.size() {
                *page = Page::new(context.device(), LARGEST_PAGE_BYTES.min(4 * page.buffer.size()));
            }
            let mut padded = bytes.to_vec();
            padded.resize(size as usize, 0);
            context.queue().write_buffer(&page.buffer, page.used, &padded);
            page.offsets.insert(bytes.to_vec(), page.used);
            page.used += size;
        }
        Binding { buffer: page.buffer.clone(), offset: page.offsets[bytes], size }
    }
}
