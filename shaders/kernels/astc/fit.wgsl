// Fits the lines of one block to its levels by least squares. `src/kernels/astc/fit.rs` is the twin.

#import kernels/astc/block
#const ROUNDS

struct Fit {
    block: AstcBlock,
    error: f32,
}

var<private> levels: array<vec3<f32>, 16>;

fn sum_of(rgb: vec3<f32>) -> f32 {
    return rgb.r + rgb.g + rgb.b;
}

// Without its brightness, if `by_hue` is 1.
fn level_at(texel: u32, by_hue: f32) -> vec3<f32> {
    return levels[texel] - by_hue * sum_of(levels[texel]) / 3.0;
}

// The mean of a line's texels, a unit vector along them toward the brighter side, and where they start and end
// on that. Unless `is_free`, the vector is that of grey.
fn span_of(split: u32, number: u32, by_hue: f32, is_free: bool) -> mat3x3<f32> {
    var sum = vec4(0.0);
    for (var i = 0u; i < 16u; i++) {
        sum += vec4(level_at(i, by_hue), 1.0) * f32(line_of(split, i) == number);
    }
    let mean = sum.rgb / sum.w;
    var axis = vec3(0.57735026);
    if is_free {
        var covariance = mat3x3<f32>();
        for (var i = 0u; i < 16u; i++) {
            let around = level_at(i, by_hue) - mean;
            covariance += mat3x3(around * around.r, around * around.g, around * around.b);
        }
        let diagonal = vec3(covariance[0].r, covariance[1].g, covariance[2].b);
        covariance = covariance * (1.0 / (sum_of(diagonal) + 1e-6));
        axis = covariance * (covariance * (covariance * (covariance * covariance[strongest_of(diagonal)])));
        axis *= select(1.0, -1.0, sum_of(axis) < 0.0) / max(length(axis), 1e-10);
    }
    var reach = vec2(0.0);
    for (var i = 0u; i < 16u; i++) {
        let own = dot(level_at(i, by_hue) - mean, axis) * f32(line_of(split, i) == number);
        reach = vec2(min(reach.x, own), max(reach.y, own));
    }
    return mat3x3(mean, axis, vec3(reach, sum.w));
}

fn strongest_of(rgb: vec3<f32>) -> u32 {
    return select(select(2u, 1u, rgb.g >= rgb.b), 0u, rgb.r >= max(rgb.g, rgb.b));
}

// The split that best parts the texels at `share` of the way along their main axis.
fn split_of(by_hue: f32, share: f32) -> u32 {
    let span = span_of(0u, 0u, by_hue, true);
    var wanted = 0u;
    for (var i = 0u; i < 16u; i++) {
        wanted |= u32(dot(level_at(i, by_hue) - span[0], span[1]) > mix(span[2].x, span[2].y, share)) << i;
    }
    var best = 0xffffffffu;
    for (var i = 0u; i < tables.split_count; i++) {
        let misses = countOneBits((tables.splits[i] ^ wanted) & 0xffffu);
        best = min(best, (min(misses, 16u - misses) << 16u) | i);
    }
    return tables.splits[best & 0xffffu];
}

fn code_of(mode: u32, field: u32, wanted: vec3<f32>) -> vec3<f32> {
    return clamp(round(wanted / tables.modes[mode].steps), tables.modes[mode].least[field], tables.modes[mode].most[field]);
}

