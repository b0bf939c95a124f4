#include "cli/resource.h"

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/message.h"
#include "cli/one_time_code.h"
#include "cli/outcome.h"
#include "cli/payload.h"

enum {
    TIMEOUT_MAX_S = 86400
};

const uint8_t cli_guarded_options[] = { OPT_OTP, OPT_NONE };

int cli_run_plain(const cli_action *action)
{
    const cli_plain_action *plain = action->data;
    const char *id = cli_operand(0);

    cli_expect_challenge(plain->done, id);

    un_err outcome = cli_await(plain->call(cli_client(), id));
    int status = outcome == UN_OK ? CLI_OK : cli_report_failure(cli_client(), NULL);

    cli_settle_challenge(outcome);
    if (outcome == UN_OK) {
        cli_print_done(plain->done, id);
    }
    return status;
}

int cli_run_destructive(const cli_action *action)
{
    cli_client(); /* missing keys should not wait for the answer */
    cli_confirm("%s %s: this cannot be undone. Go on?",
                cli_usage_name(cli_chosen_command(), action), cli_operand(0));
    return cli_run_plain(action);
}

int cli_await_done(un_err started, const cli_action *action)
{
    cli_call(started);
    cli_print_done(action->data, cli_operand(0));
    return CLI_OK;
}

int cli_await_record(un_err started, const cli_field *fields, const void *record)
{
    cli_call(started);
    cli_print_record(fields, record);
    return CLI_OK;
}

void cli_keep_id(const char *kind, const char *id)
{
    cli_flush();
    if (cli_output_failure()) {
        cli_warn("%s ID: %s", kind, id);
    }
}

void cli_print_made(const char *done, const char *kind, const char *id)
{
    if (cli_has(OPT_JSON)) {
        cli_print_done(done, id);
    } else {
        cli_print_line("%s", done);
        cli_print_line("%s ID: %s", kind, id);
    }
    cli_keep_id(kind, id);
}

void cli_fill_new_vault(const char *id, const un_variable *variables, size_t count)
{
    if (cli_await_whole(un_vault_replace(cli_client(), id, variables, count)) != UN_OK) {
        int status = cli_report_failure(cli_client(), NULL);

        cli_warn("The service exists without its variables; set them with 'un service env set %s'.",
                 id);
        cli_exit(status);
    }
}

int cli_take_snapshot(un_kind kind)
{
    const un_snapshot_spec spec = { cli_value(OPT_SNAPSHOT_NAME), cli_has(OPT_HOT), 0 };
    un_snapshot snapshot;

    cli_call(un_snapshot_create(cli_client(), kind, cli_operand(0), &spec, &snapshot));
    cli_print_made("Snapshot created", "Snapshot", snapshot.id);
    return CLI_OK;
}

uint32_t cli_timeout_ms(uint32_t default_s)
{
    uint32_t seconds = cli_number(OPT_TIMEOUT, 0, TIMEOUT_MAX_S, default_s);

    return seconds ? seconds * 1000 : UN_UNLIMITED;
}

int cli_execute_in(cli_execute_call *call, uint32_t default_timeout_s)
{
    static cli_outcome outcome;
    un_command command = {
        .text = un_text_source(cli_operand(1)),
        .timeout_ms = cli_timeout_ms(default_timeout_s),
        .output = cli_outcome_begin(&outcome, cli_has(OPT_JSON), false),
    };

    command.files = cli_files(&command.file_count);
    cli_await(call(cli_client(), cli_operand(0), &command, &outcome.result));
    return cli_outcome_end(&outcome, cli_client(), false);
}
