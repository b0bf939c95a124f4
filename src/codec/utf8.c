#include "codec/utf8.h"

#include <un/text.h>

int un_utf8_length(const char *text, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)text;
    unsigned lead = bytes[0];

    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xc2 || lead > 0xf4) {
        return 0;
    }

    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;

    for (size_t i = 1; i < length; i++) {
        if (i == size) {
            return -1;
        }
        /* The second byte rules out overlong forms, surrogates and values past U+10FFFF. */
        if ((bytes[i] & 0xc0) != 0x80 || lead == (bytes[1] < 0xa0 ? 0xe0 : 0xed) ||
            lead == (bytes[1] < 0x90 ? 0xf0 : 0xf4)) {
            return 0;
        }
    }
    return (int)length;
}

#if UN_VECTORS
size_t un_utf8_in_vector(const char *in, unsigned stops)
{
    un_i8x16 bytes = un_vector_load(in);
    unsigned high = un_vector_signs(bytes);

    stops |= 1U << UN_VECTOR_SIZE;
    if (!high) {
        return (size_t)__builtin_ctz(stops);
    }

    /* As signed bytes, those from 0x80 keep their order. The rules are those of un_utf8_length. */
    un_i8x16 next = un_vector_load(in + 1);
    un_i8x16 below_a0 = next < (int8_t)0xa0;
    un_i8x16 below_90 = next < (int8_t)0x90;
    un_i8x16 invalid = ((bytes & (int8_t)0xfe) == (int8_t)0xc0) | (bytes > (int8_t)0xf4) |
                       (bytes == (int8_t)0xed + (below_a0 & (0xe0 - 0xed))) |
                       (bytes == (int8_t)0xf4 + (below_90 & (0xf0 - 0xf4)));
    unsigned leads = high & un_vector_signs(bytes >= (int8_t)0xc0);
    unsigned tails = leads << 1 | (high & un_vector_signs(bytes >= (int8_t)0xe0)) << 2 |
                     (high & un_vector_signs(bytes >= (int8_t)0xf0)) << 3;

    stops |= (high & un_vector_signs(invalid)) | (tails ^ (high & ~leads));

    /* The last start of a character that is at or before the first stop. */
    return (size_t)(31 - __builtin_clz(~tails & (stops ^ (stops - 1))));
}
#endif

size_t un_utf8_size(const char *text, size_t size)
{
    size_t at = 0;

    while (at < size) {
#if UN_VECTORS
        int length = size - at > UN_VECTOR_SIZE ? (int)un_utf8_in_vector(text + at, 0)
                                                : un_utf8_length(text + at, size - at);
#else
        int length = un_utf8_length(text + at, size - at);
#endif

        if (length <= 0) {
            break;
        }
        at += (size_t)length;
    }
    return at;
}
