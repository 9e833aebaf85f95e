// Three bands of a panorama, about its own pole: five moments a channel give all nine terms.
// `tables` holds cos φ, sin φ, cos 2φ and sin 2φ for each quad, then two entries for each row with
// the weights of (l, |m|) = (0,0) (1,0) (1,1) (2,0) (2,1) (2,2).

fn add_terms(texels: Quad, quad: u32, y: u32, first: u32) {
    let plain = weigh(texels, vec4(1.0));
    let cos1 = weigh(texels, tables[quad]);
    let sin1 = weigh(texels, tables[quad + map.quads]);
    let cos2 = weigh(texels, tables[quad + 2u * map.quads]);
    let sin2 = weigh(texels, tables[quad + 3u * map.quads]);
    let low = tables[4u * map.quads + 2u * y];
    let high = tables[4u * map.quads + 2u * y + 1u];
    sums[0] += low.x * plain;
    sums[1] += low.z * sin1;
    sums[2] += low.y * plain;
    sums[3] += low.z * cos1;
    sums[4] += high.y * sin2;
    sums[5] += high.x * sin1;
    sums[6] += low.w * plain;
    sums[7] += high.x * cos1;
    sums[8] += high.y * cos2;
}
