//! The input and output of the scan and the row scan that are not fused.

use std::sync::OnceLock;

use wgpu::BufferSlice;

use super::binding::check_apart;
use super::{Access, Binding, Context, Fusion, Monoid, PrimitiveError};
use crate::gpu::assembler::Wgsl;

/// A fused primitive for two buffers and another for one, each made when first needed.
#[derive(Debug)]
pub(super) struct OnBuffers<P> {
    context: Context,
    pub monoid: Monoid,
    /// A shader's path.
    load_and_store: &'static str,
    make: fn(&Context, &Monoid, &Fusion) -> Result<P, PrimitiveError>,
    made: [OnceLock<Result<(P, wgpu::BindGroupLayout), PrimitiveError>>; 2],
}

impl<P> OnBuffers<P> {
    pub fn new(
        context: &Context,
        monoid: &Monoid,
        load_and_store: &'static str,
        make: fn(&Context, &Monoid, &Fusion) -> Result<P, PrimitiveError>,
    ) -> Self {
        let (context, monoid) = (context.clone(), monoid.clone());
        Self { context, monoid, load_and_store, make, made: Default::default() }
    }

    /// The primitive for these slices, and its bind group.
    pub fn bind(
        &self,
        [input, output]: [BufferSlice<'_>; 2],
        count: u32,
        inclusive: bool,
    ) -> Result<(&P, wgpu::BindGroup), PrimitiveError> {
        let (context, size) = (&self.context, self.monoid.element_size());
        let in_place = input.buffer() == output.buffer() && input.offset() == output.offset();
        if !in_place {
            check_apart([("input", input), ("output", output)])?;
        }
        let input = Binding::array(context, "input", input, count, size)?;
        let output = Binding::array(context, "output", output, count, size)?;
        let bindings = if in_place { 2 } else { 3 };
        let made = self.made[usize::from(in_place)].get_or_init(|| {
            let buffers = [Access::Uniform, Access::ReadWrite, Access::Read];
            let layout = context.buffer_layout(&buffers[..bindings]);
            let fusion =
                Fusion::of(Wgsl::file(self.load_and_store).set("IN_PLACE", in_place), &layout);
            Ok(((self.make)(context, &self.monoid, &fusion)?, layout))
        });
        let (primitive, layout) = made.as_ref().map_err(Clone::clone)?;
        let buffers = [&context.uniform(&u32::from(inclusive)), &output, &input];
        Ok((primitive, context.bind_buffers(layout, &buffers[..bindings])))
    }

    pub fn made(&self) -> impl Iterator<Item = &P> {
        self.made.iter().filter_map(|made| Some(&made.get()?.as_ref().ok()?.0))
    }
}
