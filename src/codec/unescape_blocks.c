#include "codec/unescape_blocks.h"

#if UN_VECTORS

#include <stdbool.h>

enum {
    BLOCK_SIZE = 64,
    BATCH_SIZE = 2048
};

/* One bit for each byte of the block. */
UN_VECTOR_FUNCTION uint64_t find_special(const char *block)
{
    uint64_t bits = 0;

#pragma GCC unroll 4
    for (unsigned i = 0; i < BLOCK_SIZE; i += UN_VECTOR_SIZE) {
        bits |= (uint64_t)un_vector_signs(un_vector_json_special(un_vector_load(block + i))) << i;
    }
    return bits;
}

/* The value of four hex digits plus 0x10000; or 0 if they are malformed, or name a surrogate. */
UN_VECTOR_FUNCTION uint32_t read_code(const char *digits)
{
    un_u32x4 word = { 0 };

    memcpy(&word, digits, 4);

    un_i8x16 bytes = (un_i8x16)word;
    un_i8x16 letters = ((bytes | 0x20) >= 'a') & ((bytes | 0x20) <= 'f');
    unsigned valid = un_vector_signs(letters | ((bytes >= '0') & (bytes <= '9')));
    uint32_t code = __builtin_bswap32(((un_u32x4)((bytes & 15) + (letters & 9)))[0]);

    code = (code | code >> 4) & 0x00ff00ff;
    code = (code | code >> 8) & 0xffff;
    return valid == 0xf && (code & 0xf800) != 0xd800 ? code | 0x10000 : 0;
}

UN_VECTOR_FUNCTION char *put_code(char *out, uint16_t code)
{
    if (code >= 0x800) {
        *out++ = (char)(0xe0 | code >> 12);
        *out++ = (char)(0x80 | (code >> 6 & 0x3f));
    } else if (code >= 0x80) {
        *out++ = (char)(0xc0 | code >> 6);
    }
    *out++ = (char)(code >= 0x80 ? 0x80 | (code & 0x3f) : code);
    return out;
}

/* False, taking nothing, if *in is not at an ordinary escape. */
UN_VECTOR_FUNCTION bool decode_escape(char **in, char **out)
{
    static const char meanings[128] = { ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t' };
    const char *escape = *in;
    uint8_t letter = (uint8_t)escape[1];

    if (*escape != '\\' || letter >= sizeof meanings) {
        return false;
    }
    if (meanings[letter]) {
        *(*out)++ = meanings[letter];
        *in += 2;
        return true;
    }

    uint32_t code = letter == 'u' ? read_code(escape + 2) : 0;

    if (code) {
        *out = put_code(*out, (uint16_t)code);
        *in += 6;
    }
    return code;
}

/* Decode a block, and the rest of an escape that begins in it. False where it stops short.
 *
 * A run of plain bytes is copied as a whole block whatever its length, and what comes next writes
 * over the excess. That leaves one unpredictable branch for the block, not one for each run. */
UN_VECTOR_FUNCTION bool decode_block(char **in, char **out)
{
    char *block = *in;

    for (uint64_t special = find_special(block); special;) {
        unsigned index = (unsigned)__builtin_ctzll(special);

        memcpy(*out, *in, BLOCK_SIZE);
        *out += block + index - *in;
        *in = block + index;
        if (!decode_escape(in, out)) {
            return false;
        }
        special &= ~((uint64_t)3 << index);
    }
    if (*in < block + BLOCK_SIZE) {
        memcpy(*out, *in, BLOCK_SIZE);
        *out += block + BLOCK_SIZE - *in;
        *in = block + BLOCK_SIZE;
    }
    return true;
}

/* A server that sends only ASCII writes whole words as \u escapes, with no runs to copy between. */
UN_VECTOR_FUNCTION bool starts_with_codes(const char *in)
{
    const unsigned three_codes = 1U | 1U << 6 | 1U << 12;

    return un_vector_signs(un_vector_load(in) == '\\') == three_codes;
}

/* In place, the excess of a copy would land on input not yet read. So it goes through a batch. */
char *un_unescape_blocks(char *in, const char *end, char **out)
{
    char batch[BATCH_SIZE + 3 * BLOCK_SIZE];
    bool ordinary = true;

    while (ordinary && end - in >= UN_BLOCKS_MIN) {
        char *filled = batch;

        const char *stop =
            end - in > BATCH_SIZE + UN_BLOCKS_MIN ? in + BATCH_SIZE : end - UN_BLOCKS_MIN;

        while (ordinary && in <= stop) {
            if (starts_with_codes(in)) {
                while (in <= stop && in[1] == 'u' && decode_escape(&in, &filled)) {
                }
            }
            ordinary = in > stop || decode_block(&in, &filled);
        }
        memcpy(*out, batch, (size_t)(filled - batch));
        *out += filled - batch;
    }
    return in;
}

#endif
