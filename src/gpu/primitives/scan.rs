//! Prefix combinations, between buffers or fused into a caller's WGSL.

use wgpu::{BufferSlice, CommandEncoder};

use super::scan_buffers::OnBuffers;
use super::scan_passes::ScanPasses;
use super::scan_shaders::{ScanShader, Share};
use super::{Context, Count, Fusion, Monoid, PrimitiveError};

/// Combines each element with all those before it.
///
/// Sums of `u32` or `i32` into another buffer take one pass. The rest go through a tree of tiles,
/// which reads the input twice and gives the same floats on every run.
#[derive(Debug)]
pub struct Scan(OnBuffers<FusedScan>);

impl Scan {
    /// A scan with `monoid`.
    pub fn new(context: &Context, monoid: &Monoid) -> Self {
        Self(OnBuffers::new(context, monoid, "primitives/scan/on_buffers", FusedScan::new))
    }

    /// Records `output[i] = input[0] ⊕ … ⊕ input[i]` for each `i` below `count`. One slice may be
    /// both input and output.
    ///
    /// # Errors
    /// If a slice is short, misaligned or not for storage, or they are different parts of one
    /// buffer.
    pub fn inclusive<'a>(
        &self,
        encoder: &mut CommandEncoder,
        input: BufferSlice<'_>,
        output: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        self.record(encoder, [input, output], count.into(), true)
    }

    /// As [`Scan::inclusive`], but without `input[i]`, so that `output[0]` is the identity.
    pub fn exclusive<'a>(
        &self,
        encoder: &mut CommandEncoder,
        input: BufferSlice<'_>,
        output: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        self.record(encoder, [input, output], count.into(), false)
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.0.made().map(FusedScan::scratch_size).sum()
    }

    fn record(
        &self,
        encoder: &mut CommandEncoder,
        slices: [BufferSlice<'_>; 2],
        count: Count<'_>,
        inclusive: bool,
    ) -> Result<(), PrimitiveError> {
        let (scan, buffers) = self.0.bind(slices, count.most, inclusive)?;
        scan.record(encoder, &buffers, count)
    }
}

/// A scan whose elements come from your WGSL, and whose prefixes go to it. The [`Fusion`] declares:
///
/// ```wgsl
/// // May be called several times for an index, and gives the same element each time.
/// fn load(index: u32) -> Element
/// // Called once for each index. `before` combines all earlier elements.
/// fn store(index: u32, value: Element, before: Element)
/// // Optional. Called once, also for a count of 0, and in no order with `store`.
/// fn finish(total: Element)
/// ```
///
/// `store` may overwrite what `load` reads for the same index, but not for another.
#[derive(Debug)]
pub struct FusedScan(ScanPasses);

impl FusedScan {
    /// A scan with `monoid`, whose declarations the fusion may use.
    ///
    /// # Errors
    /// If the WGSL is not valid.
    pub fn new(
        context: &Context,
        monoid: &Monoid,
        fusion: &Fusion,
    ) -> Result<Self, PrimitiveError> {
        let shader = ScanShader::new(context.traits(), monoid, fusion.wgsl.clone(), Share::SCAN)?;
        Ok(Self(ScanPasses::new(context, shader, &[&fusion.layout])))
    }

    /// Records a scan of the indices below `count`, with `resources` as group 1.
    ///
    /// # Errors
    /// If the WGSL does not fit the fusion's layout, or the count is past a limit.
    pub fn record<'a>(
        &self,
        encoder: &mut CommandEncoder,
        resources: &wgpu::BindGroup,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        self.0.record(encoder, &[resources], count.into())
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.0.scratch_size()
    }
}
