/* The connection is cut, reset or stalled at every byte of a job. */
#include "support/sim_job.h"
#include "support/unit.h"

#define RESULT                                                                            \
    "{\"job_id\":\"j1\",\"stdout\":\"caf\\u00e9 au "                                      \
    "lait\\n\",\"artifacts\":[{\"filename\":\"a\",\"data\":\"Zmlyc3Q=\"},"                \
    "{\"data\":\"c2Vjb25k\",\"filename\":\"b\"}],\"stderr\":\"warning\",\"exit_code\":3," \
    "\"status\":\"completed\"}"

static int runs, polls;

static const char *serve(const sim_request *request)
{
    if (request->text[0] == 'P') {
        runs++;
        polls = 0;
        return SIM_OK(strstr(request->text, "/async") ? "{\"job_id\":\"j1\",\"status\":\"pending\"}"
                                                      : RESULT);
    }
    return SIM_OK(polls++ ? RESULT
                          : "{\"job_id\":\"j1\",\"status\":\"running\",\"stdout\":\"caf\"}");
}

static un_err execute(bool polled)
{
    runs = 0;
    sim_new_job()->cancellable = polled;
    return sim_execute();
}

static void check_output(bool whole)
{
    const un_buffer *got[] = { &run.out, &run.err, &run.files };
    const char *const want[] = { "caf\u00e9 au lait\n", "warning", "first<a:5>second<b:6>" };

    for (size_t i = 0; i < UN_COUNT(want); i++) {
        CHECK(strncmp(got[i]->data, want[i], whole ? 100 : got[i]->size) == 0, "at byte %zu: %s",
              sim.fault_at, got[i]->data);
    }
}

static void fail_at_every_byte(bool polled)
{
    SIM(SIM_SILENCE);
    sim.serve = serve;
    assert_int_equal(execute(polled), UN_OK);

    size_t total = sim.moved;
    size_t submit_size = strlen(sim.requests[0].text);
    size_t receipt_size = strlen(serve(&sim.requests[0]));

    for (sim_fault fault = SIM_CUT; fault <= SIM_STALL; fault++) {
        for (size_t at = 0; at < total; at++) {
            SIM(SIM_SILENCE);
            sim.serve = serve;
            sim.fault = fault;
            sim.fault_at = at;

            /* Only the loss of the reply to the job's own request cannot be made good. */
            bool lost = at >= submit_size && at < submit_size + receipt_size;
            un_err got = execute(polled);

            CHECK(got == (lost ? UN_ERR_OUTCOME_UNKNOWN : UN_OK) && runs == 1,
                  "fault %d at byte %zu: %s after %d runs", fault, at, un_err_text(got), runs);
            assert_int_equal(run.result.exit_code, lost ? UN_NONE : 3);
            assert_true(strcmp(run.result.job_id, "j1") == 0 || (lost && !run.result.job_id[0]));
            check_output(!lost);
            assert_int_equal(execute(polled), UN_OK);
            check_output(true);
        }
    }
}

TEST(a_direct_job_survives_or_says_that_it_may_have_run)
{
    fail_at_every_byte(false);
}

TEST(a_polled_job_gives_each_byte_once)
{
    fail_at_every_byte(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_direct_job_survives_or_says_that_it_may_have_run),
        cmocka_unit_test(a_polled_job_gives_each_byte_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
