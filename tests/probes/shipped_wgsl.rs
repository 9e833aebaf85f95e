//! The WGSL that engines compile themselves, driven through wgpu alone as the docs describe.

use std::f32::consts::PI;

use shbake::glam::Vec3;
use shbake::gpu::probes::{ProbeRows, Source};
use shbake::gpu::wgpu::{self, BindingResource, BufferUsages};
use shbake::write::{Axes, Convention, Quantity};

use super::maps::{self, Map};
use super::rig::{Rig, describe};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![the_projection_stands_alone, shading_matches_the_library]
}

/// Runs an entry point, with the resources of each group numbered from 0.
fn dispatch(
    rig: &Rig,
    (source, entry_point): (&str, &str),
    groups: &[&[(wgpu::BindingType, BindingResource<'_>)]],
    [x, y]: [u32; 2],
) {
    let device = &rig.device;
    let bind = |group: &&[(wgpu::BindingType, BindingResource<'_>)]| {
        let visibility = wgpu::ShaderStages::COMPUTE;
        let (declared, bound): (Vec<_>, Vec<_>) = (0..)
            .zip(group.iter().cloned())
            .map(|(binding, (ty, resource))| {
                let declared = wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
                (declared, wgpu::BindGroupEntry { binding, resource })
            })
            .unzip();
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &declared };
        let layout = device.create_bind_group_layout(&descriptor);
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &bound };
        (device.create_bind_group(&descriptor), layout)
    };
    let (groups, layouts): (Vec<_>, Vec<_>) = groups.iter().map(bind).unzip();
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &Vec::from_iter(layouts.iter().map(Some)),
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        cache: None,
    });
    rig.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        (0..).zip(&groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        pass.dispatch_workgroups(x, y, 1);
    });
}

fn bound(buffer: &wgpu::Buffer) -> (wgpu::BindingType, BindingResource<'_>) {
    let ty = if buffer.usage().contains(BufferUsages::UNIFORM) {
        wgpu::BufferBindingType::Uniform
    } else {
        wgpu::BufferBindingType::Storage { read_only: false }
    };
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    (ty, buffer.as_entire_binding())
}

fn the_projection_stands_alone() -> Outcome {
    let rig = &Rig::plain()?;
    let cubes = [1, 2, 3].map(|seed| Map::cube(40, seed));
    let panoramas = [1, 2, 3].map(|seed| Map::panorama(90, 45, seed));
    let atlas = rig.texture(&describe([480, 80, 1]), &maps::atlas(&cubes, [480, 80]));
    let identity = Vec::from_iter((0..88).map(|at| f32::from(at < 81 && at % 10 == 0)));
    let conversion = rig.buffer(&identity, BufferUsages::UNIFORM);
    for (entry_point, [width, height, columns, tiles], texture, maps) in [
        ("project_cubes", [40, 40, 0, 1], rig.layers(&cubes), &cubes),
        ("project_panoramas", [90, 45, 0, 4], rig.layers(&panoramas), &panoramas),
        ("project_cubes", [40, 40, 2, 50], atlas, &cubes),
    ] {
        let (first_probe, probes, first_row) = (1, 2, 9);
        let job = [width, height, columns, first_probe, probes, tiles, first_row];
        let job = rig.buffer(&job, BufferUsages::UNIFORM);
        let (partials, output) = (rig.blank((7 * tiles * probes) as usize), rig.blank(27));
        let dimension = wgpu::TextureViewDimension::D2Array;
        let view = wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() };
        let view = texture.create_view(&view);
        let unfiltered = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: dimension,
            multisampled: false,
        };
        let buffers = [&job, &conversion, &partials, &output].map(bound);
        let groups = [&buffers[..], &[(unfiltered, BindingResource::TextureView(&view))]];
        dispatch(rig, (shbake::wgsl::PROJECT, entry_point), &groups, [tiles, probes]);
        if tiles > 1 {
            dispatch(rig, (shbake::wgsl::PROJECT, "join_tiles"), &groups, [probes, 1]);
        }
        for (found, map) in rig.download::<ProbeRows>(&output).iter().zip(maps).skip(1) {
            map.assert_gives(found, &format!("{entry_point}, {tiles} tiles"));
        }
    }
    Ok(())
}

fn shading_matches_the_library() -> Outcome {
    let shader = "
        @group(0) @binding(0) var<storage, read_write> probes: array<ShbakeProbe>;
        @group(0) @binding(1) var<storage, read_write> points: array<array<vec3<f32>, 5>>;
        @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3<u32>) {
            let n = points[id.x][0];
            points[id.x][0] = shbake_evaluate(probes[0], n);
            points[id.x][1] = shbake_evaluate(probes[1], n);
            points[id.x][2] = shbake_evaluate(probes[2], n);
            points[id.x][3] = shbake_diffuse_from_polynomial(probes[3], n);
            points[id.x][4] = shbake_diffuse_from_radiance(probes[0], n);
        }";
    let rig = &Rig::plain()?;
    let (mut cube, probes) = ([Map::cube(16, 4)], rig.blank(4 * 9));
    // A lone red lamp, which rings.
    cube[0].texels.iter_mut().for_each(|texel| texel[0] = 0.0);
    cube[0].texels[100][0] = 100.0;
    let (texture, axes) = (rig.layers(&cube), "x,-z,y".parse::<Axes>().unwrap());
    rig.submit(|encoder| {
        use Quantity::{Diffuse, Irradiance, Polynomial, Radiance};
        for (index, quantity) in (0..).zip([Radiance, Irradiance, Diffuse, Polynomial]) {
            let (place, convention) =
                (probes.slice(144 * index..), Convention::custom(axes, quantity, false));
            rig.projector.record(encoder, &Source::cubes(&texture), place, convention).unwrap();
        }
    });
    let mut rng = fastrand::Rng::with_seed(1);
    let normals = [(); 50].map(|()| Vec3::from([(); 3].map(|()| rng.f32() - 0.5)).normalize());
    let points = normals.map(|normal| [Vec3::from(axes.apply(normal)).extend(0.0).to_array(); 5]);
    let points = rig.buffer(&points, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let source = [shbake::wgsl::SHADE, shader].concat();
    dispatch(rig, (&source, "main"), &[&[bound(&probes), bound(&points)]], [50, 1]);

    let sh = cube[0].bake();
    assert!(normals.iter().any(|&normal| sh.irradiance(normal).x < 0.0));
    for (normal, found) in normals.into_iter().zip(rig.download::<[[f32; 4]; 5]>(&points)) {
        let (irradiance, diffuse) = (sh.irradiance(normal), sh.irradiance(normal) / PI);
        let expected = [sh.radiance(normal), irradiance, diffuse, diffuse, diffuse];
        for (found, expected) in found.iter().zip(expected) {
            assert!(
                Vec3::from_slice(found).abs_diff_eq(expected.max(Vec3::ZERO), 2e-5),
                "{found:?}, {expected}"
            );
        }
    }
    Ok(())
}
