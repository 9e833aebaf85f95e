//! Proof that submitted work has run.
//!
//! On Metal, wgpu signals work that timed out as finished, and its results read as zeros. So each
//! submission gets a ticket, and whatever can fail alone ends by adding that to a tally on the
//! device: each compute pass, which is a command buffer of its own there, and the copies after the
//! last pass. The host keeps the same tally, and a read-back that disagrees is refused.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use wgpu::BufferUsages;

use super::{Access, Binding, Context, Kernel, PrimitiveError, Shader};
use crate::gpu::assembler::Wgsl;
use crate::locks::lock;

#[derive(Debug)]
pub(crate) struct Proof {
    kernel: Kernel,
    /// Written through the queue, which proves the writes before it.
    ticket: wgpu::Buffer,
    copied_ticket: wgpu::Buffer,
    tally: wgpu::Buffer,
    /// Held for the whole of a submission.
    ledger: Mutex<Ledger>,
    /// Of the submission that is being recorded.
    stamps: AtomicU32,
}

#[derive(Debug, Default)]
struct Ledger {
    last_ticket: u32,
    tally: u32,
}

pub(super) fn shader() -> Shader {
    Shader::new("shbake stamp", Wgsl::file("primitives/stamp"), &[Access::Read, Access::ReadWrite])
}

impl Proof {
    pub(super) fn new(context: &Context) -> Self {
        let [ticket, copied_ticket, tally] = [(); 3].map(|()| {
            context.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some("shbake proof"),
                size: 4,
                usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        let kernel = Kernel::new(context, shader(), &[]);
        Self { kernel, ticket, copied_ticket, tally, ledger: Mutex::default(), stamps: 0.into() }
    }

    /// `submit` makes one submission on a [proving](Context::proving) context, and [closes](Self::close)
    /// it. Returns what the tally is once that has run.
    pub fn vouch_for<E>(
        context: &Context,
        submit: impl FnOnce(&Self) -> Result<(), E>,
    ) -> Result<u32, E> {
        let proof = context.proof().expect("a workshop's context proves");
        let mut ledger = lock(&proof.ledger);
        ledger.last_ticket = ledger.last_ticket.wrapping_add(1).max(1);
        context.queue().write_buffer(&proof.ticket, 0, &ledger.last_ticket.to_le_bytes());
        proof.stamps.store(0, Ordering::Relaxed);
        submit(proof)?;
        let added = ledger.last_ticket.wrapping_mul(proof.stamps.load(Ordering::Relaxed));
        ledger.tally = ledger.tally.wrapping_add(added);
        Ok(ledger.tally)
    }

    /// Ends a submission's commands, and copies the tally to `copy`.
    pub fn close(
        &self,
        context: &Context,
        encoder: &mut wgpu::CommandEncoder,
        copy: Option<wgpu::BufferSlice<'_>>,
    ) -> Result<(), PrimitiveError> {
        encoder.copy_buffer_to_buffer(&self.ticket, 0, &self.copied_ticket, 0, 4);
        self.add(
            context,
            &mut encoder.begin_compute_pass(&Default::default()),
            &self.copied_ticket,
        )?;
        if let Some(copy) = copy {
            encoder.copy_buffer_to_buffer(&self.tally, 0, copy.buffer(), copy.offset(), 4);
        }
        Ok(())
    }

    /// Ends a pass.
    pub(super) fn stamp(
        &self,
        context: &Context,
        pass: &mut wgpu::ComputePass<'_>,
    ) -> Result<(), PrimitiveError> {
        self.add(context, pass, &self.ticket)
    }

    fn add(
        &self,
        context: &Context,
        pass: &mut wgpu::ComputePass<'_>,
        ticket: &wgpu::Buffer,
    ) -> Result<(), PrimitiveError> {
        self.kernel.set(context, pass, &[&Binding::whole(ticket), &Binding::whole(&self.tally)])?;
        pass.dispatch_workgroups(1, 1, 1);
        self.stamps.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}
