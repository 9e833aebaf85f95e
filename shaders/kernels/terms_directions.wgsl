// Three bands of any layout but a panorama: the basis at each texel's centre.

fn add_terms(texels: Quad, quad: u32, y: u32, first: u32) {
    let p = patches(4u * quad + vec4(0u, 1u, 2u, 3u), y, map.width, map.texel_area);
    let light = Quad(texels.r * p.solid_angle, texels.g * p.solid_angle, texels.b * p.solid_angle);
    sums[0] += 0.282094792 * weigh(light, vec4(1.0));
    sums[1] += 0.488602512 * weigh(light, p.y);
    sums[2] += 0.488602512 * weigh(light, p.z);
    sums[3] += 0.488602512 * weigh(light, p.x);
    sums[4] += 1.092548431 * weigh(light, p.x * p.y);
    sums[5] += 1.092548431 * weigh(light, p.y * p.z);
    sums[6] += 0.315391565 * weigh(light, 3.0 * p.z * p.z - 1.0);
    sums[7] += 1.092548431 * weigh(light, p.x * p.z);
    sums[8] += 0.546274215 * weigh(light, p.x * p.x - p.y * p.y);
}
