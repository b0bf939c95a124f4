/* BearSSL's Montgomery multiplication, on a 64-bit multiplier. It is most of the time of a
 * handshake, and BearSSL's own, in 31-bit words, takes nearly twice as long. The host builds rename
 * that one, and the tests compare the two. No branch or address depends on a value. */
#include "bearssl/montmul.h"

#include <stddef.h>

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 uint128;

#define MASK_31 0x7fffffffU
#define MASK_62 (UINT64_MAX >> 2)
#define MAX_WORDS 68 /* BearSSL's largest numbers have 4,096 bits */

/* Word i of a number of `limbs` limbs, after `skew` zero limbs have been put under it. */
static inline uint64_t word_at(const uint32_t *number, size_t limbs, size_t i, size_t skew)
{
    size_t low = 2 * i + 1 - skew;

    return (low > 0 ? number[low] : 0) | (low < limbs ? (uint64_t)number[low + 1] << 31 : 0);
}

void br_i31_montymul(uint32_t *d, const uint32_t *x, const uint32_t *y, const uint32_t *m,
                     uint32_t m0i)
{
    size_t limbs = (m[0] + 31) >> 5;
    size_t words = (limbs + 1) / 2;
    struct {
        uint64_t y, m, sum;
    } storage[1 + MAX_WORDS], *at = storage + 1; /* at[-1] takes the zero that a round shifts out */
    uint64_t overflow = 0;

    if (words == 0 || words > MAX_WORDS) {
        __builtin_trap();
    }
    for (size_t i = 0; i < words; i++) {
        at[i].y = word_at(y, limbs, i, 0);
        at[i].m = word_at(m, limbs, i, 0);
        at[i].sum = 0;
    }

    /* One step of Newton's method takes -1/m from 31 bits to 62. */
    uint64_t inverse = m0i * (2 + at[0].m * m0i);

    /* Each round divides by 2^62. With an odd count of limbs, that is 2^31 too much in all, so x
     * is skewed by one limb. Both multipliers are scaled by 4, so that a product parts at bit 62
     * without a slow double-word shift. `carry` stays below 2^63, and `total` below 2^64. */
    for (size_t i = 0; i < words; i++) {
        uint64_t x_word = word_at(x, limbs, i, limbs % 2) << 2;
        uint64_t factor = (x_word * at[0].y + (at[0].sum << 2)) * inverse;
        uint64_t carry = 0;

        for (size_t j = 0; j < words; j++) {
            uint128 products = (uint128)x_word * at[j].y + (uint128)factor * at[j].m;
            uint64_t total = ((uint64_t)products >> 2) + at[j].sum + carry;

            (at + j - 1)->sum = total & MASK_62;
            carry = (uint64_t)(products >> 64) + (total >> 62);
        }
        carry += overflow;
        at[words - 1].sum = carry & MASK_62;
        overflow = carry >> 62;
    }

    /* The sum is below 2m. Its difference from m takes the place of y; keep the one that fits. */
    uint64_t borrow = 0;

    for (size_t i = 0; i < words; i++) {
        at[i].y = at[i].sum - at[i].m - borrow;
        borrow = at[i].y >> 63;
    }

    uint64_t keep_sum = 0 - (borrow & ~overflow);

    d[0] = m[0];
    for (size_t i = 0; i < words; i++) {
        uint64_t word = at[i].y ^ ((at[i].y ^ at[i].sum) & keep_sum);

        d[2 * i + 1] = (uint32_t)word & MASK_31;
        if (2 * i + 1 < limbs) {
            d[2 * i + 2] = (uint32_t)(word >> 31) & MASK_31;
        }
    }
}

#else

void br_i31_montymul(uint32_t *d, const uint32_t *x, const uint32_t *y, const uint32_t *m,
                     uint32_t m0i)
{
    br_i31_montymul_portable(d, x, y, m, m0i);
}

#endif
