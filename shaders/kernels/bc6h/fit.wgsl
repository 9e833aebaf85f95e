// Fits lines to a block's levels by least squares. `fit.rs` and `partitions.rs` in `src/kernels/bc6h` are the
// twins, and have the derivations.

#import kernels/bc6h/block
#const KEPT_SPREAD

// Measured from their mean.
var<private> levels: array<vec3<f32>, 16>;
var<private> mean_level: vec3<f32>;

struct Fit {
    block: CodedBlock,
    // The sum of the levels' squared errors.
    error: f32,
}

struct Moments {
    count: f32,
    totals: vec3<f32>,
    squares: vec3<f32>,
    // rg, gb and br.
    products: vec3<f32>,
}

fn centre_levels() {
    mean_level = vec3(0.0);
    for (var texel = 0u; texel < 16u; texel++) {
        mean_level += levels[texel] * (1.0 / 16.0);
    }
    for (var texel = 0u; texel < 16u; texel++) {
        levels[texel] -= mean_level;
    }
}

fn moments_of(mask: u32) -> Moments {
    var sum = Moments();
    for (var texel = 0u; texel < 16u; texel++) {
        let counts = f32((mask >> texel) & 1u);
        let own = levels[texel] * counts;
        sum = Moments(sum.count + counts, sum.totals + own, sum.squares + own * own, sum.products + own * own.gbr);
    }
    return sum;
}

// Its totals become the mean, and the rest the covariance, which is not divided by the count.
fn centred(sum: Moments) -> Moments {
    let mean = sum.totals / max(sum.count, 1.0);
    return Moments(sum.count, mean, sum.squares - sum.totals * mean, sum.products - sum.totals * mean.gbr);
}

fn leftover(sum: Moments) -> f32 {
    let line = centred(sum);
    let pairs = dot(line.squares, line.squares.gbr) - dot(line.products, line.products);
    let trace = dot(line.squares, vec3(1.0));
    return trace - (trace + sqrt(max(trace * trace - 4.0 * pairs, 0.0))) * (63.0 / 128.0);
}

// The four most promising partitions.
fn rank() -> vec4<u32> {
    let whole = moments_of(0xffffu);
    var best = vec4(0xffffffffu);
    for (var split = 0u; split < 32u; split++) {
        let second = moments_of(tables.partitions[split]);
        let first = Moments(16.0 - second.count, whole.totals - second.totals, whole.squares - second.squares, whole.products - second.products);
        let entry = (bitcast<u32>(abs(leftover(first) + leftover(second))) & ~31u) | split;
        best = min(best, max(vec4(0u, best.xyz), vec4(entry)));
    }
    return best & vec4(31u);
}

fn main_axis(line: Moments) -> vec3<f32> {
    let s = line.squares;
    let p = line.products;
    let powers = mat3x3(s.r, p.x, p.z, p.x, s.g, p.y, p.z, p.y, s.b) * (1.0 / (dot(abs(s), vec3(1.0)) + 1.0));
    var axis = select(select(powers[2], powers[1], s.g >= s.b), powers[0], s.r >= max(s.g, s.b));
    axis = powers * (powers * (powers * (powers * axis)));
    return axis * inverseSqrt(max(dot(axis, axis), 1e-20)) * select(1.0, -1.0, dot(axis, vec3(1.0)) < 0.0);
}

fn along_main_axes(shape: u32, first: Moments, second: Moments, stretch: f32) -> mat4x3<f32> {
    let axes = mat2x3(main_axis(first), main_axis(second));
    let middles = vec2(dot(first.totals, axes[0]), dot(second.totals, axes[1]));
    var dark = vec2(0.0);
    var bright = vec2(0.0);
    for (var texel = 0u; texel < 16u; texel++) {
        let offsets = (levels[texel] * axes - middles) * select(vec2(1.0, 0.0), vec2(0.0, 1.0), is_on_second(shape, texel));
        dark = min(dark, offsets);
        bright = max(bright, offsets);
    }
    bright += (bright - dark) * stretch;
    return mat4x3(first.totals + axes[0] * dark.x, first.totals + axes[0] * bright.x, second.totals + axes[1] * dark.y, second.totals + axes[1] * bright.y);
}

// The same line as levels, from the end that its anchor is nearer to.
fn anchored(a: vec3<f32>, b: vec3<f32>, anchor: vec3<f32>) -> mat2x3<f32> {
    let swaps = dot(2.0 * anchor - a - b, b - a) > 0.0;
    let top = vec3(HIGHEST_LEVEL);
    return mat2x3(clamp(select(a, b, swaps) + mean_level, vec3(0.0), top), clamp(select(b, a, swaps) + mean_level, vec3(0.0), top));
}

