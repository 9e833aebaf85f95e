//! Tests of every variant of the primitives' shaders, which need no device.

use super::WorkgroupPath::{SharedMemory, Subgroups};
use super::count::{Extent, Plan, plan_shader};
use super::reduce::ReducePass;
use super::scan_passes::{SLOT_BYTES, ScanPass, ScanShader, Share};
use super::sort::{SortPass, TOTALS_BYTES};
use super::sort_shaders::SortShaders;
use super::translation::{LEAST_WORKGROUP_MEMORY, assert_layout, assert_translates, struct_layout};
use super::uniforms::UNIFORM_BYTES;
use super::workgroup::Target;
use super::{KeyType, Monoid, Rectangle, compact, reduce, row_scan, scan_buffers, self_check};

const TARGETS: [Target; 4] = [
    Target { path: Subgroups, memory: LEAST_WORKGROUP_MEMORY, force_fallback: false },
    Target { path: SharedMemory, memory: LEAST_WORKGROUP_MEMORY, force_fallback: true },
    Target { path: Subgroups, memory: 48 << 10, force_fallback: true },
    Target { path: SharedMemory, memory: 32 << 10, force_fallback: false },
];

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

fn scan(target: Target, monoid: &Monoid, in_place: bool) -> ScanShader {
    let fused = scan_buffers::source(in_place, wgsl!("scan_buffers"));
    ScanShader::new(target, monoid, &fused, true, Share::SCAN).unwrap()
}

#[test]
fn reductions_and_scans_translate() {
    for target in TARGETS {
        for monoid in monoids().iter().chain([&Monoid::max::<[f32; 64]>()]) {
            assert_translates(&reduce::shader(target, monoid), target.memory);
            for in_place in [false, true] {
                assert_translates(&scan(target, monoid, in_place).shader, target.memory);
            }
        }
    }
}

#[test]
fn row_scans_translate() {
    for target in TARGETS {
        assert_translates(&row_scan::areas_shader(target).unwrap().shader, target.memory);
        for monoid in monoids() {
            for in_place in [false, true] {
                let fused = scan_buffers::source(in_place, wgsl!("row_scan_buffers"));
                let cells = row_scan::cells_shader(target, &monoid, &fused, true).unwrap();
                assert_translates(&cells.shader, target.memory);
            }
        }
    }
}

#[test]
fn sorts_translate() {
    for target in TARGETS {
        for key in [KeyType::U32, KeyType::I32, KeyType::F32] {
            for [descending, values] in [[false, false], [false, true], [true, false], [true, true]]
            {
                let sort = SortShaders::new(target, key, descending, values);
                for shader in [sort.histogram, sort.prefix, sort.scatter, sort.copy] {
                    assert_translates(&shader, target.memory);
                }
            }
        }
    }
}

#[test]
fn compaction_and_the_small_shaders_translate() {
    let fused = compact::on_buffers("alias Item = f32; fn keep(x: f32) -> bool { return x > 0; }");
    for target in TARGETS {
        assert_translates(&compact::shader(target, &fused, false).unwrap().shader, target.memory);
    }
    assert_translates(&self_check::shader(TARGETS[0]), LEAST_WORKGROUP_MEMORY);
    assert_translates(&plan_shader(), 0);
    assert_translates(&row_scan::marks_shader(), 0);
}

#[test]
fn only_integer_sums_into_another_buffer_take_a_single_pass() {
    let single = |monoid, in_place| scan(TARGETS[0], &monoid, in_place).single_pass;
    assert!(single(Monoid::sum::<u32>(), false) && single(Monoid::sum::<i32>(), false));
    assert!(!single(Monoid::sum::<u32>(), true));
    assert!(!single(Monoid::sum::<f32>(), false) && !single(Monoid::max::<u32>(), false));
}

#[test]
fn structs_have_one_layout_in_rust_and_wgsl() {
    let (target, sum) = (TARGETS[0], Monoid::sum::<f32>());
    assert_layout!(&plan_shader(), Extent { grid_x, grid_y, grid_z, groups, count });
    assert_layout!(&plan_shader(), Plan { count_index, most, tile, levels, grid_limit });
    assert_eq!(struct_layout(&plan_shader(), "AlignedExtent").0 as u64, UNIFORM_BYTES);
    let reduce = reduce::shader(target, &sum);
    assert_layout!(&reduce, ReducePass { source, destination, reads_input, writes_output });
    let tree = scan(target, &sum, false).shader;
    assert_layout!(&tree, ScanPass { level, parents, is_leaf, is_root, upwards });
    let areas = row_scan::areas_shader(target).unwrap().shader;
    assert_eq!(struct_layout(&areas, "ScanSlot").0 as u64, SLOT_BYTES);
    assert_layout!(&areas, Rectangle { offset, pitch, width, height });
    let sort = SortShaders::new(target, KeyType::U32, false, false).scatter;
    assert_layout!(&sort, SortPass { first_bit, end_bit, number });
    assert_eq!(struct_layout(&sort, "Totals").0 as u64, TOTALS_BYTES);
}
