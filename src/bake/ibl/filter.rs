//! From a map to the textures as floats.

use glam::DMat3;

use super::intensity::{Brightness, intensity};
use super::{IblOptions, Mip, Part};
use crate::bake::harmonics::in_world;
use crate::bake::layer::Layer;
use crate::bake::pass::{Made, Pass, Wanted};
use crate::bake::run::Run;
use crate::bake::workload::Workload;
use crate::kernels::brdf::brdf;
use crate::kernels::pack::{Order, Packing, Tally};
use crate::kernels::prefilter::{Filtering, Lobe};
use crate::kernels::recolor::recolor;
use crate::lights::Clamped;
use crate::memory::room_for;
use crate::sphere::Mapping;
use crate::texels::FloatTexels;
use crate::write::texture::{Encoding, MipSink, Packed};
use crate::{Adjusted, Baker, Environment, Lighting, Report, Result, Setting};

/// The result of [`Baker::ibl`]. Cubemaps are turned as their engine needs them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ibl {
    /// The mips, from a mirror to a roughness of 1. Empty if they were not asked for.
    pub specular: Vec<Mip>,
    /// E/π: what a white diffuse surface shows.
    pub diffuse: Option<Mip>,
    /// The background. It is a panorama for an engine that loads one.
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
    /// [`Baker::ibl_files`] does both in far less memory, and takes cube arrays too.
    pub fn ibl(&self, environment: &Environment<'_>, options: &IblOptions) -> Result<Ibl> {
        options.check()?;
        let cubes = Cubes::new(options, &environment.mapping, false);
        let ((ibl, _), mut report) =
            self.run(environment, cubes.workload(false), |run| cubes.make(run, run.only_layer()?))?;
        report.warnings.extend(options.warnings());
        Ok(Ibl { report, ..ibl })
    }
}

#[derive(Clone, Copy)]
struct CubeShape {
    /// A cube, or the panorama of a sky.
    image: Mapping,
    roughness: f32,
    setting: Setting,
}

/// The cubes that some options ask for.
pub(super) struct Cubes<'a> {
    options: &'a IblOptions,
    /// The specular mips and the diffuse cube.
    lit: Vec<CubeShape>,
    sky: Option<CubeShape>,
    /// A blurred skybox has little detail, so it is convolved at this smaller size and then enlarged.
    coarse_sky: Option<CubeShape>,
    /// With this the skybox is packed as it is made, and is never held as floats.
    streaming: Option<Encoding>,
}

/// A skybox that was packed as it was made, and the intensity of all textures.
pub(super) type StreamedSky = (Packed, f64);

impl<'a> Cubes<'a> {
    /// The options have been checked.
    pub fn new(options: &'a IblOptions, source: &Mapping, may_stream: bool) -> Self {
        let shape = |part, image, roughness| {
            let setting = match part {
                Part::Skybox => Setting::SkyboxSize,
                Part::Diffuse => Setting::DiffuseSize,
                _ => Setting::Size,
            };
            options.makes(part).then_some(CubeShape { image, roughness, setting })
        };
        let mips = options.specular_mips().into_iter();
        let mips = mips
            .filter_map(|(size, roughness)| shape(Part::Specular, Mapping::cube(size), roughness));
        let lit = Vec::from_iter(mips.chain(shape(Part::Diffuse, options.diffuse_image(), 1.0)));
        let sky = shape(Part::Skybox, options.sky_image(source), options.skybox_blur);
        let coarse_sky = sky.filter(|sky| sky.roughness > 0.0).and_then(|sky| {
            let whole = (sky.image.texels_around_horizon() / 4).next_power_of_two();
            let size = Lobe::new(whole, sky.roughness).size_to_interpolate().min(whole);
            Some(CubeShape { image: Mapping::cube(size), ..sky })
                .filter(|coarse| coarse.image != sky.image)
        });
        // A skybox of the mirror's size is a copy of that.
        let is_mirror = |sky: CubeShape| options.makes(Part::Specular) && sky.image == lit[0].image;
        let is_resampled =
            coarse_sky.is_some() || sky.is_some_and(|sky| sky.roughness == 0.0 && !is_mirror(sky));
        let streaming = (may_stream && is_resampled).then(|| options.encoding(Part::Skybox, 1.0));
        Self { options, lit, sky, coarse_sky, streaming }
    }

