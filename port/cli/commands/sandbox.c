/* un sandbox */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/message.h"
#include "cli/outcome.h"
#include "cli/payload.h"
#include "cli/resource.h"
#include "cli/sandbox/actions.h"
#include "cli/sandbox/box.h"

enum {
    EXEC_TIMEOUT_S = 30,
    CLONE_TIMEOUT_MS = 900000
};

static const char *new_name(void)
{
    const un_platform *platform = un_posix_platform();
    const char *name = cli_value(OPT_NAME);
    uint32_t noise[2] = { 0 };
    char random_name[24];

    if (name && (!*name || strlen(box_full_name(name)) >= UN_ID_SIZE - 1)) {
        cli_die(CLI_USAGE, "--name needs 1 to %zu characters", UN_ID_SIZE - 1 - sizeof BOX_PREFIX);
    }
    platform->entropy(platform->context, noise, sizeof noise);
    snprintf(random_name, sizeof random_name, "%08x%04x", noise[0], noise[1] & 0xffff);
    return box_full_name(name ? name : random_name);
}

static un_source clone_script(void)
{
    if (!cli_has(OPT_REPO)) {
        return un_text_source(NULL);
    }
    box_text_add("[ -d ~/work/.git ] || GIT_TERMINAL_PROMPT=0 git clone -- ");
    box_text_add_quoted(cli_value(OPT_REPO));
    box_text_add(" ~/work\necho $? >" BOX_READY_FILE "\n");
    return un_text_source(box_text_end());
}

static void await_ready(un_service *service)
{
    un_result result;

    box_wake(service);
    if (!cli_has(OPT_REPO)) {
        return;
    }
    box_text_begin_script();
    box_text_add("exit $(cat " BOX_READY_FILE ")");

    const un_command check = { un_text_source(box_text_end_script()), CLONE_TIMEOUT_MS };

    box_execute(service->id, &check, &result);
    cli_call(cli_client()->error.kind);
    if (!un_succeeded(&result)) {
        cli_die(CLI_FAILED, "the repository could not be cloned; see 'un service --logs %s'",
                service->id);
    }
}

static int create(const cli_action *action)
{
    size_t variable_count = 0;
    const un_variable agent = { BOX_AGENT_VARIABLE, cli_value(OPT_AGENT) };
    const un_variable *variables = cli_vault_variables_with(agent, &variable_count);
    un_service_spec spec = { .name = new_name(),
                             .bootstrap.script = clone_script(),
                             .network = cli_network(),
                             .vcpu = cli_vcpu() };
    un_service service;

    (void)action;
    if (!spec.network) {
        spec.network =
            agent.value || cli_has(OPT_REPO) ? UN_NETWORK_SEMITRUSTED : UN_NETWORK_ZEROTRUST;
    }
    spec.bootstrap.files = cli_files(&spec.bootstrap.file_count);
    cli_call(un_service_create(cli_client(), &spec, &service));
    if (cli_has(OPT_JSON)) {
        cli_print_done("Sandbox created", service.id);
    } else {
        cli_print_line("%s", service.id);
    }
    cli_keep_id("Sandbox", service.id);
    cli_note("The sandbox lasts until it is removed: un sandbox rm %s", service.id);
    cli_flush();
    if (variables) {
        cli_fill_new_vault(service.id, variables, variable_count);
    }
    if (cli_has(OPT_WAIT)) {
        await_ready(&service);
    }
    return CLI_OK;
}

static const char *command_text(void)
{
    box_text_begin_script();
    box_text_add(cli_operand_count() == 2 ? "eval" : "");
    for (size_t i = 1; i < cli_operand_count(); i++) {
        box_text_add(" ");
        box_text_add_quoted(cli_operand(i));
    }
    return box_text_end_script();
}

static int execute_live(uint32_t timeout_ms)
{
    const un_shell_task task = {
        .input = cli_live_input(STDIN_FILENO),
        .out = cli_sink(CLI_STDOUT),
        .err = cli_sink(CLI_STDERR),
        .timeout_ms = timeout_ms,
    };
    const char *text = command_text();
    un_service service;

    cli_exclusive(OPT_INTERACTIVE, OPT_JSON);
    box_find(cli_operand(0), &service);
    box_wake(&service);
    return box_run_live(&service, text, task);
}

static int execute(const cli_action *action)
{
    static cli_outcome outcome;
    uint32_t timeout_ms = cli_timeout_ms(EXEC_TIMEOUT_S);

    (void)action;
    if (cli_has(OPT_INTERACTIVE)) {
        return execute_live(timeout_ms);
    }

    const un_command command = {
        .text = un_text_source(command_text()),
        .timeout_ms = timeout_ms,
        .output = cli_outcome_begin(&outcome, cli_has(OPT_JSON), false),
    };

    box_execute(cli_operand(0), &command, &outcome.result);

    int status = cli_outcome_end(&outcome, cli_client(), false);

    return outcome.result.state == UN_JOB_TIMED_OUT ? CLI_COMMAND_STOPPED : status;
}

static bool list_if_marked(void *list)
{
    const un_service *service = ((const cli_list *)list)->item;

    return !box_is_marked(service->name) || cli_list_item(list);
}

static int list_sandboxes(const cli_action *action)
{
    un_service item;
    cli_list list = { cli_service_fields, &item, "No sandboxes found", 0 };

    (void)action;
    return cli_await_list(un_service_list(cli_client(), &item, list_if_marked, &list), &list);
}

static un_err destroy_if_marked(un_client *client, const char *id)
{
    un_service service;

    box_find(id, &service);
    if (!box_is_marked(service.name)) {
        cli_die(CLI_USAGE, "%s is the service %s, not a sandbox; 'un service --destroy' deletes it",
                id, service.name);
    }
    return un_service_destroy(client, service.id);
}

static const cli_action actions[] = {
    { "new", "", "Start a sandbox, and print its id", create,
      CLI_TAKES(OPT_NAME, OPT_AGENT, OPT_REPO, OPT_WAIT, CLI_ENV_OPTIONS, CLI_INPUT_OPTIONS,
                OPT_VCPU, OPT_NETWORK) },
    { "exec", "ID ARGV...", "Run a command there (30 s by default)", execute,
      CLI_TAKES(OPT_TIMEOUT, OPT_INTERACTIVE) },
    { "chat", "ID PROMPT", "Give its agent a prompt; - reads it from stdin", box_chat,
      CLI_TAKES(OPT_TIMEOUT) },
    { "cp", "FROM TO", "Copy a file in or out; one side is ID:PATH", box_copy },
    { "list", "", "List the sandboxes", list_sandboxes },
    { "rm", "ID", "Delete one", CLI_DESTROYS(destroy_if_marked, "Sandbox removed") },
    { 0 },
};

const cli_command cli_sandbox_command = {
    "sandbox",
    "Keep a workspace for commands and agents",
    actions,
    "id=$(un sandbox new --wait)\n"
    "un sandbox exec \"$id\" -- ls -la\n"
    "un sandbox cp notes.txt \"$id\":notes.txt\n"
    "un sandbox rm \"$id\"\n",
};
