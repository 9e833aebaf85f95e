// The projection's source for a texture. Each probe is cut into `job.tiles` tiles, one a workgroup.

#import common/texture/finite
#if SUNLESS
#import common/texture/sunless
#endif
#import kernels/project/region
#import kernels/project/to_rows

// 108 bytes for each tile of each probe. With one tile a probe, 108 bytes in all are enough.
@group(0) @binding(2) var<storage, read_write> partials: array<Element>;

// The host dispatches these workgroups itself, in a grid that may be folded into two dimensions.
// Spare ones belong to a probe past the last.
fn number_in_grid(group: Workgroup) -> u32 {
    return group.id.y * group.grid.x + group.id.x;
}

struct ProbeTile {
    // Among the texture's.
    probe: u32,
    // Among the probe's.
    number: u32,
    exists: bool,
}

fn find_tile(group: Workgroup) -> ProbeTile {
    let probe = number_in_grid(group) / job.tiles;
    return ProbeTile(job.first_probe + probe, number_in_grid(group) % job.tiles, probe < job.probes);
}

// A panorama's tiles are strips, and pieces of those where there are more tiles than strips.
fn find_region(group: Workgroup) -> Region {
    let tile = find_tile(group);
    let size = vec2(job.width, job.height);
    let row = vec2(WORKGROUP_SIZE, 1u);
    let rows = (size + row - 1u) / row;
    let strips = min(job.tiles, rows.x);
    let regions = vec2(strips, job.tiles / strips);
    let extent = (rows + regions - 1u) / regions * row;
    let start = vec2(tile.number % strips, tile.number / strips) * extent;
    return Region(tile.probe, size, start, select(vec2(0u), min(start + extent, size), tile.exists));
}

#if SUNLESS
fn load_texel(region: Region, at: vec2<u32>) -> vec3<f32> {
    return load_sunless(at, 0u);
}

fn load_face(probe: u32, at: vec2<u32>, face: u32) -> vec3<f32> {
    return load_sunless(at, face);
}
#else
fn load_texel(region: Region, at: vec2<u32>) -> vec3<f32> {
    return load_finite(at, region.origin);
}

fn load_face(probe: u32, at: vec2<u32>, face: u32) -> vec3<f32> {
    let in_atlas = job.columns != 0u;
    let columns = max(job.columns, 1u);
    let corner = vec2(6u * (probe % columns) + face, probe / columns) * job.width;
    return load_finite(select(at, at + corner, in_atlas), select(6u * probe + face, 0u, in_atlas));
}
#endif

fn store_partial(group: Workgroup, thread: Thread, total: Element) {
    let probe = number_in_grid(group) / job.tiles;
    if job.tiles == 1u {
        store_total(thread, probe, total);
    } else if thread.index == 0u && probe < job.probes {
        partials[number_in_grid(group)] = total;
    }
}
