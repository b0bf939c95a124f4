/* The CPU's base64, against the portable code. */
#include <stdlib.h>
#include <un/text.h>

#include "codec/base64.h"
#include "posix/base64.h"
#include "support/chance.h"
#include "support/unit.h"

static const un_base64_unit *unit_or_skip(void)
{
    const un_base64_unit *unit = un_cpu_base64();

    if (!unit) {
        skip();
    }
    return unit;
}

TEST(any_size_round_trips_within_its_bounds)
{
    const un_base64_unit *unit = unit_or_skip();

    for (size_t size = 1; size < 700; size++) {
        uint8_t *bytes = malloc(size);
        char *text = malloc((size + 2) / 3 * 4);
        char expected[1000];

        for (size_t i = 0; i < size; i++) {
            bytes[i] = (uint8_t)chance_below(256);
        }

        size_t length = un_base64_encode_on(unit, text, bytes, size);
        un_base64_decoder decoder = { .unit = unit };

        assert_int_equal(length, un_base64_encode(expected, bytes, size));
        assert_memory_equal(text, expected, length);
        assert_true(un_base64_decode(&decoder, text, &length));
        assert_int_equal(length, size);
        assert_memory_equal(text, bytes, size);
        free(text);
        free(bytes);
    }
}

TEST(every_byte_in_every_place_is_judged_alike)
{
    const un_base64_unit *unit = unit_or_skip();

    for (unsigned trial = 0; trial < 256 * 100; trial++) {
        un_base64_decoder decoders[2] = { { .unit = unit }, { .unit = NULL } };
        char texts[2][100];
        size_t sizes[2] = { 100, 100 };

        memset(texts, 'z', sizeof texts);
        texts[0][trial / 256] = texts[1][trial / 256] = (char)trial;

        bool valid = un_base64_decode(&decoders[0], texts[0], &sizes[0]);

        assert_int_equal(valid, un_base64_decode(&decoders[1], texts[1], &sizes[1]));
        assert_int_equal(sizes[0], sizes[1]);
        assert_memory_equal(texts[0], texts[1], valid ? sizes[0] : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_size_round_trips_within_its_bounds),
        cmocka_unit_test(every_byte_in_every_place_is_judged_alike),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
