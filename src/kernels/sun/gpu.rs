//! Lists the bright texels of a caller's probe, and searches them in one workgroup.

use bytemuck::{Pod, Zeroable};
use glam::DMat3;
use wgpu::{BindGroupLayout, Buffer, CommandEncoder};

use super::{
    CONTRAST, FAINT_CONTRAST, FAINT_SUNS_SHARE, GLINT_CONTRAST, LARGEST_RADIUS, LEAST_GAP,
    LEAST_SHARE, MOST_PASSED_OVER, NEIGHBOURHOOD,
};
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{
    Binding, Context, DeviceTraits, FusedCompact, Fusion, Kernel, Monoid, PrimitiveError, Shader,
};
use crate::gpu::texture::{HOLE_BYTES, LocatedProbes};
use crate::{Layout, Result};

/// The light is listed in about so many steps at most. A 256² cube keeps nearly every bright texel.
const STEPS: u32 = 1 << 14;

/// The patches that are looked at before the one for a faint sun. It bounds a frame's cost.
const MOST_PATCHES: u32 = 12;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SunJob {
    pub axes: [[f32; 4]; 3],
    pub texel_side: f32,
    pub first_row: u32,
    pub padding: [u32; 2],
}

#[derive(Debug)]
pub(crate) struct SunKernels {
    context: Context,
    listing_layout: BindGroupLayout,
    search_layout: BindGroupLayout,
    /// For cubes, and for panoramas.
    kernels: [(FusedCompact, Kernel); 2],
    /// The whole map's harmonics are to be here by the time of the search.
    pub harmonics: Buffer,
    listed: Buffer,
    spots: Buffer,
    spot_lights: Buffer,
    pub hole: Buffer,
}

impl SunKernels {
    pub fn new(workshop: &Workshop) -> Result<Self> {
        let context = workshop.context.clone();
        let listing_layout = context.texture_layout(&[Uniform, Read, ReadWrite, ReadWrite]);
        let search_layout = context.texture_layout(&[Uniform]);
        let kernels = |is_panorama| {
            let listing = Fusion::of(filter(is_panorama), &listing_layout);
            let search = search_shader(context.traits(), is_panorama)?;
            let search = Kernel::new(&context, search, &[&search_layout]);
            Ok::<_, PrimitiveError>((FusedCompact::new(&context, &listing)?, search))
        };
        // Chance keeps a few more than `STEPS`, and negative light may keep any number.
        let room = 2 * u64::from(STEPS);
        Ok(Self {
            kernels: [kernels(false)?, kernels(true)?],
            harmonics: workshop.storage("harmonics", 9 * 16),
            listed: workshop.storage("listed", 4),
            spots: workshop.storage("spots", 16 * room),
            spot_lights: workshop.storage("spots' light", 4 * room),
            hole: workshop.storage("hole", HOLE_BYTES as u64),
            context,
            listing_layout,
            search_layout,
        })
    }

    /// Writes the sun's nine rows, with its direction in these axes.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        probe: &LocatedProbes,
        axes: DMat3,
        (rows, first_row): (&Binding, u32),
    ) -> Result<(), PrimitiveError> {
        let (context, texels) = (&self.context, probe.mapping().texel_count());
        PrimitiveError::check_limit("texels in a probe", texels, u32::MAX.into())?;
        let (listing, search) = &self.kernels[usize::from(probe.layout == Layout::Panorama)];
        let [harmonics, listed, spots, lights, hole] =
            [&self.harmonics, &self.listed, &self.spots, &self.spot_lights, &self.hole]
                .map(Binding::whole);
        let resources = probe.bind(context, &self.listing_layout, &[&harmonics, &spots, &lights]);
        listing.record(encoder, &resources, self.listed.slice(..), texels as u32)?;
        let job = context.uniform(&SunJob {
            axes: [0, 1, 2].map(|column| axes.col(column).as_vec3().extend(0.0).into()),
            texel_side: (4.0 * std::f64::consts::PI / texels as f64).sqrt() as f32,
            first_row,
            padding: [0; 2],
        });
        context.in_pass(encoder, search.label(), |pass| {
            search.set(
                context,
                pass,
                &[&job, &harmonics, &listed, &spots, &lights, &hole, rows],
            )?;
            pass.set_bind_group(1, &probe.bind(context, &self.search_layout, &[]), &[]);
            pass.dispatch_workgroups(1, 1, 1);
            Ok(())
        })
    }
}

fn with_rules(wgsl: Wgsl, is_panorama: bool) -> Wgsl {
    let rules = [
        ("CONTRAST", CONTRAST),
        ("FAINT_CONTRAST", FAINT_CONTRAST),
        ("FAINT_SUNS_SHARE", FAINT_SUNS_SHARE),
        ("GLINT_CONTRAST", GLINT_CONTRAST.into()),
        ("LARGEST_RADIUS", LARGEST_RADIUS),
        ("LEAST_GAP", LEAST_GAP),
        ("LEAST_SHARE", LEAST_SHARE),
        ("NEIGHBOURHOOD", NEIGHBOURHOOD),
    ];
    let wgsl = rules.into_iter().fold(wgsl, |wgsl, (name, value)| wgsl.set(name, value as f32));
    wgsl.set("IS_PANORAMA", is_panorama)
        .set("MOST_PASSED_OVER", MOST_PASSED_OVER as u32)
        .set("MOST_PATCHES", MOST_PATCHES)
        .set("STEPS", STEPS)
}

pub(crate) fn filter(is_panorama: bool) -> Wgsl {
    with_rules(Wgsl::file("kernels/sun/bright"), is_panorama)
}

pub(crate) fn search_shader(
    traits: DeviceTraits,
    is_panorama: bool,
) -> Result<Shader, PrimitiveError> {
    let monoid = Monoid::of(Wgsl::file("kernels/sun/monoid"))?.commutative();
    let wgsl = with_rules(traits.over(&monoid, "kernels/sun/search"), is_panorama);
    Ok(Shader::new("shbake sun", wgsl, &[Uniform, Read, Read, Read, Read, ReadWrite, ReadWrite]))
}
