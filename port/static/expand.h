/* The format of the static binary's packed data: LZ77, in whole bytes.
 *
 * A step is a head byte FLLLMMMM; L literal bytes; a distance of one byte, or two if F is set; and
 * then M + 3 bytes are copied from that far back. An L or M of all ones grows by the bytes that
 * follow, up to the first that is not 255. A distance of 0 ends the data. */
#ifndef UN_STATIC_EXPAND_H
#define UN_STATIC_EXPAND_H

#include <stddef.h>
#include <stdint.h>

enum {
    UN_PACK_FAR = 0x80,
    UN_PACK_LITERALS = 7,
    UN_PACK_MATCH = 15,
    UN_PACK_MATCH_MIN = 3
};

static inline size_t un_expand_count(const uint8_t **in, size_t count, size_t all_ones)
{
    for (size_t more = count == all_ones ? UINT8_MAX : 0; more == UINT8_MAX; count += more) {
        more = *(*in)++;
    }
    return count;
}

static inline void un_expand(uint8_t *out, const uint8_t *in)
{
    for (;;) {
        uint8_t head = *in++;
        size_t count = un_expand_count(&in, head >> 4 & UN_PACK_LITERALS, UN_PACK_LITERALS);

        while (count--) {
            *out++ = *in++;
        }

        size_t distance = *in++;

        if (head & UN_PACK_FAR) {
            distance |= (size_t)*in++ << 8;
        }
        if (distance == 0) {
            return;
        }
        count = UN_PACK_MATCH_MIN + un_expand_count(&in, head & UN_PACK_MATCH, UN_PACK_MATCH);
        for (; count--; out++) {
            *out = *(out - distance);
        }
    }
}

#endif
