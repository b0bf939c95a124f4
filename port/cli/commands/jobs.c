/* un jobs */
#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/json_out.h"
#include "cli/outcome.h"
#include "cli/record.h"
#include "cli/resource.h"

static const cli_field fields[] = {
    CLI_COLUMN("job_id", cli_as_text, un_job_info, result.job_id, "Job ID", "JOB ID", 38),
    CLI_COLUMN("status", cli_as_text, un_job_info, result.status, "Status", "STATUS", 12),
    CLI_COLUMN("language", cli_as_text, un_job_info, language, "Language", "LANGUAGE", 14),
    CLI_COLUMN("created_at", cli_as_time, un_job_info, created_at, "Created", "CREATED", 19),
    CLI_FIELD("completed_at", cli_as_time, un_job_info, completed_at, "Completed"),
    CLI_FIELD("exit_code", cli_as_number, un_job_info, result.exit_code, "Exit code"),
    CLI_FIELD("error", cli_as_text, un_job_info, result.error, "Error"),
    { 0 },
};

static cli_outcome outcome;

static int list_jobs(const cli_action *action)
{
    un_job_info item;
    cli_list list = { fields, &item, "No active jobs", 0 };

    (void)action;
    return cli_await_list(un_job_list(cli_client(), &item, cli_list_item, &list), &list);
}

static void print_stream(const char *name, cli_spool *spool)
{
    if (cli_has(OPT_JSON)) {
        cli_json_bytes_member(name, spool, 0, spool->size);
    } else if (spool->size) {
        cli_put(CLI_STDOUT, "\n");
        cli_print_line("--- %s ---", name);
        cli_spool_play(spool, 0, spool->size, cli_sink(CLI_STDOUT));
    }
}

static int get_job(const cli_action *action)
{
    un_output output = cli_outcome_begin(&outcome, true, false);
    un_job_info info;

    (void)action;
    cli_call(un_job_get(cli_client(), cli_operand(0), &output, &info));
    if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_record_json(fields, &info);
    } else {
        cli_print_record(fields, &info);
    }
    print_stream("stdout", &outcome.out);
    print_stream("stderr", &outcome.err);
    if (cli_has(OPT_JSON)) {
        cli_json_close('}');
    }
    return CLI_OK;
}

static int wait_for_job(const cli_action *action)
{
    un_client *client = cli_client();
    un_output output = cli_outcome_begin(&outcome, cli_has(OPT_JSON), true);

    (void)action;
    if (cli_has(OPT_ARTIFACTS) || cli_has(OPT_OUTPUT)) {
        cli_prepare_output_directory();
    }
    cli_await(un_job_wait(client, cli_operand(0), &output, &outcome.result));
    return cli_outcome_end(&outcome, client, true);
}

static const cli_action actions[] = {
    { "--list", "", "List the jobs that have not ended (the default)", list_jobs, .letter = 'l',
      .is_default = true },
    { "--get", "ID", "Show a job, and its output if it has ended", get_job },
    { "--wait", "ID", "Wait for a job: its output, artifacts and exit code", wait_for_job,
      CLI_TAKES(CLI_ARTIFACT_OPTIONS) },
    { "--cancel", "ID", "Stop a job", CLI_DOES(un_job_cancel, "Job cancelled") },
    { 0 },
};

const cli_command cli_jobs_command = {
    "jobs",
    "List, wait for and cancel jobs",
    actions,
    "un jobs\n"
    "un jobs --wait \"$(un --async script.py)\"\n",
};
