//! Test support: what can be checked of a shader for back ends that are not at hand.

use naga::back::{hlsl, msl, spv};
use naga::{Module, TypeInner};

use super::scan_passes::{ScanShader, Share};
use super::workgroup::Target;
use super::{Monoid, Shader, WorkgroupPath, compact, reflect, row_scan};

/// The least `max_compute_workgroup_storage_size` of a WebGPU device.
pub(crate) const LEAST_WORKGROUP_MEMORY: u32 = 16 << 10;

fn both_paths() -> [Target; 2] {
    [WorkgroupPath::Subgroups, WorkgroupPath::SharedMemory].map(|path| Target {
        path,
        memory: LEAST_WORKGROUP_MEMORY,
        force_fallback: false,
    })
}

/// The workgroup operations for a monoid, with subgroups and without.
pub(crate) fn on_both_paths(monoid: &Monoid) -> [String; 2] {
    both_paths().map(|target| target.operations(monoid))
}

/// What a fusion runs inside.
#[derive(Clone, Copy)]
pub(crate) enum Host<'a> {
    Scan(&'a Monoid),
    RowScan(&'a Monoid),
    Compact,
}

pub(crate) fn assert_fusion_translates(host: Host<'_>, fused: &str) {
    for target in both_paths() {
        let scan = match host {
            Host::Scan(monoid) => ScanShader::new(target, monoid, fused, true, Share::SCAN),
            Host::RowScan(monoid) => row_scan::cells_shader(target, monoid, fused, true),
            Host::Compact => compact::shader(target, fused, true),
        };
        assert_translates(&scan.unwrap().shader, target.memory);
    }
}

fn parse(shader: &Shader) -> (Module, naga::valid::ModuleInfo) {
    reflect::validate(&shader.source).unwrap_or_else(|error| panic!("{}: {error}", shader.label))
}

/// Translates the shader to SPIR-V, MSL and HLSL, and checks that it fits in `workgroup_memory`.
pub(crate) fn assert_translates(shader: &Shader, workgroup_memory: u32) {
    let ((module, info), label) = (parse(shader), shader.label);
    let options = spv::Options { lang_version: (1, 3), ..Default::default() };
    spv::write_vec(&module, &info, &options, None).expect(label);
    let options = msl::Options { lang_version: (2, 4), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).expect(label);
    assert!(matches!(metal.entry_point_names[..], [Ok(_)]), "{label}: no MSL entry point");
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let direct3d = hlsl::Writer::new(String::new(), &options, &Default::default())
        .write(&module, &info, None)
        .expect(label);
    assert!(matches!(direct3d.entry_point_names[..], [Ok(_)]), "{label}: no HLSL entry point");

    let used: u32 = module
        .global_variables
        .iter()
        .filter(|(_, global)| global.space == naga::AddressSpace::WorkGroup)
        .filter(|&(handle, _)| !info.get_entry_point(0)[handle].is_empty())
        .map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16))
        .sum();
    assert!(used <= workgroup_memory, "{label}: {used} bytes of workgroup memory");
}

/// The size of a struct in the shader, and the name and offset of each member.
pub(crate) fn struct_layout(shader: &Shader, name: &str) -> (usize, Vec<(String, usize)>) {
    let (module, _) = parse(shader);
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
    let Some(TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
        panic!("{} has no struct {name}", shader.label);
    };
    let place = |member: &naga::StructMember| {
        (member.name.clone().unwrap_or_default(), member.offset as usize)
    };
    (*span as usize, members.iter().map(place).collect())
}

/// Asserts that a Rust struct and its namesake in a shader have the same size and members.
macro_rules! assert_layout {
    ($shader:expr, $name:ident { $($member:ident),+ $(,)? }) => {
        assert_eq!(
            $crate::gpu::primitives::translation::struct_layout($shader, stringify!($name)),
            (
                size_of::<$name>(),
                vec![$((stringify!($member).to_owned(), std::mem::offset_of!($name, $member))),+],
            ),
        )
    };
}
pub(crate) use assert_layout;
