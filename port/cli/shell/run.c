#include "cli/shell/run.h"

#include "cli/client.h"
#include "cli/console.h"
#include "cli/failure.h"
#include "cli/message.h"

static int status_of(const un_shell_task *task, bool is_last)
{
    const un_client *client = cli_client();

    if (cli_signal()) {
        return CLI_SIGNALLED + cli_signal();
    }
    if (cli_output_failure()) {
        return CLI_FAILED; /* cli_exit has the words */
    }
    if (task->cause == UN_CAUSE_DEADLINE) {
        cli_error("the command reached its time limit, and was stopped");
        return CLI_COMMAND_STOPPED;
    }
    /* `exit 3` is an exit code like any other, unless it takes a later command's shell away. */
    if (task->outcome == UN_OK || (task->cause == UN_CAUSE_SHELL_ENDED &&
                                   (task->exit_code > 0 || (task->exit_code == 0 && is_last)))) {
        return task->exit_code;
    }
    return cli_report_failure(client, NULL);
}

int cli_run_script(const char *id, const cli_script *script)
{
    static un_shell shell;
    un_client *client = cli_client();
    un_shell_task task = script->task;
    int status = CLI_OK;

    if (cli_await(un_shell_open(client, id, &shell)) != UN_OK) {
        return cli_report_failure(client, NULL);
    }
    for (size_t i = 0; i < script->count && status == CLI_OK; i++) {
        task.text = script->commands[i];
        cli_await_live(un_shell_run(&shell, &task));
        task.input = (un_source){ 0 };
        status = status_of(&task, i + 1 == script->count);
    }
    un_shell_close(&shell);
    return status;
}
