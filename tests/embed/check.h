// What the C tests check with.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <shbake.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == SHBAKE_STATUS_OK)
#define FAILS(call, status, cause) \
    CHECK((call) == SHBAKE_STATUS_##status && strstr(shbake_last_error(), cause))
#define REFUSED(call, cause) FAILS(call, INVALID_ARGUMENT, cause)

static const double PI = 3.14159265358979;

static void check(int holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\nlast error: %s\n", line, text, shbake_last_error());
        exit(1);
    }
}

static int near(double found, double expected) { return fabs(found - expected) < 1e-5; }
