//! Scans along the rows of many rectangles at once.

use bytemuck::{Pod, Zeroable};
use wgpu::{BufferSlice, CommandEncoder};

use super::binding::check_apart;
use super::count::Level;
use super::scan_buffers::OnBuffers;
use super::scan_passes::ScanPasses;
use super::scan_shaders::{ScanShader, Share};
use super::workgroup::DeviceTraits;
use super::{
    Access, Binding, Context, Count, Fusion, Kernel, Monoid, PrimitiveError, Scratch, Shader,
    WORKGROUP_SIZE,
};
use crate::gpu::assembler::Wgsl;

/// `ROW_MARK_STEP` of the shaders.
const MARK_STEP: u32 = 256;

/// Rows of elements in a buffer, as a row scan reads them: four `u32`, which a shader may write
/// too. Cell (x, y) is the element at `offset + y * pitch + x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Rectangle {
    /// The index of the first row's first element.
    pub offset: u32,
    /// The elements from one row's start to the next.
    pub pitch: u32,
    /// The elements in a row, which may be 0.
    pub width: u32,
    /// The number of rows, which may be 0.
    pub height: u32,
}

/// Scans every row of many rectangles. The time depends on the number of cells, and hardly on how
/// the rectangles share them.
#[derive(Debug)]
pub struct RowScan(OnBuffers<FusedRowScan>);

impl RowScan {
    /// A row scan with `monoid`.
    pub fn new(context: &Context, monoid: &Monoid) -> Self {
        Self(OnBuffers::new(context, monoid, "primitives/row_scan/on_buffers", FusedRowScan::new))
    }

    /// Records the inclusive scan of each row of the first `count` [`Rectangle`]s, from `input` to
    /// the same places in `output`. One slice may be both.
    ///
    /// The rectangles must lie within `input` and not overlap. Otherwise the cells' values are
    /// unspecified, though nothing outside `output` is written.
    ///
    /// # Errors
    /// If a slice is short, misaligned or not for storage, or `output` shares its buffer with a
    /// different slice. `output` must be as long as `input`.
    pub fn inclusive<'a>(
        &self,
        encoder: &mut CommandEncoder,
        input: BufferSlice<'_>,
        output: BufferSlice<'_>,
        rectangles: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        self.record(encoder, [input, output], rectangles, count.into(), true)
    }

    /// As [`RowScan::inclusive`], but each row starts with the identity.
    pub fn exclusive<'a>(
        &self,
        encoder: &mut CommandEncoder,
        input: BufferSlice<'_>,
        output: BufferSlice<'_>,
        rectangles: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
    ) -> Result<(), PrimitiveError> {
        self.record(encoder, [input, output], rectangles, count.into(), false)
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.0.made().map(FusedRowScan::scratch_size).sum()
    }

    fn record(
        &self,
        encoder: &mut CommandEncoder,
        slices @ [input, output]: [BufferSlice<'_>; 2],
        rectangles: BufferSlice<'_>,
        count: Count<'_>,
        inclusive: bool,
    ) -> Result<(), PrimitiveError> {
        check_apart([("output", output), ("rectangles", rectangles)])?;
        let cells = input.size() / u64::from(self.0.monoid.element_size());
        PrimitiveError::check_limit("items", cells, Count::LIMIT.into())?;
        let (scan, buffers) = self.0.bind(slices, cells as u32, inclusive)?;
        scan.record(encoder, &buffers, rectangles, count, cells as u32)
    }
}

/// A row scan whose elements come from your WGSL, and whose prefixes go to it. The [`Fusion`]
/// declares these two, under the rules of [`FusedScan`](super::FusedScan):
///
/// ```wgsl
/// fn load(cell: Cell) -> Element
/// // `before` combines the cells to the left.
/// fn store(cell: Cell, value: Element, before: Element)
/// ```
///
/// A `Cell` has the `u32` members `rectangle` (its number), `x`, `y`, `width` (the rectangle's) and
/// `index`, which is `offset + y * pitch + x`. Here rectangles may overlap.
#[derive(Debug)]
pub struct FusedRowScan {
    areas: ScanPasses,
    areas_layout: wgpu::BindGroupLayout,
    marks: Kernel,
    cells: ScanPasses,
    cells_layout: wgpu::BindGroupLayout,
    work: Scratch,
}

