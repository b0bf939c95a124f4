#include <un/language.h>
#include <un/text.h>

#include "codec/base64.h"
#include "codec/date.h"
#include "support/unit.h"

static bool decode(const char *text, size_t step, char *out, size_t *total)
{
    un_base64_decoder decoder = { 0 };

    *total = 0;
    for (size_t at = 0, left = strlen(text); left;) {
        size_t count = step < left ? step : left;
        size_t size = count;

        memcpy(out + *total, text + at, count);
        if (!un_base64_decode(&decoder, out + *total, &size)) {
            return false;
        }
        *total += size;
        at += count;
        left -= count;
    }
    return un_base64_complete(&decoder);
}

TEST(base64_matches_the_standard)
{
    static const char *const rows[][2] = {
        { "", "" },
        { "f", "Zg==" },
        { "fo", "Zm8=" },
        { "foo", "Zm9v" },
        { "\xfb\xff\xfe", "+//+" },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        char text[16] = "";

        un_base64_encode(text, rows[i][0], strlen(rows[i][0]));
        assert_string_equal(text, rows[i][1]);
    }
}

TEST(base64_round_trips_at_every_size_and_split)
{
    uint8_t bytes[260];

    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)(i * 167 + 13);
    }
    for (size_t size = 0; size <= sizeof bytes; size++) {
        char text[400] = "";
        size_t length = un_base64_encode(text, bytes, size);

        for (size_t step = 1; step <= length; step++) {
            char out[400];
            size_t total = 0;

            CHECK(decode(text, step, out, &total) && total == size && memcmp(out, bytes, size) == 0,
                  "%zu bytes in steps of %zu", size, step);
        }
    }
}

TEST(base64_takes_line_breaks_and_no_other_stray_byte)
{
    char out[200];
    size_t total = 0;

    assert_true(decode("Zm\r\n9v Zg", 3, out, &total));
    assert_memory_equal(out, "foof", 4);
    assert_false(decode("Zm9vZ", 9, out, &total));
    assert_false(decode("Zm9vZ=", 9, out, &total));
    for (size_t place = 0; place < 128; place++) {
        for (const char *bad = "-_.:@[`{\x80\xff"; *bad; bad++) {
            char text[129] = "";

            memset(text, 'A', 128);
            text[place] = *bad;
            CHECK(!decode(text, 128, out, &total), "%#x at %zu", *bad, place);
        }
    }
}

TEST(utf8_is_checked_to_the_letter)
{
    static const struct {
        const char *text;
        int length;
    } rows[] = {
        { "a", 1 },
        { "\xc2\x80", 2 },
        { "\xe0\xa0\x80", 3 },
        { "\xed\x9f\xbf", 3 },
        { "\xf0\x90\x80\x80", 4 },
        { "\xf4\x8f\xbf\xbf", 4 },
        { "\x80", 0 },
        { "\xc1\xbf", 0 },
        { "\xe0\x9f\xbf", 0 },
        { "\xed\xa0\x80", 0 },
        { "\xf0\x8f\xbf\xbf", 0 },
        { "\xf4\x90\x80\x80", 0 },
        { "\xf5\x80\x80\x80", 0 },
        { "\xe2\x82x", 0 },
        { "\xe2\x82", -1 },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        CHECK(un_utf8_length(rows[i].text, strlen(rows[i].text)) == rows[i].length, "row %zu", i);
    }
}

TEST(escaping_gives_the_same_in_any_room_and_stops_at_bad_bytes)
{
    static const char text[] =
        "plain text that is longer than a word\"\\\n\t\r\0\x1f\x7f\u00e9\U0001f600\xff!";

    for (size_t room = UN_JSON_ESCAPE_MAX; room < 100; room++) {
        char out[256];
        const char *at = text;
        size_t size = 0;

        for (size_t got = 1; got; size += got) {
            got = un_json_escape(out + size, room, &at, text + sizeof text - 1);
            assert_true(got <= room);
        }
        out[size] = '\0';
        assert_string_equal(out, "plain text that is longer than a "
                                 "word\\\"\\\\\\n\\t\\r\\u0000\\u001f\x7f\u00e9\U0001f600");
        assert_string_equal(at, "\xff!");
    }
}

