#ifndef UN_POSIX_ROOTS_H
#define UN_POSIX_ROOTS_H

#include <un/posix.h>

/* Mozilla's authorities, as the ca-certificates package had them at build time. */
extern const un_anchors un_builtin_roots;

#endif
