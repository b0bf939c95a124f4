/* What lwIP asks of the compiler and the C library. */
#ifndef ARCH_CC_H
#define ARCH_CC_H

#define LWIP_NO_CTYPE_H 1
#define LWIP_NOASSERT
#define LWIP_PLATFORM_DIAG(message)
#define LWIP_PLATFORM_ASSERT(message)

#define lwip_htons(value) __builtin_bswap16(value)
#define lwip_htonl(value) __builtin_bswap32(value)

#endif