fn code_of(level: vec3<f32>, bits: u32) -> vec3<f32> {
    let place = level * bitcast<f32>((111u + bits) << 23u);
    let top = vec3(f32((1u << bits) - 1u));
    return select(select(clamp(round(place - 0.5), vec3(1.0), top - 1.0), top, place > top + 0.25), vec3(0.0), place < vec3(0.75));
}

// The nearest ends in the finest mode that holds nearly all of their spread.
fn quantise(split: u32, ends: mat4x3<f32>) -> CodedBlock {
    let first = anchored(ends[0], ends[1], levels[0]);
    var second = first;
    if split != ONE_LINE {
        second = anchored(ends[2], ends[3], levels[shape_of(split) >> 16u]);
    }
    let spread = max(abs(first[1] - first[0]), max(abs(second[0] - first[0]), abs(second[1] - first[0]))) * KEPT_SPREAD;
    var mode = select(4u, 0u, split == ONE_LINE);
    for (; mode != 3u && mode != 13u; mode++) {
        if all(spread <= (vec3<f32>(tables.modes[mode].reach) - 0.5) * f32(1u << (16u - tables.modes[mode].bits))) {
            break;
        }
    }
    let bits = tables.modes[mode].bits;
    let base = code_of(first[0], bits);
    let low = base - vec3<f32>(tables.modes[mode].reach);
    let high = base + vec3<f32>(tables.modes[mode].reach) - 1.0;
    let codes = mat4x3(base, clamp(code_of(first[1], bits), low, high), clamp(code_of(second[0], bits), low, high), clamp(code_of(second[1], bits), low, high));
    return CodedBlock(mode, split, codes, vec2(0u));
}

// The regression of each channel on the texels' weights w, at 0 and at 1. `weights` are Σw and Σw².
fn better_ends(line: Moments, weights: vec2<f32>, products: vec3<f32>) -> mat2x3<f32> {
    let middle = weights.x / max(line.count, 1.0);
    let variance = weights.y - weights.x * middle;
    let slope = (products - weights.x * line.totals) * select(0.0, 1.0 / variance, variance > 1e-3);
    return mat2x3(line.totals - slope * middle, line.totals + slope * (1.0 - middle));
}

// Each round after the first fits the lines to the last one's indices.
fn fit_lines(split: u32, stretch: f32, rounds: u32) -> Fit {
    let shape = shape_of(split);
    let first = centred(moments_of(~shape));
    let second = centred(moments_of(shape));
    var ends = along_main_axes(shape, first, second, stretch);
    var best = Fit(CodedBlock(), 3e38);
    for (var turn = 0u; turn < rounds; turn++) {
        var own = Fit(quantise(split, ends), 0.0);
        let coded = end_levels(own.block) - mat4x3(mean_level, mean_level, mean_level, mean_level);
        let spans = mat2x3(coded[1] - coded[0], coded[3] - coded[2]);
        let scales = last_index(shape) / max(vec2(dot(spans[0], spans[0]), dot(spans[1], spans[1])), vec2(1.0));
        var weights = vec4(0.0);
        var products = mat2x3<f32>();
        for (var texel = 0u; texel < 16u; texel++) {
            let is_second = is_on_second(shape, texel);
            let offset = levels[texel] - select(coded[0], coded[2], is_second);
            let span = select(spans[0], spans[1], is_second);
            let place = dot(offset, span) * select(scales.x, scales.y, is_second);
            let index = u32(round(clamp(place, 0.0, f32((1u << index_bits(shape, texel)) - 1u))));
            let weight = weight_of(index, shape);
            own.block.indices = with_index(own.block.indices, texel, index);
            own.error += dot(span * weight - offset, span * weight - offset);
            let shares = select(vec2(weight, 0.0), vec2(0.0, weight), is_second);
            weights += shares.xxyy * vec4(1.0, weight, 1.0, weight);
            products += mat2x3(levels[texel] * shares.x, levels[texel] * shares.y);
        }
        if own.error < best.error {
            best = own;
        }
        let one = better_ends(first, weights.xy, products[0]);
        let other = better_ends(second, weights.zw, products[1]);
        ends = mat4x3(one[0], one[1], other[0], other[1]);
    }
    return best;
}
