#ifndef UN_BEARSSL_MONTMUL_H
#define UN_BEARSSL_MONTMUL_H

#include <stdint.h>

/* d = x * y / 2^(31 * limbs) mod m, for x and y below the odd m, with m0i = -1/m mod 2^31. A number
 * is a word that encodes its length, then limbs of 31 bits, lowest first. d overlaps no other. */
typedef void un_montymul(uint32_t *d, const uint32_t *x, const uint32_t *y, const uint32_t *m,
                         uint32_t m0i);

un_montymul br_i31_montymul;
un_montymul br_i31_montymul_portable; /* BearSSL's own */

#endif
