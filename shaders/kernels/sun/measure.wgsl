// A patch as a directional light, and the hole that it leaves. `src/bake/lights/sun/measure.rs` is the twin.

#import common/hole
#import common/sphere/cube_place
#import common/texture/probe
#import kernels/sun/strongest

// More than the error of any driver's inverse sines and tangents, which only bound the texels to look at.
const SLACK = 0.004;

struct Sun {
    direction: vec3<f32>,
    radius: f32,
    irradiance: vec3<f32>,
    // Its ∫ luminance dω, or 0 if there is none.
    strength: f32,
    hole: PackedHole,
}

// The angles about some axis between which a cone lies, from two components of its own axis.
fn wedge_of(along: f32, outward: f32, angle: f32) -> vec2<f32> {
    let sine = sin(angle + SLACK) / length(vec2(along, outward));
    if angle > 1.5 || sine > 0.99 {
        return vec2(-PI, PI);
    }
    return atan2(along, outward) + vec2(-1.0, 1.0) * (asin(sine) + SLACK);
}

// The first of some texels and their number, from where they start and end.
fn span_of(ends: vec2<f32>) -> vec2<u32> {
    return vec2(u32(ends.x), u32(ceil(ends.y)) - u32(ends.x));
}

#if IS_PANORAMA
const FACES = 1u;

// The columns and the rows around a cone. Columns wrap.
fn box_of(axis: vec3<f32>, angle: f32, face: u32) -> vec4<u32> {
    let size = vec2<f32>(shape.size);
    let columns = span_of((wedge_of(axis.z, axis.x, angle) / (2.0 * PI) + 1.5) * size.x);
    let rows = span_of(saturate((acos(clamp(axis.y, -1.0, 1.0)) + vec2(-1.0, 1.0) * (angle + SLACK)) / PI) * size.y);
    return vec4(columns.x, min(columns.y, shape.size.x), rows);
}

fn solid_angle_at(axis: vec3<f32>) -> f32 {
    let size = vec2<f32>(shape.size);
    return 2.0 * PI * PI / (size.x * size.y) * length(axis.xz);
}
#else
const FACES = 6u;

fn span_on_face(wedge: vec2<f32>) -> vec2<u32> {
    let ends = saturate(0.5 + 0.5 * tan(clamp(wedge, vec2(-0.8), vec2(0.8))));
    return span_of(ends * f32(shape.size.x));
}

// The columns and the rows of a face around a cone.
fn box_of(axis: vec3<f32>, angle: f32, face: u32) -> vec4<u32> {
    let seen = axis * face_axes(face);
    return vec4(span_on_face(wedge_of(seen.x, seen.z, angle)), span_on_face(wedge_of(seen.y, seen.z, angle)));
}

fn solid_angle_at(axis: vec3<f32>) -> f32 {
    let outward = max(abs(axis.x), max(abs(axis.y), abs(axis.z)));
    return 4.0 * outward * outward * outward / f32(shape.size.x * shape.size.x);
}
#endif

// In turn: RGB and area inside the hole, the same in the ring around it, and inside again the offset from the
// axis and its square, against luminance and against area.
fn cone_sums(group: Workgroup, thread: Thread, hole: PackedHole, outer: f32) -> array<vec4<f32>, 4> {
    var sums = array<vec4<f32>, 4>();
    for (var face = 0u; face < FACES; face++) {
        let box = box_of(hole.axis, outer, face);
        for (var i = thread.index; i < box.y * box.w; i += WORKGROUP_SIZE) {
            let at = vec2((box.x + i % box.y) % shape.size.x, box.z + i / box.y);
            let rgb = load_stored(at, face);
            let luminance = luminance_of(rgb);
            let covered = patch_of(at, face);
            let offset = covered.direction - hole.axis;
            let away = dot(offset, offset);
            if is_in_hole(hole, covered.direction, luminance) {
                sums[0] += vec4(rgb, 1.0) * covered.solid_angle;
                sums[2] += vec4(offset, away) * (luminance * covered.solid_angle);
                sums[3] += vec4(offset, away) * covered.solid_angle;
            } else if away > hole.reach && away <= squared_chord(outer) && luminance < bright {
                sums[1] += vec4(rgb, 1.0) * covered.solid_angle;
            }
        }
    }
    var totals: array<vec4<f32>, 4>;
    for (var i = 0u; i < 4u; i++) {
        totals[i] = together(group, thread, sums[i], 0u).sum;
    }
    return totals;
}

fn measure(group: Workgroup, thread: Thread, lamp: BrightPatch, side: f32) -> Sun {
    let angle = lamp.reach + 2.0 * side;
    var hole = PackedHole(lamp.axis, squared_chord(angle), vec3(0.0), lamp.glints_beyond, lamp.glints_above);
    let sums = cone_sums(group, thread, hole, angle + max(2.0 * side, angle / 4.0));
    let inside = sums[0];
    let ring = sums[1];
    if inside.w <= 0.0 || ring.w <= 0.0 {
        return Sun();
    }
    hole.fill = min(ring.rgb / ring.w, inside.rgb / inside.w);
    let irradiance = inside.rgb - hole.fill * inside.w;
    let strength = luminance_of(irradiance);
    if strength <= 0.0 {
        return Sun();
    }
    let moments = (sums[2] - sums[3] * luminance_of(hole.fill)) / strength;
    let versine = max(moments.w - dot(moments.xyz, moments.xyz), 0.0) + solid_angle_at(lamp.axis) / (2.0 * PI);
    return Sun(normalize_or(lamp.axis + moments.xyz, lamp.axis), angle_of(sqrt(2.0 * versine)), irradiance, strength, hole);
}
