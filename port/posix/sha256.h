#ifndef UN_POSIX_SHA256_H
#define UN_POSIX_SHA256_H

#include <bearssl.h>

/* SHA-256 on this CPU's own instructions for it, or NULL if it has none. */
const br_hash_class *un_cpu_sha256(void);

#endif
