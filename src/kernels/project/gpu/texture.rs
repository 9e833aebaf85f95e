//! The projection of a caller's texture, to rows in a caller's buffer.

use bytemuck::{Pod, Zeroable};

use super::{Method, PARTIAL_BYTES, nine_colours};
use crate::Layout;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Access::{ReadWrite, Uniform};
use crate::gpu::primitives::{
    Binding, Context, Count, DeviceTraits, Fusion, Kernel, PrimitiveError, Reduce, Scratch, Shader,
    WORKGROUP_SIZE,
};
use crate::gpu::texture::{LocatedProbes, sunless_layout};

/// `SERIES_FROM_SIZE` in `shaders/common/sphere/cube.wgsl`.
const LARGE_FACE: u32 = 64;
/// The rows of a panorama that a thread loads together.
const ROWS_AT_ONCE: u32 = 16;
/// A workgroup takes at least this many texels of each face, which pays for its reduction.
const LEAST_TILE: u32 = 1024;
/// Enough to fill a large GPU with one probe, and few enough for one pass of the reduction.
const MOST_TILES: u32 = 512;

/// `Job` in `shaders/kernels/project/to_rows.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TextureJob {
    width: u32,
    height: u32,
    columns: u32,
    first_probe: u32,
    probes: u32,
    tiles: u32,
    first_row: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Conversion {
    weights: [[f32; 9]; 9],
    padding: [u32; 3],
    grey: [u32; 4],
}

#[derive(Debug)]
pub(crate) struct TextureProjection {
    context: Context,
    texture_layout: wgpu::BindGroupLayout,
    rows_layout: wgpu::BindGroupLayout,
    /// In the order of [`shaders`].
    whole: [Kernel; 3],
    sunless: [Kernel; 3],
    reduce: Reduce,
    partials: Scratch,
}

impl TextureProjection {
    pub fn new(context: &Context) -> Self {
        let texture_layout = context.texture_layout(&[]);
        let rows_layout = context.buffer_layout(&[Uniform, Uniform, ReadWrite]);
        let kernels = |sunless, layout: &wgpu::BindGroupLayout| {
            shaders(context.traits(), sunless).map(|shader| Kernel::new(context, shader, &[layout]))
        };
        Self {
            whole: kernels(false, &texture_layout),
            sunless: kernels(true, &sunless_layout(context)),
            reduce: Reduce::ending_in(
                context,
                &nine_colours(),
                Some(&Fusion::of(to_rows(), &rows_layout)),
            ),
            partials: Scratch::default(),
            context: context.clone(),
            texture_layout,
            rows_layout,
        }
    }

    /// Row i of each probe becomes Σⱼ `weights[i][j]` × its radiance coefficient j.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        probes: &LocatedProbes,
        weights: [[f32; 9]; 9],
        (rows, first_row): (&Binding, u32),
    ) -> Result<(), PrimitiveError> {
        let (context, &LocatedProbes { size: [width, height], columns, layout, grey, .. }) =
            (&self.context, probes);
        let (tiles, first_probe) = (tiles(width, height, layout), probes.first);
        let job = TextureJob {
            width,
            height,
            columns,
            first_probe,
            probes: probes.count,
            tiles,
            first_row,
        };
        let groups = u64::from(tiles) * u64::from(job.probes);
        let grid_limit = u64::from(context.limits().max_compute_workgroups_per_dimension);
        PrimitiveError::check_limit("workgroups", groups, grid_limit.pow(2).min(1 << 31))?;
        let partials =
            self.partials.reserve(context, PARTIAL_BYTES * if tiles > 1 { groups } else { 1 })?;
        let parameters = context.uniform(&job);
        let conversion = context.uniform(&Conversion {
            weights,
            padding: [0; 3],
            grey: [u32::from(grey), 0, 0, 0],
        });
        let ([panoramas, small_cubes, large_cubes], texture) = match probes.hole {
            Some(_) => (&self.sunless, probes.bind_sunless(context)),
            None => (&self.whole, context.bind_texture(&self.texture_layout, &probes.view, &[])),
        };
        context.in_pass(encoder, "shbake probes", |pass| {
            let kernel = match layout {
                Layout::Panorama => panoramas,
                _ if width < LARGE_FACE => small_cubes,
                _ => large_cubes,
            };
            kernel.set(context, pass, &[&parameters, &conversion, &partials, rows])?;
            pass.set_bind_group(1, &texture, &[]);
            let [x, y] = context.grid(groups as u32);
            pass.dispatch_workgroups(x, y, 1);
            if tiles == 1 {
                return Ok(());
            }
            let resources =
                context.bind_buffers(&self.rows_layout, &[&parameters, &conversion, rows]);
            self.reduce.record_fused(
                pass,
                &partials,
                &resources,
                Count::in_each_of(job.probes, tiles),
            )
        })
    }
}

