// What the errors of a compressed block cost in light. `src/kernels/pack/judge.rs` is the twin.

#import kernels/pack/chunk
#import kernels/pack/formats
#const DIM_CHANNEL
#const LIGHT_WEIGHT
#const STRIP_LIGHT_WEIGHT
#const SPARED_LIGHT
#const MOST_MOVES
#const LIGHT_OFF
#const TEXEL_OFF
#const STRIP_LIGHT_OFF
#const MOVED_SIZE
#const SEARCHED_SIZE
#const SUN_SHARE

@group(0) @binding(4) var<storage, read> strip_tallies: array<Element>;

struct Judge {
    light: vec3<f32>,
    // The highest of each channel.
    tops: vec3<f32>,
    // One over the light of the strongest channel.
    per_light: f32,
    unseen: f32,
    // Of the strip's light.
    share: f32,
}

var<private> texels: array<vec3<f32>, 16>;
var<private> judge: Judge;

// A face smaller than a block repeats its last texels.
fn load_block(place: BlockPlace) {
    judge = Judge();
    for (var i = 0u; i < 16u; i++) {
        texels[i] = sums[sum_index(place, vec2(i % 4u, i / 4u) % max(place.size, vec2(1u)))].rgb;
        judge.light += texels[i];
        judge.tops = max(judge.tops, texels[i]);
    }
    // As `Surroundings::new` has it.
    let level = highest(strip_tallies[place.strip].kept) * (1.5 / PI);
    judge.unseen = max(level / 1024.0, 1.0 / 16777216.0);
    judge.per_light = 1.0 / (highest(judge.light) + 16.0 * judge.unseen);
    judge.share = highest(judge.light) / (max(level, judge.unseen) * f32(max(chunk.width * chunk.width, 16u)));
}

// A texel, with each channel raised to a share of the strongest, but not past its own highest.
fn raised_texel(texel: u32, share: f32) -> vec3<f32> {
    return max(texels[texel], min(vec3(highest(texels[texel]) * share), judge.tops));
}

// The most that a channel of a texel is off, as a share of the strongest.
fn texel_flaw(decoded: vec3<f32>, wanted: vec3<f32>) -> f32 {
    return highest(abs(decoded - wanted)) / (highest(wanted) * (1.0 + DIM_CHANNEL) + judge.unseen);
}

struct Care {
    needs_search: bool,
    // How often the ends are moved. Between two times, the indices are chosen anew.
    rounds: u32,
}

// From the sum of a block's decoded texels, and the worst flaw among them.
fn care_for(light: vec3<f32>, worst_texel: f32) -> Care {
    let off = highest(abs(light - judge.light)) * judge.per_light;
    let needs_search = worst_texel > TEXEL_OFF || off * judge.share > STRIP_LIGHT_OFF || chunk.width <= SEARCHED_SIZE;
    return Care(needs_search, select(u32(needs_search || off > LIGHT_OFF), 2u, chunk.width <= MOVED_SIZE && !needs_search));
}

fn texel_costs(decoded: vec3<f32>, wanted: vec3<f32>) -> vec3<f32> {
    let least = highest(wanted) * DIM_CHANNEL + judge.unseen;
    let speck = max(decoded - highest(wanted) * 2.0 - judge.unseen * 0.5, vec3(0.0)) * 32.0;
    return ((decoded - wanted) * (decoded - wanted) + speck * speck) / ((decoded + least) * (wanted + least));
}

// From the sum of a block's decoded texels.
fn light_costs(light: vec3<f32>) -> vec3<f32> {
    let lost = max(abs(light - judge.light) * judge.per_light - SPARED_LIGHT, vec3(0.0));
    return (LIGHT_WEIGHT + STRIP_LIGHT_WEIGHT * judge.share * judge.share) * lost * lost;
}

// A texel's part of its block's tally.
fn light_of_texel(place: BlockPlace, i: u32, rgb: vec3<f32>) -> vec3<f32> {
    let texel = vec2(i % 4u, i / 4u);
    return rgb * select(0.0, solid_angle_at(place, texel), all(texel < place.size));
}

// The bits of the nearest half float, as a number.
fn half_codes(rgb: vec3<f32>) -> vec3<f32> {
    let normal = vec3<f32>(bitcast<vec3<i32>>(rgb) - (112 << 23u)) * (1.0 / 8192.0);
    return round(select(normal, rgb * 16777216.0, rgb < vec3(1.0 / 16384.0)));
}

fn half_values(halves: vec3<u32>) -> vec3<f32> {
    return select(bitcast<vec3<f32>>((halves << vec3(13u)) + (112u << 23u)), vec3<f32>(halves) * (1.0 / 16777216.0), halves < vec3(1024u));
}