impl FusedRowScan {
    /// A row scan with `monoid`, whose declarations the fusion may use.
    ///
    /// # Errors
    /// If the WGSL is not valid, or an element with one more word has over 256 bytes.
    pub fn new(
        context: &Context,
        monoid: &Monoid,
        fusion: &Fusion,
    ) -> Result<Self, PrimitiveError> {
        let traits = context.traits();
        let areas_layout = context.buffer_layout(&[Access::Read, Access::ReadWrite]);
        let areas = ScanPasses::new(context, areas_shader(traits)?, &[&areas_layout]);
        let cells_layout = context.buffer_layout(&[Access::Read, Access::Read]);
        let shader = cells_shader(traits, monoid, fusion.wgsl.clone())?;
        let cells = ScanPasses::new(context, shader, &[&fusion.layout, &cells_layout]);
        let marks = Kernel::new(context, marks_shader(), &[]);
        Ok(Self { areas, areas_layout, marks, cells, cells_layout, work: Scratch::default() })
    }

    /// Records the scan of each row of the first `count` [`Rectangle`]s, with `resources` as
    /// group 1. `most_cells` bounds the sum of their areas, and cells past it are left out.
    ///
    /// # Errors
    /// If `rectangles` is short, misaligned or not for storage, or the WGSL does not fit its layout.
    pub fn record<'a>(
        &self,
        encoder: &mut CommandEncoder,
        resources: &wgpu::BindGroup,
        rectangles: BufferSlice<'_>,
        count: impl Into<Count<'a>>,
        most_cells: u32,
    ) -> Result<(), PrimitiveError> {
        let (context, count) = (&self.cells.context, count.into());
        let size = size_of::<Rectangle>() as u32;
        let rectangles = Binding::array(context, "rectangles", rectangles, count.most, size)?;
        PrimitiveError::check_limit("cells", most_cells.into(), Count::LIMIT.into())?;
        // Two totals, a start for each rectangle, and marks on both sides of every cell.
        let marks = most_cells.div_ceil(MARK_STEP) + 1;
        let work =
            self.work.reserve(context, 4 * (2 + u64::from(count.most) + u64::from(marks)))?;
        let bind = |layout| context.bind_buffers(layout, &[&rectangles, &work]);
        self.areas.record(encoder, &[&bind(&self.areas_layout)], count)?;
        context.in_pass(encoder, self.marks.label(), |pass| {
            let level = Level::direct(context, marks, 1, WORKGROUP_SIZE);
            self.marks.set(context, pass, &[&level.extent, &work])?;
            level.dispatch(pass);
            Ok(())
        })?;
        let cells = Count::indirect(work.buffer.slice(..), most_cells);
        self.cells.record(encoder, &[resources, &bind(&self.cells_layout)], cells)
    }

    /// Cells are grouped alike again after so many, a multiple of 256. A row of up to 256 floats thus
    /// has the same sum wherever it is moved by whole periods.
    pub(crate) fn period(&self) -> u32 {
        self.cells.tile
    }

    /// The bytes of scratch memory that are kept for the next call.
    pub fn scratch_size(&self) -> u64 {
        self.areas.scratch_size() + self.cells.scratch_size() + self.work.capacity()
    }
}

pub(super) fn areas_shader(traits: DeviceTraits) -> Result<ScanShader, PrimitiveError> {
    ScanShader::new(
        traits,
        &Monoid::sum::<u32>(),
        Wgsl::file("primitives/row_scan/areas"),
        Share::ROWS,
    )
}

pub(super) fn marks_shader() -> Shader {
    let wgsl = DeviceTraits::LEAST.over(&Monoid::sum::<u32>(), "primitives/row_scan/marks");
    Shader::new(
        "shbake row marks",
        wgsl.set("WRITES_MARKS", true),
        &[Access::Uniform, Access::ReadWrite],
    )
}

pub(super) fn cells_shader(
    traits: DeviceTraits,
    monoid: &Monoid,
    fused: Wgsl,
) -> Result<ScanShader, PrimitiveError> {
    // The segmented scan needs these names for itself.
    let inner = |wgsl: Wgsl| {
        wgsl.prefixed("row_", &["Element", "identity", "combine", "load", "store", "finish"])
    };
    let segmented =
        Wgsl::file("primitives/row_scan/monoid").give("row_monoid", inner(monoid.wgsl.clone()));
    let cells = Wgsl::file("primitives/row_scan/cells").give("row_fusion", inner(fused));
    ScanShader::new(traits, &Monoid::of(segmented)?, cells.set("WRITES_MARKS", false), Share::ROWS)
}
