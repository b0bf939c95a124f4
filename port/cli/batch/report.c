#include "cli/batch/report.h"

#include "cli/arguments.h"
#include "cli/batch/junit.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/json_out.h"
#include "cli/message.h"

static unsigned counts[BATCH_VERDICTS];
static uint32_t started_ms;

void batch_report_begin(void)
{
    started_ms = cli_now_ms();
    if (cli_has(OPT_JUNIT)) {
        batch_junit_begin(cli_value(OPT_JUNIT));
    }
}

static void print_json(batch_entry *entry)
{
    static const char verdicts[BATCH_VERDICTS][8] = { "passed", "failed", "error", "not_run" };

    cli_json_open('{');
    cli_json_text_member("file", entry->path);
    cli_json_text_member("verdict", verdicts[entry->verdict]);
    cli_outcome_json(&entry->outcome, entry->verdict >= BATCH_ERROR ? &entry->failure : NULL);
    cli_json_close('}');
}

static void print_text(batch_entry *entry)
{
    cli_outcome *outcome = &entry->outcome;

    if (outcome->out.size || outcome->err.size) {
        cli_note("==> %s <==", entry->path);
    }
    cli_spool_play(&outcome->out, 0, outcome->out.size, cli_sink(CLI_STDOUT));
    cli_spool_play(&outcome->err, 0, outcome->err.size, cli_sink(CLI_STDERR));
    cli_artifacts_note(&outcome->artifacts);
    if (entry->verdict == BATCH_PASSED) {
        cli_note("PASS %s", entry->path);
    } else if (entry->verdict != BATCH_ERROR) {
        cli_warn("%s %s: %s", entry->verdict == BATCH_FAILED ? "FAIL" : "SKIP", entry->path,
                 entry->failure.what);
    }
}

void batch_report(batch_entry *entry)
{
    counts[entry->verdict]++;
    if (cli_has(OPT_JSON)) {
        print_json(entry);
    } else {
        print_text(entry);
    }
    if (entry->verdict == BATCH_ERROR) {
        cli_error("%s: %s", entry->path, entry->failure.what);
        if (entry->failure.advice[0]) {
            cli_warn("%s", entry->failure.advice);
        }
    }
    if (cli_has(OPT_JUNIT)) {
        batch_junit_add(entry);
    }
    entry->outcome.artifacts.failure = 0; /* the verdict has told of it */
    cli_artifacts_end(&entry->outcome.artifacts);
    cli_spool_clear(&entry->outcome.out);
    cli_spool_clear(&entry->outcome.err);
}

bool batch_report_end(void)
{
    uint32_t elapsed_ms = cli_now_ms() - started_ms;
    unsigned failed = counts[BATCH_FAILED] + counts[BATCH_ERROR];

    cli_warn("%u passed, %u failed, %u not run in %u.%us", counts[BATCH_PASSED], failed,
             counts[BATCH_NOT_RUN], elapsed_ms / 1000, elapsed_ms / 100 % 10);
    if (cli_has(OPT_JUNIT)) {
        batch_junit_end(counts, elapsed_ms);
    }
    return failed + counts[BATCH_NOT_RUN] == 0;
}
