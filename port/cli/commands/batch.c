/* un batch: many files at once, on one thread. Each lane is a client with a connection of its own.
 */
#include <stdio.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/batch/pace.h"
#include "cli/batch/report.h"
#include "cli/client.h"
#include "cli/code.h"
#include "cli/console.h"
#include "cli/payload.h"

enum {
    LANES_MAX = 32,
    FILES_MAX = 16384,
    ENTRIES_MAX = 256, /* begun and not yet reported; each may hold three descriptors */
    STEPS_A_TURN = 64,
    SLEEP_MAX_MS = 250
};

typedef struct {
    un_posix *posix; /* NULL until it is needed */
    batch_entry *entry;
} lane;

static struct {
    un_job job; /* what the files share */
    size_t count, begun, ended, reported;
    batch_pace pace;
    const char *stopped; /* why nothing more is started */
    int status;          /* of a failure that every file would meet */
    lane lanes[LANES_MAX];
    struct {
        cli_input code;
        const char *language;
    } files[FILES_MAX];
    batch_entry entries[ENTRIES_MAX];
} batch;

static un_posix more_clients[LANES_MAX - 1];

/* A key that cannot be asked about gets one lane, and the first job shows what is wrong. */
static unsigned lane_count(void)
{
    un_key_info key;

    if (cli_has(OPT_JOBS) || batch.count == 1) {
        return cli_number(OPT_JOBS, 1, LANES_MAX, 1);
    }
    if (cli_await(un_key_validate(cli_client(), &key)) != UN_OK) {
        return 1;
    }

    int32_t jobs = key.concurrency / (int32_t)(batch.job.vcpu ? batch.job.vcpu : 1);

    return jobs < 1 ? 1 : jobs > LANES_MAX ? LANES_MAX : (unsigned)jobs;
}

/* The earliest that was refused, else the next file; NULL if there is none, or no room for it. */
static batch_entry *next_entry(void)
{
    batch_entry *waiting = NULL;
    batch_entry *free_entry = NULL;

    for (size_t i = 0; i < ENTRIES_MAX && i <= batch.begun; i++) {
        batch_entry *entry = &batch.entries[i];

        if (entry->stage == BATCH_WAITING && (!waiting || entry->index < waiting->index)) {
            waiting = entry;
        }
        free_entry = !free_entry && entry->stage == BATCH_FREE ? entry : free_entry;
    }
    if (waiting || !free_entry || batch.begun == batch.count) {
        return waiting;
    }

    size_t index = batch.begun++;

    free_entry->stage = BATCH_WAITING;
    free_entry->index = index;
    free_entry->path = cli_operand(index);
    free_entry->job = batch.job;
    free_entry->job.language = batch.files[index].language;
    free_entry->job.code = cli_input_source(&batch.files[index].code);
    free_entry->job.output =
        cli_outcome_begin(&free_entry->outcome, true, batch.job.return_artifacts);
    free_entry->outcome.result = (un_result){ .exit_code = UN_NONE, .time_ms = UN_NONE };
    if (cli_is_compiled(free_entry->job.language)) {
        free_entry->outcome.artifacts.program_name = free_entry->path;
    }
    return free_entry;
}

static void start(batch_entry *entry)
{
    lane *chosen = batch.lanes;

    while (chosen->entry) {
        chosen++;
    }
    if (!chosen->posix) {
        chosen->posix = &more_clients[chosen - batch.lanes - 1];
        cli_set_up(chosen->posix, NULL, 0, true);
        un_tls_share_memory(&chosen->posix->tls, &batch.lanes[0].posix->tls);
    }
    chosen->posix->client.config.timing.rate_limit_ms = 1;
    chosen->entry = entry;
    entry->stage = BATCH_RUNNING;
    batch.pace.running++;
    un_execute(&chosen->posix->client, &entry->job, &entry->outcome.result);
}

static void end(batch_entry *entry, batch_verdict verdict)
{
    entry->stage = BATCH_ENDED;
    entry->verdict = verdict;
    batch.ended++;
    if (verdict != BATCH_PASSED && cli_has(OPT_FAIL_FAST) && !batch.stopped) {
        batch.stopped = "another file failed";
    }
}

static batch_verdict judge(const un_client *client, batch_entry *entry)
{
    const cli_outcome *outcome = &entry->outcome;
    const un_error *error = &client->error;
    cli_failure *failure = &entry->failure;
    int lost = cli_outcome_hold_failure(outcome);

    failure->advice[0] = '\0';
    if (lost || outcome->artifacts.failure) {
        snprintf(failure->what, sizeof failure->what, "cannot %s%s: %s",
                 lost ? "hold the output" : "save the artifact ",
                 lost ? "" : outcome->artifacts.failed_name,
                 strerror(lost ? lost : outcome->artifacts.failure));
        return BATCH_ERROR;
    }
    if (error->kind == UN_OK) {
        snprintf(failure->what, sizeof failure->what, "exit code %d", outcome->result.exit_code);
        return un_succeeded(&outcome->result) ? BATCH_PASSED : BATCH_FAILED;
    }
    cli_explain(client, &outcome->result, failure);
    if (error->may_have_run || outcome->result.state) {
        return BATCH_ERROR;
    }
    if (error->kind == UN_ERR_AUTH || error->kind == UN_ERR_CLOCK || error->kind == UN_ERR_TLS ||
        error->kind == UN_ERR_NETWORK || error->kind == UN_ERR_RATE_LIMIT ||
        error->cause == UN_CAUSE_CONNECT_TIMEOUT) {
        batch.stopped = "the service cannot be used";
        batch.status = failure->status;
    }
    return error->kind == UN_ERR_CANCELLED ? BATCH_NOT_RUN : BATCH_ERROR;
}

