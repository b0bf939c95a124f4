#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "bearssl/montmul.h"
#include "support/chance.h"

#define LIMB_MAX 0x7fffffffU

/* Mostly the values at which carries go wrong. */
static uint32_t limb(unsigned style)
{
    static const uint32_t edges[] = { LIMB_MAX, LIMB_MAX, 0, 1, LIMB_MAX - 1, 1U << 30 };

    return style == 0 ? chance_below(LIMB_MAX) : edges[chance_below(style)];
}

static uint32_t negated_inverse(uint32_t odd)
{
    uint32_t inverse = odd;

    for (int i = 0; i < 4; i++) {
        inverse *= 2 - odd * inverse;
    }
    return (0 - inverse) & LIMB_MAX;
}

static void fill_below(uint32_t *number, const uint32_t *m, size_t limbs)
{
    unsigned style = chance_below(8);

    memcpy(number, m, (limbs + 1) * sizeof *m);
    if (style == 7) {
        number[1]--;
        return;
    }
    for (size_t i = 1; i < limbs; i++) {
        number[i] = limb(style);
    }
    number[limbs] = chance_below(2) ? m[limbs] - 1 : chance_below(m[limbs]);
}

/* In blocks of their exact size, so that ASan sees any limb past the end. */
static void compare_at(uint32_t bits, int rounds)
{
    size_t limbs = (bits + 30) / 31;
    size_t size = (limbs + 1) * sizeof(uint32_t);
    uint32_t top_bit = 1U << (bits - 1) % 31;
    uint32_t *numbers[] = { malloc(size), malloc(size), malloc(size), malloc(size), malloc(size) };
    uint32_t *m = numbers[0];

    for (int round = 0; round < rounds; round++) {
        unsigned style = chance_below(7);

        m[0] = bits / 31 << 5 | bits % 31;
        for (size_t i = 1; i <= limbs; i++) {
            m[i] = limb(style) | (i == 1);
        }
        m[limbs] = (m[limbs] & (top_bit - 1)) | top_bit;
        fill_below(numbers[1], m, limbs);
        fill_below(numbers[2], m, limbs);
        br_i31_montymul(numbers[3], numbers[1], numbers[2], m, negated_inverse(m[1]));
        br_i31_montymul_portable(numbers[4], numbers[1], numbers[2], m, negated_inverse(m[1]));
        assert_memory_equal(numbers[3], numbers[4], size);
    }
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        free(numbers[i]);
    }
}

static void it_agrees_with_bearssls_at_every_size(void **state)
{
    (void)state;
    for (uint32_t bits = 2; bits <= 4096; bits++) {
        compare_at(bits, bits < 256 ? 200 : 6);
    }
}

static void it_agrees_with_bearssls_at_the_sizes_of_the_curves(void **state)
{
    (void)state;
    compare_at(255, 50000);
    compare_at(256, 50000);
    compare_at(384, 50000);
    compare_at(521, 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_bearssls_at_every_size),
        cmocka_unit_test(it_agrees_with_bearssls_at_the_sizes_of_the_curves),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
