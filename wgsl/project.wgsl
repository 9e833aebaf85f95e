// Assembled from shaders/kernels/project, so make changes there.
// Projects textures to nine spherical-harmonic coefficients a probe.
//
// Dispatch `project_cubes` or `project_panoramas` with (job.tiles, job.probes) workgroups. If
// job.tiles is above 1, then dispatch `join_tiles` with job.probes workgroups.

// A whole reduction in one dispatch, with a workgroup for each probe.
@compute @workgroup_size(WORKGROUP_SIZE)
fn join_tiles(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let probe = number_in_grid(group);
    var total = identity();
    for (var tile = thread.index; tile < select(0u, job.tiles, probe < job.probes); tile += WORKGROUP_SIZE) {
        total = combine(total, partials[probe * job.tiles + tile]);
    }
    store_total(thread, probe, workgroup_reduce(group, thread, total));
}

// The projection's source for a texture. Each probe is cut into `job.tiles` tiles, one a workgroup.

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

fn load_texel(region: Region, at: vec2<u32>) -> vec3<f32> {
    return load_finite(at, region.origin);
}

fn load_face(probe: u32, at: vec2<u32>, face: u32) -> vec3<f32> {
    let in_atlas = job.columns != 0u;
    let columns = max(job.columns, 1u);
    let corner = vec2(6u * (probe % columns) + face, probe / columns) * job.width;
    return load_finite(select(at, at + corner, in_atlas), select(6u * probe + face, 0u, in_atlas));
}

fn store_partial(group: Workgroup, thread: Thread, total: Element) {
    let probe = number_in_grid(group) / job.tiles;
    if job.tiles == 1u {
        store_total(thread, probe, total);
    } else if thread.index == 0u && probe < job.probes {
        partials[number_in_grid(group)] = total;
    }
}

// A view of one mip level, bound as a float texture that is not filterable.
@group(1) @binding(0) var texels: texture_2d_array<f32>;

// NaN and −∞ count as 0, and +∞ as 65504. The bits are tested, because compilers assume that floats
// are finite.
fn load_finite(at: vec2<u32>, layer: u32) -> vec3<f32> {
    const INFINITY = vec3(0x7f800000u);
    let bits = bitcast<vec3<u32>>(textureLoad(texels, at, layer, 0).rgb);
    let stand_in = select(vec3(0.0), vec3(65504.0), bits == INFINITY);
    return select(stand_in, bitcast<vec3<f32>>(bits), (bits & INFINITY) != INFINITY);
}

// A workgroup's share of a probe. Its threads stand side by side, and each walks down its own columns.

struct Region {
    // What the source needs to find the region's texels again.
    origin: u32,
    // Of the whole image.
    size: vec2<u32>,
    // The first column and row, and those after the last.
    start: vec2<u32>,
    end: vec2<u32>,
}

// From a probe's total to its nine rows in an engine's convention.

struct Job {
    // The texels of one face, or of the panorama.
    width: u32,
    height: u32,
    // The 6:1 strips in a row of an atlas. With 0, each face or panorama is a layer.
    columns: u32,
    first_probe: u32,
    probes: u32,
    // The workgroups that share a probe, at least 1. About width × height / 1024 is a good number.
    tiles: u32,
    // The index in `output` of the first probe's first row.
    first_row: u32,
}

struct Conversion {
    // Row i of a probe is the sum of weights[9i + j] × radiance coefficient j. The 81 weights are
    // packed four to a vector, and the identity gives shbake's own convention.
    weights: array<vec4<f32>, 21>,
    // 1 to take the red channel for all three.
    grey: u32,
}

// `output` has nine rows a probe: red, green, blue and 0.
@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<uniform> conversion: Conversion;
@group(0) @binding(3) var<storage, read_write> output: array<vec4<f32>>;

var<workgroup> probe_total: Element;

