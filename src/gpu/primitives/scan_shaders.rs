//! Assembles the kernels of a scan with any loader and consumer.

use wgpu::naga::valid::ModuleInfo;
use wgpu::naga::{AddressSpace, ImageClass, Module, StorageAccess, TypeInner};

use super::Access::{ReadWrite, Uniform};
use super::workgroup::DeviceTraits;
use super::{Monoid, PrimitiveError, Shader, WORKGROUP_SIZE, reflect};
use crate::gpu::assembler::Wgsl;

pub(super) const LABEL: &str = "shbake scan";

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

/// A shader, and the items that each of its workgroups takes.
pub(super) struct Tiled<T> {
    pub shader: T,
    pub tile: u32,
}

/// A scan's shaders, and what the host has to know of them.
pub(super) struct ScanShader {
    pub main: Tiled<Shader>,
    /// What takes the single pass's place for few items.
    pub two_passes: Option<Tiled<Shader>>,
    pub single_pass: bool,
    pub element_size: u32,
}

impl ScanShader {
    /// `fused` declares `load`, `store` and perhaps `finish`.
    pub fn new(
        traits: DeviceTraits,
        monoid: &Monoid,
        fused: Wgsl,
        share: Share,
    ) -> Result<Self, PrimitiveError> {
        let share = if traits.is_brief { Share::LEAST } else { share };
        let around = |path| traits.over(monoid, path).give("fusion", fused.clone());
        let (module, info) = reflect::validate(&around("primitives/scan/signatures").assemble())?;
        let (staged, items) = tile_shape(traits, monoid, share);
        let in_rounds = |path, rounds| Tiled {
            shader: around(path)
                .set("FUSION_FINISHES", reflect::function(&module, "finish").is_some())
                .set("SCAN_STAGED", staged)
                .set("SCAN_ITEMS", items)
                .set("SCAN_ROUNDS", rounds),
            tile: rounds * items * WORKGROUP_SIZE,
        };
        // A fallback loads a tile that its own workgroup may be storing at that moment.
        if monoid.is_integer_sum() && !loads_writable(&module, &info) {
            let sums =
                [share.rounds, 1].map(|rounds| in_rounds("primitives/scan/integer_sums", rounds));
            return Ok(Self::of_integer_sums(traits, sums));
        }
        let Tiled { shader, tile } = in_rounds("primitives/scan/tree", 1);
        Ok(Self {
            main: Tiled {
                shader: Shader::new(LABEL, shader, &[Uniform, Uniform, ReadWrite]),
                tile,
            },
            two_passes: None,
            single_pass: false,
            element_size: monoid.element_size(),
        })
    }

    /// `primitives/compact/ballots`, for a device with subgroups.
    pub fn by_ballots(traits: DeviceTraits, fused: &Wgsl) -> Self {
        let wgsl = traits.over(&Monoid::sum::<u32>(), "primitives/compact/ballots");
        let wgsl = wgsl.give("fusion", fused.clone());
        let tiled = |items: u32| Tiled {
            shader: wgsl.clone().set("SCAN_ITEMS", items),
            tile: items * WORKGROUP_SIZE,
        };
        Self::of_integer_sums(traits, [32, 8].map(tiled))
    }

    fn of_integer_sums(traits: DeviceTraits, [many, few]: [Tiled<Wgsl>; 2]) -> Self {
        let finished = |Tiled { shader, tile }: Tiled<Wgsl>, two_passes: bool, buffers| {
            let wgsl = shader.set("SCAN_SPAN", tile).set("TWO_PASSES", two_passes);
            Tiled { shader: Shader::new(LABEL, wgsl, buffers), tile }
        };
        Self {
            main: finished(many, false, &[Uniform, ReadWrite]),
            two_passes: (!traits.force_fallback && !traits.is_brief)
                .then(|| finished(few, true, &[Uniform, Uniform, ReadWrite])),
            single_pass: true,
            element_size: 4,
        }
    }

    /// For a caller's WGSL that needs none of naga's checks.
    pub fn trusted(mut self) -> Self {
        let all = [&mut self.main].into_iter().chain(&mut self.two_passes);
        all.for_each(|tiled| tiled.shader.is_trusted = true);
        self
    }

    #[cfg(test)]
    pub fn all(self) -> Vec<Shader> {
        [self.main].into_iter().chain(self.two_passes).map(|tiled| tiled.shader).collect()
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
