/* HTTP replies, through a whole client. */
#include "support/sim_job.h"
#include "support/unit.h"

#define HEAD "HTTP/1.1 200 OK\r\n"
#define CHUNKED HEAD "Transfer-Encoding: chunked\r\n\r\n"
#define BODY "{\"exit_code\":7}"
#define ZEROS "0000000000000000000000000000000000000000000000000000000000000000000000000"

TEST(replies_read_the_same_in_pieces_of_any_size)
{
    static const struct {
        const char *name, *wire;
        un_cause want;
        bool kept;
    } rows[] = {
        { "length", HEAD "Content-Length: 15\r\n\r\n" BODY, UN_CAUSE_NONE, true },
        { "odd case and spaces", "HTTP/1.1 201\ncontent-LENGTH:\t15 \n\n" BODY, UN_CAUSE_NONE,
          true },
        { "long header", HEAD "X: " ZEROS ZEROS "\r\nContent-Length: 15\r\n\r\n" BODY,
          UN_CAUSE_NONE, true },
        { "chunks", CHUNKED "1;x=y\r\n{\r\nE\r\n\"exit_code\":7}\r\n0\r\nA: b\r\n\r\n",
          UN_CAUSE_NONE, true },
        { "interim",
          "HTTP/1.1 100 Go\r\nContent-Length: 3\r\n\r\n" HEAD "Content-Length: 15\r\n\r\n" BODY,
          UN_CAUSE_NONE, true },
        { "close asked", HEAD "Connection: Close\r\nContent-Length: 15\r\n\r\n" BODY, UN_CAUSE_NONE,
          false },
        { "old version", "HTTP/1.0 200 OK\r\nContent-Length: 15\r\n\r\n" BODY, UN_CAUSE_NONE,
          false },
        { "bytes after", HEAD "Content-Length: 15\r\n\r\n" BODY "HTTP", UN_CAUSE_NONE, false },
        { "until close", HEAD "\r\n" BODY SIM_HANG_UP, UN_CAUSE_NONE, false },
        { "until close, cut", HEAD "\r\n{\"exit_code\":7" SIM_HANG_UP, UN_CAUSE_CLOSED, false },
        { "length, cut", HEAD "Content-Length: 16\r\n\r\n" BODY SIM_HANG_UP, UN_CAUSE_CLOSED,
          false },
        { "no last chunk", CHUNKED "f\r\n" BODY "\r\n" SIM_HANG_UP, UN_CAUSE_CLOSED, false },
        { "short JSON", HEAD "Content-Length: 1\r\n\r\n{", UN_CAUSE_JSON, true },
        { "no body", "HTTP/1.1 204 None\r\n\r\n", UN_CAUSE_JSON, true },
        { "signed length", HEAD "Content-Length: -2\r\n\r\n{}", UN_CAUSE_HTTP, false },
        { "two lengths", HEAD "Content-Length: 2\r\nContent-Length: 3\r\n\r\n", UN_CAUSE_HTTP,
          false },
        { "huge length", HEAD "Content-Length: 99999999999999999999\r\n\r\n", UN_CAUSE_HTTP,
          false },
        { "padded length", HEAD "Content-Length: " ZEROS "2\r\n\r\n{}", UN_CAUSE_HTTP, false },
        { "compressed", HEAD "Transfer-Encoding: gzip, chunked\r\n\r\n", UN_CAUSE_HTTP, false },
        { "bad chunk size", CHUNKED "x\r\n", UN_CAUSE_HTTP, false },
        { "overlong chunk", CHUNKED "1\r\n{}\r\n", UN_CAUSE_HTTP, false },
        { "not HTTP", "SSH-2.0-OpenSSH\r\n", UN_CAUSE_HTTP, false },
        { "bad status", "HTTP/1.1 2000 OK\r\n\r\n", UN_CAUSE_HTTP, false },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        for (size_t piece = 1; piece <= strlen(rows[i].wire); piece++) {
            un_client *client = SIM(rows[i].wire, SIM_OK("{}"));

            sim.piece = piece;
            sim_new_job();

            un_err got = sim_execute();

            CHECK(client->error.cause == rows[i].want, "%s, by %zu: %s", rows[i].name, piece,
                  un_cause_text(client->error.cause));
            assert_int_equal(got, rows[i].want ? UN_ERR_OUTCOME_UNKNOWN : UN_OK);
            assert_int_equal(run.result.exit_code, rows[i].want ? UN_NONE : 7);
            assert_int_equal(sim_wait(un_health(client)), UN_OK);
            CHECK(sim.connections == (rows[i].kept ? 1 : 2), "%s, by %zu", rows[i].name, piece);
        }
    }
}

