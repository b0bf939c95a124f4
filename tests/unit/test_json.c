#include <stdlib.h>
#include <un/json.h>

#include "support/unit.h"

static char transcript[16384];
static un_writer writer;

static un_cause transcribe(void *context, un_json_event *event)
{
    (void)context;
    if (event->first || event->kind == UN_JSON_KEY || event->kind == UN_JSON_END) {
        un_put_number(&writer, event->depth);
        un_put_char(&writer, "{[)ksnTFN"[event->kind]);
    }
    for (size_t i = 0; event->kind <= UN_JSON_NUMBER && i < event->size; i++) {
        un_put_char(&writer, (char)(event->text[i] ? event->text[i] : '@'));
    }
    un_put(&writer, event->kind != UN_JSON_STRING || event->last ? " " : "");
    return UN_CAUSE_NONE;
}

/* Each piece has a heap block of its own, so that ASan sees a step past it. */
static un_cause read_pieces(const char *text, size_t size, size_t first, size_t step)
{
    un_json_reader reader = { 0 };
    un_cause cause = UN_CAUSE_NONE;

    writer = (un_writer){ transcript, transcript + sizeof transcript - 1, false };
    for (size_t at = 0, count = first; !cause && at < size; at += count, count = step) {
        count = count < size - at ? count : size - at;

        char *piece = malloc(count);

        memcpy(piece, text + at, count);
        cause = un_json_read(&reader, piece, count, transcribe, NULL);
        free(piece);
    }
    *writer.at = '\0';
    return cause || un_json_complete(&reader) ? cause : UN_CAUSE_CLOSED;
}

static void check_every_split(const char *text, size_t size, un_cause want, const char *events)
{
    for (size_t split = 1; split <= size; split++) {
        const size_t steps[] = { split, size };

        for (size_t i = 0; i < UN_COUNT(steps); i++) {
            un_cause got = read_pieces(text, size, split, steps[i]);

            CHECK(got == want, "%s, split at %zu: %s", text, split, un_cause_text(got));
            CHECK(!events || strcmp(transcript, events) == 0, "%s, split at %zu: %s", text, split,
                  transcript);
        }
    }
}

TEST(documents_give_the_same_events_at_every_split)
{
    static const char *const rows[][2] = {
        { "{}", "0{ 0) " },
        { " [ ]\r\n", "0[ 0) " },
        { "\"a\"", "0sa " },
        { "127 ", "0n127 " },
        { "{\"a\":[1,-0.5e+3,true,false,null],\"b\":{\"\":\"\"}}",
          "0{ 1ka 1[ 2n1 2n-0.5e+3 2T 2F 2N 1) 1kb 1{ 2k 2s 1) 0) " },
        { "[{\"a\":1},{\"a\":{}},[[]],2]", "0[ 1{ 2ka 2n1 1) 1{ 2ka 2{ 2) 1) 1[ 2[ 2) 1) 1n2 0) " },
        { "{\"st\\u0064out\" :\t\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"}",
          "0{ 1kstdout 1s\"\\/\b\f\n\r\t 0) " },
        { "[\"\\u0000\\u00e9\\u20AC\\ud83d\\ude00\"]", "0[ 1s@\u00e9\u20ac\U0001f600 0) " },
        { "[\"\\ud83dx\\ude00\\ud83d\\ud83d\\ude00\\ud83d\\n\\ud83d\"]",
          "0[ 1s\ufffdx\ufffd\ufffd\U0001f600\ufffd\n\ufffd 0) " },
        { "[\"\xff\xc3 raw\"]", "0[ 1s\xff\xc3 raw 0) " },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        check_every_split(rows[i][0], strlen(rows[i][0]), UN_CAUSE_NONE, rows[i][1]);
    }
}

TEST(what_jsmn_lets_pass_is_refused)
{
    static const char *const rows[] = {
        "{\"a\":}", "{\"a\"}",   "{\"a\" \"b\"}", "[1 2]",  "[1,,2]",         "[1,]",  "{\"a\":1,}",
        "[tru]",    "[truex]",   "[1x2]",         "{}{}",   "[\"a\nb\"]",     "[01]",  "[1.]",
        "[-]",      "[1e]",      "[.5]",          "[+1]",   "{1:2}",          "[1}",   "{\"a\":1]",
        "]",        "[\"\\x\"]", "[\"\\u12g4\"]", "<html>", "\xef\xbb\xbf{}", "[1:2]", "{\"a\"::1}",
        "{,}",      "{} x",      "{[]}",          "{} 1 ",  "{}\"\"",
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        check_every_split(rows[i], strlen(rows[i]), UN_CAUSE_JSON, NULL);
    }
    check_every_split("[1,\0 2]", 7, UN_CAUSE_JSON, NULL);
    check_every_split("{}\0", 3, UN_CAUSE_JSON, NULL);
}

