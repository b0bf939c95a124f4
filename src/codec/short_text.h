/* For the keys and names of a long list. musl compares a byte at a time, and its memcpy takes
 * longer to start than to copy a name. */
#ifndef UN_CODEC_SHORT_TEXT_H
#define UN_CODEC_SHORT_TEXT_H

#include <stdbool.h>

#include "codec/vector.h"

#if UN_VECTORS

/* As memcmp(a, b, size) == 0. */
UN_VECTOR_FUNCTION bool un_short_equal(const char *a, const char *b, size_t size)
{
    if (size < 4) {
        return !size || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
    }
    for (size_t at = 0; at < size - 4; at += 4) {
        if (memcmp(a + at, b + at, 4) != 0) {
            return false;
        }
    }
    return memcmp(a + size - 4, b + size - 4, 4) == 0;
}

UN_VECTOR_FUNCTION uint32_t un_copy_word(char *to, const char *from, size_t at)
{
    uint32_t word;

    memcpy(&word, from + at, sizeof word);
    memcpy(to + at, &word, sizeof word);
    return word;
}

/* True if it copied the text, which it does for 4 to 32 bytes, and found no NUL. The pieces overlap
 * as need be, since lengths are too random to branch on. */
UN_VECTOR_FUNCTION bool un_copy_short_text(char *to, const char *from, size_t size)
{
    if (size < 4 || size > 32) {
        return false;
    }
    if (size <= 16) {
        size_t step = size / 8 * 4;
        un_u32x4 words = { un_copy_word(to, from, 0), un_copy_word(to, from, step),
                           un_copy_word(to, from, size - 4 - step),
                           un_copy_word(to, from, size - 4) };

        return !un_vector_signs((un_i8x16)words == 0);
    }

    un_i8x16 head = un_vector_load(from);
    un_i8x16 tail = un_vector_load(from + size - UN_VECTOR_SIZE);

    un_vector_store(to, head);
    un_vector_store(to + size - UN_VECTOR_SIZE, tail);
    return !un_vector_signs((head == 0) | (tail == 0));
}

#else

static inline bool un_short_equal(const char *a, const char *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

#endif

#endif
