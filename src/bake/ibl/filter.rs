//! From a map to the textures as floats.

use glam::DMat3;

use super::intensity::{Brightness, intensity};
use super::storage::{Storage, roughnesses};
use super::{IblOptions, Mip, Part};
use crate::bake::harmonics::in_world;
use crate::bake::pass::{Made, Pass, Wanted};
use crate::bake::run::Run;
use crate::bake::workload::Workload;
use crate::kernels::brdf::{BRDF_SIZE, brdf};
use crate::kernels::pack::{Order, Packing};
use crate::kernels::prefilter::{Filtering, Lobe};
use crate::kernels::recolor::recolor;
use crate::lights::Clamped;
use crate::memory::room_for;
use crate::sh::rotate::euler;
use crate::sphere::Mapping;
use crate::write::texture::{Encoding, MipSink, Packed};
use crate::{Adjusted, Baker, Environment, Lighting, Probe, Report, Result, Setting};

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
    /// Bakes all that image-based lighting needs. [`Baker::encode_ibl`] turns that into files, and
    /// [`Baker::ibl_files`] does both in far less memory.
    pub fn ibl(&self, environment: &Environment<'_>, options: &IblOptions) -> Result<Ibl> {
        let cubes = Cubes::new(options, &environment.mapping, false)?;
        let ((ibl, _), mut report) =
            self.run(environment, cubes.workload(false), |run| cubes.make(run))?;
        report.warnings.extend(options.unused());
        Ok(Ibl { report, ..ibl })
    }
}

#[derive(Clone, Copy)]
struct CubeShape {
    size: u32,
    roughness: f32,
    setting: Setting,
}

/// The cubes that some options ask for.
pub(super) struct Cubes<'a> {
    options: &'a IblOptions,
    /// The specular mips and the diffuse cube.
    lit: Vec<CubeShape>,
    sky: Option<CubeShape>,
    /// With this the skybox is packed as it is made, and is never held as floats.
    streaming: Option<Encoding>,
}

/// A skybox that was packed as it was made, and the intensity of all textures.
pub(super) type StreamedSky = (Packed, f64);

impl<'a> Cubes<'a> {
    pub fn new(options: &'a IblOptions, source: &Mapping, may_stream: bool) -> Result<Self> {
        options.check()?;
        let shape = |part, size, roughness| {
            let setting = if part == Part::Skybox { Setting::SkyboxSize } else { Setting::Size };
            options.makes(part).then_some(CubeShape { size, roughness, setting })
        };
        let mips = (0..)
            .zip(roughnesses(options))
            .filter_map(|(mip, roughness)| shape(Part::Specular, options.size >> mip, roughness));
        let lit = Vec::from_iter(mips.chain(shape(Part::Diffuse, DIFFUSE_SIZE, 1.0)));
        let sky = shape(
            Part::Skybox,
            options.skybox_size.unwrap_or_else(|| as_fine_as(source)),
            options.skybox_blur,
        );
        // Babylon's skybox has mips, and one of the mirror's size is a copy of that.
        let storage = Storage::of(options);
        let is_mirror = |sky: CubeShape| options.makes(Part::Specular) && sky.size == options.size;
        let streams = may_stream
            && storage != Storage::Babylon
            && sky.is_some_and(|sky| sky.roughness == 0.0 && !is_mirror(sky));
        Ok(Self {
            options,
            lit,
            sky,
            streaming: storage.encoding(options, Part::Skybox, 1.0).filter(|_| streams),
        })
    }

    pub fn workload(&self, packs: bool) -> Workload {
        let packing = Storage::of(self.options)
            .packing(self.options)
            .filter(|_| packs)
            .unwrap_or(Packing::Float);
        let mut workload = Workload::reading(&self.options.light);
        workload.passes += u32::from(self.options.light.extract_sun);
        self.lit.iter().chain(&self.sky).fold(workload, |workload, cube| {
            let texels = Mapping::cube(cube.size).texel_count();
            let workload =
                workload.making(texels, packing).holding(texels * packing.bytes(4, 4) as u64 / 16);
            workload.filtering(if cube.roughness > 0.0 { texels } else { 0 })
        })
    }

