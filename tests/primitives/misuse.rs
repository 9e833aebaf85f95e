//! Each wrong call is a typed error, and leaves the encoder fit to submit.

use shbake::gpu::primitives::PrimitiveError::{
    BitRange, BufferTooShort, Misaligned, MissingUsage, Shader, SharedBuffer, TooLarge,
};
use shbake::gpu::primitives::{
    Compact, Count, FusedScan, KeyType, Monoid, Reduce, RowScan, Scan, Sort, SortOptions,
};
use shbake::gpu::wgpu::{BufferDescriptor, BufferUsages};

use super::compact::ODD_WORDS;
use super::rig::on_both_paths;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![wrong_buffers, wrong_bit_ranges, wrong_monoids, wrong_fusions]
}

macro_rules! assert_fails {
    ($call:expr, $($error:tt)+) => {
        match $call.unwrap_err() {
            $($error)+ => {}
            other => panic!("the wrong error: {other:?}"),
        }
    };
}

fn wrong_buffers() -> Outcome {
    on_both_paths(|rig| {
        let (context, sum) = (&rig.context, Monoid::sum::<u32>());
        let (reduce, scan) = (Reduce::new(context, &sum), Scan::new(context, &sum));
        let (rows, sort) = (RowScan::new(context, &sum), Sort::new(context, KeyType::U32).unwrap());
        let compact = Compact::new(context, ODD_WORDS).unwrap();
        let unmapped = |size, usage| {
            let descriptor =
                BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
            context.device().create_buffer(&descriptor)
        };
        let buffers = [(); 3].map(|()| rig.blank::<u32>(256));
        let [a, b, c] = buffers.each_ref().map(|buffer| buffer.slice(..));
        let (vertices, huge) =
            (unmapped(1024, BufferUsages::VERTEX), unmapped(129 << 20, BufferUsages::STORAGE));
        let (vertices, huge) = (vertices.slice(..), huge.slice(..));
        rig.submit(|encoder| {
            assert_fails!(
                reduce.record(encoder, a, b, 257),
                BufferTooShort { buffer: "input", needed: 1028, size: 1024, .. }
            );
            assert_fails!(
                reduce.record(encoder, a, b.slice(..2), 1),
                BufferTooShort { buffer: "output", .. }
            );
            assert_fails!(
                reduce.record(encoder, a, b.slice(6..), 1),
                Misaligned { alignment: 4, .. }
            );
            assert_fails!(reduce.record(encoder, a, a.slice(512..), 1), SharedBuffer { .. });
            assert_fails!(reduce.record(encoder, huge, b, (32 << 20) + 1), TooLarge { .. });
            assert_fails!(
                scan.inclusive(encoder, a, vertices, 1),
                MissingUsage { buffer: "output", .. }
            );
            assert_fails!(
                scan.exclusive(encoder, a.slice(4..), b, 1),
                Misaligned { alignment: 256, .. }
            );
            assert_fails!(scan.exclusive(encoder, a, a.slice(256..), 1), SharedBuffer { .. });
            assert_fails!(
                scan.exclusive(encoder, a, b, Count::indirect(c, 300)),
                BufferTooShort { .. }
            );
            assert_fails!(
                sort.keys(encoder, a, Count::indirect(vertices, 9)),
                MissingUsage { buffer: "count", .. }
            );
            assert_fails!(sort.keys(encoder, a, 1 << 30), TooLarge { limit: 0x3fff_ffff, .. });
            assert_fails!(
                sort.pairs(encoder, a, b.slice(..8), 3),
                BufferTooShort { buffer: "values", .. }
            );
            assert_fails!(sort.pairs(encoder, a, a, 3), SharedBuffer { .. });
            assert_fails!(
                compact.record(encoder, a, b.slice(..8), c, 3),
                BufferTooShort { buffer: "output", .. }
            );
            assert_fails!(
                compact.record(encoder, a, b, a, 3),
                SharedBuffer { buffers: ["input", "kept"], .. }
            );
            assert_fails!(
                rows.inclusive(encoder, a, b, c, 65),
                BufferTooShort { buffer: "rectangles", .. }
            );
            assert_fails!(
                rows.inclusive(encoder, a, b.slice(..512), c, 1),
                BufferTooShort { buffer: "output", .. }
            );
            assert_fails!(rows.inclusive(encoder, a, b, b, 1), SharedBuffer { .. });
        });
        buffers.iter().for_each(|buffer| rig.assert_holds::<u32>(buffer, &[], "after errors"));
    })
}

fn wrong_bit_ranges() -> Outcome {
    on_both_paths(|rig| {
        for (start, end) in [(0, 33), (9, 8)] {
            let options = SortOptions::new(KeyType::U32).bits(start..end);
            assert_fails!(Sort::new(&rig.context, options), BitRange { .. });
        }
    })
}

fn wrong_monoids() -> Outcome {
    let of = |element: &str, more: &str| {
        Monoid::from_wgsl(&format!(
            "alias Element = {element};
             fn identity() -> Element {{ return Element(); }}
             fn combine(a: Element, b: Element) -> Element {{ return a; }} {more}"
        ))
    };
    assert_eq!(of("vec3<f32>", "// A last line of comment").unwrap().element_size(), 16);
    assert_fails!(of("array<u32, 65>", ""), TooLarge { needed: 260, .. });
    assert_fails!(of("bool", ""), Shader(_));
    assert_fails!(of("u32", "var<private> state: u32;"), Shader(_));
    assert_fails!(of("u32", "fn ("), Shader(message) if message.contains("wgsl:3:"));
    assert_fails!(Monoid::from_wgsl("alias Element = u32;"), Shader(message) if message.contains("combine"));
    Ok(())
}

fn wrong_fusions() -> Outcome {
    on_both_paths(|rig| {
        let (context, sum, buffer) = (&rig.context, Monoid::sum::<u32>(), rig.blank::<u32>(1));
        let load = "fn load(index: u32) -> u32 { return 1u; }";
        let (fusion, _) = rig.fuse(load, &[&buffer]);
        assert_fails!(FusedScan::new(context, &sum, &fusion), Shader(message) if message.contains("store"));
        assert_fails!(Compact::new(context, "alias Item = u32;"), Shader(message) if message.contains("keep"));

        let store = "@group(1) @binding(5) var<storage, read_write> absent: u32;
            fn store(index: u32, value: u32, before: u32) { absent = before; }";
        let (fusion, resources) = rig.fuse(&[load, store].concat(), &[&buffer]);
        let scan = FusedScan::new(context, &sum, &fusion).unwrap();
        rig.submit(|encoder| assert_fails!(scan.record(encoder, &resources, 1), Shader(_)));
    })
}
