//! Drivers have reported wrong subgroup sizes, so a shader is asked.

use super::{
    Access, Context, DeviceTraits, Kernel, Monoid, PrimitiveError, Scratch, Shader, WORKGROUP_SIZE,
};
use crate::gpu::queue;

#[derive(Clone, Copy)]
pub(super) struct SelfCheck {
    pub subgroup_size: u32,
    pub passed: bool,
}

pub(super) fn shader(traits: DeviceTraits) -> Shader {
    let wgsl = traits.over(&Monoid::sum::<u32>(), "primitives/self_check");
    // It indexes by what the driver says, which is the thing in doubt.
    Shader { is_trusted: false, ..Shader::new("shbake subgroup check", wgsl, &[Access::ReadWrite]) }
}

/// There is no outcome from a driver that cannot compile or run the shader.
pub(super) fn run(context: &Context) -> Option<SelfCheck> {
    let words = queue::catching(context.device(), || read_report(context)).ok()?.ok()?;
    let passed = words[1..].iter().all(|&word| word == 1);
    Some(SelfCheck { subgroup_size: words[0], passed })
}

fn read_report(context: &Context) -> Result<Vec<u32>, PrimitiveError> {
    let (device, size) = (context.device(), 4 * u64::from(1 + WORKGROUP_SIZE));
    let kernel = Kernel::new(context, shader(context.traits()), &[]);
    let (report, staging) =
        (Scratch::default().reserve(context, size)?, queue::staging(device, size));
    queue::submit(device, context.queue(), |encoder| {
        context.in_pass(encoder, kernel.label(), |pass| {
            kernel.set(context, pass, &[&report])?;
            pass.dispatch_workgroups(1, 1, 1);
            Ok(())
        })?;
        encoder.copy_buffer_to_buffer(&report.buffer, 0, &staging, 0, size);
        Ok::<_, PrimitiveError>(())
    })?;
    Ok(queue::read(device, context.queue(), staging, bytemuck::pod_collect_to_vec)?)
}
