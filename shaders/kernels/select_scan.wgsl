// Fused into the scan: the weight and the light of the sorted texels, up to each one.

@group(1) @binding(1) var<storage, read> keys: array<u32>;
@group(1) @binding(2) var<storage, read> positions: array<u32>;
@group(1) @binding(3) var<storage, read_write> so_far: array<Element>;

fn load(index: u32) -> Element {
    let x = positions[index] % meter.width;
    let solid_angle = quad_patches(x / 4u, positions[index] / meter.width).solid_angle[x % 4u];
    return Element(vec2(weight_of(solid_angle), 0u), bitcast<f32>(keys[index]) * solid_angle);
}

fn store(index: u32, value: Element, before: Element) {
    so_far[index] = combine(before, value);
}
