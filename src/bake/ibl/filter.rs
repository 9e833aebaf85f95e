//! From a map to the textures as floats.

use glam::DMat3;

use super::storage::{Storage, roughnesses};
use super::{IblOptions, Mip, Part};
use crate::bake::run::Run;
use crate::bake::workload::Workload;
use crate::kernels::brdf::{BRDF_SIZE, brdf};
use crate::kernels::prefilter::{Lobe, Tree, prefilter};
use crate::kernels::recolor::recolor;
use crate::kernels::resample::{is_enlargement, resample, resample_smoothly};
use crate::lights::Clamped;
use crate::sh::rotate::euler;
use crate::sphere::Mapping;
use crate::texels::Texels;
use crate::{Adjusted, Baker, Environment, Lighting, Probe, Report, Result};

const DIFFUSE_SIZE: u32 = 32;

/// The result of [`Baker::ibl`]. Cubemaps are turned as their engine needs them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ibl {
    /// The mips, from a mirror to a roughness of 1. Empty if they were not asked for.
    pub specular: Vec<Mip>,
    /// E/π: what a white diffuse surface shows.
    pub diffuse: Option<Mip>,
    /// The background.
    pub skybox: Option<Mip>,
    /// With n·v growing to the right and roughness downwards, both at texel centres: F₀'s scale A,
    /// the bias B, and 1/(A + B) − 1 for multiple scattering.
    pub brdf: Option<Mip>,
    /// The harmonics and the sun, adjusted, in shbake's own frame.
    pub lighting: Lighting,
    /// What the adjustments chose.
    pub adjusted: Adjusted,
    /// What the clamp did.
    pub clamped: Option<Clamped>,
    /// Warnings, and what did the work.
    pub report: Report,
    pub(super) options: IblOptions,
}

impl Baker {
    /// Bakes all that image-based lighting needs. [`Baker::encode_ibl`] turns that into files.
    pub fn ibl(&self, environment: &Environment<'_>, options: &IblOptions) -> Result<Ibl> {
        options.check()?;
        let skybox_size = options.skybox_size.unwrap_or_else(|| as_fine_as(&environment.mapping));
        let plan = |part, size, roughness| options.makes(part).then_some((size, roughness));
        let mips = (0..).zip(roughnesses(options));
        let lit: Vec<_> = mips
            .filter_map(|(mip, roughness)| plan(Part::Specular, options.size >> mip, roughness))
            .chain(plan(Part::Diffuse, DIFFUSE_SIZE, 1.0))
            .collect();
        let sky: Vec<_> =
            plan(Part::Skybox, skybox_size, options.skybox_blur).into_iter().collect();

        let rough = lit.iter().chain(&sky).filter(|&&(_, roughness)| roughness > 0.0);
        let filtered = rough.map(|&(size, _)| Mapping::cube(size).texel_count()).sum();
        let workload = Workload::convolution(filtered, options.light.passes() + 2);
        let (made, mut report) =
            self.run(environment, workload, |run| textures(run, options, &lit, &sky))?;
        report.warnings.extend(options.unused());

        let Filtered { mut cubes, brdf, probe, clamped } = made;
        let (source, sun_extracted) = (environment.shape, options.light.extract_sun);
        let mut lighting = Lighting { source, probes: vec![probe], sun_extracted };
        options.light.adjustments().apply(&mut lighting)?;
        let adjusted = options.adjustments.apply(&mut lighting)?[0];
        let skybox = cubes.pop_if(|_| options.makes(Part::Skybox));
        let diffuse = cubes.pop_if(|_| options.makes(Part::Diffuse));
        Ok(Ibl {
            specular: cubes,
            diffuse,
            skybox,
            brdf,
            lighting,
            adjusted,
            clamped,
            report,
            options: options.clone(),
        })
    }
}

/// The size of cube that keeps a map's detail.
fn as_fine_as(source: &Mapping) -> u32 {
    let size = source.texels_around_horizon() / 4;
    // A map that is a few texels over a power of two does not need the next one.
    (size - size / 16).next_power_of_two().clamp(16, 2048)
}

struct Filtered {
    cubes: Vec<Mip>,
    brdf: Option<Mip>,
    probe: Probe,
    clamped: Option<Clamped>,
}

/// `lit` and `sky` are the size and the roughness of each cube, without the sun and with it.
fn textures(
    run: &Run<'_>,
    options: &IblOptions,
    lit: &[(u32, f32)],
    sky: &[(u32, f32)],
) -> Result<Filtered> {
    let layer = run.only_layer()?;
    let meter = layer.meter();
    let light = options.light.edits.apply(run, layer, &meter, options.light.bands)?;
    let (probe, clamped) = (Probe { sh: light.harmonics(run)?, sun: light.sun() }, light.clamped());
    let axes = Storage::of(options).sampler_axes(options, run.environment.shape.layout);
    let turn =
        axes * euler(options.adjustments.rotate) * options.light.turn() * run.environment.pose;
    let mut cubes = match probe.sun {
        None => cubes(run, &light.whole, turn, &[lit, sky].concat())?,
        Some(_) => [cubes(run, &light.rest, turn, lit)?, cubes(run, &light.whole, turn, sky)?]
            .into_iter()
            .flatten()
            .collect(),
    };

    for cube in &mut cubes {
        recolor(&mut cube.texels, &Mapping::cube(cube.size), meter.to_rec709 * options.gain())?;
    }

    let table = options.makes(Part::Brdf).then(|| brdf(run.processor));
    let brdf = table.transpose()?.map(|texels| Mip { size: BRDF_SIZE, roughness: 0.0, texels });
    Ok(Filtered { cubes, brdf, probe, clamped })
}

/// A cube of each size and roughness. A mirror's is filtered by area, and the rest are convolved.
fn cubes(
    run: &Run<'_>,
    texels: &dyn Texels,
    turn: DMat3,
    wanted: &[(u32, f32)],
) -> Result<Vec<Mip>> {
    let rough = wanted.iter().filter(|&&(_, roughness)| roughness > 0.0);
    let lobes: Vec<_> = rough.map(|&(size, roughness)| Lobe::new(size, roughness)).collect();
    let (source, cancellation) = (&run.environment.mapping, run.processor.cancellation);
    let mut mips = Vec::<Mip>::new();
    for &(size, roughness) in wanted {
        let texels = match mirror_of(&mips, size) {
            _ if roughness > 0.0 => Vec::new(),
            Some(same) => same.texels.clone(),
            None => resample_smoothly(texels, source, turn, &Mapping::cube(size), cancellation)?,
        };
        mips.push(Mip { size, roughness, texels });
    }
    if lobes.is_empty() {
        return Ok(mips);
    }

    let leaves = Mapping::cube(Tree::leaves_across_for(&lobes));
    // A mirror that was smoothed would blur the lobes.
    let tree = match mirror_of(&mips, leaves.width).filter(|_| !is_enlargement(source, &leaves)) {
        Some(mirror) => Tree::new(&mirror.texels, leaves.width),
        None => Tree::new(&resample(texels, source, turn, &leaves, cancellation)?, leaves.width),
    };
    let rough = mips.iter_mut().filter(|mip| mip.roughness > 0.0);
    rough
        .zip(prefilter(run.processor, &tree, &lobes)?)
        .for_each(|(mip, texels)| mip.texels = texels);
    Ok(mips)
}

fn mirror_of(mips: &[Mip], size: u32) -> Option<&Mip> {
    mips.iter().find(|mip| mip.size == size && mip.roughness == 0.0)
}
