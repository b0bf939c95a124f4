/* The fast lanes of un_unescape. Each stops short of `end`, and before anything out of the
 * ordinary: the closing quote, an error, a surrogate. Those are for the byte-wise decoder. */
#ifndef UN_CODEC_UNESCAPE_BLOCKS_H
#define UN_CODEC_UNESCAPE_BLOCKS_H

#include "codec/vector.h"

#if UN_VECTORS

/* Past the bytes that stand for themselves. */
UN_VECTOR_FUNCTION char *un_skip_plain(char *in, const char *end)
{
    for (; end - in > UN_VECTOR_SIZE; in += UN_VECTOR_SIZE) {
        unsigned special = un_vector_signs(un_vector_json_special(un_vector_load(in)));

        if (special) {
            return in + __builtin_ctz(special);
        }
    }
    return in;
}

/* With fewer bytes than this left, un_unescape_blocks does nothing. */
#define UN_BLOCKS_MIN 136

/* Decode to *out, which is not after `in`, and advance it. Returns where reading stopped. */
char *un_unescape_blocks(char *in, const char *end, char **out);

#endif

#endif
