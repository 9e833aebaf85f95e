//! Every variant of the primitives' shaders, for the tests of `gpu::checks`.

use super::WorkgroupPath::{SharedMemory, Subgroups};
use super::count::{Extent, LevelPlan, plan_shader};
use super::reduce::ReducePass;
use super::scan_passes::{SLOT_BYTES, ScanPass};
use super::scan_shaders::{ScanShader, Share};
use super::sort::{SortPass, TOTALS_BYTES};
use super::sort_shaders::SortShaders;
use super::uniforms::UNIFORM_BYTES;
use super::{
    DeviceTraits, KeyType, Monoid, Rectangle, Shader, compact, proof, reduce, row_scan, self_check,
};
use crate::gpu::assembler::Wgsl;
use crate::gpu::checks::{assert_layout, struct_layout};

const LEAST: DeviceTraits = DeviceTraits::LEAST;

pub(crate) const DEVICES: [DeviceTraits; 5] = [
    DeviceTraits { path: Subgroups, ..LEAST },
    DeviceTraits { path: SharedMemory, force_fallback: true, ..LEAST },
    DeviceTraits { path: Subgroups, memory: 48 << 10, force_fallback: true, ..LEAST },
    DeviceTraits { path: SharedMemory, memory: 32 << 10, is_brief: true, ..LEAST },
    DeviceTraits { path: Subgroups, is_brief: true, ..LEAST },
];

pub(crate) fn scan(traits: DeviceTraits, monoid: &Monoid, fused: Wgsl) -> Vec<Shader> {
    ScanShader::new(traits, monoid, fused, Share::SCAN).unwrap().all()
}

pub(crate) fn row_scan(traits: DeviceTraits, monoid: &Monoid, fused: Wgsl) -> Shader {
    row_scan::cells_shader(traits, monoid, fused).unwrap().main.shader
}

pub(crate) fn compact(traits: DeviceTraits, fused: Wgsl) -> Vec<Shader> {
    compact::shader(traits, fused).unwrap().all()
}

/// Each operation on each kind of element, and one that does not commute.
fn monoids() -> Vec<Monoid> {
    fn of<T: super::Numbers>() -> [Monoid; 3] {
        [Monoid::sum::<T>(), Monoid::min::<T>(), Monoid::max::<T>()]
    }
    let maps = Monoid::from_wgsl(
        "struct Element { linear: mat2x2<f32>, shift: vec2<f32> }
         fn identity() -> Element { return Element(mat2x2(1.0, 0.0, 0.0, 1.0), vec2(0.0)); }
         fn combine(a: Element, b: Element) -> Element {
             return Element(b.linear * a.linear, b.linear * a.shift + b.shift);
         }",
    );
    let mut monoids =
        [of::<u32>(), of::<i32>(), of::<f32>(), of::<[f32; 3]>(), of::<[f32; 4]>()].concat();
    monoids.extend([Monoid::sum::<[u32; 2]>(), Monoid::sum::<[[f32; 3]; 9]>(), maps.unwrap()]);
    monoids
}

fn on_buffers(path: &'static str) -> [Wgsl; 2] {
    [false, true].map(|in_place| Wgsl::file(path).set("IN_PLACE", in_place))
}

pub(crate) fn all(traits: DeviceTraits) -> Vec<Shader> {
    let positive = "alias Item = f32; fn keep(x: f32) -> bool { return x > 0; }";
    let mut shaders = vec![plan_shader(), proof::shader(), row_scan::marks_shader()];
    shaders.extend(row_scan::areas_shader(traits).unwrap().all());
    shaders.extend(compact::on_buffers(traits, positive, 4).unwrap().all());
    shaders.extend((traits.path == Subgroups).then(|| self_check::shader(traits)));
    for monoid in monoids().iter().chain([&Monoid::max::<[f32; 64]>()]) {
        shaders.push(reduce::shader(traits, monoid, None));
        shaders.extend(
            on_buffers("primitives/scan/on_buffers")
                .map(|fused| scan(traits, monoid, fused))
                .concat(),
        );
    }
    for monoid in &monoids() {
        shaders.extend(
            on_buffers("primitives/row_scan/on_buffers")
                .map(|fused| row_scan(traits, monoid, fused)),
        );
    }
    for key in [KeyType::U32, KeyType::I32, KeyType::F32] {
        for [descending, values] in [[false, false], [false, true], [true, false], [true, true]] {
            let sort = SortShaders::new(traits, key, descending, values);
            shaders.extend([sort.histogram, sort.prefix, sort.scatter, sort.copy]);
        }
    }
    shaders
}

#[test]
fn only_integer_sums_into_another_buffer_take_a_single_pass() {
    let single = |monoid| {
        let shader = |fused| ScanShader::new(DEVICES[0], &monoid, fused, Share::SCAN).unwrap();
        on_buffers("primitives/scan/on_buffers").map(|fused| shader(fused).single_pass)
    };
    assert_eq!([Monoid::sum::<u32>(), Monoid::sum::<i32>()].map(single), [[true, false]; 2]);
    assert_eq!([Monoid::sum::<f32>(), Monoid::max::<u32>()].map(single), [[false; 2]; 2]);
}

#[test]
fn structs_have_one_layout_in_rust_and_wgsl() {
    let (traits, sum) = (DEVICES[0], Monoid::sum::<f32>());
    let plan = plan_shader().wgsl;
    assert_layout!(&plan, Extent { grid_x, grid_y, grid_z, groups, count });
    assert_layout!(&plan, LevelPlan { count_index, most, tile, levels, grid_limit });
    assert_eq!(struct_layout(&plan, "AlignedExtent").0 as u64, UNIFORM_BYTES);
    let reduce = reduce::shader(traits, &sum, None).wgsl;
    assert_layout!(&reduce, ReducePass { source, destination, segments, reads_input, is_last });
    let [apart, _] = on_buffers("primitives/scan/on_buffers");
    assert_layout!(
        &scan(traits, &sum, apart)[0].wgsl,
        ScanPass { level, parents, is_leaf, is_root, upwards }
    );
    let areas = row_scan::areas_shader(traits).unwrap().main.shader.wgsl;
    assert_eq!(struct_layout(&areas, "ScanSlot").0 as u64, SLOT_BYTES);
    assert_layout!(&areas, Rectangle { offset, pitch, width, height });
    let sort = SortShaders::new(traits, KeyType::U32, false, false).scatter.wgsl;
    assert_layout!(&sort, SortPass { first_bit, end_bit, number, histogram_workgroups });
    assert_eq!(struct_layout(&sort, "Totals").0 as u64, TOTALS_BYTES);
}
