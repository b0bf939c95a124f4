/* What is sent again, and what never is. */
#include "support/sim_job.h"
#include "support/unit.h"

#define DONE SIM_OK("{\"exit_code\":0}")

TEST(a_job_is_sent_again_only_if_it_cannot_have_run)
{
    const struct {
        const char *reply;
        un_err want;
        size_t requests;
        bool may_have_run;
    } rows[] = {
        { sim_reply(429, "", "{}"), UN_OK, 2, false },
        { sim_reply(400, "", "{}"), UN_ERR_API, 1, false },
        { sim_reply(302, "Location: /x\r\n", ""), UN_ERR_API, 1, false },
        { sim_reply(401, "", "{\"error\":\":expired\"}"), UN_ERR_AUTH, 1, false },
        { sim_reply(401, "", "{\"message\":\"Bad TimeStamp\"}"), UN_ERR_CLOCK, 1, false },
        { sim_reply(500, "", "{}"), UN_ERR_OUTCOME_UNKNOWN, 1, true },
        { sim_reply(502, "", "<html>"), UN_ERR_OUTCOME_UNKNOWN, 1, true },
        { sim_reply(504, "", ""), UN_ERR_TIMEOUT, 1, true },
        { sim_reply(408, "", ""), UN_ERR_TIMEOUT, 1, true },
        { SIM_HANG_UP, UN_ERR_OUTCOME_UNKNOWN, 1, true },
        { SIM_SILENCE, UN_ERR_OUTCOME_UNKNOWN, 1, true },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        const un_error *error = &SIM(rows[i].reply, DONE)->error;

        sim_new_job();
        CHECK(sim_execute() == rows[i].want, "row %zu: %s", i, un_err_text(error->kind));
        CHECK(sim.request_count == rows[i].requests && error->may_have_run == rows[i].may_have_run,
              "row %zu", i);
    }
    assert_int_equal(sim.now_ms, 90000); /* the time limit, and the idle time */
}

TEST(a_refusal_keeps_the_servers_words)
{
    static const char *const rows[][3] = {
        { "{\"error\":\"no\",\"message\":\"Not \\u00e9\"}", "no", "Not \u00e9" },
        { "{\"x\":{\"error\":\"inner\"},\"error\":\"only\"}", "only", "" },
        { "{\"errors\":[\"a\"]}", "", "{\"errors\":[\"a\"]}" },
        { "<h1>Nope</h1>", "", "<h1>Nope</h1>" },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        for (size_t piece = 1; piece < 100; piece++) {
            un_client *client = SIM(sim_reply(403, "", rows[i][0]));

            sim.piece = piece;
            assert_int_equal(sim_wait(un_health(client)), UN_ERR_API);
            assert_string_equal(client->error.code, rows[i][1]);
            assert_string_equal(client->error.message, rows[i][2]);
        }
    }
}

TEST(rate_limits_are_waited_out_for_a_minute_at_most)
{
    sim_new_job();
    SIM(sim_reply(429, "", "{\"error\":\"rate_limit_exceeded\"}"));
    assert_int_equal(sim_execute(), UN_ERR_RATE_LIMIT);
    assert_in_range(sim.now_ms, 40000, 60000);
    assert_in_range(sim.requests[1].at_ms, 430, 500);
    assert_in_range(sim.request_count, 8, 9);
    assert_string_not_equal(sim.requests[0].text, sim.requests[3].text); /* signed afresh */

    SIM(sim_reply(429, "Retry-After: 7\r\n", ""), DONE);
    assert_int_equal(sim_execute(), UN_OK);
    assert_in_range(sim.now_ms, 7000, 7100);

    SIM(sim_reply(
            429,
            "Date: Fri, 15 Jan 2027 08:00:00 GMT\r\nRetry-After: Fri, 15 Jan 2027 08:00:09 GMT\r\n",
            ""),
        DONE);
    assert_int_equal(sim_execute(), UN_OK);
    assert_in_range(sim.now_ms, 9000, 9100);

    SIM(sim_reply(429, "Retry-After: 3600\r\n", ""));
    assert_int_equal(sim_execute(), UN_ERR_RATE_LIMIT);
    assert_true(sim.now_ms == 0 && sim.client.error.retry_after_s == 3600);

    SIM(sim_reply(429, "Retry-After: 0\r\n", ""));
    assert_int_equal(sim_execute(), UN_ERR_RATE_LIMIT);
    assert_int_equal(sim.request_count, 10);
}

TEST(only_a_verified_server_corrects_the_clock_and_only_so_far)
{
    static const struct {
        const char *date;
        bool verified;
        un_err want;
        const char *then;
    } rows[] = {
        { "Date: Fri, 15 Jan 2027 09:00:00 GMT\r\n", true, UN_OK, "X-Timestamp: 1800003600\r" },
        { "Date: Fri, 15 Jan 2027 07:00:00 GMT\r\n", true, UN_OK, "X-Timestamp: 1799996400\r" },
        { "Date: Fri, 15 Jan 2027 09:00:00 GMT\r\n", false, UN_ERR_CLOCK, "" },
        { "Date: Sun, 17 Jan 2027 08:00:00 GMT\r\n", true, UN_ERR_CLOCK, "" },
        { "Date: Fri, 15 Jan 2027 08:00:59 GMT\r\n", true, UN_ERR_AUTH, "" },
    };

    sim_new_job();
    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        SIM(sim_reply(401, rows[i].date, "{}"), DONE);
        sim.transport.verified = rows[i].verified;
        CHECK(sim_execute() == rows[i].want, "row %zu", i);
        assert_int_equal(sim.request_count, *rows[i].then ? 2 : 1);
        ASSERT_HAS(sim.requests[1].text, rows[i].then);
    }
    SIM(sim_reply(401, rows[0].date, "{}"), sim_reply(401, rows[1].date, "{}"), DONE);
    assert_int_equal(sim_execute(), UN_ERR_CLOCK);
    assert_int_equal(sim.request_count, 2);
}

