// A caller's probe, with the sky painted over its sun.

#import common/hole
#import common/texture/probe

// Without a sun its axis and its reach are 0, so it holds no direction.
@group(1) @binding(2) var<uniform> hole: PackedHole;

fn load_sunless(at: vec2<u32>, face: u32) -> vec3<f32> {
    let rgb = load_stored(at, face);
    return select(rgb, hole.fill, is_in_hole(hole, patch_of(at, face).direction, luminance_of(rgb)));
}
