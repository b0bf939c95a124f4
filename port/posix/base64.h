#ifndef UN_POSIX_BASE64_H
#define UN_POSIX_BASE64_H

#include <un/port.h>

/* Base64 on the CPU's wide vectors, or NULL if it has none. */
const un_base64_unit *un_cpu_base64(void);

#endif
