// Reflections, conversions, lights, edits, progress and cancellation. Takes the sample map's path.

#include "check.h"

static float half_lit[16][32][3];
static const ShbakePixels pixels = {sizeof pixels, half_lit, 0, 32, 16, 3, 32};
static const ShbakeMap upper_half = {.size = sizeof upper_half, .pixels = &pixels};

static void faces_in_memory(void) {
    const ShbakeOptions brighter = {.size = sizeof brighter, .exposure = 1};
    const ShbakeConvertOptions faces = {.size = sizeof faces, .to = "faces", .width = 4};
    ShbakeResult *result;
    uint32_t width, height;
    OK(shbake_convert(NULL, &upper_half, &brighter, &faces, &result));
    CHECK(near(shbake_result_image(result, 2, &width, &height)[0], 2) && width == 4 && height == 4);
    CHECK(near(shbake_result_image(result, 3, NULL, NULL)[47], 0));
    CHECK(!shbake_result_image(result, 6, &width, NULL) && !width && !shbake_result_warning(result, 0));
    shbake_result_free(result);
    REFUSED(shbake_convert(NULL, &upper_half, NULL, NULL, &result), "`to`");
    REFUSED(shbake_convert(NULL, NULL, NULL, &faces, &result), "`map`");
    const ShbakeMap both = {.size = sizeof both, .path = "a", .pixels = &pixels};
    REFUSED(shbake_convert(NULL, &both, NULL, &faces, &result), "set one");
}

// The lights of a hemisphere of radiance 1 are above the horizon, which is +Z in Blender.
static void lights(void) {
    const ShbakeConvention z_up = {.size = sizeof z_up, .engine = "blender"};
    ShbakeResult *result;
    ShbakeSun light = {.size = sizeof light};
    double upward = 0;
    OK(shbake_lights(NULL, &upper_half, NULL, 64, &z_up, &result));
    for (size_t index = 0; index <= 64; index++) {
        OK(shbake_result_light(result, index, &light));
        CHECK(light.found == (index < 64));
        upward += light.irradiance[1] * light.direction[2];
    }
    CHECK(fabs(upward / PI - 1) < 0.02);
    shbake_result_free(result);
    REFUSED(shbake_lights(NULL, &upper_half, NULL, 0, NULL, &result), "0 lights");
}

static void edits(void) {
    const ShbakeOptions upside_down = {.size = sizeof upside_down, .rotate = {0, 180, 0}, .bands = 2};
    const ShbakeOptions clamped = {.size = sizeof clamped, .clamp = 1};
    ShbakeLighting *lighting, *edited;
    float rgb[3], down[3] = {0, -1, 0};
    OK(shbake_bake_pixels(NULL, &pixels, NULL, &lighting));
    REFUSED(shbake_lighting_edit(lighting, &clamped, &edited), "texels");
    OK(shbake_lighting_edit(lighting, &upside_down, &edited));
    OK(shbake_lighting_irradiance(edited, 0, NULL, down, rgb));
    CHECK(near(rgb[0], PI) && shbake_lighting_bands(edited) == 2);
    shbake_lighting_free(lighting);
    shbake_lighting_free(edited);
}

typedef struct {
    float share, stop_at;
    ShbakeCancellation *cancellation;
} Watch;

static void on_progress(float share, void *user) {
    Watch *watch = user;
    CHECK(share > watch->share && share <= 1);
    watch->share = share;
    if (share >= watch->stop_at) shbake_cancel(watch->cancellation);
}

// Leaves `c/sky` and `c/cross.hdr`, to be compared with the command's.
static void files(const char *path) {
    const ShbakeMap map = {.size = sizeof map, .path = path};
    const ShbakeDeviceOptions cpu = {.size = sizeof cpu, .device = "cpu"};
    const ShbakeOptions sunless = {.size = sizeof sunless, .extract_sun = 1};
    const ShbakeConvention three = {.size = sizeof three, .engine = "three"};
    ShbakeIblOptions ibl = {.size = sizeof ibl, .specular_size = 16, .only = "specular,skybox,sh"};
    ShbakeBaker *baker, *watched;
    ShbakeResult *held, *written;
    Watch watch = {0, 2, NULL};
    OK(shbake_baker_new(&cpu, &baker));
    OK(shbake_cancellation_new(&watch.cancellation));
    OK(shbake_baker_watched(baker, on_progress, &watch, watch.cancellation, &watched));
    OK(shbake_ibl(watched, &map, &sunless, &ibl, &three, &held));
    CHECK(watch.share == 1);

    ibl.out_dir = "c/sky";
    watch.share = watch.stop_at = 0;
    FAILS(shbake_ibl(watched, &map, &sunless, &ibl, &three, &written), CANCELLED, "cancelled");
    CHECK(!written && watch.share < 1 && !fopen("c/sky/manifest.json", "rb"));
    OK(shbake_ibl(baker, &map, &sunless, &ibl, &three, &written));
    size_t index = 0, length;
    for (const char *name; (name = shbake_result_file_name(written, index)); index++) {
        const void *bytes = shbake_result_file_bytes(held, index, &length);
        char *stored = malloc(length + 1);
        FILE *file = fopen(name, "rb");
        CHECK(fread(stored, 1, length + 1, file) == length && !memcmp(stored, bytes, length));
        CHECK(strstr(name, shbake_result_file_name(held, index)) && !fclose(file));
        free(stored);
    }
    ShbakeSun sun = {.size = sizeof sun};
    OK(shbake_result_light(written, 0, &sun));
    CHECK(index > 3 && sun.found && !shbake_result_file_bytes(written, 0, &length) && !length);
    shbake_result_free(held);
    shbake_result_free(written);

    const ShbakeConvertOptions cross = {.size = sizeof cross, .to = "cross", .output = "c/cross.hdr"};
    OK(shbake_convert(baker, &map, &sunless, &cross, &written));
    shbake_result_free(written);
    shbake_cancellation_free(watch.cancellation);
    shbake_baker_free(watched);
    shbake_baker_free(baker);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    for (int i = 0; i < 8 * 32 * 3; i++) half_lit[i / 96][i / 3 % 32][i % 3] = 1;
    faces_in_memory();
    lights();
    edits();
    files(argv[1]);
    return 0;
}
