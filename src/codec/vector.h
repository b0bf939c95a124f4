/* 16 bytes at a time, in the compiler's own vector types. Every x86-64 and AArch64 CPU has the
 * instructions, so nothing is chosen at run time. Elsewhere the plain loops do all the work. */
#ifndef UN_CODEC_VECTOR_H
#define UN_CODEC_VECTOR_H

#include <string.h>
#include <un/config.h>

#if UN_ROOMY && defined(__GNUC__) && (defined(__SSE2__) || defined(__AARCH64EL__))
#define UN_VECTORS 1

/* Declares a function that each token of a long list passes through. */
#define UN_HOT static inline __attribute__((always_inline))

#define UN_VECTOR_SIZE 16
#define UN_VECTOR_FUNCTION static inline __attribute__((always_inline))

/* A comparison gives -1 in each lane where it holds. A cast keeps the bits. */
typedef int8_t un_i8x16 __attribute__((vector_size(UN_VECTOR_SIZE)));
typedef uint16_t un_u16x8 __attribute__((vector_size(UN_VECTOR_SIZE)));
typedef uint32_t un_u32x4 __attribute__((vector_size(UN_VECTOR_SIZE)));
typedef uint64_t un_u64x2 __attribute__((vector_size(UN_VECTOR_SIZE)));

UN_VECTOR_FUNCTION un_i8x16 un_vector_load(const void *from)
{
    un_i8x16 bytes;

    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

UN_VECTOR_FUNCTION void un_vector_store(void *to, un_i8x16 bytes)
{
    memcpy(to, &bytes, sizeof bytes);
}

/* Bit i is set if lane i is negative. */
UN_VECTOR_FUNCTION unsigned un_vector_signs(un_i8x16 bytes)
{
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))bytes);
#else
    const uint64_t gather = 0x0002040810204081;
    un_u64x2 signs = (un_u64x2)bytes & 0x8080808080808080;

    return (unsigned)(signs[0] * gather >> 56 | signs[1] * gather >> 56 << 8);
#endif
}

/* The bytes that cannot stand for themselves in a JSON string. */
UN_VECTOR_FUNCTION un_i8x16 un_vector_json_special(un_i8x16 bytes)
{
    return (bytes == '"') | (bytes == '\\') | ((bytes & -' ') == 0);
}

#else
#define UN_VECTORS 0
#define UN_HOT static
#endif

#endif
