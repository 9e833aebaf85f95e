// A level of the tree, from the one below it.

#import kernels/prefilter/node

@group(0) @binding(0) var<uniform> across: u32;
@group(0) @binding(1) var<storage, read_write> nodes: array<Node>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= across || id.y >= 6u * across {
        return;
    }
    var children: array<Node, 4>;
    var parent = Node();
    var strengths = vec4(0.0);
    var areas = vec4(0.0);
    #unroll
    for (var i = 0u; i < 4u; i++) {
        children[i] = nodes[node_index(2u * across, 2u * id.xy + vec2(i & 1u, i >> 1u))];
        parent.light += children[i].light;
        // A colour outside the gamut has a negative channel, which must not push the centroid away.
        strengths[i] = dot(abs(children[i].light), vec3(1.0));
        areas[i] = children[i].solid_angle;
    }
    parent.solid_angle = dot(areas, vec4(1.0));
    let total = dot(strengths, vec4(1.0));
    let weights = select(areas / parent.solid_angle, strengths / total, total > 1e-36);
    #unroll
    for (var i = 0u; i < 4u; i++) {
        parent.centre += children[i].centre * weights[i];
    }
    parent.centre = normalize(parent.centre);
    #unroll
    for (var i = 0u; i < 4u; i++) {
        let offset = children[i].centre - parent.centre;
        parent.spread += weights[i] * (children[i].spread + dot(offset, offset));
    }
    nodes[node_index(across, id.xy)] = parent;
}
