// One workgroup finds the sun among the bright texels. `src/bake/lights/sun/mod.rs` is the twin.

#import kernels/sun/level
#import kernels/sun/measure
#const CONTRAST
#const FAINT_CONTRAST
#const FAINT_SUNS_SHARE
#const LEAST_SHARE
#const MOST_PATCHES

struct SunJob {
    // From shbake's axes to the caller's.
    axes: mat3x3<f32>,
    texel_side: f32,
    // The index in `output` of the sun's first row.
    first_row: u32,
}

@group(0) @binding(0) var<uniform> job: SunJob;
@group(0) @binding(1) var<storage, read> first_row: vec4<f32>;
@group(0) @binding(5) var<storage, read_write> found_hole: PackedHole;
@group(0) @binding(6) var<storage, read_write> output: array<vec4<f32>>;

// The level of `bright` rises by two stops while the strongest patch is too wide, as that may hide a sun.
// Where it hides none, it is passed over. A faint sun comes last, and has to stand alone.
fn find_sun(group: Workgroup, thread: Thread, light: f32) -> Sun {
    let least = LEAST_SHARE * light;
    var is_faint = false;
    var contrast = CONTRAST;
    var passed = 0u;
    var widest = vec4(0.0);
    for (var patches = 0u; patches <= MOST_PATCHES; patches++) {
        bright = contrast * light / (4.0 * PI);
        let totals = draw_samples(group, thread);
        var lamp = BrightPatch();
        if totals.y >= least && totals.x >= least / 2.0 {
            lamp = strongest(group, thread, job.texel_side);
        }
        var may_hide_one = lamp.share * totals.x >= least / 2.0;
        let is_compact = lamp.reach <= 1.2 * LARGEST_RADIUS;
        if is_faint && !(is_compact && lamp.share >= FAINT_SUNS_SHARE) {
            break;
        }
        if may_hide_one && widest.w == 0.0 {
            widest = vec4(lamp.axis, squared_chord(lamp.reach + job.texel_side));
        }
        if may_hide_one && is_compact {
            let sun = measure(group, thread, lamp, job.texel_side);
            may_hide_one = sun.radius > LARGEST_RADIUS;
            if !may_hide_one && sun.strength >= least {
                return sun;
            }
        }
        let has_time = patches + 1u < MOST_PATCHES;
        if may_hide_one && (has_time || is_faint) {
            contrast *= 4.0;
        } else if is_faint {
            break;
        } else if has_time && widest.w > 0.0 && passed < MOST_PASSED_OVER {
            passed_over[passed] = widest;
            passed++;
            widest = vec4(0.0);
            contrast = CONTRAST;
        } else {
            is_faint = true;
            passed_over = array<vec4<f32>, MOST_PASSED_OVER>();
            contrast = FAINT_CONTRAST;
        }
    }
    return Sun();
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let light = light_of_map(first_row);
    var sun = Sun();
    if light > 0.0 {
        sun = find_sun(group, thread, light);
    }
    let is_found = sun.strength > 0.0;
    if thread.index == 0u {
        found_hole = sun.hole;
        output[job.first_row] = vec4(job.axes * select(vec3(0.0, 1.0, 0.0), sun.direction, is_found), sun.radius);
        output[job.first_row + 1u] = vec4(sun.irradiance, f32(is_found));
    } else if thread.index >= 2u && thread.index < 9u {
        output[job.first_row + thread.index] = vec4(0.0);
    }
}
