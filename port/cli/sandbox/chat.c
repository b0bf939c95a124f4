/* un sandbox chat */
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/message.h"
#include "cli/resource.h"
#include "cli/sandbox/actions.h"
#include "cli/sandbox/agent_stream.h"
#include "cli/sandbox/box.h"
#include "cli/vault.h"

enum {
    NOT_FOUND = 127
};

/* Add the vault's variables to the script, and give the agent's command. Nothing promises that a
 * shell gets variables which were stored after the service had started. */
static const char *export_vault(const char *id)
{
    const char *agent = NULL;

    for (char *rest = cli_read_vault(id, true); rest;) {
        const char *line = strsep(&rest, "\n");

        if (strncmp(line, BOX_AGENT_VARIABLE "=", sizeof BOX_AGENT_VARIABLE) == 0) {
            agent = line + sizeof BOX_AGENT_VARIABLE;
        } else if (strchr(line, '=')) {
            box_text_add("export -- ");
            box_text_add_quoted(line);
            box_text_add(" 2>/dev/null; ");
        }
    }
    if (!agent || !*agent) {
        cli_die(CLI_FAILED,
                "this sandbox has no agent; make one with 'un sandbox new --agent CMD'");
    }
    return agent;
}

int box_chat(const cli_action *action)
{
    const char *prompt = cli_operand(1);
    const un_shell_task task = {
        .input = strcmp(prompt, "-") == 0 ? cli_live_input(STDIN_FILENO) : un_text_source(prompt),
        .out = agent_stream_begin(),
        .err = cli_sink(CLI_STDERR),
        .timeout_ms = cli_timeout_ms(0),
    };
    un_service service;

    (void)action;
    box_find(cli_operand(0), &service);
    box_text_begin_script();

    const char *agent = export_vault(service.id);

    box_text_add("eval ");
    box_text_add_quoted(agent);
    box_wake(&service);

    int status = box_run_live(&service, box_text_end_script(), task);
    const char *failure = agent_stream_end();

    if (cli_client()->error.kind != UN_OK) {
        return status;
    }
    if (status == NOT_FOUND) {
        cli_die(
            CLI_FAILED,
            "the agent's command was not found in the sandbox; install it with 'un sandbox exec'");
    }
    if (failure || status) {
        cli_die(CLI_FAILED, "%s (exit code %d)",
                failure ? failure : "the agent failed after its reply", status);
    }
    return CLI_OK;
}
