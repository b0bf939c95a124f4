#include <sys/mman.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/sandbox/agent_stream.h"
#include "support/unit.h"

/* Gives the failure, or "". */
static const char *play(const char *events, size_t piece, char *printed, size_t capacity)
{
    int saved = dup(STDOUT_FILENO);
    int capture = memfd_create("stdout", 0);

    dup2(capture, STDOUT_FILENO);

    un_sink sink = agent_stream_begin();

    for (size_t left = strlen(events), size = 0; left; left -= size, events += size) {
        size = piece < left ? piece : left;
        sink.write(sink.context, events, size);
    }

    const char *failure = agent_stream_end();

    cli_flush();
    dup2(saved, STDOUT_FILENO);
    memset(printed, 0, capacity);
    assert_true(pread(capture, printed, capacity - 1, 0) >= 0);
    close(saved);
    close(capture);
    return failure ? failure : "";
}

#define DELTA(text, parent)                                                                       \
    "{\"type\":\"stream_event\",\"event\":{\"type\":\"content_block_delta\",\"delta\":{\"type\":" \
    "\"text_delta\","                                                                             \
    "\"text\":\"" text "\"}},\"parent_tool_use_id\":" parent "}\n"
#define MESSAGE(blocks) \
    "{\"message\":{\"type\":\"message\",\"content\":[" blocks "]},\"type\":\"assistant\"}\n"
#define SAID(text) "{\"type\":\"text\",\"text\":\"" text "\"}"
#define USED(name) \
    "{\"type\":\"tool_use\",\"input\":{\"name\":\"no\",\"text\":\"no\"},\"name\":\"" name "\"}"
#define SUCCESS \
    "{\"type\":\"result\",\"subtype\":\"success\",\"is_error\":false,\"result\":\"no\"}\n"

TEST(both_formats_read_the_same_in_pieces_of_any_size)
{
    static const struct {
        const char *events, *printed, *failure;
    } rows[] = {
        { "data: {\"type\":\"start\"}\r\n\r\n: ping\ndata: "
          "{\"delta\":\"h\\u00e9\",\"type\":\"text-delta\"}\n\n"
          "data: {\"type\":\"reasoning-delta\",\"delta\":\"no\"}\n"
          "data: {\"type\":\"tool-input-start\",\"toolName\":\"no\"}\n"
          "data: "
          "{\"type\":\"tool-input-available\",\"toolName\":\"b\\u001b\",\"input\":{\"type\":"
          "\"error\"}}\n"
          "data: {\"type\":\"finish-step\"}\ndata: {\"type\":\"finish\"}\ndata: [DONE]",
          "h\u00e9\n[tool] b\\x1b\n", "" },
        { "a banner {\n" MESSAGE(SAID("one") "," USED("Read") "," USED(
              "Bash")) "{\"type\":\"user\",\"message\":{\"content\":"
                       "[" SAID("no") "]}}\n" MESSAGE(SAID("two")) SUCCESS,
          "one\n[tool] Read\n[tool] Bash\ntwo\n", "" },
        { DELTA("o", "null") DELTA("no", "\"t1\"") DELTA("ne", "null") MESSAGE(SAID("one"))
              MESSAGE(USED("Write")) MESSAGE(SAID("unstreamed")) SUCCESS,
          "one\n[tool] Write\nunstreamed\n", "" },
        { "{\"type\":\"finish\"}", "", "" },
        { "{\"type\":\"finish-step\"}\n", "", "ended before" },
        { "{\"type\":\"error\",\"errorText\":\"why\"}\n{\"type\":\"finish\"}\n", "",
          "failed: why" },
        { "{\"type\":\"abort\"}\n", "", "failed: abort" },
        { "{\"type\":\"finish\",\"finishReason\":\"error\"}\n", "", "failed: error" },
        { "{\"type\":\"result\",\"subtype\":\"success\",\"is_error\":true,\"result\":\"bad "
          "key\"}\n",
          "", "bad key" },
        { "{\"type\":\"result\",\"subtype\":\"error_max_turns\",\"errors\":[]}\n", "",
          "error_max_turns" },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        for (size_t piece = 1; piece <= strlen(rows[i].events); piece++) {
            char printed[256];
            const char *failure = play(rows[i].events, piece, printed, sizeof printed);

            assert_string_equal(printed, rows[i].printed);
            assert_true(!*failure == !*rows[i].failure);
            ASSERT_HAS(failure, rows[i].failure);
        }
    }
}

TEST(a_long_text_is_whole_and_a_cut_finish_is_none)
{
    static char events[100100];
    static char printed[100100];

    snprintf(events, sizeof events,
             "{\"delta\":\"%0*d\",\"type\":\"text-delta\"}\n{\"type\":\"finish\"", 100000, 7);
    assert_string_not_equal(play(events, 999, printed, sizeof printed), "");
    assert_int_equal(strspn(printed, "0"), 99999);
    assert_string_equal(printed + 99999, "7\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_formats_read_the_same_in_pieces_of_any_size),
        cmocka_unit_test(a_long_text_is_whole_and_a_cut_finish_is_none),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
