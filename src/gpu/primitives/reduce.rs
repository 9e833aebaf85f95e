//! Reduction by ping-pong passes over one buffer.

use bytemuck::{Pod, Zeroable};
use wgpu::{BufferSlice, CommandEncoder};

use super::binding::check_apart;
use super::count::{Planner, level_counts};
use super::{
    Access, Binding, Context, Count, DeviceTraits, Fusion, Kernel, Monoid, PrimitiveError, Scratch,
    Shader, WORKGROUP_SIZE,
};
use crate::gpu::assembler::Wgsl;

/// Combines the elements of a buffer into one, in an order that depends only on their number.
#[derive(Debug)]
pub struct Reduce {
    context: Context,
    element_size: u32,
    tile: u32,
    integer_sum: bool,
    kernel: Kernel,
    planner: Planner,
    partials: Scratch,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ReducePass {
    pub source: u32,
    pub destination: u32,
    pub segments: u32,
    pub reads_input: u32,
    pub is_last: u32,
}

/// Where the last pass leaves its totals.
enum Totals<'a> {
    /// From this index on.
    Buffer(Binding, u32),
    Fused(&'a wgpu::BindGroup),
}

impl Reduce {
    /// A reduction with `monoid`.
    pub fn new(context: &Context, monoid: &Monoid) -> Self {
        Self::ending_in(context, monoid, None)
    }

    /// With a fusion, its `store_total` takes the place of `shaders/primitives/reduce/to_buffer.wgsl`.
    pub(crate) fn ending_in(context: &Context, monoid: &Monoid, fusion: Option<&Fusion>) -> Self {
        let shader = shader(context.traits(), monoid, fusion.map(|fusion| fusion.wgsl.clone()));
        Self {
            context: context.clone(),
            element_size: monoid.element_size(),
            tile: WORKGROUP_SIZE * items_per_thread(monoid),
            integer_sum: monoid.is_integer_sum(),
            kernel: Kernel::new(context, shader, fusion.map(|fusion| &fusion.layout).as_slice()),
            planner: Planner::default(),
            partials: Scratch::default(),
        }
    }

    /// Records the reduction of the first `count` elements of `input` into the first of `output`,
    /// which may start at any multiple of the element's size. No elements give the identity.
    ///
    /// # Errors
    /// If a slice is short, misaligned or not for storage, or both are in one buffer.
    pub fn record<'a>(
        &self,
        encoder: &mut CommandEncoder,
        input: BufferSlice<'_>,
        output: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        let (context, count, size) = (&self.context, count.into(), self.element_size);
        check_apart([("input", input), ("output", output)])?;
        let input = Binding::array(context, "input", input, count.most * count.segments, size)?;
        let totals = u64::from(size) * u64::from(count.segments);
        let (output, index) = Binding::elements(context, "output", output, size, totals)?;
        context.in_pass(encoder, "shbake reduce", |pass| {
            self.climb(pass, &input, &Totals::Buffer(output, index), count)
        })
    }

    /// For a reduction that [ends in a fusion](Self::ending_in), which has `resources` as group 1.
    pub(crate) fn record_fused(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        input: &Binding,
        resources: &wgpu::BindGroup,
        count: Count<'_>,
    ) -> Result<(), PrimitiveError> {
        self.climb(pass, input, &Totals::Fused(resources), count)
    }

    /// The dispatches that a reduction of so many elements takes.
    pub fn passes(&self, count: u32) -> u32 {
        let levels = level_counts(count, self.tile).count() as u32;
        if self.integer_sum { levels.min(2) } else { levels }
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.partials.capacity()
    }

    fn climb(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        input: &Binding,
        totals: &Totals<'_>,
        count: Count<'_>,
    ) -> Result<(), PrimitiveError> {
        debug_assert!(count.segments == 1 || !self.integer_sum);
        let context = &self.context;
        let mut levels = self.planner.levels(context, pass, count, self.tile)?;
        // Levels shrink, so the space of the first two serves all.
        let halves = [0, levels[0].most_groups];
        let mut elements = halves[1] + levels.get(1).map_or(0, |level| level.most_groups);
        if self.integer_sum {
            // The root is one workgroup, which is all that follows the tiles of the input.
            let root = levels.split_off(1).pop();
            levels.extend(root);
            elements = WORKGROUP_SIZE;
        }
        let partials =
            self.partials.reserve(context, u64::from(elements) * u64::from(self.element_size))?;
        let (output, first_total) = match totals {
            Totals::Buffer(output, index) => (Some(output), *index),
            Totals::Fused(resources) => {
                pass.set_bind_group(1, *resources, &[]);
                (None, 0)
            }
        };
        for (index, level) in levels.iter().enumerate() {
            let is_last = index + 1 == levels.len();
            let offsets = context.uniform(&ReducePass {
                source: halves[(index + 1) % 2],
                destination: if is_last { first_total } else { halves[index % 2] },
                segments: count.segments,
                reads_input: (index == 0).into(),
                is_last: is_last.into(),
            });
            let buffers = [&level.extent, &offsets, input, &partials].into_iter().chain(output);
            self.kernel.set(context, pass, &Vec::from_iter(buffers))?;
            level.dispatch(pass);
        }
        Ok(())
    }
}

fn items_per_thread(monoid: &Monoid) -> u32 {
    (64 / monoid.element_size()).max(2)
}

pub(crate) fn shader(traits: DeviceTraits, monoid: &Monoid, totals: Option<Wgsl>) -> Shader {
    use Access::{Read, ReadWrite, Uniform};
    const BUFFERS: &[Access] = &[Uniform, Uniform, Read, ReadWrite, ReadWrite];
    let buffers = if totals.is_some() { &BUFFERS[..4] } else { BUFFERS };
    let path = if monoid.is_integer_sum() {
        "primitives/reduce/integer_sum"
    } else {
        "primitives/reduce/level"
    };
    let wgsl = traits
        .over(monoid, path)
        .give("totals", totals.unwrap_or(Wgsl::file("primitives/reduce/to_buffer")))
        .set("ITEMS", items_per_thread(monoid));
    Shader::new("shbake reduce", wgsl, buffers)
}
