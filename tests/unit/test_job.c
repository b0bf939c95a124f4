/* Results, polling and cancelling. */
#include "support/sim_job.h"
#include "support/unit.h"

#define RECEIPT SIM_OK("{\"job_id\":\"j1\",\"status\":\"pending\"}")
#define RUNNING SIM_OK("{\"job_id\":\"j1\",\"status\":\"running\"}")
#define DONE SIM_OK("{\"status\":\"completed\",\"exit_code\":0,\"stdout\":\"ok\"}")
#define MISSING sim_reply(404, "", "{}")

static un_err execute_polled(void)
{
    sim_new_job()->ttl_s = 61;
    return sim_execute();
}

TEST(only_an_exit_code_of_0_without_a_failure_is_success)
{
    static const struct {
        const char *body;
        un_err want;
        un_job_state state;
        int exit_code;
    } rows[] = {
        { "{\"exit_code\":0,\"error\":null,\"job_id\":\"j\",\"signal\":0}", UN_OK, UN_JOB_EXITED,
          0 },
        { "{\"exit_code\":3,\"status\":\"failed\",\"success\":false}", UN_OK, UN_JOB_EXITED, 3 },
        { "{\"exit_code\":4294967296}", UN_OK, UN_JOB_EXITED, INT32_MAX },
        { "{\"exit_code\":137,\"signal\":\"KILL\"}", UN_OK, UN_JOB_KILLED, 137 },
        { "{\"exit_code\":0,\"signal\":9}", UN_ERR_NO_EXIT_CODE, UN_JOB_KILLED, UN_NONE },
        { "{\"success\":true}", UN_ERR_NO_EXIT_CODE, UN_JOB_FAILED, UN_NONE },
        { "{\"exit_code\":null}", UN_ERR_NO_EXIT_CODE, UN_JOB_FAILED, UN_NONE },
        { "{\"exit_code\":-9}", UN_ERR_NO_EXIT_CODE, UN_JOB_FAILED, UN_NONE },
        { "{\"exit_code\":[0],\"x\":{\"exit_code\":0}}", UN_ERR_NO_EXIT_CODE, UN_JOB_FAILED,
          UN_NONE },
        { "{\"exit_code\":0,\"error\":\"no pool\"}", UN_ERR_NO_EXIT_CODE, UN_JOB_FAILED, UN_NONE },
        { "{\"exit_code\":0,\"success\":false}", UN_ERR_NO_EXIT_CODE, UN_JOB_FAILED, UN_NONE },
        { "{\"exit_code\":0,\"status\":\"timeout\"}", UN_ERR_TIMEOUT, UN_JOB_TIMED_OUT, UN_NONE },
        { "{\"exit_code\":124,\"error\":\"Timed Out\"}", UN_ERR_TIMEOUT, UN_JOB_TIMED_OUT, 124 },
        { "{\"status\":\"cancelled\"}", UN_ERR_CANCELLED, UN_JOB_CANCELLED, UN_NONE },
        { "{\"status\":\"pending\"}", UN_ERR_OUTCOME_UNKNOWN, UN_JOB_PENDING, UN_NONE },
        { "{\"status\":\"pending\",\"job_id\":\"../x\"}", UN_ERR_OUTCOME_UNKNOWN, UN_JOB_PENDING,
          UN_NONE },
        { "{\"exit_code\":0,\"stdout\":[\"a\"]}", UN_ERR_OUTCOME_UNKNOWN, UN_JOB_UNKNOWN, UN_NONE },
        { "[]", UN_ERR_OUTCOME_UNKNOWN, UN_JOB_UNKNOWN, UN_NONE },
    };
    const un_result zeroed = { 0 };

    assert_false(un_succeeded(&zeroed));
    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        SIM(SIM_OK(rows[i].body));
        sim_new_job();
        CHECK(sim_execute() == rows[i].want && run.result.state == rows[i].state &&
                  run.result.exit_code == rows[i].exit_code &&
                  un_succeeded(&run.result) == (i == 0) && sim.request_count == 1,
              "%s", rows[i].body);
    }
}

TEST(output_and_artifacts_arrive_whole_in_any_order_and_pieces)
{
    static const char body[] =
        "{\"artifacts\":[{\"content_base64\":\"aGk\\u004b\",\"filename\":\"a\",\"size\":3},null,"
        "{\"filename\":\"b\",\"data\":\"eA==\",\"content_base64\":\"eA==\",\"x\":{\"filename\":"
        "\"no\"}},"
        "{\"filename\":\"empty\",\"data\":\"\"}],\"duration_ms\":1,\"total_time_ms\":95.7,"
        "\"execution_time\":2,"
        "\"wasm_artifact\":{\"data\":\"dw\",\"filename\":\"w\"},\"artifact\":null,"
        "\"stderr\":\"e\\u0000\",\"stdout\":\"\\ud83d\\ude00\xff\",\"exit_code\":3}";

    for (size_t piece = 1; piece < sizeof body + 50; piece++) {
        SIM(SIM_OK(body));
        sim.piece = piece;
        sim_new_job();
        assert_int_equal(sim_execute(), UN_OK);
        assert_string_equal(run.files.data, "hi\n<a:3>x<b:1><empty:0>w<w:1>");
        assert_string_equal(run.out.data, "\U0001f600\xff");
        assert_true(run.err.size == 2 && run.result.time_ms == 95);
    }
}