TEST(dates_become_unix_time)
{
    assert_int_equal(un_parse_http_date("Sun, 06 Nov 1994 08:49:37 GMT"), 784111777);
    assert_int_equal(un_parse_http_date("Tue, 29 Feb 2028 00:00:00 GMT"), 1835395200);
    assert_int_equal(un_parse_http_date("Sun, 06 Xyz 1994 08:49:37 GMT"), 0);
    assert_int_equal(un_parse_http_date("Sun, 06 Nov"), 0);
    assert_int_equal(un_parse_iso_date("2023-11-14T22:13:20Z"), 1700000000);
    assert_int_equal(un_parse_iso_date("2023-11-14 22:13:20.123456"), 1700000000);
    assert_int_equal(un_parse_iso_date("2023-11-15T03:43:20.5+05:30"), 1700000000);
    assert_int_equal(un_parse_iso_date("2023-11-14T17:13:20-0500"), 1700000000);
    assert_int_equal(un_parse_iso_date("2100-03-01T00:00:00Z"), 4107542400);
    assert_int_equal(un_parse_iso_date("1969-12-31T00:00:00Z"), 0);
    assert_int_equal(un_parse_iso_date("yesterday"), 0);
}

TEST(languages_are_told_by_name_and_then_by_first_line)
{
    static const char *const rows[][3] = {
        { "a.py", "#!/bin/sh\n", "python" },
        { "dir.rs/A.PY", "", "python" },
        { "a.R", "", "r" },
        { "a.tar.cxx", "", "cpp" },
        { "a.4th", "", "forth" },
        { "a.C", "", "" },
        { "py", "", "" },
        { "dir.py/a", "", "" },
        { "a.", "", "" },
        { "a.txt", "x\n#!/bin/sh\n", "" },
        { "a", "#!/bin/sh", "bash" },
        { "a", "#! /usr/bin/env python3\r\n", "python" },
        { "a", "\xef\xbb\xbf#!/usr/bin/python3.11 -u\n", "python" },
        { "a", "#!/usr/bin/perl6\n", "raku" },
        { "a", "#!/usr/bin/env -S A=b node --x\n", "javascript" },
        { "a", "#!/usr/bin/Rscript\n", "r" },
        { "a", "#!/usr/bin/env\npython\n", "" },
        { "a", "#!/bin/shell\n", "" },
        { "a", "#!", "" },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        const char *got = un_detect_language(rows[i][0], rows[i][1], strlen(rows[i][1]));

        CHECK(strcmp(got ? got : "", rows[i][2]) == 0, "row %zu gave %s", i, got ? got : "none");
    }
}

TEST(a_buffer_reports_what_it_dropped)
{
    char storage[4];
    un_buffer buffer;
    un_sink sink = un_buffer_sink(&buffer, storage, sizeof storage);

    assert_true(sink.write(sink.context, "abc", 3));
    assert_false(buffer.truncated);
    assert_true(sink.write(sink.context, "de", 2));
    assert_string_equal(storage, "abc");
    assert_true(buffer.truncated && buffer.size == 3 && buffer.total == 5);
}

TEST(every_error_has_its_own_words)
{
#define CHECK_CAUSE(name, kind, words)               \
    assert_string_equal(un_cause_text(name), words); \
    assert_int_equal(un_cause_kind(name), kind);
#define CHECK_KIND(name, words) assert_string_equal(un_err_text(name), words);
    UN_CAUSES(CHECK_CAUSE)
    UN_ERRORS(CHECK_KIND)
    assert_string_equal(un_cause_text((un_cause)200), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base64_matches_the_standard),
        cmocka_unit_test(base64_round_trips_at_every_size_and_split),
        cmocka_unit_test(base64_takes_line_breaks_and_no_other_stray_byte),
        cmocka_unit_test(utf8_is_checked_to_the_letter),
        cmocka_unit_test(escaping_gives_the_same_in_any_room_and_stops_at_bad_bytes),
        cmocka_unit_test(dates_become_unix_time),
        cmocka_unit_test(languages_are_told_by_name_and_then_by_first_line),
        cmocka_unit_test(a_buffer_reports_what_it_dropped),
        cmocka_unit_test(every_error_has_its_own_words),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