    pub fn workload(&self, packs: bool) -> Workload {
        let packing = if packs { self.options.packing() } else { Packing::Float };
        let texels = |cube: &CubeShape| cube.image.texel_count();
        let made: u64 = self.lit.iter().chain(&self.sky).map(texels).sum();
        let convolved = self.lit.iter().chain(self.coarse_sky.as_ref().or(self.sky.as_ref()));
        let mut workload = Workload::reading(&self.options.edits());
        workload.passes +=
            u32::from(self.options.edits().suns_to_take() > 0 && !self.options.sky_lights_scene());
        workload
            .making(made, packing)
            .holding(made * packing.bytes(4, 4) as u64 / 16)
            .filtering(convolved.filter(|cube| cube.roughness > 0.0).map(texels).sum())
    }

    pub fn make(&self, run: &Run<'_>, layer: &Layer<'_>) -> Result<(Ibl, Option<StreamedSky>)> {
        let (options, meter) = (self.options, layer.meter());
        let light = options.edits().apply(run, layer, &meter, options.light.bands)?;
        let axes = options
            .convention
            .sampler_axes(options.storage().layout(), run.environment.shape.layout);
        let adjusted = options.adjustments.grade();
        let turn = axes * adjusted.turn * light.grade.turn * run.environment.pose;
        let shows_sun = light.has_holes() && !options.sky_lights_scene();
        let rest = Pass::new(run, &light.rest, turn);
        let whole = if shows_sun { Pass::new(run, &light.whole, turn) } else { rest };
        let colors = light.colors() * adjusted.gain;

        let sink = self.sink(1.0).filter(|_| self.coarse_sky.is_none());
        let streamed = sink.as_ref().map(|sink| sink.order(colors));
        let held_sky = Vec::from_iter(self.coarse_sky.or(self.sky).filter(|_| sink.is_none()));
        let bands = light.known.is_none().then_some(options.light.bands);
        let (mut cubes, mut made) = match shows_sun {
            false => {
                self.cubes(rest, colors, &[&self.lit[..], &held_sky].concat(), bands, streamed)?
            }
            true => {
                let (mut cubes, lit) = self.cubes(rest, colors, &self.lit, bands, None)?;
                let (sky, made) = self.cubes(whole, colors, &held_sky, None, streamed)?;
                cubes.extend(sky);
                (cubes, Made { tally: made.tally, ..lit })
            }
        };
        let sh = light.known.clone().map_or_else(
            || in_world(run, std::mem::take(&mut made.coefficients), meter.to_rec709),
            Ok,
        )?;
        let (source, sun_extracted) = (run.environment.shape, options.edits().suns_to_take() > 0);
        let mut lighting =
            Lighting { source, probes: vec![light.probe(sh)?], sun_extracted, grid: None };
        let size = options.table_size();
        let table = options.makes(Part::Brdf).then(|| brdf(run.processor, size)).transpose()?;
        let mut ibl = Ibl {
            skybox: cubes.pop_if(|_| !held_sky.is_empty()),
            diffuse: cubes.pop_if(|_| options.makes(Part::Diffuse)),
            specular: cubes,
            brdf: table.map(|texels| Mip { size, roughness: 0.0, texels }),
            adjusted: options.adjustments.apply(&mut lighting)?[0],
            lighting,
            clamped: light.clamped(),
            report: Report::of_cpu(),
            options: options.clone(),
        };

        let sky = match (sink, ibl.skybox.take_if(|_| self.coarse_sky.is_some())) {
            (Some(sink), _) => self.settle_sky(whole, colors, (sink, made.tally), &mut ibl)?,
            (_, Some(coarse)) => self.enlarge_sky(run, &coarse, &mut ibl)?,
            _ => None,
        };
        Ok((ibl, sky))
    }

    /// For a skybox that is streamed.
    fn sink(&self, intensity: f64) -> Option<MipSink> {
        let encoding = Encoding { gain: 1.0 / intensity, ..self.streaming? };
        Some(MipSink::new(self.sky?.image, encoding))
    }

