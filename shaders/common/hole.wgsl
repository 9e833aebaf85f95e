// What a sun that is taken out leaves behind.

struct PackedHole {
    axis: vec3<f32>,
    // The squared chord from the axis to the rim.
    reach: f32,
    fill: vec3<f32>,
    // Texels beyond this squared chord and above this luminance stay.
    glints_beyond: f32,
    glints_above: f32,
}

fn is_in_hole(hole: PackedHole, direction: vec3<f32>, luminance: f32) -> bool {
    let distance = dot(direction - hole.axis, direction - hole.axis);
    return distance <= hole.reach && !(distance > hole.glints_beyond && luminance > hole.glints_above);
}
