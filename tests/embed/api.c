// Calls the functions for harmonics, rightly and wrongly. Takes the sample map's path.

#include "check.h"

// A panorama whose upper half has radiance 1 has c0 = sqrt(pi), E = pi above and E = pi/2 around.
static void check_upper_half(const ShbakePixels *pixels) {
    ShbakeLighting *lighting;
    OK(shbake_bake_pixels(NULL, pixels, NULL, &lighting));
    CHECK(shbake_lighting_probes(lighting) == 1 && shbake_lighting_bands(lighting) == 3);
    CHECK(!shbake_lighting_warning(lighting, 0));

    float rgb[27], y[3] = {0, 1, 0}, z[3] = {0, 0, 2};
    size_t length = 0;
    OK(shbake_lighting_coefficients(lighting, 0, NULL, rgb, 27, &length));
    CHECK(length == 27 && near(rgb[0], sqrt(PI)) && near(rgb[5], sqrt(3 * PI) / 2));
    OK(shbake_lighting_irradiance(lighting, 0, NULL, y, rgb));
    CHECK(near(rgb[2], PI));
    OK(shbake_lighting_irradiance(lighting, 0, NULL, z, rgb));
    CHECK(near(rgb[0], PI / 2));
    const ShbakeConvention z_up = {.size = sizeof z_up, .engine = "blender"};
    OK(shbake_lighting_radiance(lighting, 0, &z_up, z, z));
    CHECK(near(z[1], 1.25));

    ShbakeSun sun = {.size = sizeof sun, .found = 7};
    OK(shbake_lighting_sun(lighting, 0, NULL, &sun));
    CHECK(!sun.found);
    shbake_lighting_free(lighting);
}

static void raw_pixels(void) {
    for (uint32_t channels = 3; channels <= 4; channels++) {
        float floats[2][17] = {{0}};
        uint16_t halves[32] = {0};
        for (uint32_t i = 0; i < 4 * channels; i++) {
            floats[0][i] = 1;
            halves[i] = 0x3c00;
        }
        floats[0][16] = NAN;
        check_upper_half(&(ShbakePixels){sizeof(ShbakePixels), floats, 68, 4, 2, channels, 32});
        check_upper_half(&(ShbakePixels){sizeof(ShbakePixels), halves, 0, 4, 2, channels, 16});
    }
}

static void wrong_pixels(void) {
    const float texels[7] = {NAN};
    const ShbakePixels good = {sizeof good, texels, 0, 2, 1, 3, 32};
    ShbakeOptions options = {.size = sizeof options};
    ShbakeLighting *lighting;
    FAILS(shbake_bake_pixels(NULL, &good, &options, &lighting), AMBIGUOUS, "NaN");
    options.bad_texels = "limit";
    options.decode = "rgbm:8";
    OK(shbake_bake_pixels(NULL, &good, &options, &lighting));
    CHECK(strstr(shbake_lighting_warning(lighting, 0), "rgbm:8") != NULL);
    CHECK(strstr(shbake_lighting_warning(lighting, 1), "NaN") != NULL);
    CHECK(strstr(shbake_lighting_warning(lighting, 2), "black") != NULL);
    CHECK(!shbake_lighting_warning(lighting, 3));
    shbake_lighting_free(lighting);
    options.strict = 1;
    FAILS(shbake_bake_pixels(NULL, &good, &options, &lighting), NOT_FINITE, "NaN");
    CHECK(!lighting);

    ShbakePixels bad[6] = {good, good, good, good, good, good};
    bad[0].data = NULL;
    bad[1].data = (const char *)texels + 1;
    bad[2].bits = 8;
    bad[3].row_bytes = 8;
    bad[4].row_bytes = 25;
    bad[5].width = bad[5].height = UINT32_MAX;
    const char *causes[] = {"NULL", "misaligned", "8 bits", "shorter", "multiple of 4", "longer"};
    for (int i = 0; i < 6; i++) {
        REFUSED(shbake_bake_pixels(NULL, &bad[i], NULL, &lighting), causes[i]);
    }
    REFUSED(shbake_bake_pixels(NULL, NULL, NULL, &lighting), "`pixels` is NULL");
}