    fn enlarge_sky(
        &self,
        run: &Run<'_>,
        coarse: &Mip,
        ibl: &mut Ibl,
    ) -> Result<Option<StreamedSky>> {
        let (texels, source) =
            (FloatTexels::new(&coarse.texels, coarse.size), Mapping::cube(coarse.size));
        let pass = Pass::over(run, &texels, &source);
        let Some(sink) = self.sink(1.0) else { return self.hold_sky(pass, DMat3::IDENTITY, ibl) };
        let tally = pass.stream(sink.order(DMat3::IDENTITY))?;
        self.settle_sky(pass, DMat3::IDENTITY, (sink, tally), ibl)
    }

    /// A first stream takes the map to be an ordinary one. Negative light, or light that has to be
    /// spread, needs the whole skybox as floats, and another intensity needs another stream.
    fn settle_sky(
        &self,
        pass: Pass<'_>,
        colors: DMat3,
        (mut sink, mut tally): (MipSink, Tally),
        ibl: &mut Ibl,
    ) -> Result<Option<StreamedSky>> {
        let cubes = [ibl.brightnesses(), vec![Brightness::of_tally(&tally)]].concat();
        let intensity = intensity(&cubes, self.options.largest());
        let overflows = f64::from(tally.peak()) > f64::from(self.options.largest()) * intensity;
        if tally.has_debts() || overflows && self.options.sky_lights_scene() {
            drop(sink);
            return self.hold_sky(pass, colors, ibl);
        }
        if let Some(scaled) = self.sink(intensity).filter(|_| intensity != 1.0) {
            sink = scaled;
            tally = pass.stream(sink.order(colors))?;
        }
        Ok(Some((sink.into_texture(&tally), intensity)))
    }

    /// Resamples the skybox to floats. If it is to be blurred, the pass's texels are so already.
    fn hold_sky(
        &self,
        pass: Pass<'_>,
        colors: DMat3,
        ibl: &mut Ibl,
    ) -> Result<Option<StreamedSky>> {
        let sharp = Vec::from_iter(self.sky.map(|sky| CubeShape { roughness: 0.0, ..sky }));
        let sky = self.cubes(pass, colors, &sharp, None, None)?.0.pop();
        ibl.skybox = sky.map(|sky| Mip { roughness: self.options.skybox_blur, ..sky });
        Ok(None)
    }

    /// A cube of each shape. A mirror's is filtered by area, and the rest are convolved.
    fn cubes(
        &self,
        pass: Pass<'_>,
        colors: DMat3,
        shapes: &[CubeShape],
        bands: Option<usize>,
        streamed: Option<Order<'_>>,
    ) -> Result<(Vec<Mip>, Made)> {
        let (rough, sharp): (Vec<CubeShape>, Vec<_>) =
            shapes.iter().partition(|cube| cube.roughness > 0.0);
        let mut floats = Vec::from_iter(sharp.iter().map(|cube| (cube.image, cube.setting)));
        floats.dedup_by_key(|(image, _)| *image);
        let lobes =
            Vec::from_iter(rough.iter().map(|cube| Lobe::new(cube.image.width, cube.roughness)));
        let largest = rough.iter().max_by_key(|cube| cube.image.width);
        let filtering = largest.map(|cube| {
            Filtering::new(lobes, self.options.quality, pass.source, pass.turn, cube.setting)
        });
        let mut made =
            pass.make(Wanted { bands, floats: &floats, filtering: filtering.as_ref(), streamed })?;

        let [mut floats, mut filtered] =
            [&mut made.floats, &mut made.filtered].map(|cubes| std::mem::take(cubes).into_iter());
        let mut mips = Vec::<Mip>::new();
        for &CubeShape { image, roughness, setting } in shapes {
            let texels = match if roughness > 0.0 { filtered.next() } else { floats.next() } {
                Some(mut texels) => recolor(&mut texels, &image, colors).map(|()| texels)?,
                // A skybox of the mirror's size was made only once.
                None => room_for(size_of_val(&mips[0].texels[..]), setting)
                    .map(|()| mips[0].texels.clone())?,
            };
            mips.push(Mip { size: image.width, roughness, texels });
        }
        Ok((mips, made))
    }
}
