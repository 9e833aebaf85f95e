// From a block's sums to its packed texels and its tally. For BC6H and ASTC it leaves the texels in place of the sums.

#import kernels/pack/chunk
#import kernels/pack/formats
#const RED_LUMINANCE
#const GREEN_LUMINANCE
#const BLUE_LUMINANCE

fn highest_bits(rgb: vec3<f32>) -> u32 {
    let bits = bitcast<vec3<u32>>(rgb) & vec3(0x7fffffffu);
    return max(max(bits.r, bits.g), bits.b);
}

fn finish(mean: vec3<f32>, solid_angle: f32, tally: ptr<function, Element>) -> vec3<f32> {
    var rgb = ldexp(chunk.colors * ldexp(mean, vec3(chunk.half_stops)), vec3(chunk.half_stops));
    let bits = highest_bits(rgb);
    let least = min(min(rgb.r, rgb.g), rgb.b);
    if least < 0.0 {
        // As `within_gamut` has it.
        let luminance = dot(rgb, vec3(RED_LUMINANCE, GREEN_LUMINANCE, BLUE_LUMINANCE));
        (*tally).debt -= min(luminance, 0.0) * solid_angle;
        rgb = select(vec3(0.0), (rgb - least) * (luminance / (luminance - least)), luminance > 0.0);
    }
    (*tally).peak = max((*tally).peak, select(highest_bits(rgb), bits, bits >= 0x7f800000u));
    (*tally).light += rgb * solid_angle;
    if highest(rgb) * chunk.gain > chunk.largest {
        return min(rgb / highest(rgb) * chunk.largest, vec3(chunk.largest));
    }
    return rgb * chunk.gain;
}

// Returns what a GPU would read, where that can differ by much.
fn store(place: BlockPlace, texel: vec2<u32>, rgb: vec3<f32>) -> vec3<f32> {
    let start = place.strip * chunk.strip_words;
    let at = (place.corner.y + texel.y) * chunk.width + place.corner.x + texel.x;
    var texel_word = PackedTexel(0u, rgb);
    switch chunk.packing {
        case RGB9E5: {
            texel_word.word = to_rgb9e5(rgb);
        }
        case R11G11B10: {
            texel_word = to_r11g11b10(rgb);
        }
        case RGBD: {
            texel_word = to_rgbd(rgb);
        }
        case RGBE: {
            texel_word.word = to_rgbe(rgb);
        }
        case RGBA16F: {
            let halves = to_halves(rgb);
            words[start + 2u * at] = halves.r | (halves.g << 16u);
            words[start + 2u * at + 1u] = halves.b | 0x3c000000u;
            return rgb;
        }
        case BC6H, ASTC: {
            sums[sum_index(place, texel)] = vec4(abs(rgb), 1.0);
            return rgb;
        }
        default: {
            words[start + 3u * at] = bitcast<u32>(rgb.r);
            words[start + 3u * at + 1u] = bitcast<u32>(rgb.g);
            words[start + 3u * at + 2u] = bitcast<u32>(rgb.b);
            return rgb;
        }
    }
    words[start + at] = texel_word.word;
    return texel_word.stored;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= blocks_across() {
        return;
    }
    let place = place_of(id.xy);
    var tally = Element();
    for (var i = 0u; i < 16u; i++) {
        let texel = vec2(i % 4u, i / 4u);
        if all(texel < place.size) {
            let sum = sums[sum_index(place, texel)];
            let solid_angle = solid_angle_at(place, texel);
            var rgb = select(sum.rgb / sum.w, sum.rgb, sum.w == 1.0);
            if chunk.recolors == 1u {
                rgb = finish(rgb, solid_angle, &tally);
            }
            tally.kept += rgb * solid_angle;
            tally.stored += store(place, texel, rgb) * solid_angle;
        }
    }
    tallies[place.number] = tally;
}
