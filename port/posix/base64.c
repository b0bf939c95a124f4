/* Base64 with AVX2, 24 bytes to 32 digits at a time. Each half of a vector has four groups. */
#include "posix/base64.h"

#if defined(__x86_64__)

#include <cpuid.h>
#include <immintrin.h>

#define WIDE __attribute__((target("avx2"), noinline))
#define BOTH_HALVES(...) _mm256_broadcastsi128_si256(_mm_setr_epi8(__VA_ARGS__))
#define EACH(byte) _mm256_set1_epi8((char)(byte))
#define EACH_GROUP(word) _mm256_set1_epi32(word)

WIDE static size_t encode(char *out, const uint8_t *in, size_t size)
{
    /* Bytes a, b, c become b, a, c, b: two 16-bit words that hold two digits each. */
    const __m256i spread = BOTH_HALVES(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10);
    /* What to add to a value: by 0 for a capital, 1 for a small letter, and 2 on from value 52. */
    const __m256i shifts = BOTH_HALVES('A', 'a' - 26, -4, -4, -4, -4, -4, -4, -4, -4, -4, -4,
                                       '+' - 62, '/' - 63, 0, 0);
    size_t taken = 0;

    for (; size - taken >= 28; taken += 24, out += 32) {
        __m256i words = _mm256_shuffle_epi8(
            _mm256_loadu2_m128i((const void *)(in + taken + 12), (const void *)(in + taken)),
            spread);
        /* The multiplications are shifts, by another count in each of the two words. */
        __m256i values =
            _mm256_mulhi_epu16(words & EACH_GROUP(0x0fc0fc00), EACH_GROUP(0x04000040)) |
            _mm256_mullo_epi16(words & EACH_GROUP(0x003f03f0), EACH_GROUP(0x01000010));
        __m256i range = _mm256_sub_epi8(_mm256_subs_epu8(values, EACH(51)),
                                        _mm256_cmpgt_epi8(values, EACH(25)));

        _mm256_storeu_si256((void *)out,
                            _mm256_add_epi8(values, _mm256_shuffle_epi8(shifts, range)));
    }
    return taken;
}

WIDE static size_t decode(char *out, const char *in, size_t size)
{
    /* A byte is a digit if its halves share a bit: 1 for the row of "+/", 2 for that of "0", 4 for
     * those of "A" and "a", and 8 for those of "P" and "p". */
    const __m256i rows = BOTH_HALVES(0, 0, 1, 2, 4, 8, 4, 8, 0, 0, 0, 0, 0, 0, 0, 0);
    const __m256i columns = BOTH_HALVES(10, 14, 14, 14, 14, 14, 14, 14, 14, 14, 12, 5, 4, 4, 4, 5);
    /* What to add, by row; "/" is given the row before its own. */
    const __m256i shifts = BOTH_HALVES(0, 63 - '/', 62 - '+', 52 - '0', -'A', -'A', 26 - 'a',
                                       26 - 'a', 0, 0, 0, 0, 0, 0, 0, 0);
    const __m256i gather = BOTH_HALVES(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
    size_t taken = 0;

    for (; size - taken >= 32; taken += 32, out += 24) {
        __m256i digits = _mm256_loadu_si256((const void *)(in + taken));
        __m256i row = _mm256_srli_epi16(digits, 4) & EACH(15);
        __m256i shared = _mm256_shuffle_epi8(rows, row) & _mm256_shuffle_epi8(columns, digits);

        if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(shared, _mm256_setzero_si256()))) {
            break;
        }
        row = _mm256_add_epi8(row, _mm256_cmpeq_epi8(digits, EACH('/')));

        __m256i values = _mm256_add_epi8(digits, _mm256_shuffle_epi8(shifts, row));
        __m256i groups = _mm256_madd_epi16(_mm256_maddubs_epi16(values, EACH_GROUP(0x01400140)),
                                           EACH_GROUP(0x00011000));
        __m256i bytes = _mm256_shuffle_epi8(groups, gather);

        _mm_storeu_si128((void *)out, _mm256_castsi256_si128(bytes));
        _mm_storeu_si128((void *)(out + 12), _mm256_extracti128_si256(bytes, 1));
    }
    return taken;
}

/* The system must also save the wide registers. */
__attribute__((target("xsave"), noinline)) const un_base64_unit *un_cpu_base64(void)
{
    static const un_base64_unit unit = { encode, decode };
    unsigned features[4];

    if (!__get_cpuid(1, &features[0], &features[1], &features[2], &features[3]) ||
        !(features[2] & bit_OSXSAVE) || (_xgetbv(0) & 6) != 6 ||
        !__get_cpuid_count(7, 0, &features[0], &features[1], &features[2], &features[3])) {
        return NULL;
    }
    return features[1] & bit_AVX2 ? &unit : NULL;
}

#else

const un_base64_unit *un_cpu_base64(void)
{
    return NULL;
}

#endif