// The nearest ends among a scheme's modes. Each field makes up for the rounding of those before it.
fn quantise(one: vec3<f32>, other: vec3<f32>, scheme: u32) -> HdrLine {
    let swaps = highest(one) > highest(other);
    let low = clamp(select(one, other, swaps), vec3(0.0), vec3(4095.0));
    let high = clamp(select(other, one, swaps), vec3(0.0), vec3(4095.0));
    var best = HdrLine();
    var lowest = 3e38;
    for (var mode = tables.schemes[scheme].first_mode; mode < tables.schemes[scheme].end_mode; mode++) {
        let meaning = tables.modes[mode].meaning;
        let steps = tables.modes[mode].steps;
        let strongest = select(0u, strongest_of(high), meaning == DIFFERENCES);
        let bright = swapped(high, strongest);
        let dark = swapped(low, strongest);
        var first = code_of(mode, 0u, bright);
        var top = first * steps;
        if meaning == DIFFERENCES {
            first = vec3(first.x, code_of(mode, 0u, top.x - bright).yz);
            top = top.x - vec3(0.0, first.yz) * steps;
        }
        var second = code_of(mode, 1u, dark);
        var bottom = second * steps;
        if meaning != BOTH_ENDS {
            let drop = top - dark;
            let common_drop = code_of(mode, 1u, select(vec3(sum_of(drop) / 3.0), drop, scheme == FREE)).x;
            second = vec3(common_drop, code_of(mode, 1u, drop - common_drop * steps.x).yz);
            bottom = top - (vec3(0.0, second.yz) + common_drop) * steps;
        }
        let error = dot(top - bright, top - bright) + dot(bottom - dark, bottom - dark);
        if error < lowest {
            lowest = error;
            best = HdrLine(mode, strongest, mat2x3(first, second));
        }
        // A wider mode rounds by more than this.
        if lowest < steps.x * steps.x {
            break;
        }
    }
    return best;
}

// The regression of each channel on the weights, at 0 and at 1.
fn better_ends(block: AstcBlock, number: u32, span: mat3x3<f32>) -> mat2x3<f32> {
    var moments = vec2(0.0);
    var products = vec3(0.0);
    for (var i = 0u; i < 16u; i++) {
        let weight = weights_of(block, index_of(block.indices, i)).r * f32(line_of(block.split, i) == number);
        moments += vec2(weight, weight * weight);
        products += weight * (levels[i] - span[0]);
    }
    let middle = moments.x / span[2].z;
    let variance = moments.y - moments.x * middle;
    var slope = select(vec3(0.0), products / variance, variance > 1e-4);
    slope = select(vec3(sum_of(slope) / 3.0), slope, block.scheme == FREE);
    return mat2x3(span[0] - slope * middle, span[0] + slope * (1.0 - middle));
}

// A block whose ends are each channel's extremes, and which has no indices yet.
fn dual() -> AstcBlock {
    var ends = mat2x3(levels[0], levels[0]);
    for (var i = 1u; i < 16u; i++) {
        ends = mat2x3(min(ends[0], levels[i]), max(ends[1], levels[i]));
    }
    let own = quantise(ends[0], ends[1], FREE);
    return AstcBlock(DUAL, 0u, strongest_of(abs(span_of(0u, 0u, 1.0, true)[1])), array(own, own), vec4(0u));
}

fn from_start(start: vec4<f32>) -> Fit {
    var block = AstcBlock();
    block.scheme = u32(start.x);
    let stretch = select(start.y, 0.0, block.scheme == SPLIT);
    if block.scheme == SPLIT {
        block.split = split_of(start.z, start.y);
    }
    var spans = array<mat3x3<f32>, 2>();
    var best = Fit(block, 3e38);
    for (var turn = 0u; turn < select(ROUNDS, 1u, stretch > 0.0); turn++) {
        for (var number = 0u; number < line_count(block.scheme); number++) {
            var ends = mat2x3<f32>();
            if turn == 0u {
                let span = span_of(block.split, number, 0.0, block.scheme == FREE);
                let reach = span[2];
                spans[number] = span;
                ends = mat2x3(span[0] + span[1] * reach.x, span[0] + span[1] * (reach.y + (reach.y - reach.x) * stretch));
            } else {
                ends = better_ends(block, number, spans[number]);
            }
            block.lines[number] = quantise(ends[0], ends[1], block.scheme);
        }
        let ends = end_levels(block);
        var error = 0.0;
        for (var i = 0u; i < 16u; i++) {
            let dark = along(ends, line_of(block.split, i), vec3(0.0));
            let way = along(ends, line_of(block.split, i), vec3(1.0)) - dark;
            let place = saturate(dot(levels[i] - dark, way) / max(dot(way, way), 1e-3));
            let index = tables.schemes[block.scheme].nearest[u32(round(place * 128.0))];
            let off = levels[i] - dark - way * weights_of(block, index);
            block.indices = with_index(block.indices, i, index);
            error += dot(off, off);
        }
        if error < best.error {
            best = Fit(block, error);
        }
    }
    return best;
}
