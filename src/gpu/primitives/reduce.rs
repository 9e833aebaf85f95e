//! Reduction by ping-pong passes over one buffer.

use bytemuck::{Pod, Zeroable};
use wgpu::BufferSlice;

use super::binding::check_apart;
use super::count::Planner;
use super::kernel::begin_pass;
use super::workgroup::Target;
use super::{
    Access, Binding, Context, Count, Kernel, Monoid, Result, Scratch, Shader, WORKGROUP_SIZE,
};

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
    pub reads_input: u32,
    pub writes_output: u32,
}

impl Reduce {
    /// A reduction with `monoid`.
    pub fn new(context: &Context, monoid: &Monoid) -> Self {
        Self {
            context: context.clone(),
            element_size: monoid.element_size(),
            tile: WORKGROUP_SIZE * items_per_thread(monoid),
            integer_sum: monoid.is_integer_sum(),
            kernel: Kernel::new(context, shader(context.target(), monoid), &[]),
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
        encoder: &mut wgpu::CommandEncoder,
        input: BufferSlice<'_>,
        output: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<()> {
        let (context, count, size) = (&self.context, count.into(), self.element_size);
        check_apart([("input", input), ("output", output)])?;
        let input = Binding::array(context, "input", input, count.most, size)?;
        let (output, output_index) = Binding::element(context, "output", output, size)?;

        let mut pass = begin_pass(encoder, "shbake reduce");
        let mut levels = self.planner.levels(context, &mut pass, count, self.tile)?;
        // Levels shrink, so the space of the first two serves all.
        let halves = [0, levels[0].most_groups];
        let mut elements = halves[1] + levels.get(1).map_or(0, |level| level.most_groups);
        if self.integer_sum {
            // The root is one workgroup, which is all that follows the tiles of the input.
            let root = levels.split_off(1).pop();
            levels.extend(root);
            elements = WORKGROUP_SIZE;
        }
        let partials = self.partials.reserve(context, u64::from(elements) * u64::from(size))?;
        for (index, level) in levels.iter().enumerate() {
            let last = index + 1 == levels.len();
            let offsets = context.uniform(&ReducePass {
                source: halves[(index + 1) % 2],
                destination: if last { output_index } else { halves[index % 2] },
                reads_input: (index == 0).into(),
                writes_output: last.into(),
            });
            let buffers = [&level.extent, &offsets, &input, &partials, &output];
            self.kernel.set(context, &mut pass, &buffers)?;
            level.dispatch(&mut pass);
        }
        Ok(())
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.partials.capacity()
    }
}

fn items_per_thread(monoid: &Monoid) -> u32 {
    (64 / monoid.element_size()).max(2)
}

pub(super) fn shader(target: Target, monoid: &Monoid) -> Shader {
    use Access::{Read, ReadWrite, Uniform};
    Shader {
        label: "shbake reduce",
        source: format!(
            "{}{}const ITEMS = {}u;\n{}{}",
            target.operations(monoid),
            wgsl!("extent"),
            items_per_thread(monoid),
            wgsl!("reduce_tile"),
            if monoid.is_integer_sum() { wgsl!("reduce_sum") } else { wgsl!("reduce") }
        ),
        buffers: &[Uniform, Uniform, Read, ReadWrite, ReadWrite],
        built_in: monoid.built_in,
    }
}
