/* Long input takes the vector code. One character at a time never does, and is the reference. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <un/text.h>

#include "codec/ascii.h"
#include "codec/base64.h"
#include "codec/unescape.h"
#include "support/chance.h"

#define ROUNDS 3000
#define TEXT_MAX 6000
#define REFUSED SIZE_MAX

static char text[TEXT_MAX + 32];
static char fast[6 * sizeof text];
static char slow[sizeof fast];

/* Plain letters, with the phrases mixed in densely or hardly at all, and sometimes any one byte. */
static size_t make_text(const char *const *phrases, uint32_t count)
{
    uint32_t size = 1 + chance_below(chance_below(4) ? 400 : TEXT_MAX);
    uint32_t rarity = 1U << chance_below(9);
    un_writer writer = { text, text + sizeof text, false };

    while (writer.at < text + size) {
        if (chance_below(rarity) == 0) {
            un_put(&writer, phrases[chance_below(count)]);
        } else {
            un_put_char(&writer, (char)((chance_below(2) ? 'a' : 'A') + chance_below(26)));
        }
    }
    if (chance_below(2)) {
        text[chance_below(size)] = (char)chance_below(256);
    }
    return size;
}

/* In a block of its exact size, so that ASan sees any byte past it. */
static char *copy_of(size_t at, size_t size)
{
    return memcpy(malloc(size), text + at, size);
}

static void assert_same(size_t fast_size, size_t slow_size)
{
    assert_int_equal(fast_size, slow_size);
    assert_memory_equal(fast, slow, fast_size == REFUSED ? 0 : fast_size);
}

static size_t unescape(char *out, size_t size, size_t step)
{
    un_unescaper unescaper = { 0 };
    un_string_piece piece = { 0 };
    size_t written = 0;

    for (size_t at = 0; at < size && !piece.last && written != REFUSED; at += step) {
        size_t length = size - at < step ? size - at : step;
        char *block = copy_of(at, length);

        for (char *in = block; in && in < block + length && !piece.last;) {
            in = un_unescape(&unescaper, in, block + length, &piece);
            if (in) {
                memcpy(out + written, piece.text, piece.size);
            }
            written = in ? written + piece.size : REFUSED;
        }
        free(block);
    }
    return written;
}

static void unescaping_agrees(void **state)
{
    (void)state;
    static const char *const phrases[] = {
        "\\n",          "\\\\",           "\\\"",      "\\/",
        "\\b\\f\\r\\t", "\\u0000",        "\\u007f",   "\\u0080",
        "\\u07Ff",      "\\u0800",        "\\uD7ff",   "\\ue000",
        "\\uffff",      "\\ud83d\\ude00", "\\ud800",   "\\udfff",
        "\\\\u0041",    "\xe6\x97\xa5",   "\x7f\xff ", "\\n\\t\\\\\\u0041\\u6f22\\u6f22\\u00e9",
    };

    for (int round = 0; round < ROUNDS; round++) {
        size_t size = make_text(phrases, UN_COUNT(phrases));

        assert_same(unescape(fast, size, round % 2 ? size : 130 + chance_below(300)),
                    unescape(slow, size, 1));
    }
}

static size_t escape(char *out, size_t size, size_t room)
{
    char *block = copy_of(0, size);
    char *space = malloc(room);
    const char *in = block;
    size_t written = 0;

    for (size_t got = 1; got > 0; written += got) {
        got = un_json_escape(space, room, &in, block + size);
        memcpy(out + written, space, got);
    }
    free(space);
    free(block);
    return written;
}

static void escaping_agrees(void **state)
{
    (void)state;
    static const char *const phrases[] = { "\n",
                                           "\"",
                                           "\\",
                                           "\x01",
                                           "\x1f",
                                           " \x7f",
                                           "\xc3\xa9",
                                           "\xf0\x9f\x98\x80",
                                           "\xe6\x97\xa5\xe0\xa0\x80\xed\x9f\xbf" };

    for (int round = 0; round < ROUNDS; round++) {
        size_t size = make_text(phrases, UN_COUNT(phrases));

        assert_same(escape(fast, size, 16 + chance_below(200)),
                    escape(slow, size, UN_JSON_ESCAPE_MAX));
    }
}

/* Every first and second byte, whole or cut short, at the start, middle and end of a vector. */
static void utf8_checking_agrees(void **state)
{
    (void)state;
    for (unsigned pair = 0x8000; pair <= 0xffff; pair++) {
        for (size_t start = 0; start < 17; start += start == 1 ? 11 : 1) {
            for (size_t tails = 0; tails <= 3; tails++) {
                size_t valid = 0;

                memset(text, 'a', 40);
                text[start] = (char)(pair >> 8);
                text[start + 1] = (char)pair;
                memset(text + start + 2, 0x80, tails);
                while (valid < 40 && un_utf8_length(text + valid, 40 - valid) > 0) {
                    valid += (size_t)un_utf8_length(text + valid, 40 - valid);
                }
                assert_int_equal(un_utf8_size(text, 40), valid);
            }
        }
    }
}

static size_t decode(char *out, size_t size, size_t step)
{
    un_base64_decoder decoder = { 0 };
    size_t written = 0;

    for (size_t at = 0; at < size && written != REFUSED; at += step) {
        size_t length = size - at < step ? size - at : step;
        char *block = copy_of(at, length);
        bool valid = un_base64_decode(&decoder, block, &length);

        memcpy(out + written, block, length);
        written = valid ? written + length : REFUSED;
        free(block);
    }
    return written;
}

static void base64_decoding_agrees(void **state)
{
    (void)state;
    static const char *const phrases[] = { "0123456789", "+", "/", "+/", "\n", "\r\n", "09" };

    for (int round = 0; round < ROUNDS; round++) {
        size_t size = make_text(phrases, UN_COUNT(phrases));

        assert_same(decode(fast, size, 17 + chance_below(400)), decode(slow, size, 1));
    }
}

static void base64_encoding_agrees(void **state)
{
    (void)state;
    for (size_t size = 1; size < 600; size++) {
        size_t written = 0;

        for (size_t i = 0; i < size; i++) {
            text[i] = (char)chance_below(256);
        }
        for (size_t at = 0; at < size; at += 3) {
            written += un_base64_encode(slow + written, text + at, size - at < 3 ? size - at : 3);
        }

        char *block = copy_of(0, size);

        assert_same(un_base64_encode(fast, block, size), written);
        free(block);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unescaping_agrees),      cmocka_unit_test(escaping_agrees),
        cmocka_unit_test(utf8_checking_agrees),   cmocka_unit_test(base64_decoding_agrees),
        cmocka_unit_test(base64_encoding_agrees),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