fn tiles(width: u32, height: u32, layout: Layout) -> u32 {
    let texels = width * height;
    if layout != Layout::Panorama {
        return texels.div_ceil(LEAST_TILE).min(MOST_TILES);
    }
    // Each thread has more loads in flight here, so half as many fill the GPU.
    let wanted = texels.div_ceil(WORKGROUP_SIZE * ROWS_AT_ONCE).min(MOST_TILES / 2);
    let strips = width.div_ceil(WORKGROUP_SIZE);
    // Tiles past the last whole row of strips would be empty.
    if wanted > strips { wanted / strips * strips } else { wanted }
}

fn source() -> Wgsl {
    Wgsl::file("kernels/project/from_texture")
        .set("ALWAYS_DIRECT", true)
        .set("ENDS_A_REDUCTION", false)
        .set("LARGE_FACES", false)
        .set("SUNLESS", false)
        .set("ROWS_AT_ONCE", ROWS_AT_ONCE)
}

/// For panoramas, small cubes and large ones.
fn shaders(traits: DeviceTraits, sunless: bool) -> [Shader; 3] {
    [(Method::Panoramas, false), (Method::WholeCubes, false), (Method::WholeCubes, true)].map(
        |(method, large)| {
            let source = source()
                .set("LARGE_FACES", large)
                .set("SUNLESS", sunless)
                .set("IS_PANORAMA", method == Method::Panoramas);
            let wgsl = super::kernel(traits, "kernels/project/project", source, &[method]);
            Shader::new("shbake project texture", wgsl, &[Uniform, Uniform, ReadWrite, ReadWrite])
        },
    )
}

fn to_rows() -> Wgsl {
    Wgsl::file("kernels/project/to_rows").set("ENDS_A_REDUCTION", true)
}

/// What `wgsl/project.wgsl` holds.
#[cfg(test)]
pub(crate) fn standalone() -> Wgsl {
    let methods = [Method::Panoramas, Method::WholeCubes];
    super::kernel(DeviceTraits::LEAST, "kernels/project/standalone", source(), &methods)
}

#[cfg(test)]
pub(crate) fn variants(traits: DeviceTraits) -> Vec<Shader> {
    let reduce = crate::gpu::primitives::reduce::shader(traits, &nine_colours(), Some(to_rows()));
    [false, true].into_iter().flat_map(|sunless| shaders(traits, sunless)).chain([reduce]).collect()
}

#[test]
fn structs_have_one_layout_in_rust_and_wgsl() {
    use crate::gpu::checks::{assert_layout, struct_layout};
    assert_layout!(&standalone(), TextureJob as Job { width, height, columns, first_probe, probes, tiles, first_row });
    let (size, members) = struct_layout(&standalone(), "Conversion");
    assert_eq!(size, size_of::<Conversion>());
    assert_eq!(members[1], ("grey".into(), std::mem::offset_of!(Conversion, grey)));
}

#[test]
fn the_shipped_projection_is_current() {
    let origin = "// Assembled from shaders/kernels/project, so make changes there.";
    let text = format!("{origin}\n{}\n", standalone().assemble().trim_end());
    if std::env::var_os("SHBAKE_WRITE_WGSL").is_some() {
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/project.wgsl"), &text).unwrap();
    }
    assert!(
        text == crate::wgsl::PROJECT,
        "renew wgsl/project.wgsl: run this test with SHBAKE_WRITE_WGSL=1"
    );
}
