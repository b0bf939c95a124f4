/* The platform's logs, fetched and followed. */
#include "support/sim.h"
#include "support/unit.h"

#define STREAM "HTTP/1.1 200 OK\r\n\r\n"
#define FORBIDDEN sim_reply(403, "", "")

static un_log_lines lines;
static un_buffer seen;

static bool end_line(void *context)
{
    char note[100];

    snprintf(note, sizeof note, "<%s%s>", lines.source, lines.cut ? "!" : "");
    return lines.text.write(context, note, strlen(note));
}

static un_log_lines *fresh_lines(void)
{
    static char storage[4096];

    lines =
        (un_log_lines){ .text = un_buffer_sink(&seen, storage, sizeof storage), .done = end_line };
    return &lines;
}

TEST(fetched_lines_are_strings_or_objects)
{
    const un_log_query query = { "pool/n1", "5m", "a b&\u00e9", "err", 7 };

    for (size_t piece = 1; piece < 150; piece++) {
        SIM(SIM_OK("{\"lines\":[\"one\",\"\",{\"line\":\"t\\u0077o\",\"source\":\"api\"},null],"
                   "\"count\":3}"));
        sim.piece = piece;
        assert_int_equal(sim_wait(un_logs_fetch(&sim.client, &query, fresh_lines())), UN_OK);
        assert_string_equal(seen.data, "one<><>two<api>");
    }
    ASSERT_HAS(sim.requests[0].text,
               "GET /logs/pool/n1?lines=7&since=5m&grep=a%20b%26%c3%a9&level=err HTTP/1.1\r\nHost: "
               "portal.test\r");
    assert_int_equal(un_logs_fetch(&sim.client, &(un_log_query){ "pool/../x" }, &lines),
                     UN_ERR_ARGUMENT);
}

TEST(events_read_the_same_in_pieces_of_any_size)
{
    static const char wire[] =
        STREAM ": comment\n\ndata: :keepalive\n\nevent: log\r\n"
               "data: {\"line\":\"a\\nb\",\"source\":\"api\"}\r\n\r\n"
               "data:plain\n\ndata: :keepalive and more\n\ndata: {not json\n\n"
               "data: {\"other\":1}\n\ndata:\n\ndata: {\"line\":\"ha" SIM_HANG_UP;
    const un_log_query query = { 0 };

    for (size_t piece = 1; piece < sizeof wire; piece++) {
        SIM(wire, FORBIDDEN);
        sim.piece = piece;
        assert_int_equal(sim_wait(un_logs_follow(&sim.client, &query, fresh_lines())), UN_ERR_API);
        assert_string_equal(seen.data,
                            "a\nb<api>plain<>:keepalive and more<>{not json<>{\"other\":1}<>ha<!>");
    }
}

TEST(following_reconnects_from_just_before_the_last_line)
{
    static const char one_line[] = STREAM "data: a\n\n" SIM_HANG_UP;
    const un_log_query query = { .since = "1h" };

    SIM(one_line, sim_reply(502, "", ""), STREAM, FORBIDDEN);
    assert_int_equal(sim_wait(un_logs_follow(&sim.client, &query, fresh_lines())), UN_ERR_API);
    ASSERT_HAS(sim.requests[0].text, "GET /logs/all/stream?since=1h ");
    ASSERT_HAS(sim.requests[1].text, "?since=10s ");
    assert_in_range(sim.requests[1].at_ms, 1750, 2000);
    assert_in_range(sim.requests[2].at_ms - sim.requests[1].at_ms, 3500, 4000);
    assert_in_range(sim.requests[3].at_ms - sim.requests[2].at_ms, 121750, 122000);
    ASSERT_HAS(sim.requests[3].text, "?since=13");

    SIM(STREAM);
    sim.connect_result = -UN_CAUSE_DNS;
    assert_int_equal(sim_wait(un_logs_follow(&sim.client, &query, fresh_lines())), UN_ERR_NETWORK);
}

TEST(a_stream_may_fall_as_silent_after_a_burst_as_after_a_keepalive)
{
    static char wire[2000];
    const un_log_query query = { 0 };

    snprintf(wire, sizeof wire, STREAM "data: %01500d\n\n", 0);
    SIM(wire, FORBIDDEN);
    assert_int_equal(sim_wait(un_logs_follow(&sim.client, &query, fresh_lines())), UN_ERR_API);
    assert_in_range(sim.requests[1].at_ms, 121750, 122000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fetched_lines_are_strings_or_objects),
        cmocka_unit_test(events_read_the_same_in_pieces_of_any_size),
        cmocka_unit_test(following_reconnects_from_just_before_the_last_line),
        cmocka_unit_test(a_stream_may_fall_as_silent_after_a_burst_as_after_a_keepalive),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