TEST(no_start_of_a_document_is_complete)
{
    static const char text[] = "{\"a\":[12,\"x\\n\",true],\"b\":{}}";

    for (size_t size = 1; size < sizeof text - 1; size++) {
        check_every_split(text, size, UN_CAUSE_CLOSED, NULL);
    }
}

TEST(limits_are_exact)
{
    char text[256] = "";

    memset(text, '[', UN_JSON_DEPTH_MAX);
    memset(text + UN_JSON_DEPTH_MAX, ']', UN_JSON_DEPTH_MAX);
    check_every_split(text, strlen(text), UN_CAUSE_NONE, NULL);
    text[UN_JSON_DEPTH_MAX] = '[';
    check_every_split(text, strlen(text), UN_CAUSE_JSON_LIMIT, NULL);

    snprintf(text, sizeof text, "[1%0*d]", UN_JSON_HELD_MAX - 1, 0);
    check_every_split(text, strlen(text), UN_CAUSE_NONE, NULL);
    snprintf(text, sizeof text, "[1%0*d]", UN_JSON_HELD_MAX, 0);
    check_every_split(text, strlen(text), UN_CAUSE_JSON_LIMIT, NULL);

    snprintf(text, sizeof text, "{\"%0*d\":1}", UN_JSON_HELD_MAX + 1, 0);
    check_every_split(text, strlen(text), UN_CAUSE_NONE, "0{ 1k 1n1 0) ");
}

TEST(more_tokens_than_a_window_holds_lose_none)
{
    char text[1300] = "[";
    char events[4000] = "0[ ";
    un_writer in = { text + 1, text + sizeof text - 1, false };
    un_writer out = { events + 3, events + sizeof events - 1, false };

    for (int i = 0; i < 150; i++) {
        un_put(&in, "7,[],\"\",");
        un_put(&out, "1n7 1[ 1) 1s ");
    }
    un_put(&in, "8]");
    un_put(&out, "1n8 0) ");
    check_every_split(text, strlen(text), UN_CAUSE_NONE, events);
}

TEST(long_strings_keep_every_byte)
{
    char text[1600] = "[\"";
    char events[1600] = "0[ 1s";
    un_writer in = { text + 2, text + sizeof text - 1, false };
    un_writer out = { events + 5, events + sizeof events - 1, false };

    for (int run = 0; run < 45; run++) {
        for (int i = 0; i < run; i++) {
            un_put_char(&in, (char)('a' + i % 26));
            un_put_char(&out, (char)('a' + i % 26));
        }
        un_put(&in, run % 3 ? "\\n" : "\\u6f22\\\"");
        un_put(&out, run % 3 ? "\n" : "\u6f22\"");
    }
    un_put(&in, "\"]");
    un_put(&out, " 0) ");
    check_every_split(text, strlen(text), UN_CAUSE_NONE, events);
}

TEST(plain_strings_of_every_length_may_end_a_piece)
{
    char text[200];
    char events[200];

    for (int size = 1; size <= 50; size++) {
        snprintf(text, sizeof text, "{\"%0*d\": [\"%0*d\",\n%d]}", size, 1, size, 2, size);
        snprintf(events, sizeof events, "0{ 1k%0*d 1[ 2s%0*d 2n%d 1) 0) ", size, 1, size, 2, size);
        check_every_split(text, strlen(text), UN_CAUSE_NONE, events);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(documents_give_the_same_events_at_every_split),
        cmocka_unit_test(what_jsmn_lets_pass_is_refused),
        cmocka_unit_test(no_start_of_a_document_is_complete),
        cmocka_unit_test(limits_are_exact),
        cmocka_unit_test(more_tokens_than_a_window_holds_lose_none),
        cmocka_unit_test(long_strings_keep_every_byte),
        cmocka_unit_test(plain_strings_of_every_length_may_end_a_piece),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
