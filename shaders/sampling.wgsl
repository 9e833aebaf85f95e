// Draws directions from the file that `shbake cdf` writes. Bind the whole file as:
//   @group(0) @binding(0) var<storage, read> environment_tables: EnvironmentTables;

struct EnvironmentTables {
    magic: u32,
    version: u32,
    width: u32,
    height: u32,
    // The marginal's `height` entries, then `width` entries for each row.
    entries: array<f32>,
}

struct EnvironmentSample {
    direction: vec3<f32>,
    // Per steradian.
    pdf: f32,
}

const ENVIRONMENT_PI = 3.14159265358979;

// Where an entry's interval starts, and its length.
fn environment_step(table: u32, index: u32) -> vec2<f32> {
    let low = select(environment_tables.entries[table + max(index, 1u) - 1u], 0.0, index == 0u);
    return vec2(low, environment_tables.entries[table + index] - low);
}

// The entry whose interval holds `random`, and how far into it that is.
fn environment_search(table: u32, count: u32, random: f32) -> vec2<f32> {
    let wanted = clamp(random, 0.0, 1.0 - 0x1p-24f);
    var first = 0u;
    var last = count - 1u;
    while first < last {
        let middle = (first + last) / 2u;
        if environment_tables.entries[table + middle] <= wanted {
            first = middle + 1u;
        } else {
            last = middle;
        }
    }
    let interval = environment_step(table, first);
    return vec2(f32(first), max(wanted - interval.x, 0x1p-25f) / interval.y);
}

// sin²(θ/2) at the top of a row that is so far from the nearer pole, and its rise over that row.
// This is even in solid angle like cos θ, and unlike that is precise near a pole.
fn environment_row_span(from_pole: u32) -> vec2<f32> {
    let half_row = 0.5 * ENVIRONMENT_PI / f32(environment_tables.height);
    let top = sin(half_row * f32(from_pole));
    return vec2(top * top, sin(half_row * f32(2u * from_pole + 1u)) * sin(half_row));
}

fn environment_density(x: u32, y: u32) -> f32 {
    let size = vec2(environment_tables.width, environment_tables.height);
    let area = 4.0 * ENVIRONMENT_PI / f32(size.x) * environment_row_span(min(y, size.y - 1u - y)).y;
    return environment_step(0u, y).y * environment_step(size.y + y * size.x, x).y / area;
}

// Both numbers are in 0..1. The first chooses the column and the second the row.
fn environment_sample(random: vec2<f32>) -> EnvironmentSample {
    let size = vec2(environment_tables.width, environment_tables.height);
    let row = environment_search(0u, size.y, random.y);
    let y = u32(row.x);
    let column = environment_search(size.y + y * size.x, size.x, random.x);
    let is_low = 2u * y >= size.y;
    let span = environment_row_span(min(y, size.y - 1u - y));
    let haversine = span.x + span.y * select(row.y, 1.0 - row.y, is_low);
    let up = (1.0 - 2.0 * haversine) * select(1.0, -1.0, is_low);
    let outward = 2.0 * sqrt(max(haversine * (1.0 - haversine), 0.0));
    let phi = ENVIRONMENT_PI * (2.0 * (column.x + column.y) / f32(size.x) - 1.0);
    let direction = vec3(outward * cos(phi), up, outward * sin(phi));
    return EnvironmentSample(direction, environment_density(u32(column.x), y));
}

// The density per steradian with which `environment_sample` gives a direction.
fn environment_pdf(direction: vec3<f32>) -> f32 {
    let size = vec2(environment_tables.width, environment_tables.height);
    let outward = length(direction.xz);
    let phi = select(atan2(direction.z, direction.x), 0.0, outward == 0.0);
    let point = vec2(0.5 * phi + 0.5 * ENVIRONMENT_PI, atan2(outward, direction.y)) / ENVIRONMENT_PI;
    let cell = min(vec2<u32>(max(point, vec2(0.0)) * vec2<f32>(size)), size - 1u);
    return environment_density(cell.x, cell.y);
}