static void advance(lane *self)
{
    un_client *client = &self->posix->client;
    batch_entry *entry = self->entry;
    un_err result = cli_signal() ? un_cancel(client) : UN_PENDING;

    for (int steps = 0; result == UN_PENDING && steps < STEPS_A_TURN; steps++) {
        result = un_step(client);
        if (client->wanted.timeout_ms) {
            break;
        }
    }
    if (result == UN_PENDING) {
        return;
    }
    self->entry = NULL;
    if (result != UN_ERR_RATE_LIMIT || client->error.may_have_run) {
        batch_pace_ended(&batch.pace);
    } else if (batch_pace_refused(&batch.pace, &client->error, cli_now_ms())) {
        entry->stage = BATCH_WAITING;
        return;
    }
    end(entry, judge(client, entry));
}

static void start_more(void)
{
    batch_entry *entry = NULL;

    if (cli_signal() || cli_output_failure()) {
        batch.stopped = "interrupted";
    }
    while ((batch.stopped || batch_pace_delay(&batch.pace, cli_now_ms()) == 0) &&
           (entry = next_entry()) != NULL) {
        if (batch.stopped) {
            snprintf(entry->failure.what, sizeof entry->failure.what, "not run: %s", batch.stopped);
            end(entry, BATCH_NOT_RUN);
        } else {
            start(entry);
        }
    }
}

static void report_in_order(void)
{
    for (size_t i = 0; i < ENTRIES_MAX && i < batch.begun;) {
        batch_entry *entry = &batch.entries[i++];

        if (entry->stage == BATCH_ENDED && entry->index == batch.reported) {
            batch_report(entry);
            entry->stage = BATCH_FREE;
            batch.reported++;
            i = 0;
        }
    }
}

static void sleep_until_needed(bool fancy)
{
    struct pollfd watched[LANES_MAX];
    nfds_t count = 0;
    uint32_t delay_ms = batch_pace_delay(&batch.pace, cli_now_ms());
    int timeout_ms =
        delay_ms < SLEEP_MAX_MS && (delay_ms || !batch.pace.running) ? (int)delay_ms : SLEEP_MAX_MS;
    char progress[64];

    for (const lane *each = batch.lanes; each < batch.lanes + LANES_MAX; each++) {
        if (each->entry) {
            un_posix_prepare_poll(each->posix, &watched[count++], &timeout_ms);
        }
    }
    if (fancy && timeout_ms) {
        snprintf(progress, sizeof progress, "%zu of %zu done, %u running%s", batch.ended,
                 batch.count, batch.pace.running,
                 delay_ms && delay_ms != UINT32_MAX ? "; rate limited" : "");
        cli_show_status(progress);
    }
    cli_flush();
    poll(watched, count, timeout_ms);
}

static int run_batch(const cli_action *action)
{
    bool fancy = !cli_has(OPT_QUIET) && cli_is_fancy();

    (void)action;
    batch.job = cli_job();
    batch.count = cli_operand_count();
    for (size_t i = 0; i < batch.count; i++) {
        batch.files[i].language =
            cli_code_open(&batch.files[i].code, cli_operand(i), cli_value(OPT_LANG));
    }
    batch.lanes[0].posix = cli_posix(true);
    if (batch.job.return_artifacts) {
        cli_prepare_output_directory();
    }
    batch_report_begin();
    batch.pace.limit = batch.pace.most = lane_count();
    while (batch.reported < batch.count) {
        for (lane *each = batch.lanes; each < batch.lanes + LANES_MAX; each++) {
            if (each->entry) {
                advance(each);
            }
        }
        report_in_order();
        start_more();
        report_in_order();
        if (batch.ended < batch.count && (batch.pace.running || !batch.stopped)) {
            sleep_until_needed(fancy);
        }
    }

    bool passed = batch_report_end();

    if (cli_signal()) {
        return CLI_SIGNALLED + cli_signal();
    }
    return passed ? CLI_OK : batch.status ? batch.status : CLI_FAILED;
}

static const cli_action actions[] = {
    { "", "FILE...", "Run the files", run_batch,
      CLI_TAKES(OPT_JOBS, OPT_FAIL_FAST, OPT_JUNIT, OPT_LANG, CLI_ENV_OPTIONS, CLI_INPUT_OPTIONS,
                CLI_ARTIFACT_OPTIONS, CLI_MACHINE_OPTIONS, OPT_TTL) },
    { 0 },
};

const cli_command cli_batch_command = {
    "batch",
    "Run many files at once",
    actions,
    "un batch tests/*.py\n"
    "un batch -j 8 --fail-fast --junit report.xml -F src tests/*.py\n",
};