TEST(a_damaged_artifact_is_never_called_done)
{
    static const char *const bodies[] = {
        "{\"artifacts\":[{\"filename\":\"a\"}]}",
        "{\"artifacts\":[{\"data\":\"a!\"}]}",
        "{\"artifacts\":[{\"data\":\"aGkKa\"}]}",
        "{\"artifacts\":[{\"data\":\"aGkK\",\"size\":4}]}",
        "{\"artifacts\":[\"a\"]}",
    };

    for (size_t i = 0; i < UN_COUNT(bodies); i++) {
        SIM(SIM_OK(bodies[i]));
        sim_new_job();
        sim_execute();
        CHECK(sim.client.error.cause == UN_CAUSE_REPLY_FIELD && !strchr(run.files.data, '<'), "%s",
              bodies[i]);
    }
}

TEST(long_prose_is_cut_at_a_character_and_a_long_id_is_refused)
{
    char body[2000];

    snprintf(body, sizeof body, "{\"error\":\"%0*d\u6f22 and more\"}", UN_MESSAGE_SIZE - 3, 0);
    SIM(SIM_OK(body));
    sim.piece = 7;
    sim_new_job();
    assert_int_equal(sim_execute(), UN_ERR_NO_EXIT_CODE);
    assert_int_equal(strlen(run.result.error), UN_MESSAGE_SIZE - 3);

    snprintf(body, sizeof body, "{\"job_id\":\"%0*d\"}", UN_ID_SIZE, 0);
    assert_int_equal(sim_wait(un_submit(SIM(SIM_OK(body)), &run.job, &run.result)),
                     UN_ERR_OUTCOME_UNKNOWN);
    assert_string_equal(run.result.job_id, "");
}

TEST(polls_start_soon_are_few_and_share_the_connection)
{
    for (int round = 0; round < 200; round++) {
        const char *live = SIM_OK("{\"status\":\"compiling\"}");

        SIM(RECEIPT, live, live, live, live, live, live, live, live, DONE);
        assert_int_equal(execute_polled(), UN_OK);
        ASSERT_HAS(sim.requests[0].text, "POST /execute/async ");
        ASSERT_HAS(sim.requests[9].text, "GET /jobs/j1 ");
        assert_in_range(sim.requests[1].at_ms, 30, 50);
        assert_in_range(sim.requests[2].at_ms, 130, 160);
        assert_true(sim.requests[4].at_ms > 1000);
        assert_in_range(sim.requests[9].at_ms - sim.requests[8].at_ms, 1750, 2000);
        assert_true(sim.connections == 1 && strcmp(run.result.job_id, "j1") == 0);
    }
}

TEST(poll_intervals_can_be_set_and_a_429_slows_them)
{
    const char *limited = sim_reply(429, "", "");

    SIM(RECEIPT, RUNNING, DONE)->config.timing =
        (un_timing){ .poll_first_ms = 5000, .poll_max_ms = 6000 };
    assert_int_equal(execute_polled(), UN_OK);
    assert_in_range(sim.requests[1].at_ms, 4375, 5000);
    assert_in_range(sim.now_ms - sim.requests[1].at_ms, 5250, 6000);

    SIM(RECEIPT, limited, limited, limited, sim_reply(429, "Retry-After: 20\r\n", ""), DONE);
    assert_int_equal(execute_polled(), UN_OK);
    assert_true(sim.requests[2].at_ms > 900 &&
                sim.requests[4].at_ms - sim.requests[3].at_ms > 3000);
    assert_int_equal(sim.now_ms - sim.requests[4].at_ms, 20000);
}

TEST(polling_ends_as_the_failures_deserve)
{
    const char *gateway = sim_reply(502, "", "<html>");
    const struct {
        const char *first, *then;
        un_err want;
        size_t polls;
    } rows[] = {
        { MISSING, DONE, UN_OK, 2 },
        { SIM_HANG_UP, DONE, UN_OK, 2 },
        { MISSING, MISSING, UN_ERR_OUTCOME_UNKNOWN, 6 },
        { gateway, MISSING, UN_ERR_OUTCOME_UNKNOWN, 2 },
        { gateway, gateway, UN_ERR_OUTCOME_UNKNOWN, 30 },
        { SIM_OK("<html>"), DONE, UN_ERR_OUTCOME_UNKNOWN, 1 },
        { sim_reply(403, "", ""), DONE, UN_ERR_API, 1 },
    };

    for (size_t i = 0; i < UN_COUNT(rows); i++) {
        SIM(RECEIPT, rows[i].first, rows[i].then);
        CHECK(execute_polled() == rows[i].want && sim.request_count == rows[i].polls + 1, "row %zu",
              i);
        assert_true(sim.client.error.may_have_run == (rows[i].want != UN_OK));
        assert_string_equal(run.result.job_id, "j1");
    }
    SIM(RECEIPT, RUNNING);
    assert_int_equal(execute_polled(), UN_ERR_TIMEOUT);
    assert_in_range(sim.now_ms, 361000, 363000);
    assert_int_equal(sim_wait(un_job_wait(SIM(MISSING), "typo", NULL, &run.result)), UN_ERR_API);
}

