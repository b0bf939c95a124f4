#include <un/posix.h>

#include <sys/random.h>
#include <time.h>

#include "posix/base64.h"
#include "posix/sha256.h"

static uint32_t now_ms(void *context)
{
    struct timespec now = { 0 };

    (void)context;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000 + (uint32_t)(now.tv_nsec / 1000000);
}

static uint32_t unix_time(void *context)
{
    time_t now = time(NULL);

    (void)context;
    return now > 0 ? (uint32_t)now : 0;
}

static bool entropy(void *context, void *buffer, size_t size)
{
    (void)context;
    return getrandom(buffer, size, 0) == (ssize_t)size;
}

/* Threads that come first together each store the same value. */
const un_platform *un_posix_platform(void)
{
    static un_platform platform = { now_ms, unix_time, entropy, NULL, NULL };
    static bool probed;

    if (!__atomic_load_n(&probed, __ATOMIC_ACQUIRE)) {
        __atomic_store_n(&platform.sha256, un_cpu_sha256(), __ATOMIC_RELAXED);
        __atomic_store_n(&platform.base64, un_cpu_base64(), __ATOMIC_RELAXED);
        __atomic_store_n(&probed, true, __ATOMIC_RELEASE);
    }
    return &platform;
}
