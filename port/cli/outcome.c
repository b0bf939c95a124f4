#include "cli/outcome.h"

#include <string.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/json_out.h"
#include "cli/message.h"

un_output cli_outcome_begin(cli_outcome *outcome, bool hold, bool save_artifacts)
{
    un_artifacts *artifacts = cli_artifacts_begin(&outcome->artifacts);

    cli_spool_clear(&outcome->out);
    cli_spool_clear(&outcome->err);
    return (un_output){
        .out = hold ? cli_spool_sink(&outcome->out) : cli_sink(CLI_STDOUT),
        .err = hold ? cli_spool_sink(&outcome->err) : cli_sink(CLI_STDERR),
        .artifacts = save_artifacts ? artifacts : NULL,
    };
}

const char *cli_job_state_name(un_job_state state)
{
    static const char names[][10] = { "unknown", "pending", "running", "completed",
                                      "killed",  "failed",  "timeout", "cancelled" };

    return names[state];
}

int cli_outcome_hold_failure(const cli_outcome *outcome)
{
    return outcome->out.failure ? outcome->out.failure : outcome->err.failure;
}

static int program_status(const un_result *result)
{
    return result->exit_code >= 0 && result->exit_code <= 255 ? result->exit_code : CLI_FAILED;
}

void cli_outcome_json(cli_outcome *outcome, const cli_failure *failure)
{
    const un_result *result = &outcome->result;

    cli_json_text_member("job_id", result->job_id);
    cli_json_text_member("status", cli_job_state_name(result->state));
    cli_json_bool_member("success", un_succeeded(result));
    cli_json_number_member("exit_code", result->exit_code);
    cli_json_text_member("signal", result->state == UN_JOB_KILLED ? result->signal : NULL);
    cli_json_number_member("total_time_ms", result->time_ms);
    cli_json_text_member("error", failure ? failure->what : result->error);
    cli_json_bytes_member("stdout", &outcome->out, 0, outcome->out.size);
    cli_json_bytes_member("stderr", &outcome->err, 0, outcome->err.size);
    cli_json_key("artifacts");
    cli_artifacts_json(&outcome->artifacts);
}

static void print_footer(const un_result *result)
{
    cli_note("---");
    cli_note("Exit code: %d", result->exit_code);
    if (result->time_ms >= 0) {
        cli_note("Execution time: %dms", result->time_ms);
    }
}

int cli_outcome_end(cli_outcome *outcome, const un_client *client, bool footer)
{
    const un_result *result = &outcome->result;
    bool ran = client->error.kind == UN_OK;
    int held_failure = cli_outcome_hold_failure(outcome);
    int status = program_status(result);

    if (cli_has(OPT_JSON)) {
        cli_failure failure;

        cli_explain(client, result, &failure);
        cli_json_open('{');
        cli_outcome_json(outcome, ran ? NULL : &failure);
        cli_json_close('}');
    } else {
        cli_artifacts_note(&outcome->artifacts);
    }
    cli_flush();
    if (held_failure) {
        cli_error("cannot hold the output for --json (the limit is 1 GiB): %s",
                  strerror(held_failure));
        status = CLI_FAILED;
    } else if (!ran) {
        status = cli_report_failure(client, result);
    } else if (!cli_has(OPT_JSON) && !cli_output_failure()) {
        if (result->error[0]) {
            cli_warn("The service reports: %s", result->error);
        }
        if (footer) {
            print_footer(result);
        }
    }
    return cli_artifacts_end(&outcome->artifacts) || !ran ? status : CLI_FAILED;
}
