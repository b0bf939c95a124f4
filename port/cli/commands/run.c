/* un FILE, and un -s LANG CODE. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/code.h"
#include "cli/console.h"
#include "cli/json_out.h"
#include "cli/message.h"
#include "cli/outcome.h"
#include "cli/payload.h"

/* A mistyped file name must not run as a command, so only text with white space in it may. */
static bool is_shell_text(const char *argument)
{
    struct stat status;

    return !cli_has(OPT_LANG) && strpbrk(argument, " \t\n") && lstat(argument, &status) != 0 &&
           errno != EACCES;
}

/* Gives the source file's path, or NULL if the code is not from a file. */
static const char *take_code(un_job *job)
{
    static cli_input input;
    const char *argument = cli_operand(0);
    const char *language = cli_has(OPT_INLINE) ? cli_value(OPT_INLINE) : cli_value(OPT_LANG);
    bool from_stdin = strcmp(argument, "-") == 0;

    if (!from_stdin && (cli_has(OPT_INLINE) || is_shell_text(argument))) {
        job->language = language ? language : "bash";
        job->code = un_text_source(argument);
        return NULL;
    }
    job->language = cli_code_open(&input, argument, language);
    job->code = cli_input_source(&input);
    return from_stdin ? NULL : argument;
}

static int submit(const un_job *job)
{
    un_client *client = cli_client();
    un_result result;

    if (cli_await(un_submit(client, job, &result)) != UN_OK) {
        return cli_report_failure(client, &result);
    }
    if (cli_has(OPT_JSON)) {
        cli_json_open('{');
        cli_json_text_member("job_id", result.job_id);
        cli_json_text_member("status", cli_job_state_name(result.state));
        cli_json_close('}');
    } else {
        cli_print_line("%s", result.job_id);
    }
    cli_flush();
    if (cli_output_failure()) {
        cli_warn("The job was submitted as %s.", result.job_id);
    }
    return CLI_OK;
}

static int run(const cli_action *action)
{
    static cli_outcome outcome;

    (void)action;
    cli_exclusive(OPT_INLINE, OPT_LANG);
    cli_exclusive(OPT_ASYNC, OPT_OUTPUT);

    un_job job = cli_job();
    const char *path = take_code(&job);

    if (cli_has(OPT_ASYNC)) {
        return submit(&job);
    }

    un_client *client = cli_client();

    if (job.return_artifacts) {
        cli_prepare_output_directory();
    }
    job.output = cli_outcome_begin(&outcome, cli_has(OPT_JSON), job.return_artifacts);
    outcome.artifacts.program_name = cli_is_compiled(job.language) ? path : NULL;
    cli_await(un_execute(client, &job, &outcome.result));
    return cli_outcome_end(&outcome, client, true);
}

static const cli_action actions[] = {
    { "", "FILE", "Run a file", run,
      CLI_TAKES(OPT_INLINE, OPT_LANG, CLI_ENV_OPTIONS, CLI_INPUT_OPTIONS, CLI_ARTIFACT_OPTIONS,
                CLI_MACHINE_OPTIONS, OPT_TTL, OPT_ASYNC) },
    { 0 },
};

const cli_command cli_run_command = {
    "",
    "Run code on unsandbox.com",
    actions,
    "un script.py\n"
    "un -s bash 'echo hello'\n"
    "un -e DEBUG=1 -f data.csv script.py\n"
    "un -o bin main.c\n",
};
