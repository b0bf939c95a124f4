#ifndef UN_POSIX_ROOTS_H
#define UN_POSIX_ROOTS_H

#include <un/posix.h>

#define UN_NAME_DIGEST_SIZE 8

/* Mozilla's authorities, as the ca-certificates package had them at build time. Not for two
 * threads at once. */
un_anchors un_builtin_roots(void);

#endif