TEST(a_head_without_end_is_refused_at_once)
{
    static const char *const repeated[] = { "X: y\r\n", "y", "\r\nHTTP/1.1 100 Go\r\n" };
    static char wire[40000];

    for (size_t i = 0; i < UN_COUNT(repeated); i++) {
        un_writer writer = { wire, wire + sizeof wire - 1, false };

        for (un_put(&writer, "HTTP/1.1 100 Go\r\n"); !writer.overflowed;) {
            un_put(&writer, repeated[i]);
        }
        assert_int_equal(sim_wait(un_health(SIM(wire))), UN_ERR_PROTOCOL);
        assert_int_equal(sim.client.error.cause, UN_CAUSE_HTTP_HEAD_SIZE);
        assert_int_equal(sim.now_ms, 0);
    }
}

TEST(a_drip_is_refused_and_a_slow_link_is_not)
{
    static char wire[20000] = HEAD "\r\n";

    memset(wire + strlen(wire), ' ', 16000);
    snprintf(wire + strlen(wire), 32, "%s", BODY SIM_HANG_UP);

    SIM(wire);
    sim.piece = 30;
    sim.drip_ms = 1000;
    sim_new_job();
    assert_int_equal(sim_execute(), UN_ERR_OUTCOME_UNKNOWN);
    assert_int_equal(sim.client.error.cause, UN_CAUSE_STALLED);
    assert_in_range(sim.now_ms, 30000, 32000);

    SIM(wire);
    sim.piece = 40;
    sim.drip_ms = 1000;
    assert_int_equal(sim_execute(), UN_OK);
}

static bool dawdle(void *context, const void *data, size_t size)
{
    (void)context, (void)data, (void)size;
    sim.now_ms += 100000;
    return true;
}

TEST(time_spent_in_a_sink_is_not_the_servers_fault)
{
    SIM(SIM_OK("{\"stdout\":\"abcdefgh\",\"exit_code\":0}"));
    sim.piece = 3;
    sim_new_job()->output.out.write = dawdle;
    assert_int_equal(sim_execute(), UN_OK);
}

TEST(a_reply_before_the_upload_ends_is_heard)
{
    static char big[100000];
    const un_file file = { "big", { big, sizeof big, NULL, NULL } };

    SIM(sim_reply(413, "", "{\"error\":\"too_large\"}"));
    sim.early_after = 2000;
    sim_new_job()->files = &file;
    run.job.file_count = 1;
    assert_int_equal(sim_execute(), UN_ERR_API);
    assert_int_equal(sim.client.error.status, 413);
    assert_string_equal(sim.client.error.code, "too_large");
    assert_false(sim.client.error.may_have_run || sim.open);
    assert_true(sim.moved < 3000 && sim.now_ms == 0);
}

TEST(a_kept_connection_is_dropped_when_closed_or_old)
{
    un_client *client = SIM(SIM_OK(BODY));

    sim_new_job();
    assert_int_equal(sim_execute(), UN_OK);
    sim.hung_up = true;
    assert_int_equal(sim_execute(), UN_OK);
    assert_int_equal(sim.connections, 2);
    sim.now_ms += 29000;
    assert_int_equal(sim_execute(), UN_OK);
    assert_int_equal(sim.connections, 2);
    sim.now_ms += 31000;
    assert_int_equal(sim_execute(), UN_OK);
    assert_int_equal(sim.connections, 3);
    assert_int_equal(un_configure(client, &client->config), UN_OK);
    assert_false(sim.open);
    assert_int_equal(sim.request_count, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replies_read_the_same_in_pieces_of_any_size),
        cmocka_unit_test(a_head_without_end_is_refused_at_once),
        cmocka_unit_test(a_drip_is_refused_and_a_slow_link_is_not),
        cmocka_unit_test(time_spent_in_a_sink_is_not_the_servers_fault),
        cmocka_unit_test(a_reply_before_the_upload_ends_is_heard),
        cmocka_unit_test(a_kept_connection_is_dropped_when_closed_or_old),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
