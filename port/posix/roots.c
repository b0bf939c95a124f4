#include "posix/roots.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <un/anchors.h>
#include <unistd.h>

#include "posix/environment.h"

#define FILE_LIMIT (16 << 20)
#define FILE_COUNT 32

static const char *const system_bundles[] = {
    "/etc/ssl/certs/ca-certificates.crt", /* Debian, Alpine, Arch */
    "/etc/pki/tls/certs/ca-bundle.crt",   /* Fedora */
    "/etc/ssl/ca-bundle.pem",             /* SUSE */
    "/etc/ssl/cert.pem",                  /* the BSDs */
};

/* Only the pages that are used count as resident: 80 KiB for a system's bundle. */
static struct {
    struct {
        const char *path;
        un_anchors anchors;
    } files[FILE_COUNT];
    size_t count;
    size_t used;
    char storage[1 << 20];
} loaded;

/* Taken for a millisecond, once a client. A mutex would link 1.5 KB. */
static bool locked;

/* These give NULL, or why the file cannot be used. */

static const char *feed(un_anchor_loader *loader, int fd)
{
    char piece[16384];

    for (size_t total = 0; total <= FILE_LIMIT;) {
        ssize_t size = read(fd, piece, sizeof piece);

        if (size > 0) {
            un_anchor_loader_feed(loader, piece, (size_t)size);
            total += (size_t)size;
        } else if (size == 0) {
            return NULL;
        } else if (errno != EINTR) {
            return strerror(errno);
        }
    }
    return "it is over 16 MiB";
}

static const char *read_file(const char *path, un_anchors *anchors)
{
    size_t path_size = strlen(path) + 1;
    char *place = loaded.storage + loaded.used;
    size_t room = sizeof loaded.storage - loaded.used;
    un_anchor_loader loader;

    if (loaded.count == FILE_COUNT || path_size > room) {
        return "this process has loaded too many CA files";
    }

    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0) {
        return strerror(errno);
    }
    un_anchor_loader_init(&loader, place + path_size, room - path_size);

    const char *reason = feed(&loader, fd);

    close(fd);
    if (reason) {
        return reason;
    }
    switch (un_anchor_loader_finish(&loader, anchors)) {
    case UN_ANCHORS_FULL:
        return "it holds too many certificates (about 1,500 fit)";
    case UN_ANCHORS_NONE:
        return loader.skipped ? "its certificates are damaged, or neither RSA nor ECDSA"
                              : "it holds no PEM certificate (-----BEGIN CERTIFICATE-----)";
    default:
        loaded.files[loaded.count].path = memcpy(place, path, path_size);
        loaded.files[loaded.count++].anchors = *anchors;
        loaded.used += path_size + loader.used;
        return NULL;
    }
}

static const char *load(const char *path, un_anchors *anchors)
{
    for (size_t i = 0; i < loaded.count; i++) {
        if (strcmp(loaded.files[i].path, path) == 0) {
            *anchors = loaded.files[i].anchors;
            return NULL;
        }
    }
    return read_file(path, anchors);
}

static const char *system_bundle(void)
{
    for (size_t i = 0; i < sizeof system_bundles / sizeof *system_bundles; i++) {
        if (access(system_bundles[i], R_OK) == 0) {
            return system_bundles[i];
        }
    }
    return NULL;
}

bool un_posix_roots(const char *ca_file, un_anchors *anchors, char problem[UN_PROBLEM_SIZE])
{
    const char *role = "the CA file";
    const char *reason = NULL;

    if (!ca_file) {
        role = "SSL_CERT_FILE";
        ca_file = un_getenv(role);
    }
    /* A bundle that is there says whom the machine trusts, even if that is nobody. */
    if (!ca_file) {
        role = "the system's CA bundle";
        ca_file = system_bundle();
    }
    while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) {
        poll(NULL, 0, 1);
    }
    if (ca_file) {
        reason = load(ca_file, anchors);
    } else {
        *anchors = un_builtin_roots();
    }
    __atomic_clear(&locked, __ATOMIC_RELEASE);

    if (reason) {
        snprintf(problem, UN_PROBLEM_SIZE, "cannot use %s '%.300s': %s", role, ca_file, reason);
    }
    return !reason;
}