// All threads call this together, with the total in thread 0.
fn store_total(thread: Thread, probe: u32, total: Element) {
    if thread.index == 0u {
        probe_total = total;
    }
    workgroupBarrier();
    if thread.index < 9u && probe < job.probes {
        var row = vec3(0.0);
        { const j = 0u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }{ const j = 1u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }{ const j = 2u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }{ const j = 3u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }{ const j = 4u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }{ const j = 5u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }{ const j = 6u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }{ const j = 7u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }{ const j = 8u;
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }
        output[job.first_row + 9u * probe + thread.index] = vec4(select(row, row.rrr, conversion.grey != 0u), 0.0);
    }
}

alias Element = array<f32, 27>;
fn identity() -> Element { var bits = 0u; var result: Element;
result[0] = f32(bitcast<f32>(bits));
result[1] = f32(bitcast<f32>(bits));
result[2] = f32(bitcast<f32>(bits));
result[3] = f32(bitcast<f32>(bits));
result[4] = f32(bitcast<f32>(bits));
result[5] = f32(bitcast<f32>(bits));
result[6] = f32(bitcast<f32>(bits));
result[7] = f32(bitcast<f32>(bits));
result[8] = f32(bitcast<f32>(bits));
result[9] = f32(bitcast<f32>(bits));
result[10] = f32(bitcast<f32>(bits));
result[11] = f32(bitcast<f32>(bits));
result[12] = f32(bitcast<f32>(bits));
result[13] = f32(bitcast<f32>(bits));
result[14] = f32(bitcast<f32>(bits));
result[15] = f32(bitcast<f32>(bits));
result[16] = f32(bitcast<f32>(bits));
result[17] = f32(bitcast<f32>(bits));
result[18] = f32(bitcast<f32>(bits));
result[19] = f32(bitcast<f32>(bits));
result[20] = f32(bitcast<f32>(bits));
result[21] = f32(bitcast<f32>(bits));
result[22] = f32(bitcast<f32>(bits));
result[23] = f32(bitcast<f32>(bits));
result[24] = f32(bitcast<f32>(bits));
result[25] = f32(bitcast<f32>(bits));
result[26] = f32(bitcast<f32>(bits));
return result; }
fn combine(a: Element, b: Element) -> Element { var result: Element;
result[0] = a[0] + b[0];
result[1] = a[1] + b[1];
result[2] = a[2] + b[2];
result[3] = a[3] + b[3];
result[4] = a[4] + b[4];
result[5] = a[5] + b[5];
result[6] = a[6] + b[6];
result[7] = a[7] + b[7];
result[8] = a[8] + b[8];
result[9] = a[9] + b[9];
result[10] = a[10] + b[10];
result[11] = a[11] + b[11];
result[12] = a[12] + b[12];
result[13] = a[13] + b[13];
result[14] = a[14] + b[14];
result[15] = a[15] + b[15];
result[16] = a[16] + b[16];
result[17] = a[17] + b[17];
result[18] = a[18] + b[18];
result[19] = a[19] + b[19];
result[20] = a[20] + b[20];
result[21] = a[21] + b[21];
result[22] = a[22] + b[22];
result[23] = a[23] + b[23];
result[24] = a[24] + b[24];
result[25] = a[25] + b[25];
result[26] = a[26] + b[26];
return result; }

// Who is running. A kernel declares
// `@compute @workgroup_size(WORKGROUP_SIZE) fn main(group: Workgroup, invocation: Invocation)`
// and starts with `let thread = locate(group, invocation);`.

const WORKGROUP_SIZE = 256u;

// What is the same for all threads. It has a struct of its own because WebGPU allows a barrier only
// under conditions that it can prove uniform, and takes a struct as a whole.
struct Workgroup {
    @builtin(workgroup_id) id: vec3<u32>,
    // Direct3D 12 can give 0 for this in an indirect dispatch.
    @builtin(num_workgroups) grid: vec3<u32>,
}

