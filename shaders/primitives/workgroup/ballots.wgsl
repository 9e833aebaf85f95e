// Sets of a subgroup's lanes, as a ballot gives them.

#import primitives/workgroup/thread

fn lanes_below(lane: u32) -> vec4<u32> {
    let word = vec4(0u, 1u, 2u, 3u);
    let whole = select(vec4(0u), vec4(0xffffffffu), word < vec4(lane / 32u));
    return select(whole, vec4((1u << (lane % 32u)) - 1u), word == vec4(lane / 32u));
}

fn count_lanes(lanes: vec4<u32>) -> u32 {
    let counts = countOneBits(lanes);
    return counts.x + counts.y + counts.z + counts.w;
}

fn last_lane(group: Workgroup, lanes: vec4<u32>) -> u32 {
    if group.lanes <= 32u {
        return firstLeadingBit(lanes.x);
    }
    // An empty word gives −1.
    let lasts = vec4<i32>(firstLeadingBit(lanes) | vec4(0u, 32u, 64u, 96u));
    return u32(max(max(lasts.x, lasts.y), max(lasts.z, lasts.w)));
}