TEST(a_submitted_job_can_be_collected_by_a_new_client)
{
    un_job_info info;

    assert_int_equal(sim_wait(un_submit(SIM(RECEIPT), sim_new_job(), &run.result)), UN_OK);
    assert_int_equal(run.result.state, UN_JOB_PENDING);
    assert_int_equal(sim_wait(un_job_get(SIM(RUNNING), run.result.job_id, NULL, &info)), UN_OK);
    assert_int_equal(info.result.state, UN_JOB_RUNNING);
    assert_int_equal(
        sim_wait(un_job_wait(SIM(DONE), run.result.job_id, &run.job.output, &run.result)), UN_OK);
    assert_string_equal(run.out.data, "ok");
    assert_string_equal(run.result.job_id, "j1");
}

static un_err cancel_after(int steps, bool polled)
{
    un_client *client = &sim.client;

    sim_new_job()->cancellable = polled;
    assert_int_equal(un_execute(client, &run.job, &run.result), UN_PENDING);
    while (steps--) {
        assert_int_equal(un_step(client), UN_PENDING);
        un_sleep(client, 1000);
    }
    return sim_wait(un_cancel(client));
}

TEST(cancelling_at_any_step_stops_a_job_that_was_submitted)
{
    for (int steps = 0; steps < 150; steps++) {
        SIM(RECEIPT, RUNNING);
        sim.piece = 20;
        assert_int_equal(cancel_after(steps, true), UN_ERR_CANCELLED);
        if (sim.request_count) {
            ASSERT_HAS(sim.requests[sim.request_count - 1].text, "DELETE /jobs/j1 ");
            assert_int_equal(sim.client.error.cause, UN_CAUSE_JOB_CANCELLED);
            assert_string_equal(run.result.job_id, "j1");
        }
        assert_true(sim.client.error.may_have_run == (sim.request_count > 0));
        assert_int_equal(sim_wait(un_health(&sim.client)), UN_OK);
    }
}

TEST(cancelling_does_not_wait_long_for_a_silent_server)
{
    SIM(SIM_SILENCE);
    assert_int_equal(cancel_after(10, false), UN_ERR_CANCELLED);
    assert_true(sim.client.error.may_have_run && !sim.open);

    SIM(RECEIPT, SIM_SILENCE);
    assert_int_equal(cancel_after(20, true), UN_ERR_CANCELLED);
    assert_int_equal(sim.client.error.cause, UN_CAUSE_CANCELLED);
    assert_true(sim.now_ms < 20000);
}

TEST(artifacts_that_were_not_prepared_are_refused)
{
    SIM(SIM_OK("{\"exit_code\":0}"));
    sim_new_job();
    run.artifacts = (un_artifacts){ 0 };
    assert_int_equal(sim_execute(), UN_ERR_ARGUMENT);
    assert_true(sim.client.error.cause == UN_CAUSE_ARTIFACTS && sim.connections == 0);
}

TEST(only_a_result_s_own_members_count)
{
    SIM(sim_reply(400, "", "{\"artifact\":{\"filename\":\"a\",\"data\":\"eA==\"}}"));
    sim_new_job();
    assert_int_equal(sim_execute(), UN_ERR_API);
    assert_string_equal(run.files.data, "");

    SIM(SIM_OK(
        "{\"artifact\":{\"artifact\":{\"data\":\"eQ==\"},\"filename\":\"a\",\"data\":\"eA==\"},"
        "\"success\":[false],\"exit_code\":0}"));
    sim_new_job();
    assert_int_equal(sim_execute(), UN_OK);
    assert_string_equal(run.files.data, "x<a:1>");
    assert_true(un_succeeded(&run.result));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_exit_code_of_0_without_a_failure_is_success),
        cmocka_unit_test(output_and_artifacts_arrive_whole_in_any_order_and_pieces),
        cmocka_unit_test(a_damaged_artifact_is_never_called_done),
        cmocka_unit_test(long_prose_is_cut_at_a_character_and_a_long_id_is_refused),
        cmocka_unit_test(polls_start_soon_are_few_and_share_the_connection),
        cmocka_unit_test(poll_intervals_can_be_set_and_a_429_slows_them),
        cmocka_unit_test(polling_ends_as_the_failures_deserve),
        cmocka_unit_test(a_submitted_job_can_be_collected_by_a_new_client),
        cmocka_unit_test(cancelling_at_any_step_stops_a_job_that_was_submitted),
        cmocka_unit_test(cancelling_does_not_wait_long_for_a_silent_server),
        cmocka_unit_test(artifacts_that_were_not_prepared_are_refused),
        cmocka_unit_test(only_a_result_s_own_members_count),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
