//! Tests of every variant of every shader, for the compilers that no device here runs.

use std::collections::{BTreeSet, HashSet};
use std::process::Command;

use naga::back::{hlsl, msl, spv};
use naga::{Module, TypeInner};
use rayon::prelude::*;

use super::assembler::{Wgsl, all_files};
use super::primitives::{DeviceTraits, MOST_BUFFERS, Shader, reflect, variants};
use crate::kernels;

fn every_variant() -> Vec<(Shader, DeviceTraits)> {
    let on = |traits| {
        let shaders = variants::all(traits).into_iter().chain(kernels::variants::all(traits));
        Vec::from_iter(shaders.map(|shader| (shader, traits)))
    };
    let (mut all, mut seen) =
        (variants::DEVICES.par_iter().copied().flat_map(on).collect::<Vec<_>>(), HashSet::new());
    all.retain(|(shader, _)| seen.insert(shader.wgsl.assemble()));
    all
}

fn parse(label: &str, wgsl: &Wgsl) -> (Module, naga::valid::ModuleInfo) {
    reflect::validate(&wgsl.assemble()).unwrap_or_else(|error| panic!("{label}: {error}"))
}

#[test]
fn every_variant_translates_and_fits_its_device() {
    every_variant().par_iter().for_each(|(Shader { label, wgsl, .. }, traits)| {
        let (module, info) = parse(label, wgsl);
        let options = spv::Options { lang_version: (1, 3), ..Default::default() };
        spv::write_vec(&module, &info, &options, None).expect(label);
        let options = msl::Options { lang_version: (2, 4), ..Default::default() };
        let (_, metal) =
            msl::write_string(&module, &info, &options, &Default::default()).expect(label);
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
            .map(|(_, global)| {
                module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16)
            })
            .sum();
        assert!(used <= traits.memory, "{label}: {used} bytes of workgroup memory");
        let bound = module.global_variables.iter().filter(|(_, global)| global.binding.is_some());
        assert!(bound.count() <= MOST_BUFFERS as usize, "{label} has too many buffers");

        // The projection of textures is the one shader that is never dispatched indirectly and needs it.
        let reads_grid = wgsl.assemble().contains("@builtin(num_workgroups)");
        assert!(!reads_grid || *label == "shbake project texture", "{label} reads num_workgroups");
    });
}

#[test]
fn every_file_is_used_and_compiles_with_its_imports_alone() {
    let modules = every_variant().into_iter().map(|(shader, _)| shader.wgsl);
    let (mut used, mut seen) = (BTreeSet::new(), HashSet::new());
    for module in modules.chain([kernels::project::gpu::standalone()]) {
        let files = module.files();
        // One variant of each combination of files is enough.
        if seen.insert(Vec::from_iter(files.iter().map(|(path, _)| *path))) {
            files.par_iter().for_each(|(path, alone)| drop(parse(path, alone)));
            used.extend(files.into_iter().map(|(path, _)| path));
        }
    }
    // The first is joined to a caller's shader, and the second is checked before any scan is made.
    used.extend(["sampling", "primitives/scan/signatures"]);
    assert_eq!(BTreeSet::from_iter(all_files().iter().map(String::as_str)), used);
}

#[test]
#[ignore = "needs Chromium, so scripts/test-slow runs it"]
fn every_variant_compiles_in_chromium() {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |name: String, source: &str| std::fs::write(folder.path().join(name), source).unwrap();
    let all = every_variant();
    for (number, (shader, _)) in all.iter().enumerate() {
        // WebGPU asks for this line, which naga refuses.
        let source = shader.wgsl.assemble();
        let enable =
            if source.contains("@builtin(subgroup_size)") { "enable subgroups; " } else { "" };
        write(format!("{} {number}.wgsl", shader.label), &(enable.to_owned() + &source));
    }
    write("project.wgsl".into(), crate::wgsl::PROJECT);
    write("shade.wgsl".into(), crate::wgsl::SHADE);
    let mut node = Command::new("node");
    node.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/peers"));
    let output = node.args(["--import", "tsx", "compile.ts"]).arg(folder.path()).output().unwrap();
    let said =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(said[0], format!("{} compiled\n", all.len() + 2), "{}", said[1]);
}

/// The size of a struct in a shader, and the name and offset of each member.
pub(crate) fn struct_layout(wgsl: &Wgsl, name: &str) -> (usize, Vec<(String, usize)>) {
    let (module, _) = parse(name, wgsl);
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
    let Some(TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
        panic!("there is no struct {name}");
    };
    let place = |member: &naga::StructMember| {
        (member.name.clone().unwrap_or_default(), member.offset as usize)
    };
    (*span as usize, members.iter().map(place).collect())
}

/// Asserts that a Rust struct and its namesake in a shader have the same size and members.
macro_rules! assert_layout {
    ($wgsl:expr, $name:ident { $($member:ident),+ $(,)? }) => {
        assert_layout!($wgsl, $name as $name { $($member),+ })
    };
    ($wgsl:expr, $name:ident as $in_shader:ident { $($member:ident),+ $(,)? }) => {
        assert_eq!(
            $crate::gpu::checks::struct_layout($wgsl, stringify!($in_shader)),
            (
                size_of::<$name>(),
                vec![$((stringify!($member).to_owned(), std::mem::offset_of!($name, $member))),+],
            ),
        )
    };
}
pub(crate) use assert_layout;
