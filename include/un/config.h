/* Compile-time limits. The library and its callers must be built with the same values. */
#ifndef UN_CONFIG_H
#define UN_CONFIG_H

#include <stdint.h>

#define UN_VERSION "0.1.0"

/* 1 spends code and memory on speed and longer messages; 0 suits a microcontroller. */
#ifndef UN_ROOMY
#define UN_ROOMY (UINTPTR_MAX > 0xffffffffU)
#endif

/* Sizes of text fields, NUL included. A longer id is an error; longer prose is cut. */
#ifndef UN_ID_SIZE
#define UN_ID_SIZE 65
#endif
#ifndef UN_NAME_SIZE
#define UN_NAME_SIZE (UN_ROOMY ? 256 : 64)
#endif
#ifndef UN_MESSAGE_SIZE
#define UN_MESSAGE_SIZE (UN_ROOMY ? 512 : 80)
#endif

/* Unix time before which the clock is known to be wrong. Firmware sets it to its build date. */
#ifndef UN_BUILD_TIME
#define UN_BUILD_TIME 1735689600U
#endif

/* The smallest work buffer: it holds the head of a request. */
#define UN_WORK_MIN 512

#ifdef __cplusplus
#define UN_BEGIN_DECLS extern "C" {
#define UN_END_DECLS }
#else
#define UN_BEGIN_DECLS
#define UN_END_DECLS
#endif

#endif
