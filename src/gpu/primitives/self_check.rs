//! Drivers have reported wrong subgroup sizes, so a shader is asked.

use std::sync::mpsc;

use wgpu::util::DownloadBuffer;

use super::kernel::begin_pass;
use super::workgroup::Target;
use super::{Access, Context, Kernel, Monoid, Scratch, Shader, WORKGROUP_SIZE};

#[derive(Clone, Copy)]
pub(super) struct Report {
    pub subgroup_size: u32,
    pub passed: bool,
}

pub(super) fn shader(target: Target) -> Shader {
    Shader {
        label: "shbake subgroup check",
        source: target.operations(&Monoid::sum::<u32>()) + wgsl!("self_check"),
        buffers: &[Access::ReadWrite],
        // It indexes by what the driver says, which is the thing in doubt.
        built_in: false,
    }
}

/// There is no report from a driver that cannot compile or run the shader.
pub(super) fn run(context: &Context) -> Option<Report> {
    let words = context.catching(|| read_report(context)).ok()??;
    let passed = words[1..].iter().all(|&word| word == 1);
    Some(Report { subgroup_size: words[0], passed })
}

fn read_report(context: &Context) -> Option<Vec<u32>> {
    let (device, queue) = (context.device(), context.queue());
    let kernel = Kernel::new(context, shader(context.target()), &[]);
    let report = Scratch::default().reserve(context, 4 * u64::from(1 + WORKGROUP_SIZE)).ok()?;
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = begin_pass(&mut encoder, "shbake subgroup check");
    kernel.set(context, &mut pass, &[&report]).ok()?;
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    let (sender, receiver) = mpsc::channel();
    DownloadBuffer::read_buffer(device, queue, &report.buffer.slice(..), move |bytes| {
        let words = bytes.ok().map(|bytes| bytemuck::pod_collect_to_vec::<u8, u32>(&bytes));
        sender.send(words).ok();
    });
    device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
    receiver.recv().ok()?
}
