//! Ranges of buffers to bind: the caller's after checks, and scratch memory.

use std::sync::Mutex;

use wgpu::{BufferSlice, BufferUsages};

use super::{Context, PrimitiveError};
use crate::gpu::queue::catching;
use crate::locks::lock;

/// How a shader declares a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Access {
    Uniform,
    Read,
    ReadWrite,
}

/// A range of a buffer that is fit to be bound.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub buffer: wgpu::Buffer,
    pub offset: u64,
    pub size: u64,
}

impl Binding {
    pub fn whole(buffer: &wgpu::Buffer) -> Self {
        Self { buffer: buffer.clone(), offset: 0, size: buffer.size() }
    }

    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.buffer, self.offset, Some(self.size));
    }

    pub fn resource(&self) -> wgpu::BindingResource<'_> {
        let (buffer, offset, size) = (&self.buffer, self.offset, wgpu::BufferSize::new(self.size));
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
    }

    /// The first `count` elements of a caller's slice.
    pub fn array(
        context: &Context,
        name: &'static str,
        slice: BufferSlice<'_>,
        count: u32,
        element_size: u32,
    ) -> Result<Self, PrimitiveError> {
        let size = u64::from(count) * u64::from(element_size);
        let alignment = context.limits().min_storage_buffer_offset_alignment.into();
        check_slice(name, slice, size, alignment)?;
        check_binding_size(context, size)?;
        if count == 0 {
            // wgpu binds nothing shorter than one element, and the slice may be.
            return Scratch::default().reserve(context, element_size.into());
        }
        Ok(Self { buffer: slice.buffer().clone(), offset: slice.offset(), size })
    }

    /// An array that ends with the slice's first element, and that element's index in it. A single
    /// value can so lie at any multiple of its size.
    pub fn element(
        context: &Context,
        name: &'static str,
        slice: BufferSlice<'_>,
        element_size: u32,
    ) -> Result<(Self, u32), PrimitiveError> {
        Self::elements(context, name, slice, element_size, element_size.into())
    }

    /// As [`Binding::element`], for an array that ends with the slice's first `bytes`.
    pub fn elements(
        context: &Context,
        name: &'static str,
        slice: BufferSlice<'_>,
        element_size: u32,
        bytes: u64,
    ) -> Result<(Self, u32), PrimitiveError> {
        let size = u64::from(element_size);
        let alignment = u64::from(context.limits().min_storage_buffer_offset_alignment);
        let bindable = |offset: u64| offset.is_multiple_of(alignment);
        check_slice(name, slice, bytes, if bindable(slice.offset()) { 1 } else { size })?;
        let mut index = 0;
        while !bindable(slice.offset() - index * size) {
            index += 1;
        }
        let (offset, size) = (slice.offset() - index * size, index * size + bytes);
        check_binding_size(context, size)?;
        Ok((Self { buffer: slice.buffer().clone(), offset, size }, index as u32))
    }
}

fn check_slice(
    buffer: &'static str,
    slice: BufferSlice,
    needed: u64,
    alignment: u64,
) -> Result<(), PrimitiveError> {
    if !slice.buffer().usage().contains(BufferUsages::STORAGE) {
        Err(PrimitiveError::MissingUsage { buffer })
    } else if !slice.offset().is_multiple_of(alignment) {
        Err(PrimitiveError::Misaligned { buffer, alignment })
    } else if slice.size() < needed {
        Err(PrimitiveError::BufferTooShort { buffer, needed, size: slice.size() })
    } else {
        Ok(())
    }
}

fn check_binding_size(context: &Context, size: u64) -> Result<(), PrimitiveError> {
    PrimitiveError::check_limit("bytes in a storage binding", size, binding_limit(context))
}

fn binding_limit(context: &Context) -> u64 {
    context.limits().max_storage_buffer_binding_size.min(context.limits().max_buffer_size)
}

/// wgpu refuses a dispatch that reads one range of a buffer and writes another.
pub(super) fn check_apart(
    slices: [(&'static str, BufferSlice<'_>); 2],
) -> Result<(), PrimitiveError> {
    if slices[0].1.buffer() == slices[1].1.buffer() {
        return Err(PrimitiveError::SharedBuffer { buffers: slices.map(|(name, _)| name) });
    }
    Ok(())
}

/// A storage buffer that is kept between calls and replaced when it is too small. Commands that
/// were recorded earlier keep the old one alive.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Mutex<Option<wgpu::Buffer>>);

impl Scratch {
    /// The first `size` bytes, with whatever the last call left in them.
    pub fn reserve(&self, context: &Context, size: u64) -> Result<Binding, PrimitiveError> {
        check_binding_size(context, size)?;
        let mut kept = lock(&self.0);
        let buffer = match kept.clone() {
            Some(buffer) if buffer.size() >= size => buffer,
            small => {
                // Headroom keeps a count that creeps up from replacing the buffer on every call.
                let roomy = small.map_or(0, |buffer| buffer.size() / 8 * 12);
                let descriptor = wgpu::BufferDescriptor {
                    label: Some("shbake scratch"),
                    size: roomy.min(binding_limit(context)).max(size),
                    usage: BufferUsages::STORAGE
                        | BufferUsages::UNIFORM
                        | BufferUsages::INDIRECT
                        | BufferUsages::COPY_SRC
                        | BufferUsages::COPY_DST,
                    mapped_at_creation: false,
                };
                kept.insert(catching(context.device(), || {
                    context.device().create_buffer(&descriptor)
                })?)
                .clone()
            }
        };
        Ok(Binding { buffer, offset: 0, size })
    }

    pub fn capacity(&self) -> u64 {
        lock(&self.0).as_ref().map_or(0, wgpu::Buffer::size)
    }
}
