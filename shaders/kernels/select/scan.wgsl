// Fused into the scan: the weight and the light of the sorted texels, up to each one.

#import <monoid> // select/monoid.wgsl
#import common/meter

@group(1) @binding(0) var<storage, read> inverted_keys: array<u32>;
@group(1) @binding(1) var<storage, read> positions: array<u32>;
@group(1) @binding(2) var<storage, read_write> so_far: array<Element>;

fn load(index: u32) -> Element {
    let solid_angle = patch_at(vec2(positions[index] % meter.width, positions[index] / meter.width)).solid_angle;
    return Element(vec2(weight_of(solid_angle), 0u), bitcast<f32>(~inverted_keys[index]) * solid_angle);
}

fn store(index: u32, value: Element, before: Element) {
    so_far[index] = combine(before, value);
}
