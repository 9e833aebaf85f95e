// The results of a dispatch as floats, tile after tile.

@group(1) @binding(0) var<storage, read_write> results: array<f32>;

fn store_result(lobe: u32, at: vec2<u32>, thread: u32, rgb: vec3<f32>) {
    for (var channel = 0u; channel < 3u; channel++) {
        results[3u * thread + channel] = rgb[channel];
    }
}