static void structs_grow(const char *map) {
    ShbakeLighting *lighting;
    const ShbakeOptions sized_as_a_pointer = {.size = sizeof(void *), .bands = 2};
    REFUSED(shbake_bake_file(NULL, map, &sized_as_a_pointer, &lighting), "size");

    struct {
        ShbakeOptions known;
        size_t added;
    } newer = {{.size = sizeof newer, .bands = 2}, 0};
    OK(shbake_bake_file(NULL, map, &newer.known, &lighting));
    CHECK(shbake_lighting_bands(lighting) == 2);
    shbake_lighting_free(lighting);
    newer.added = 1;
    REFUSED(shbake_bake_file(NULL, map, &newer.known, &lighting), "newer library");
    // A program that was built with the first header has no members from `decode` on.
    const ShbakeOptions older = {.size = offsetof(ShbakeOptions, decode), .bands = 2, .decode = "junk"};
    ShbakeLighting *of_older = NULL;
    CHECK(shbake_bake_file(NULL, map, &older, &of_older) == SHBAKE_STATUS_OK);
    CHECK(shbake_lighting_bands(of_older) == 2);
    shbake_lighting_free(of_older);
    newer.known.size = 0;
    REFUSED(shbake_bake_file(NULL, map, &newer.known, &lighting), "sizeof");

    // No struct ends in padding, where a new member would meet an old program's stray bytes.
    CHECK(offsetof(ShbakeOptions, decode) == offsetof(ShbakeOptions, dering) + 4);
    CHECK(sizeof(ShbakeOptions) == offsetof(ShbakeOptions, normalize) + 4);
    CHECK(sizeof(ShbakePixels) == offsetof(ShbakePixels, bits) + 4);
    CHECK(sizeof(ShbakeDeviceOptions) == offsetof(ShbakeDeviceOptions, no_subgroups) + 4);
}

static void wrong_calls(const char *map) {
    ShbakeLighting *lighting;
    ShbakeBaker *baker;
    const size_t size = sizeof(ShbakeOptions);
    FAILS(shbake_bake_file(NULL, "absent.exr", NULL, &lighting), IO, "absent.exr");
    FAILS(shbake_bake_bytes(NULL, "#?RADIANCE\n", 11, NULL, &lighting), CORRUPT, "truncated");
    REFUSED(shbake_bake_bytes(NULL, NULL, 11, NULL, &lighting), "`bytes` is NULL");
    REFUSED(shbake_bake_file(NULL, NULL, NULL, &lighting), "`path` is NULL");
    REFUSED(shbake_bake_file(NULL, map, NULL, NULL), "`out` is NULL");
    REFUSED(shbake_bake_file(NULL, map, &(ShbakeOptions){size, "cone"}, &lighting), "panorama");
    REFUSED(shbake_bake_file(NULL, map, &(ShbakeOptions){size, "\xff"}, &lighting), "UTF-8");
    REFUSED(shbake_bake_file(NULL, map, &(ShbakeOptions){size, .bands = 9}, &lighting), "9 bands");
    const ShbakeOptions clamps = {size, .clamp = 1, .clamp_percentile = 99};
    REFUSED(shbake_bake_file(NULL, map, &clamps, &lighting), "both set");
    const ShbakeOptions layer = {size, .layer = "specular"};
    CHECK(shbake_bake_file(NULL, map, &layer, &lighting) && strstr(shbake_last_error(), "specular"));
    const ShbakeDeviceOptions device = {sizeof device, "abacus"};
    REFUSED(shbake_baker_new(&device, &baker), "abacus");
    CHECK(!baker);

    OK(shbake_bake_file(NULL, map, NULL, &lighting));
    float rgb[27] = {0};
    size_t length = 0;
    const ShbakeConvention both = {sizeof both, "three", "x,y,z"};
    REFUSED(shbake_lighting_coefficients(lighting, 0, &both, rgb, 27, NULL), "alone");
    REFUSED(shbake_lighting_coefficients(lighting, 1, NULL, rgb, 27, NULL), "no probe 1");
    REFUSED(shbake_lighting_coefficients(lighting, 0, NULL, rgb, 26, &length), "room for 27");
    CHECK(length == 27 && rgb[0] == 0);
    REFUSED(shbake_lighting_coefficients(NULL, 0, NULL, rgb, 27, NULL), "`lighting` is NULL");
    REFUSED(shbake_lighting_irradiance(lighting, 0, NULL, rgb, rgb), "no direction");
    REFUSED(shbake_lighting_irradiance(lighting, 0, NULL, NULL, rgb), "NULL");
    REFUSED(shbake_lighting_export(lighting, "json", NULL, NULL, NULL, 0, NULL), "both NULL");
    REFUSED(shbake_lighting_export(lighting, "c", "a b", NULL, NULL, 0, &length), "a b");
    shbake_lighting_free(lighting);
    shbake_lighting_free(NULL);
    shbake_baker_free(NULL);
    CHECK(!shbake_lighting_probes(NULL) && !shbake_lighting_warning(NULL, 0));
}

