/* cmocka, and what the tests of tables share. */
#ifndef UN_TESTS_UNIT_H
#define UN_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "codec/ascii.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* A failure names its row. */
#define CHECK(condition, ...)      \
    do {                           \
        if (!(condition)) {        \
            fail_msg(__VA_ARGS__); \
        }                          \
    } while (0)

#define ASSERT_HAS(text, part) CHECK(strstr(text, part), "no \"%s\" in \"%s\"", part, text)

#endif
