//! Stable compaction, as a consumer fused into a scan.

use wgpu::{BufferSlice, CommandEncoder};

use super::binding::check_apart;
use super::reflect::{ElementLayout, needs_checks};
use super::scan_passes::ScanPasses;
use super::scan_shaders::{ScanShader, Share};
use super::workgroup::DeviceTraits;
use super::{Access, Binding, Context, Count, Fusion, Monoid, PrimitiveError, WorkgroupPath};
use crate::gpu::assembler::Wgsl;

/// Copies the items that pass a test, in their order, and leaves their number on the GPU.
#[derive(Debug)]
pub struct Compact {
    fused: FusedCompact,
    layout: wgpu::BindGroupLayout,
    item_size: u32,
}

impl Compact {
    /// A compaction from WGSL that declares the type `Item` and `fn keep(item: Item) -> bool`.
    ///
    /// # Errors
    /// If the WGSL is not valid, lacks one of the two, or has items of over 256 bytes.
    pub fn new(context: &Context, source: &str) -> Result<Self, PrimitiveError> {
        let item_size = ElementLayout::of(&format!("{source}\nalias Element = Item;"))?.size;
        let layout = context.buffer_layout(&[Access::Read, Access::ReadWrite]);
        let shader = on_buffers(context.traits(), source, item_size)?;
        let fused = FusedCompact::of(context, shader, &layout);
        Ok(Self { fused, layout, item_size })
    }

    /// Records the compaction of the first `count` items of `input` into `output`, which must have
    /// room for them all. Their number goes to the `u32` at the start of `kept`, where
    /// [`Count::indirect`] can read it. The rest of `output` is left as it is.
    ///
    /// # Errors
    /// If a slice is short, misaligned or not for storage, or two are in one buffer.
    pub fn record<'a>(
        &self,
        encoder: &mut CommandEncoder,
        input: BufferSlice<'_>,
        output: BufferSlice<'_>,
        kept: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        let (context, count) = (&self.fused.passes.context, count.into());
        check_apart([("input", input), ("output", output)])?;
        check_apart([("input", input), ("kept", kept)])?;
        check_apart([("output", output), ("kept", kept)])?;
        let input = Binding::array(context, "input", input, count.most, self.item_size)?;
        let output = Binding::array(context, "output", output, count.most, self.item_size)?;
        let buffers = context.bind_buffers(&self.layout, &[&input, &output]);
        self.fused.record(encoder, &buffers, kept, count)
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.fused.scratch_size()
    }
}

/// A compaction of indices that your WGSL tests and then writes out. The [`Fusion`] declares:
///
/// ```wgsl
/// // May be called several times for an index, and gives the same answer each time.
/// fn keep(index: u32) -> bool
/// // Called once for each kept index. `position` is the number of those before it.
/// fn emit(index: u32, position: u32)
/// ```
#[derive(Debug)]
pub struct FusedCompact {
    passes: ScanPasses,
    kept_layout: wgpu::BindGroupLayout,
}

impl FusedCompact {
    /// # Errors
    /// If the WGSL is not valid.
    pub fn new(context: &Context, fusion: &Fusion) -> Result<Self, PrimitiveError> {
        Ok(Self::of(context, shader(context.traits(), fusion.wgsl.clone())?, &fusion.layout))
    }

    fn of(context: &Context, shader: ScanShader, layout: &wgpu::BindGroupLayout) -> Self {
        let kept_layout = context.buffer_layout(&[Access::Uniform, Access::ReadWrite]);
        Self { passes: ScanPasses::new(context, shader, &[layout, &kept_layout]), kept_layout }
    }

    /// Records the compaction of the indices below `count`, with `resources` as group 1. The number
    /// kept goes to the `u32` at the start of `kept`, a buffer that is not among the resources.
    ///
    /// # Errors
    /// If `kept` is short, misaligned or not for storage, or the WGSL does not fit its layout.
    pub fn record<'a>(
        &self,
        encoder: &mut CommandEncoder,
        resources: &wgpu::BindGroup,
        kept: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        let context = &self.passes.context;
        let (kept, index) = Binding::element(context, "kept", kept, 4)?;
        let kept = context.bind_buffers(&self.kept_layout, &[&context.uniform(&index), &kept]);
        self.passes.record(encoder, &[resources, &kept], count.into())
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.passes.scratch_size()
    }
}

pub(super) fn on_buffers(
    traits: DeviceTraits,
    source: &str,
    item_size: u32,
) -> Result<ScanShader, PrimitiveError> {
    let item = Wgsl::callers(source).prefixed("compact_", &["keep"]);
    let filter = Wgsl::file("primitives/compact/on_buffers").give("item", item);
    // This one checks the caller's WGSL too.
    let mut shader = shader(traits, filter.clone())?;
    if traits.path == WorkgroupPath::Subgroups && item_size <= 4 {
        shader = ScanShader::by_ballots(traits, &as_scan(filter));
    }
    Ok(if needs_checks(source)? { shader } else { shader.trusted() })
}

pub(super) fn shader(traits: DeviceTraits, filter: Wgsl) -> Result<ScanShader, PrimitiveError> {
    ScanShader::new(traits, &Monoid::sum::<u32>(), as_scan(filter), Share::COMPACT)
}

fn as_scan(filter: Wgsl) -> Wgsl {
    Wgsl::file("primitives/compact/scan").give("filter", filter)
}
