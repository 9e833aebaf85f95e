// What the threads of the search have in common. Every function that takes a `group` is called by all.

#import primitives/workgroup/operations // Over kernels/sun/monoid

const HOTTEST = 3e38;

var<workgroup> combined: Element;

// All threads get the result.
fn together(group: Workgroup, thread: Thread, sum: vec4<f32>, most: u32) -> Element {
    let total = workgroup_reduce(group, thread, Element(sum, most));
    if thread.index == 0u {
        combined = total;
    }
    return workgroupUniformLoad(&combined);
}

// By their series, as the angles are small and the driver's functions need not be precise there.
fn chord_of(angle: f32) -> f32 {
    let a = min(angle, 3.2);
    return a * (1.0 - a * a / 24.0 * (1.0 - a * a / 80.0));
}

fn angle_of(chord: f32) -> f32 {
    return chord * (1.0 + chord * chord / 24.0 * (1.0 + chord * chord * 9.0 / 80.0));
}

fn squared_chord(angle: f32) -> f32 {
    return chord_of(angle) * chord_of(angle);
}

fn squared_distance(a: vec3<f32>, b: vec3<f32>) -> f32 {
    return dot(a - b, a - b);
}

fn normalize_or(vector: vec3<f32>, fallback: vec3<f32>) -> vec3<f32> {
    return select(fallback, normalize(vector), dot(vector, vector) > 1e-12);
}
