// Texel formats, as in `src/kernels/pack/packing.rs`. All round by hand, as `pack2x16float` may truncate.

const RGBA16F = 0u;
const RGB9E5 = 1u;
const R11G11B10 = 2u;
const BC6H = 3u;
const RGBD = 4u;
const RGBE = 5u;
const ASTC = 6u;

// A texel's word, and what a GPU would read from it.
struct PackedTexel {
    word: u32,
    stored: vec3<f32>,
}

fn highest(rgb: vec3<f32>) -> f32 {
    return max(max(rgb.r, rgb.g), rgb.b);
}

fn powers_of_two(exponents: vec3<i32>) -> vec3<f32> {
    return bitcast<vec3<f32>>(vec3<u32>(exponents + 127) << vec3(23u));
}

// ⌊log₂ value⌋, but no less than `least`.
fn exponents_of(values: vec3<f32>, least: i32) -> vec3<i32> {
    return max(vec3<i32>(bitcast<vec3<u32>>(abs(values)) >> vec3(23u)) - 127, vec3(least));
}

// A mantissa that rounds up carries into the exponent.
fn to_halves(rgb: vec3<f32>) -> vec3<u32> {
    let exponents = exponents_of(rgb, -14);
    return (vec3<u32>(exponents + 14) << vec3(10u)) + vec3<u32>(round(rgb * powers_of_two(10 - exponents)));
}

fn to_r11g11b10(rgb: vec3<f32>) -> PackedTexel {
    let exponents = exponents_of(rgb, -14);
    let bits = vec3(6, 6, 5);
    let steps = floor(rgb * powers_of_two(bits - exponents) + 0.5);
    let floats = (vec3<u32>(exponents + 14) << vec3<u32>(bits)) + vec3<u32>(steps);
    return PackedTexel(floats.r | (floats.g << 11u) | (floats.b << 22u), steps * powers_of_two(exponents - bits));
}

fn to_rgb9e5(rgb: vec3<f32>) -> u32 {
    var exponent = exponents_of(vec3(highest(rgb)), -16);
    exponent += i32(highest(floor(rgb * powers_of_two(8 - exponent) + 0.5)) == 512.0);
    let steps = vec3<u32>(rgb * powers_of_two(8 - exponent) + 0.5);
    return steps.r | (steps.g << 9u) | (steps.b << 18u) | (u32(exponent.r + 16) << 27u);
}

fn bytes_to_word(rgb: vec3<u32>, last: u32) -> u32 {
    return rgb.r | (rgb.g << 8u) | (rgb.b << 16u) | (last << 24u);
}

// The power of 0 is up to the driver.
fn raised(values: vec3<f32>, power: f32) -> vec3<f32> {
    return pow(max(values, vec3(1e-12)), vec3(power));
}

fn to_rgbd(rgb: vec3<f32>) -> PackedTexel {
    let divisor = floor(clamp(255.001 / max(highest(rgb), 1.0), 1.0, 255.0));
    let codes = min(floor(255.0 * raised(rgb * divisor / 255.0, 1.0 / 2.2) + 0.5), vec3(255.0));
    return PackedTexel(bytes_to_word(vec3<u32>(codes), u32(divisor)), raised(codes / 255.0, 2.2) * 255.0 / divisor);
}

fn to_rgbe(rgb: vec3<f32>) -> u32 {
    let peak = abs(highest(rgb));
    let exponent = min(((bitcast<u32>(peak) + 0x8000u) >> 23u) + 2u, 255u);
    let mantissas = min(vec3<u32>(rgb * powers_of_two(vec3(136 - i32(exponent))) + 0.5), vec3(255u));
    return select(bytes_to_word(mantissas, exponent), 0u, peak < 1e-32);
}