struct Invocation {
    @builtin(local_invocation_index) index: u32,
}

struct Thread {
    // The thread's place in the order of reductions and scans. It need not be the local index.
    index: u32,
    // Its place in its subgroup, or 0 without subgroups.
    lane: u32,
}

fn locate(group: Workgroup, invocation: Invocation) -> Thread {
    return Thread(invocation.index, 0u);
}

// The projection to spherical harmonics, of a file's bands and of a caller's textures alike. A
// workgroup adds up one region of one probe in registers, and reduces that to a partial.

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_panoramas(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    add_panorama(thread, find_region(group));
    store_partial(group, thread, workgroup_reduce(group, thread, nine_coefficients()));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_cubes(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    add_cube(thread, find_tile(group));
    store_partial(group, thread, workgroup_reduce(group, thread, nine_coefficients()));
}


// What a thread adds up.

// With three bands, the integrals of radiance × 1, y, z, x, xy, yz, 3z² − 1, xz and x² − y².
var<private> sums: array<vec3<f32>, 9>;

// Takes the radiance from a direction d plus that from −d, which is all that the even bands see,
// and their difference, which is all that the odd band sees. For a lone texel, both are its radiance.
fn add_light(even: vec3<f32>, odd: vec3<f32>, d: vec3<f32>, solid_angle: f32) {
    let w = d * solid_angle;
    sums[0] += even * solid_angle;
    sums[1] += odd * w.y;
    sums[2] += odd * w.z;
    sums[3] += odd * w.x;
    sums[4] += even * (w.x * d.y);
    sums[5] += even * (w.y * d.z);
    sums[6] += even * (3.0 * w.z * d.z - solid_angle);
    sums[7] += even * (w.x * d.z);
    sums[8] += even * (w.x * d.x - w.y * d.y);
}

// The sums times the factors that give each of their polynomials a norm of 1 over the sphere.
fn nine_coefficients() -> Element {
    { const i = 0u;
        sums[i] *= basis_factor(i);
    }{ const i = 1u;
        sums[i] *= basis_factor(i);
    }{ const i = 2u;
        sums[i] *= basis_factor(i);
    }{ const i = 3u;
        sums[i] *= basis_factor(i);
    }{ const i = 4u;
        sums[i] *= basis_factor(i);
    }{ const i = 5u;
        sums[i] *= basis_factor(i);
    }{ const i = 6u;
        sums[i] *= basis_factor(i);
    }{ const i = 7u;
        sums[i] *= basis_factor(i);
    }{ const i = 8u;
        sums[i] *= basis_factor(i);
    }
    return sums_as_element();
}

fn basis_factor(index: u32) -> f32 {
    switch index {
        case 0u: { return 0.282094792; } // √(1 / 4π)
        case 1u, 2u, 3u: { return 0.488602512; } // √(3 / 4π)
        case 6u: { return 0.315391565; } // √(5 / 16π)
        case 8u: { return 0.546274215; } // √(15 / 16π)
        default: { return 1.092548431; } // √(15 / 4π)
    }
}

fn sums_as_element() -> Element {
    var flat: Element;
    { const i = 0u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 1u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 2u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 3u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 4u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 5u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 6u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 7u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 8u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 9u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 10u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 11u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 12u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 13u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 14u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 15u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 16u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 17u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 18u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 19u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 20u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 21u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 22u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 23u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 24u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 25u;
        flat[i] = sums[i / 3u][i % 3u];
    }{ const i = 26u;
        flat[i] = sums[i / 3u][i % 3u];
    }
    return flat;
}

// A reduction and a scan across a workgroup, which all of its threads call together:
//
//     fn workgroup_reduce(group, thread, value) -> Element    The total, in thread 0 only.
//     fn workgroup_scan(group, thread, value) -> Scanned

const COMMUTATIVE = true;

struct Scanned {
    // The combination of the values of all earlier threads.
    before: Element,
    total: Element,
}


// Workgroup operations in shared memory alone. Large elements get fewer slots than there are
// threads, and the threads that share a slot take turns.

const SLOT_COUNT = 32u;
const NUMBERS = 27u;

const SLOT_TURNS = WORKGROUP_SIZE / SLOT_COUNT;
const SLOT_RUNS = 16u;
const SLOT_RUN_LENGTH = SLOT_COUNT / SLOT_RUNS;

var<workgroup> workgroup_slots: array<Element, SLOT_COUNT>;

// Combines the value into a slot, and returns what earlier turns had put there.
fn fill_slots(slot: u32, own_turn: u32, value: Element) -> Element {
    var before = identity();
    workgroupBarrier(); // An earlier operation may still be reading.
    if own_turn == 0u {
        workgroup_slots[slot] = value;
    }
    workgroupBarrier();
    for (var turn = 1u; turn < SLOT_TURNS; turn++) {
        if turn == own_turn {
            before = workgroup_slots[slot];
            workgroup_slots[slot] = combine(before, value);
        }
        workgroupBarrier();
    }
    return before;
}

// The combination of every thread's value, in thread 0 only.
fn workgroup_reduce(group: Workgroup, thread: Thread, value: Element) -> Element {
    // Where the order is free, neighbours work at the same time and on neighbouring slots.
    if COMMUTATIVE {
        fill_slots(thread.index % SLOT_COUNT, thread.index / SLOT_COUNT, value);
    } else {
        fill_slots(thread.index / SLOT_TURNS, thread.index % SLOT_TURNS, value);
    }
    // A long array whose numbers are each combined alone has a thread for each.
    if thread.index < NUMBERS {
        var total = workgroup_slots[0][thread.index];
        for (var slot = 1u; slot < SLOT_COUNT; slot++) {
            total = combine_numbers(total, workgroup_slots[slot][thread.index]);
        }
        workgroup_slots[0][thread.index] = total;
    }
    workgroupBarrier();
    return workgroup_slots[0];
}

fn workgroup_scan(group: Workgroup, thread: Thread, value: Element) -> Scanned {
    let slot = thread.index / SLOT_TURNS;
    let within_slot = fill_slots(slot, thread.index % SLOT_TURNS, value);
    if thread.index < SLOT_RUNS {
        let first = thread.index * SLOT_RUN_LENGTH;
        var through = workgroup_slots[first];
        for (var step = 1u; step < SLOT_RUN_LENGTH; step++) {
            through = combine(through, workgroup_slots[first + step]);
            workgroup_slots[first + step] = through;
        }
    }
    workgroupBarrier();
    var before = identity();
    var total = identity();
    for (var run = 0u; run < SLOT_RUNS; run++) {
        if run == slot / SLOT_RUN_LENGTH {
            before = total;
        }
        total = combine(total, workgroup_slots[(run + 1u) * SLOT_RUN_LENGTH - 1u]);
    }
    if slot % SLOT_RUN_LENGTH != 0u {
        before = combine(before, workgroup_slots[slot - 1u]);
    }
    return Scanned(combine(before, within_slot), total);
}

alias Number = f32;
fn combine_numbers(a: Number, b: Number) -> Number { return a + b; }

// Three bands of a panorama, integrated exactly over each texel.
//
// With x = sin θ cos φ, y = cos θ and z = sin θ sin φ, each polynomial is a sum of functions of θ
// times functions of φ. So a thread adds up five moments in θ down its column, and weighs them with
// the column's means over φ just once.

const ROWS_AT_ONCE = 16u;

// For the rows that the workgroup is at, a texel's ∫ dω of cos θ, sin θ, sin θ cos θ and sin²θ, and
// its solid angle. They are 0 below the region.
var<workgroup> row_integrals: array<vec4<f32>, WORKGROUP_SIZE>;
var<workgroup> row_solid_angles: array<f32, WORKGROUP_SIZE>;

struct Moments {
    of_one: vec3<f32>,
    of_cos: vec3<f32>,
    of_sin: vec3<f32>,
    of_sin_cos: vec3<f32>,
    of_sin_sin: vec3<f32>,
}

fn add_panorama(thread: Thread, region: Region) {
    for (var top = region.start.y; top < region.end.y; top += WORKGROUP_SIZE) {
        let rows = min(region.end.y - top, WORKGROUP_SIZE);
        workgroupBarrier(); // The rows above may still be in use.
        integrate_row(thread.index, top + thread.index, region.size, thread.index < rows);
        workgroupBarrier();
        for (var x = region.start.x + thread.index; x < region.end.x; x += WORKGROUP_SIZE) {
            add_column(walk_down(region, vec2(x, top), rows), x, region.size.x);
        }
    }
}

fn walk_down(region: Region, top: vec2<u32>, rows: u32) -> Moments {
    var moments = Moments();
    for (var row = 0u; row < rows; row += ROWS_AT_ONCE) {
        // With no test between the loads, they are all in flight at once.
        { const i = 0u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 1u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 2u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 3u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 4u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 5u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 6u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 7u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 8u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 9u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 10u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 11u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 12u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 13u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 14u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }{ const i = 15u;
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }
    }
    return moments;
}

// Over θ ± h, cos θ runs through c.x ∓ s.y and sin θ through c.y ± s.x, where c and s are
// (cos θ, sin θ) times cos h and sin h. In these terms the integrals over sin θ dθ are products, so
// thin rows lose no precision.
fn integrate_row(slot: u32, y: u32, size: vec2<u32>, is_inside: bool) {
    let theta = turn(i32(2u * min(y, size.y - 1u) + 1u), 2u * size.y);
    let half_row = turn(1, 2u * size.y);
    let c = theta * half_row.x;
    let s = theta * half_row.y;
    let column = select(0.0, 2.0 * PI / f32(size.x), is_inside);
    let of_one = 2.0 * column * s.y;
    let of_sin = of_one * c.y + 0.5 * column * sine_deficit(PI / f32(size.y));
    let of_sin_cos = 2.0 * column * s.x * (c.y * c.y + s.x * s.x / 3.0);
    let of_cos_cos = of_one * (c.x * c.x + s.y * s.y / 3.0);
    row_integrals[slot] = vec4(of_one * c.x, of_sin, of_sin_cos, of_one - of_cos_cos);
    row_solid_angles[slot] = of_one;
}

// Over φ ± h, the mean of cos mφ or sin mφ is its value at φ times sin mh / mh.
fn add_column(moments: Moments, x: u32, width: u32) {
    let half_column = turn(1, width);
    let phi = turn(i32(2u * x + 1u) - i32(width), width);
    let once = phi * (half_column.y * f32(width) / PI);
    let twice = vec2(phi.x * once.x - phi.y * once.y, 2.0 * phi.x * once.y) * half_column.x;
    sums[0] += moments.of_one;
    sums[1] += moments.of_cos;
    sums[2] += moments.of_sin * once.y;
    sums[3] += moments.of_sin * once.x;
    sums[4] += moments.of_sin_cos * once.x;
    sums[5] += moments.of_sin_cos * once.y;
    // z² = sin²θ (1 − cos 2φ) / 2, xz = sin²θ sin 2φ / 2, x² = sin²θ (1 + cos 2φ) / 2, y² = 1 − sin²θ.
    sums[6] += moments.of_sin_sin * (1.5 - 1.5 * twice.x) - moments.of_one;
    sums[7] += moments.of_sin_sin * (0.5 * twice.y);
    sums[8] += moments.of_sin_sin * (1.5 + 0.5 * twice.x) - moments.of_one;
}

// The cosine and sine of π × steps / half_turn, for angles within ±π. Both are sines of angles that
// are folded into ±π/2 as integers.
fn turn(steps: i32, half_turn: u32) -> vec2<f32> {
    let whole = i32(half_turn);
    let folded = sign(steps) * min(abs(steps), whole - abs(steps));
    let angles = vec2(0.5 * f32(whole - 2 * abs(steps)), f32(folded)) * (PI / f32(whole));
    return angles - vec2(sine_deficit(angles.x), sine_deficit(angles.y));
}

// x − sin x, by its Taylor series.
fn sine_deficit(x: f32) -> f32 {
    var series = 1.0;
    for (var n = 16; n >= 4; n -= 2) {
        series = 1.0 - x * x * (1.0 / f32(n * (n + 1))) * series;
    }
    return x * x * x / 6.0 * series;
}

// What a texel covers of the sphere. `src/sphere/geometry.rs` is the twin of this folder, in which
// nothing calls sin, cos or atan, as their precision is up to the driver.

const PI = 3.14159265358979;

struct Patch {
    direction: vec3<f32>,
    solid_angle: f32,
}

// A texel's centre in −1..1, where `steps` texels span that range.
fn texel_centre(at: vec2<u32>, size: u32, steps: u32) -> vec2<f32> {
    return vec2<f32>(vec2<i32>(2u * at + 1u) - i32(size)) * (1.0 / f32(steps));
}

// Van Oosterom and Strackee: tan(Ω/2) = volume / run, where the volume is |a · b × c| and the run is
// |a||b||c| + a·b |c| + b·c |a| + c·a |b|. Halving the angle again leaves a tangent of at most 0.27
// for half of a cube's face, so the series of its arctangent is short.
fn triangle_solid_angle(a: vec3<f32>, b: vec3<f32>, c: vec3<f32>, volume: f32) -> f32 {
    let lengths = vec3(length(a), length(b), length(c));
    let run = lengths.x * lengths.y * lengths.z + dot(lengths, vec3(dot(b, c), dot(c, a), dot(a, b)));
    let t = volume / (run + length(vec2(run, volume)));
    let u = t * t;
    return 4.0 * t * (1.0 - u * (1.0 / 3.0 - u * (0.2 - u * (1.0 / 7.0 - u * (1.0 / 9.0 - u / 11.0)))));
}

// Three bands of a cube whose faces are all at hand. A thread takes a texel of each face at once, as
// the six share a solid angle and lie in opposite pairs.

// Whether all faces are large enough for the series, which frees registers for more threads.
const LARGE_FACES = false;

// A place for each thread.
const BLOCK = vec2(16u, WORKGROUP_SIZE / 16u);

// A tile is every job.tiles-th block, so that all workgroups move through memory together.
fn add_cube(thread: Thread, tile: ProbeTile) {
    let blocks = (vec2(job.width) + BLOCK - 1u) / BLOCK;
    let in_block = vec2(thread.index % BLOCK.x, thread.index / BLOCK.x);
    let step = vec2(job.tiles % blocks.x, job.tiles / blocks.x);
    var block = vec2(tile.number % blocks.x, tile.number / blocks.x);
    while tile.exists && block.y < blocks.y {
        add_six_texels(tile.probe, block * BLOCK + in_block);
        block += step;
        if block.x >= blocks.x {
            block = vec2(block.x - blocks.x, block.y + 1u);
        }
    }
}

// A place past the face's edge gets no weight. A branch in its place is measurably slower.
fn add_six_texels(probe: u32, place: vec2<u32>) {
    let size = job.width;
    let at = min(place, vec2(size - 1u));
    let mirrored = size - 1u - at;
    let plus_x = load_face(probe, at, 0u);
    let minus_x = load_face(probe, vec2(at.x, mirrored.y), 1u);
    let plus_y = load_face(probe, at, 2u);
    let minus_y = load_face(probe, vec2(mirrored.x, at.y), 3u);
    let plus_z = load_face(probe, at, 4u);
    let minus_z = load_face(probe, vec2(at.x, mirrored.y), 5u);
    let centre = texel_centre(at, size, size);
    let covered = select(texel_solid_angle(centre, size), small_texel_solid_angle(centre, size), LARGE_FACES);
    let solid_angle = select(0.0, covered, all(at == place));
    add_light(plus_x + minus_x, plus_x - minus_x, face_direction(0u, centre), solid_angle);
    add_light(plus_y + minus_y, plus_y - minus_y, face_direction(2u, centre), solid_angle);
    add_light(plus_z + minus_z, plus_z - minus_z, face_direction(4u, centre), solid_angle);
}

// A cube's faces, in the order +X −X +Y −Y +Z −Z. A point of a face is right and down from its centre.

// From this size up, the series for a texel's solid angle is exact to f32.
const SERIES_FROM_SIZE = 64u;

fn on_face(face: u32, point: vec2<f32>) -> vec3<f32> {
    let outward = select(1.0, -1.0, (face & 1u) == 1u);
    if face < 2u {
        return vec3(outward, -point.y, -point.x * outward);
    }
    if face < 4u {
        return vec3(point.x, outward, point.y * outward);
    }
    return vec3(point.x * outward, -point.y, outward);
}

fn face_direction(face: u32, point: vec2<f32>) -> vec3<f32> {
    return on_face(face, point) * inverseSqrt(1.0 + dot(point, point));
}

// Two triangles, which do not cancel as the four arctangents of the closed form do.
fn rectangle_solid_angle(centre: vec2<f32>, half_size: vec2<f32>) -> f32 {
    let low = vec3(centre - half_size, 1.0);
    let high = vec3(centre + half_size, 1.0);
    let volume = 4.0 * half_size.x * half_size.y;
    return triangle_solid_angle(low, vec3(high.x, low.y, 1.0), high, volume)
        + triangle_solid_angle(low, vec3(low.x, high.y, 1.0), high, volume);
}

fn texel_solid_angle(centre: vec2<f32>, size: u32) -> f32 {
    if size < SERIES_FROM_SIZE {
        return rectangle_solid_angle(centre, vec2(1.0 / f32(size)));
    }
    return small_texel_solid_angle(centre, size);
}

// At a distance r the Jacobian is J = r⁻³. Its mean over a small square of area A is J + A/24 ∇²J,
// and ∇²J = r⁻⁵ (9 − 15 r⁻²).
fn small_texel_solid_angle(centre: vec2<f32>, size: u32) -> f32 {
    let half_side = 1.0 / f32(size);
    let inverse_distance = inverseSqrt(1.0 + dot(centre, centre));
    let q = inverse_distance * inverse_distance;
    let area = 4.0 * half_side * half_side;
    return area * q * inverse_distance * (1.0 + area / 24.0 * q * (9.0 - 15.0 * q));
}

// `at.y` counts down a column of the six faces.
fn cube_patch(at: vec2<u32>, size: u32) -> Patch {
    let centre = texel_centre(vec2(at.x, at.y % size), size, size);
    return Patch(face_direction(at.y / size, centre), texel_solid_angle(centre, size));
}

// OpenEXR's cube, whose outer texels are centred on the edges, so that half of each is on the face.
fn edge_cube_patch(at: vec2<u32>, size: u32) -> Patch {
    let on = vec2(at.x, at.y % size);
    let half_step = 1.0 / f32(size - 1u);
    let point = texel_centre(on, size, size - 1u);
    let is_cut = (on == vec2(0u)) | (on == vec2(size - 1u));
    let centre = select(point, sign(point) * (1.0 - half_step / 2.0), is_cut);
    let half_size = select(vec2(half_step), vec2(half_step / 2.0), is_cut);
    return Patch(face_direction(at.y / size, centre), rectangle_solid_angle(centre, half_size));
}
