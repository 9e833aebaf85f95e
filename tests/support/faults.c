/* Preloaded into shbake, this makes one call go wrong. FAULT names it:
 *
 *   fsync, close    fails for a temporary file, as on a network disk that is full
 *   kill            SIGKILL at a rename
 *   interrupt       SIGINT at an fsync, which then takes a while
 *   rewrite         the first read past 64 KiB is preceded by a run of REWRITE
 *
 * GOOD_CALLS is how many such calls go well first. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_due(const char *fault) {
    static int calls;
    const char *wanted = getenv("FAULT"), *good = getenv("GOOD_CALLS");
    return wanted && !strcmp(wanted, fault) && __sync_fetch_and_add(&calls, 1) == atoi(good);
}

/* A suite that runs in the background would hand down that SIGINT is ignored. */
__attribute__((constructor)) static void heed_interrupts(void) { signal(SIGINT, SIG_DFL); }

static int is_written_temporary(int descriptor) {
    char link[64], path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, ".tmp") &&
           strstr(path, "/.shbake-") && lseek(descriptor, 0, SEEK_CUR) > 0;
}

int fsync(int descriptor) {
    if (is_due("interrupt")) {
        kill(getpid(), SIGINT);
        for (int waits = 0; waits < 20; waits++) usleep(100000);
    }
    if (is_written_temporary(descriptor) && is_due("fsync")) return errno = ENOSPC, -1;
    return ((int (*)(int))dlsym(RTLD_NEXT, "fsync"))(descriptor);
}

int close(int descriptor) {
    if (is_written_temporary(descriptor) && is_due("close")) return errno = EDQUOT, -1;
    return ((int (*)(int))dlsym(RTLD_NEXT, "close"))(descriptor);
}

int rename(const char *from, const char *to) {
    if (is_due("kill")) raise(SIGKILL);
    return ((int (*)(const char *, const char *))dlsym(RTLD_NEXT, "rename"))(from, to);
}

ssize_t pread64(int descriptor, void *buffer, size_t count, off64_t offset) {
    if (offset > 65536 && is_due("rewrite") && (unsetenv("FAULT"), system(getenv("REWRITE")))) abort();
    return ((ssize_t(*)(int, void *, size_t, off64_t))dlsym(RTLD_NEXT, "pread64"))(
        descriptor, buffer, count, offset);
}
