//! The dispatches of a scan with any loader and consumer. Compaction and the row scan are such
//! scans too.

use bytemuck::{Pod, Zeroable};
use wgpu::naga::valid::ModuleInfo;
use wgpu::naga::{AddressSpace, ImageClass, Module, StorageAccess, TypeInner};

use super::count::{Level, Planner};
use super::workgroup::DeviceTraits;
use super::{
    Access, Context, Count, Kernel, Monoid, PrimitiveError, Scratch, Shader, WORKGROUP_SIZE,
    reflect,
};
use crate::gpu::assembler::Wgsl;

/// The look-back's memory for each tile, and for the tile counter.
pub(super) const SLOT_BYTES: u64 = 128;

/// How much a thread takes on, at most. A loader and a consumer that need many registers leave
/// fewer for elements.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub items: u32,
    /// In the single pass, the tiles for each look-back.
    pub rounds: u32,
}

impl Share {
    pub const SCAN: Self = Self { items: 9, rounds: 5 };
    pub const COMPACT: Self = Self { items: 7, rounds: 3 };
    pub const ROWS: Self = Self { items: 3, rounds: 2 };
    const LEAST: Self = Self { items: 1, rounds: 1 };
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ScanPass {
    pub level: u32,
    pub parents: u32,
    pub is_leaf: u32,
    pub is_root: u32,
    pub upwards: u32,
}

/// A scan's shader, and what the host has to know of it.
pub(super) struct ScanShader {
    pub shader: Shader,
    pub single_pass: bool,
    tile: u32,
    element_size: u32,
}

impl ScanShader {
    /// `fused` declares `load`, `store` and perhaps `finish`.
    pub fn new(
        traits: DeviceTraits,
        monoid: &Monoid,
        fused: Wgsl,
        share: Share,
    ) -> Result<Self, PrimitiveError> {
        use Access::{ReadWrite, Uniform};
        let share = if traits.is_brief { Share::LEAST } else { share };
        let around = |path| traits.over(monoid, path).give("fusion", fused.clone());
        let (module, info) = reflect::validate(&around("primitives/scan/signatures").assemble())?;
        // A fallback loads a tile that its own workgroup may be storing at that moment.
        let single_pass = monoid.is_integer_sum() && !loads_writable(&module, &info);
        let (path, buffers, rounds): (_, &[Access], _) = if single_pass {
            ("primitives/scan/single_pass", &[Uniform, ReadWrite], share.rounds)
        } else {
            ("primitives/scan/tree", &[Uniform, Uniform, ReadWrite], 1)
        };
        let (staged, items) = tile_shape(traits, monoid, share);
        let wgsl = around(path)
            .set("FUSION_FINISHES", reflect::function(&module, "finish").is_some())
            .set("SCAN_STAGED", staged)
            .set("SCAN_ITEMS", items)
            .set("SCAN_ROUNDS", rounds);
        let (tile, element_size) = (rounds * items * WORKGROUP_SIZE, monoid.element_size());
        Ok(Self {
            shader: Shader::new("shbake scan", wgsl, buffers),
            single_pass,
            tile,
            element_size,
        })
    }
}

/// Whether a tile goes through workgroup memory, and the items that a thread takes.
fn tile_shape(traits: DeviceTraits, monoid: &Monoid, share: Share) -> (bool, u32) {
    let size = monoid.element_size();
    if size >= 16 {
        return (false, (128 / size).clamp(1, share.items.min(4)));
    }
    // A few words are left for the look-back.
    let room = traits.memory_left(monoid).saturating_sub(64) / (WORKGROUP_SIZE * size);
    let items = room.clamp(1, share.items.min(40 / size.max(4)));
    (true, (items - 1) | 1)
}

/// Whether `load` uses a resource that the shader may write.
fn loads_writable(module: &Module, info: &ModuleInfo) -> bool {
    let load = reflect::function(module, "load");
    module.global_variables.iter().any(|(handle, global)| {
        let writable = match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Storage { access }, _) => access.contains(StorageAccess::STORE),
            (_, TypeInner::Image { class, .. }) => {
                matches!(class, ImageClass::Storage { .. })
            }
            _ => false,
        };
        writable && load.is_some_and(|load| !info[load][handle].is_empty())
    })
}

#[derive(Debug)]
pub(super) struct ScanPasses {
    pub context: Context,
    kernel: Kernel,
    single_pass: bool,
    pub tile: u32,
    element_size: u32,
    planner: Planner,
    scratch: Scratch,
}

impl ScanPasses {
    pub fn new(context: &Context, scan: ScanShader, layouts: &[&wgpu::BindGroupLayout]) -> Self {
        Self {
            context: context.clone(),
            kernel: Kernel::new(context, scan.shader, layouts),
            single_pass: scan.single_pass,
            tile: scan.tile,
            element_size: scan.element_size,
            planner: Planner::default(),
            scratch: Scratch::default(),
        }
    }

    /// `groups` are the bind groups from 1 up.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        groups: &[&wgpu::BindGroup],
        count: Count<'_>,
    ) -> Result<(), PrimitiveError> {
        let context = &self.context;
        let mut progress = None;
        if self.single_pass {
            let tiles = u64::from(count.most.div_ceil(self.tile).max(1));
            progress
                .insert(self.scratch.reserve(context, SLOT_BYTES * (1 + tiles))?)
                .clear(encoder);
        }
        context.in_pass(encoder, "shbake scan", |pass| {
            let levels = self.planner.levels(context, pass, count, self.tile)?;
            for (index, &group) in (1..).zip(groups) {
                pass.set_bind_group(index, group, &[]);
            }
            let Some(progress) = progress else { return self.climb_and_descend(pass, &levels) };
            self.kernel.set(context, pass, &[&levels[0].extent, &progress])?;
            levels[0].dispatch(pass);
            Ok(())
        })
    }

    pub fn scratch_size(&self) -> u64 {
        self.scratch.capacity()
    }

    fn climb_and_descend(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        levels: &[Level],
    ) -> Result<(), PrimitiveError> {
        let context = &self.context;
        // The totals of each level's tiles follow those of the level below.
        let start = |level: usize| levels[..level].iter().map(|below| below.most_groups).sum();
        let elements: u32 = start(levels.len());
        let size = u64::from(elements) * u64::from(self.element_size);
        let partials = self.scratch.reserve(context, size)?;
        let root = levels.len() - 1;
        let up = (0..root).map(|level| (level, true));
        for (level, upwards) in up.chain((0..=root).rev().map(|level| (level, false))) {
            let scan_pass = context.uniform(&ScanPass {
                level: start(level.saturating_sub(1)),
                parents: start(level),
                is_leaf: (level == 0).into(),
                is_root: (level == root).into(),
                upwards: upwards.into(),
            });
            self.kernel.set(context, pass, &[&levels[level].extent, &scan_pass, &partials])?;
            levels[level].dispatch(pass);
        }
        Ok(())
    }
}
