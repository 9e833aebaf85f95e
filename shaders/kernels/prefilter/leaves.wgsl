// The lowest level of the tree, from a resampled cube.
//
// Light has been averaged over a texel of the map and then over a leaf. A square of area A adds A/6 to
// its mean squared distance from anywhere, which a narrow lobe shows beside a sun. A negative spread
// takes that off again (Sheppard's correction).

#import common/sphere/cube
#import kernels/prefilter/node

@group(0) @binding(0) var<uniform> tree: TreeShape;
@group(0) @binding(1) var<storage, read> floor_sum: vec4<f32>;
@group(0) @binding(2) var<storage, read> sums: array<vec4<f32>>;
@group(0) @binding(3) var<storage, read_write> nodes: array<Node>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let sum = sums[id.y * tree.leaves_across + id.x];
    let leaf = cube_patch(id.xy, tree.leaves_across);
    let light = (sum.rgb / sum.w - floor_sum.rgb / floor_sum.w) * leaf.solid_angle;
    let height = dot(leaf.direction, tree.source.pole);
    let spread = -(leaf.solid_angle + tree.source.at_pole + tree.source.at_horizon * (1.0 - height * height)) / 6.0;
    nodes[node_index(tree.leaves_across, id.xy)] = Node(light, leaf.solid_angle, leaf.direction, spread);
}
