//! Records the live skies' work in the render world.

use std::collections::VecDeque;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use shbake::gpu::primitives::Context;
use shbake::gpu::probes::{
    PendingProbes, Prefilter, Readback, Reflections, SKY_SIZE, Source, SunFinder,
};
use shbake::gpu::wgpu;
use shbake::write::Engine;

use crate::live::LiveTargets;
use crate::{LiveSky, SkySun};

pub(crate) fn add_to(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        let in_order =
            refilter.after(RenderSystems::PrepareBindGroups).before(RenderSystems::Render);
        render_app
            .init_resource::<LiveSkies>()
            .add_systems(ExtractSchedule, extract)
            .add_systems(Render, in_order);
    }
}

/// The image's size, format and usage, and the size of the reflections.
type MadeFor = (wgpu::Extent3d, wgpu::TextureFormat, wgpu::TextureUsages, u32);

#[derive(Default, Resource)]
struct LiveSkies {
    wanted: EntityHashMap<(LiveSky, LiveTargets)>,
    /// One that failed is `None`, so that it is reported once.
    filters: EntityHashMap<(MadeFor, Option<Filter>)>,
}

fn extract(mut skies: ResMut<LiveSkies>, query: Extract<Query<(Entity, &LiveSky, &LiveTargets)>>) {
    let LiveSkies { wanted, filters } = &mut *skies;
    *wanted = query
        .iter()
        .map(|(entity, sky, targets)| (entity, (sky.clone(), targets.clone())))
        .collect();
    filters.retain(|entity, _| wanted.contains_key(entity));
}

fn refilter(
    mut skies: ResMut<LiveSkies>,
    images: Res<RenderAssets<GpuImage>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let (LiveSkies { wanted, filters }, device) = (&mut *skies, device.wgpu_device());
    for (&entity, (sky, targets)) in wanted.iter() {
        let textures =
            [&sky.image, &targets.specular, &targets.diffuse].map(|image| images.get(image));
        let [Some(image), Some(specular), Some(diffuse)] = textures else { continue };
        let source = match image.texture.depth_or_array_layers() {
            1 => Source::panoramas(&image.texture),
            _ => Source::cubes(&image.texture),
        };
        let report = |error| error!("the live sky of {entity}: {error}");
        let shape = (
            image.texture.size(),
            image.texture.format(),
            image.texture.usage(),
            targets.options.size,
        );
        if filters.get(&entity).is_none_or(|(known, _)| *known != shape) {
            let filter = Filter::new(device, &queue, &source, targets).map_err(report);
            filters.insert(entity, (shape, filter.ok()));
        }
        let Some((_, slot)) = filters.get_mut(&entity) else { continue };
        let (reflections, mut encoder) = (
            Reflections::new(&specular.texture, &diffuse.texture),
            device.create_command_encoder(&default()),
        );
        slot.take_if(|filter| {
            let recorded = filter
                .take_suns(targets)
                .and_then(|()| filter.record(&mut encoder, source, &reflections, sky));
            recorded.map_err(report).is_err()
        });
        queue.submit([encoder.finish()]);
    }
}

struct Filter {
    prefilter: Prefilter,
    finder: SunFinder,
    found: wgpu::Buffer,
    readback: Readback,
    pending: VecDeque<PendingProbes>,
    /// The next part of an update, and how many that has.
    part: (u32, u32),
}

impl Filter {
    fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        source: &Source<'_>,
        targets: &LiveTargets,
    ) -> shbake::Result<Self> {
        let context = Context::new(device, queue)?;
        Ok(Self {
            prefilter: Prefilter::new(&context, source, &targets.options)?,
            finder: SunFinder::new(&context)?,
            found: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("shbake sky"),
                size: SKY_SIZE,
                usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            }),
            readback: Readback::new(device),
            pending: VecDeque::new(),
            part: (0, 1),
        })
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: Source<'_>,
        reflections: &Reflections,
        sky: &LiveSky,
    ) -> shbake::Result<()> {
        let (part, parts) = if self.part.0 == 0 { (0, sky.frames.max(1)) } else { self.part };
        let source = if sky.extract_sun { source.without_sun(&self.finder) } else { source };
        if part == 0 && sky.extract_sun {
            self.finder.record(encoder, &source, self.found.slice(..), Engine::Bevy)?;
            self.pending.push_back(self.readback.record(encoder, self.found.slice(..))?);
        }
        self.part = ((part + 1) % parts, parts);
        self.prefilter.record_part(encoder, &source, reflections, part, parts)
    }

    fn take_suns(&mut self, targets: &LiveTargets) -> shbake::Result<()> {
        while let Some(Some(rows)) =
            self.pending.front_mut().map(PendingProbes::try_take).transpose()?
        {
            self.pending.pop_front();
            if let Ok(mut sun) = targets.sun.lock() {
                // A sun that has gone, behind a cloud say, goes dark and keeps its entity.
                let dark = sun.map(|sun| SkySun { irradiance: [0.0; 3], ..sun });
                *sun = SunFinder::light(&rows[1]).map(SkySun::from).or(dark);
            }
        }
        Ok(())
    }
}