static void the_sun(const char *map) {
    const ShbakeOptions options = {sizeof options, .extract_sun = 1};
    const ShbakeConvention z_up = {sizeof z_up, .axes = "x,-z,y"};
    ShbakeLighting *lighting;
    ShbakeSun sun = {.size = sizeof sun};
    OK(shbake_bake_file(NULL, map, &options, &lighting));
    OK(shbake_lighting_sun(lighting, 0, &z_up, &sun));
    // The map was painted with a sun along (0.7, 0.5, 0.5) whose red irradiance is 5.
    CHECK(sun.found && 0.7 * sun.direction[0] + 0.5 * (sun.direction[2] - sun.direction[1]) > 0.994);
    CHECK(fabs(sun.irradiance[0] - 5) < 0.1 && near(sun.color[0] * sun.intensity, sun.irradiance[0]));
    shbake_lighting_free(lighting);
}

// Bakes the map's bytes to a file whose extension is the format.
static void export(const char *map, const char *name, const char *symbol, ShbakeOptions options,
                   ShbakeConvention convention) {
    static char bytes[1 << 20];
    FILE *file = fopen(map, "rb");
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    options.size = sizeof options;
    convention.size = sizeof convention;
    ShbakeBaker *baker;
    ShbakeLighting *lighting;
    OK(shbake_baker_new(&(ShbakeDeviceOptions){sizeof(ShbakeDeviceOptions), "cpu"}, &baker));
    OK(shbake_bake_bytes(baker, bytes, length, &options, &lighting));
    shbake_baker_free(baker);

    // By way of a .sh9 file, which loses nothing.
    OK(shbake_lighting_export(lighting, "sh9", NULL, NULL, bytes, sizeof bytes, &length));
    shbake_lighting_free(lighting);
    OK(shbake_lighting_load(bytes, length, &lighting));
    const char *format = strchr(name, '.') + 1;
    OK(shbake_lighting_export(lighting, format, symbol, &convention, NULL, 0, &length));
    OK(shbake_lighting_export(lighting, format, symbol, &convention, bytes, length, NULL));
    shbake_lighting_free(lighting);
    file = fopen(name, "wb");
    CHECK(fwrite(bytes, 1, length, file) == length && !fclose(file));
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && !*shbake_last_error());
    const char *map = argv[1];
    raw_pixels();
    wrong_pixels();
    structs_grow(map);
    wrong_calls(map);
    the_sun(map);
    export(map, "turned.json", NULL,
           (ShbakeOptions){.bands = 4, .exposure = -1, .rotate = {10, 20, 30}, .window = "5"},
           (ShbakeConvention){.engine = "three"});
    export(map, "sunless.json", NULL, (ShbakeOptions){.extract_sun = 1, .dering = 1},
           (ShbakeConvention){.axes = "x,-z,y", .quantity = "diffuse", .condon_shortley = 1});
    export(map, "clamped.glsl", "sky", (ShbakeOptions){.clamp = 10, .color_space = "acescg"},
           (ShbakeConvention){0});
    export(map, "edited.json", NULL,
           (ShbakeOptions){.suns = 2, .has_sun_near = 1, .sun_near = {320, 30}, .has_sun_azimuth = 1,
                           .tint = {1, 0.5f, 2}, .has_ground = 1, .ground = {0.25f, 0.25f, 0.25f},
                           .normalize = 3, .exposure = 1},
           (ShbakeConvention){0});
    export(map, "percentile.sh9", NULL, (ShbakeOptions){.clamp_percentile = 99},
           (ShbakeConvention){0});
    puts(shbake_version());
    return 0;
}