    pub fn make(&self, run: &Run<'_>) -> Result<(Ibl, Option<StreamedSky>)> {
        let (options, layer) = (self.options, run.only_layer()?);
        let meter = layer.meter();
        let light = options.light.edits.apply(run, layer, &meter, options.light.bands)?;
        let axes = Storage::of(options).sampler_axes(options, run.environment.shape.layout);
        let turn =
            axes * euler(options.adjustments.rotate) * options.light.turn() * run.environment.pose;
        let [rest, whole] = [&light.rest, &light.whole].map(|texels| Pass::new(run, texels, turn));
        let colors = meter.to_rec709 * options.gain();

        let sink = self
            .sky
            .zip(self.streaming)
            .map(|(sky, encoding)| MipSink::new(Mapping::cube(sky.size), encoding));
        let streamed = sink.as_ref().map(|sink| sink.order(colors));
        let held_sky = Vec::from_iter(self.sky.filter(|_| sink.is_none()));
        let bands = light.known.is_none().then_some(options.light.bands);
        let (mut cubes, mut made) = match light.sun() {
            None => self.cubes(
                run,
                rest,
                colors,
                &[&self.lit[..], &held_sky].concat(),
                bands,
                streamed,
            )?,
            Some(_) => {
                let (mut cubes, lit) = self.cubes(run, rest, colors, &self.lit, bands, None)?;
                let (sky, made) = self.cubes(run, whole, colors, &held_sky, None, streamed)?;
                cubes.extend(sky);
                (cubes, Made { tally: made.tally, ..lit })
            }
        };
        let sh = light.known.clone().map_or_else(
            || in_world(run, std::mem::take(&mut made.coefficients), meter.to_rec709),
            Ok,
        )?;
        let (source, sun_extracted) = (run.environment.shape, options.light.extract_sun);
        let mut lighting =
            Lighting { source, probes: vec![Probe { sh, sun: light.sun() }], sun_extracted };
        options.light.adjustments().apply(&mut lighting)?;
        let table = options.makes(Part::Brdf).then(|| brdf(run.processor)).transpose()?;
        let mut ibl = Ibl {
            skybox: cubes.pop_if(|_| !held_sky.is_empty()),
            diffuse: cubes.pop_if(|_| options.makes(Part::Diffuse)),
            specular: cubes,
            brdf: table.map(|texels| Mip { size: BRDF_SIZE, roughness: 0.0, texels }),
            adjusted: options.adjustments.apply(&mut lighting)?[0],
            lighting,
            clamped: light.clamped(),
            report: Report::of_cpu(),
            options: options.clone(),
        };

        // The stream took the map to be an ordinary one. Negative light needs the whole skybox as floats,
        // and another intensity needs another stream.
        let (Some(mut sink), Some(sky), Some(encoding)) = (sink, self.sky, self.streaming) else {
            return Ok((ibl, None));
        };
        if made.tally.has_debts() {
            drop(sink);
            ibl.skybox = self.cubes(run, whole, colors, &[sky], None, None)?.0.pop();
            return Ok((ibl, None));
        }
        let intensity = intensity(
            &[ibl.brightnesses(), vec![Brightness::of_tally(&made.tally)]].concat(),
            encoding.packing,
        );
        if intensity != 1.0 {
            sink = MipSink::new(
                Mapping::cube(sky.size),
                Encoding { gain: 1.0 / intensity, ..encoding },
            );
            made.tally = whole.stream(sink.order(colors))?;
        }
        Ok((ibl, Some((sink.into_texture(&made.tally), intensity))))
    }

    /// A cube of each shape. A mirror's is filtered by area, and the rest are convolved.
    fn cubes(
        &self,
        run: &Run<'_>,
        pass: Pass<'_>,
        colors: DMat3,
        shapes: &[CubeShape],
        bands: Option<usize>,
        streamed: Option<Order<'_>>,
    ) -> Result<(Vec<Mip>, Made)> {
        let (rough, sharp): (Vec<CubeShape>, Vec<_>) =
            shapes.iter().partition(|cube| cube.roughness > 0.0);
        let mut floats =
            Vec::from_iter(sharp.iter().map(|cube| (Mapping::cube(cube.size), cube.setting)));
        floats.dedup_by_key(|(image, _)| image.width);
        let lobes = Vec::from_iter(rough.iter().map(|cube| Lobe::new(cube.size, cube.roughness)));
        let largest = rough.iter().max_by_key(|cube| cube.size);
        let filtering = largest.map(|cube| {
            Filtering::new(lobes, self.options.quality, &run.environment.mapping, cube.setting)
        });
        let mut made =
            pass.make(Wanted { bands, floats: &floats, filtering: filtering.as_ref(), streamed })?;

        let [mut floats, mut filtered] =
            [&mut made.floats, &mut made.filtered].map(|cubes| std::mem::take(cubes).into_iter());
        let mut mips = Vec::<Mip>::new();
        for &CubeShape { size, roughness, setting } in shapes {
            let texels = match if roughness > 0.0 { filtered.next() } else { floats.next() } {
                Some(mut texels) => {
                    recolor(&mut texels, &Mapping::cube(size), colors).map(|()| texels)?
                }
                None => room_for(size_of_val(&mips[0].texels[..]), setting)
                    .map(|()| mips[0].texels.clone())?,
            };
            mips.push(Mip { size, roughness, texels });
        }
        Ok((mips, made))
    }
}

/// The size of cube that keeps a map's detail.
fn as_fine_as(source: &Mapping) -> u32 {
    let size = source.texels_around_horizon() / 4;
    // A map that is a few texels over a power of two does not need the next one.
    (size - size / 16).next_power_of_two().clamp(16, 2048)
}
