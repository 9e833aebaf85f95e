// The bright texels that `bright.wgsl` has listed, each as a direction and its luminance.

#import kernels/sun/team
#const LARGEST_RADIUS
#const MOST_PASSED_OVER

@group(0) @binding(2) var<storage, read> listed: u32;
@group(0) @binding(3) var<storage, read> spots: array<vec4<f32>>;
@group(0) @binding(4) var<storage, read> spot_lights: array<f32>;

// The least luminance of the spots that count at present.
var<private> bright: f32;
// The axis and the squared chord of cones in which no patch may start.
var<private> passed_over: array<vec4<f32>, MOST_PASSED_OVER>;

// Points that each stand for as much of the light, one for each thread.
var<workgroup> samples: array<vec4<f32>, WORKGROUP_SIZE>;
var<workgroup> light_before: array<f32, WORKGROUP_SIZE>;
// The bits of the farthest chord in each ring, plus one.
var<workgroup> rings: array<atomic<u32>, WORKGROUP_SIZE + 1u>;

// The spots in a cone, up to some luminance.
struct Choice {
    axis: vec3<f32>,
    angle: f32,
    hottest: f32,
}

fn is_chosen(choice: Choice, spot: vec4<f32>) -> bool {
    return squared_distance(spot.xyz, choice.axis) <= squared_chord(choice.angle) + 2e-6 && spot.w <= choice.hottest;
}

fn spot_count() -> u32 {
    return min(listed, arrayLength(&spots));
}

// Its light if a patch may start there, and its light in any case.
fn light_of_spot(index: u32) -> vec2<f32> {
    let spot = spots[index];
    var may_start = true;
    #unroll
    for (var i = 0u; i < MOST_PASSED_OVER; i++) {
        may_start &= squared_distance(spot.xyz, passed_over[i].xyz) > passed_over[i].w;
    }
    return vec2(f32(may_start), 1.0) * select(0.0, spot_lights[index], spot.w >= bright);
}

// Takes the samples at equal steps along the scanned light. Returns the totals of `light_of_spot`.
fn draw_samples(group: Workgroup, thread: Thread) -> vec2<f32> {
    let share = (spot_count() + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE;
    var own = vec2(0.0);
    for (var i = thread.index * share; i < min((thread.index + 1u) * share, spot_count()); i++) {
        own += light_of_spot(i);
    }
    let total = together(group, thread, vec4(own, 0.0, 0.0), 0u).sum.xy;
    light_before[thread.index] = workgroup_scan(group, thread, Element(vec4(own.x), 0u)).before.sum.x;
    workgroupBarrier();
    let wanted = total.x * (f32(thread.index) + 0.5) / f32(WORKGROUP_SIZE);
    var owner = 0u;
    for (var step = WORKGROUP_SIZE / 2u; step > 0u; step /= 2u) {
        owner += select(0u, step, light_before[owner + step] <= wanted);
    }
    var left = wanted - light_before[owner];
    var drawn = 0u;
    for (var i = owner * share; i < min((owner + 1u) * share, spot_count()); i++) {
        let light = light_of_spot(i).x;
        drawn = select(drawn, i, light > 0.0 && left >= 0.0);
        left -= light;
    }
    samples[thread.index] = spots[drawn];
    workgroupBarrier();
    return total;
}

// Of the chosen spots from some luminance up: the sum of their directions, their number, and the bits of
// the highest luminance.
fn survey(group: Workgroup, thread: Thread, choice: Choice, least: f32) -> Element {
    var own = Element();
    for (var i = thread.index; i < spot_count(); i += WORKGROUP_SIZE) {
        let spot = spots[i];
        if spot.w >= max(least, bright) && is_chosen(choice, spot) {
            own = combine(own, Element(vec4(spot.xyz, 1.0), bitcast<u32>(spot.w)));
        }
    }
    return together(group, thread, own.sum, own.most);
}

// How far from `centre` the spots go on before the first ring, `gap` wide, with none in it.
fn reach_from(group: Workgroup, thread: Thread, centre: vec3<f32>, hottest: f32, gap: f32) -> f32 {
    atomicStore(&rings[thread.index], 0u);
    atomicStore(&rings[WORKGROUP_SIZE], 0u);
    workgroupBarrier();
    for (var i = thread.index; i < spot_count(); i += WORKGROUP_SIZE) {
        let spot = spots[i];
        let chord = distance(spot.xyz, centre);
        if spot.w >= bright && spot.w <= hottest && chord / gap < ceil(2.5 * LARGEST_RADIUS / gap) {
            atomicMax(&rings[u32(chord / gap)], bitcast<u32>(chord) + 1u);
        }
    }
    workgroupBarrier();
    let farthest = atomicLoad(&rings[thread.index]);
    let is_last = farthest != 0u && atomicLoad(&rings[thread.index + 1u]) == 0u;
    let nearest_end = together(group, thread, vec4(0.0), select(0u, ~farthest, is_last)).most;
    return select(0.0, angle_of(bitcast<f32>(~nearest_end - 1u)), nearest_end != 0u);
}
