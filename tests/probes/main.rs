//! Probes on a caller's device, against the CPU's bake and closed forms.

#[path = "../support/mod.rs"]
mod support;

mod calls;
mod formats;
mod layouts;
mod maps;
mod misuse;
mod readback;
mod rig;
mod shipped_wgsl;

fn main() {
    support::run([
        layouts::tests(),
        formats::tests(),
        calls::tests(),
        misuse::tests(),
        readback::tests(),
        shipped_wgsl::tests(),
    ]);
}
