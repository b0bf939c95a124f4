#ifndef UN_POSIX_ENVIRONMENT_H
#define UN_POSIX_ENVIRONMENT_H

#include <stdlib.h>

/* NULL if the variable is unset or empty. */
static inline const char *un_getenv(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

#endif
