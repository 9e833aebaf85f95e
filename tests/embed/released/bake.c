// Bakes a map and prints its coefficients as Unity takes them.
//
//   cargo rustc --release --lib --features capi --crate-type cdylib
//   cc examples/c/bake.c -Iinclude -Ltarget/release -lshbake -o bake
//   LD_LIBRARY_PATH=target/release ./bake assets/sun_and_sky.exr

#include <stdio.h>

#include "shbake.h"

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s MAP\n", argv[0]);
        return 2;
    }
    const ShbakeOptions options = {.size = sizeof options, .dering = 1};
    const ShbakeConvention unity = {.size = sizeof unity, .engine = "unity"};
    ShbakeLighting *lighting;
    float rgb[27];

    ShbakeStatus status = shbake_bake_file(NULL, argv[1], &options, &lighting);
    if (status == SHBAKE_STATUS_OK) {
        status = shbake_lighting_coefficients(lighting, 0, &unity, rgb, 27, NULL);
    }
    shbake_lighting_free(lighting);
    if (status != SHBAKE_STATUS_OK) {
        fprintf(stderr, "%s\n", shbake_last_error());
        return 1;
    }
    for (int i = 0; i < 27; i += 3) {
        printf("%.9g %.9g %.9g\n", rgb[i], rgb[i + 1], rgb[i + 2]);
    }
    return 0;
}
