/* SHA-256 with x86's SHA extensions, on BearSSL's context. Every request body is hashed whole. */
#include "posix/sha256.h"

#if defined(__x86_64__)

#include <cpuid.h>
#include <immintrin.h>
#include <string.h>

#define BLOCK 64

/* FIPS 180-4, section 4.2.2. */
static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

/* The instructions keep the eight state words as (a, b, e, f) and (c, d, g, h), highest first. */
__attribute__((target("sha,sse4.1"), noinline)) static void
hash_blocks(uint32_t state[8], const uint8_t *data, size_t count)
{
    const __m128i big_endian = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
    __m128i *halves = (__m128i *)state;
    __m128i abcd = _mm_shuffle_epi32(_mm_loadu_si128(&halves[0]), 0x1b);
    __m128i efgh = _mm_shuffle_epi32(_mm_loadu_si128(&halves[1]), 0x1b);
    __m128i abef = _mm_unpackhi_epi64(efgh, abcd);
    __m128i cdgh = _mm_unpacklo_epi64(efgh, abcd);

    for (; count > 0; count--, data += BLOCK) {
        const __m128i abef_before = abef;
        const __m128i cdgh_before = cdgh;
        __m128i words[4]; /* the last 16 of the message schedule */

#pragma GCC unroll 16
        for (unsigned i = 0; i < 16; i++) {
            __m128i next;

            if (i < 4) {
                next = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)data + i), big_endian);
            } else {
                __m128i latest = words[(i + 3) % 4];

                next = _mm_sha256msg1_epu32(words[i % 4], words[(i + 1) % 4]);
                next = _mm_add_epi32(next, _mm_alignr_epi8(latest, words[(i + 2) % 4], 4));
                next = _mm_sha256msg2_epu32(next, latest);
            }
            words[i % 4] = next;
            next = _mm_add_epi32(next, _mm_loadu_si128((const __m128i *)round_constants + i));
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, next);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(next, next));
        }
        abef = _mm_add_epi32(abef, abef_before);
        cdgh = _mm_add_epi32(cdgh, cdgh_before);
    }
    _mm_storeu_si128(&halves[0], _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b));
    _mm_storeu_si128(&halves[1], _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b));
}

static const br_hash_class sha256_class;

static void init(const br_hash_class **context)
{
    br_sha256_vtable.init(context);
    *context = &sha256_class;
}

static void update(const br_hash_class **context, const void *data, size_t size)
{
    br_sha256_context *hash = (br_sha256_context *)context;
    const uint8_t *bytes = data;
    size_t held = hash->count % BLOCK;

    hash->count += size;
    if (held > 0 && held + size >= BLOCK) {
        memcpy(hash->buf + held, bytes, BLOCK - held);
        hash_blocks(hash->val, hash->buf, 1);
        bytes += BLOCK - held;
        size -= BLOCK - held;
        held = 0;
    }
    if (size >= BLOCK) {
        hash_blocks(hash->val, bytes, size / BLOCK);
    }
    if (size % BLOCK > 0) {
        memcpy(hash->buf + held, bytes + size / BLOCK * BLOCK, size % BLOCK);
    }
}

/* The last block and the saved state are BearSSL's to handle: the contexts are the same. */
static void out(const br_hash_class *const *context, void *digest)
{
    br_sha256_vtable.out(context, digest);
}

static uint64_t state(const br_hash_class *const *context, void *saved)
{
    return br_sha256_vtable.state(context, saved);
}

static void set_state(const br_hash_class **context, const void *saved, uint64_t count)
{
    br_sha256_vtable.set_state(context, saved, count);
}

static const br_hash_class sha256_class = {
    sizeof(br_sha256_context),
    BR_HASHDESC_ID(br_sha256_ID) | BR_HASHDESC_OUT(32) | BR_HASHDESC_STATE(32) |
        BR_HASHDESC_LBLEN(6) | BR_HASHDESC_MD_PADDING | BR_HASHDESC_MD_PADDING_BE,
    init,
    update,
    out,
    state,
    set_state,
};

/* Every CPU with the SHA extensions has SSE4.1. */
const br_hash_class *un_cpu_sha256(void)
{
    unsigned features[4];

    if (!__get_cpuid_count(7, 0, &features[0], &features[1], &features[2], &features[3])) {
        return NULL;
    }
    return features[1] & bit_SHA ? &sha256_class : NULL;
}

#else

const br_hash_class *un_cpu_sha256(void)
{
    return NULL;
}

#endif