TEST(connecting_is_tried_three_times_unless_it_is_hopeless)
{
    static const struct {
        un_cause result, want;
        int connections;
    } rows[] = {
        { UN_CAUSE_CONNECT, UN_CAUSE_CONNECT, 3 },
        { UN_WANT_WRITE, UN_CAUSE_CONNECT_TIMEOUT, 3 },
        { UN_CAUSE_TLS_UNTRUSTED, UN_CAUSE_TLS_UNTRUSTED, 1 },
        { UN_CAUSE_PROXY_REFUSED, UN_CAUSE_PROXY_REFUSED, 1 },
    };

    sim_new_job();
    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        const un_error *error = &SIM(DONE)->error;

        sim.connect_result = -(int)rows[i].result;
        assert_int_equal(sim_execute(), un_cause_kind(rows[i].want));
        assert_true(error->cause == rows[i].want && !error->may_have_run && !sim.open);
        assert_int_equal(sim.connections, rows[i].connections);
    }
}

static bool count(void *context)
{
    ++*(int *)context;
    return true;
}

TEST(a_list_is_asked_for_again_only_if_no_item_was_delivered)
{
    un_language item;
    int items = 0;

    SIM("HTTP/1.1 200 OK\r\n\r\n[\"c" SIM_HANG_UP, sim_reply(503, "", ""), SIM_OK("[\"c\",\"d\"]"));
    assert_int_equal(sim_wait(un_language_list(&sim.client, &item, count, &items)), UN_OK);
    assert_int_equal(items, 2);

    SIM("HTTP/1.1 200 OK\r\n\r\n[\"c\"," SIM_HANG_UP, SIM_OK("[\"c\",\"d\"]"));
    assert_int_equal(sim_wait(un_language_list(&sim.client, &item, count, &items)), UN_ERR_NETWORK);
    assert_true(items == 3 && sim.request_count == 1);
}

TEST(a_repeated_delete_that_finds_nothing_is_done)
{
    const char *missing = sim_reply(404, "", "{}");

    assert_int_equal(sim_wait(un_job_cancel(SIM(SIM_HANG_UP, missing), "j")), UN_OK);
    assert_int_equal(sim_wait(un_job_cancel(SIM(missing), "j")), UN_ERR_API);
    assert_int_equal(sim_wait(un_job_cancel(SIM(sim_reply(429, "", ""), missing), "j")),
                     UN_ERR_API);

    /* Unless artifacts were to come with the reply that was lost. */
    sim_new_job();
    assert_int_equal(
        sim_wait(un_session_delete(SIM(SIM_HANG_UP, missing), "s", false, &run.artifacts)),
        UN_ERR_OUTCOME_UNKNOWN);
}

TEST(the_total_deadline_ends_any_wait)
{
    SIM(SIM_SILENCE)->config.timing.total_ms = 1234;
    sim_new_job();
    assert_int_equal(sim_execute(), UN_ERR_TIMEOUT);
    assert_true(sim.now_ms == 1234 && sim.client.error.may_have_run && !sim.open);
}

TEST(a_cut_reply_is_taken_up_again_only_if_it_cannot_change)
{
    un_job_info info;

    SIM("HTTP/1.1 200 OK\r\n\r\n{\"stdout\":\"ab" SIM_HANG_UP, SIM_OK("{\"stdout\":\"abcd\"}"));
    sim_new_job();
    assert_int_equal(sim_wait(un_job_get(&sim.client, "j", &run.job.output, &info)), UN_OK);
    assert_string_equal(run.out.data, "abcd");

    SIM("HTTP/1.1 200 OK\r\n\r\n{\"log\":\"ab" SIM_HANG_UP, SIM_OK("{\"log\":\"cdef\"}"));
    sim_new_job();
    assert_int_equal(sim_wait(un_service_logs(&sim.client, "s", false, run.job.output.out)),
                     UN_ERR_NETWORK);
    assert_true(strcmp(run.out.data, "ab") == 0 && sim.request_count == 1);
}

TEST(a_success_that_is_no_upgrade_opens_no_terminal)
{
    char work[UN_TERMINAL_WORK_MIN];
    un_terminal terminal = { 0 };
    un_config config = SIM(SIM_OK("{}"))->config;

    config.work = work;
    config.work_size = sizeof work;
    assert_int_equal(un_configure(&sim.client, &config), UN_OK);
    assert_int_equal(sim_wait(un_terminal_open(&sim.client, "s", &terminal)), UN_ERR_PROTOCOL);
    assert_true(sim.client.error.cause == UN_CAUSE_WEBSOCKET && !sim.open);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_is_sent_again_only_if_it_cannot_have_run),
        cmocka_unit_test(a_refusal_keeps_the_servers_words),
        cmocka_unit_test(rate_limits_are_waited_out_for_a_minute_at_most),
        cmocka_unit_test(only_a_verified_server_corrects_the_clock_and_only_so_far),
        cmocka_unit_test(connecting_is_tried_three_times_unless_it_is_hopeless),
        cmocka_unit_test(a_list_is_asked_for_again_only_if_no_item_was_delivered),
        cmocka_unit_test(a_repeated_delete_that_finds_nothing_is_done),
        cmocka_unit_test(the_total_deadline_ends_any_wait),
        cmocka_unit_test(a_cut_reply_is_taken_up_again_only_if_it_cannot_change),
        cmocka_unit_test(a_success_that_is_no_upgrade_opens_no_terminal),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
