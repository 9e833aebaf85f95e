// Which of the spots make up the strongest light. `src/bake/lights/sun/patch.rs` is the twin, and has the reasons.

#import kernels/sun/spots
#const NEIGHBOURHOOD
#const GLINT_CONTRAST
#const LEAST_GAP

struct BrightPatch {
    axis: vec3<f32>,
    reach: f32,
    glints_beyond: f32,
    glints_above: f32,
    // Of the samples.
    share: f32,
}

struct Grown {
    members: Choice,
    count: f32,
}

// The direction of the sample with the highest score, of which the low eight bits do not count.
fn best_sample(group: Workgroup, thread: Thread, score: u32) -> vec3<f32> {
    let best = together(group, thread, vec4(0.0), (score & ~0xffu) | thread.index).most & 0xffu;
    return workgroupUniformLoad(&samples[best]).xyz;
}

// The member that is nearest to all others.
fn medoid(group: Workgroup, thread: Thread, members: Choice) -> vec3<f32> {
    let own = samples[thread.index];
    var cost = 0.0;
    for (var first = 0u; first < WORKGROUP_SIZE; first += 8u) {
        #unroll
        for (var i = 0u; i < 8u; i++) {
            cost += select(0.0, distance(samples[first + i].xyz, own.xyz), is_chosen(members, samples[first + i]));
        }
    }
    return best_sample(group, thread, select(0u, ~bitcast<u32>(cost), is_chosen(members, own)));
}

// The samples around the one that has most neighbours.
fn crowd(group: Workgroup, thread: Thread) -> Choice {
    let own = samples[thread.index];
    var neighbours = 0u;
    for (var first = 0u; first < WORKGROUP_SIZE; first += 8u) {
        #unroll
        for (var i = 0u; i < 8u; i++) {
            neighbours += u32(is_chosen(Choice(own.xyz, NEIGHBOURHOOD, HOTTEST), samples[first + i]));
        }
    }
    let score = (neighbours << 23u) | (bitcast<u32>(own.w) >> 8u);
    return Choice(best_sample(group, thread, score), NEIGHBOURHOOD, HOTTEST);
}

// Grows from the seed, and then from the middle of what that took in.
fn grow(group: Workgroup, thread: Thread, seed: vec3<f32>, hottest: f32, side: f32) -> Grown {
    let own = samples[thread.index];
    var axis = seed;
    var grown: Grown;
    for (var turn = 0u; turn < 2u; turn++) {
        let reach = reach_from(group, thread, axis, hottest, max(2.5 * side, LEAST_GAP));
        let members = Choice(axis, reach, hottest);
        let sum = together(group, thread, vec4(own.xyz, 1.0) * f32(is_chosen(members, own)), 0u).sum;
        grown = Grown(members, sum.w);
        axis = normalize_or(sum.xyz, axis);
    }
    return grown;
}

// The centre of the densest half of the light, and that half's radius.
fn core_of(group: Workgroup, thread: Thread, grown: Grown) -> vec4<f32> {
    let own = samples[thread.index];
    let is_member = is_chosen(grown.members, own);
    var core = vec4(medoid(group, thread, grown.members), 0.0);
    for (var turn = 0u; turn < 4u; turn++) {
        let away = distance(own.xyz, core.xyz);
        // The scan is done with, so its memory holds keys that no two samples share.
        let key = (bitcast<u32>(select(4.0, away + 1e-9, is_member)) & ~0xffu) | thread.index;
        light_before[thread.index] = bitcast<f32>(key);
        workgroupBarrier();
        var nearer = 0u;
        for (var first = 0u; first < WORKGROUP_SIZE; first += 8u) {
            #unroll
            for (var i = 0u; i < 8u; i++) {
                nearer += u32(light_before[first + i] < bitcast<f32>(key));
            }
        }
        let is_inside = is_member && f32(2u * nearer) < grown.count;
        let inner = together(group, thread, own * f32(is_inside), select(0u, bitcast<u32>(away), is_inside));
        core = vec4(normalize_or(inner.sum.xyz, core.xyz), bitcast<f32>(inner.most));
    }
    return core;
}

// The radius of a core, and the luminance from which a texel outside that is a glint.
fn glint_limit(group: Workgroup, thread: Thread, centre: vec3<f32>, radius: f32) -> vec2<f32> {
    let hottest = bitcast<f32>(survey(group, thread, Choice(centre, radius, HOTTEST), 0.0).most);
    return vec2(radius, select(HOTTEST, min(hottest * GLINT_CONTRAST, HOTTEST), hottest > 0.0));
}

// `side` is that of a texel. The samples have been drawn.
fn strongest(group: Workgroup, thread: Thread, side: f32) -> BrightPatch {
    let crowded = crowd(group, thread);
    let own = samples[thread.index];
    let hottest = best_sample(group, thread, select(0u, bitcast<u32>(own.w), is_chosen(crowded, own)));
    var seed = medoid(group, thread, crowded);
    var grown = Grown(crowded, -1.0);
    for (var turn = 0u; turn < 2u; turn++) {
        let other = grow(group, thread, seed, HOTTEST, side);
        if other.count >= grown.count {
            grown = other;
        }
        seed = hottest;
    }

    let core = core_of(group, thread, grown);
    let tight = glint_limit(group, thread, core.xyz, core.w + side / 2.0);
    var limit = glint_limit(group, thread, core.xyz, 2.0 * core.w + side / 2.0);
    let hot = survey(group, thread, grown.members, tight.y);
    let peak = bitcast<f32>(hot.most);
    if hot.sum.w == 1.0 {
        let around = survey(group, thread, Choice(hot.sum.xyz, 1.5 * side, HOTTEST), peak / 8.0);
        limit = select(limit, tight, around.sum.w == 1.0);
    }
    if peak > limit.y {
        grown = grow(group, thread, core.xyz, limit.y, side);
    }
    return BrightPatch(grown.members.axis, grown.members.angle, squared_chord(limit.x), limit.y, grown.count / f32(WORKGROUP_SIZE));
}
