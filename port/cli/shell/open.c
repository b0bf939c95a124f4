#include "cli/shell/open.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/artifacts.h"
#include "cli/client.h"
#include "cli/console.h"
#include "cli/message.h"
#include "cli/payload.h"
#include "cli/resource.h"
#include "cli/sessions.h"
#include "cli/shell/interact.h"
#include "cli/shell/run.h"

enum {
    COMMANDS_MAX = 4096 /* as many as there may be options */
};

static un_session session;

/* Whatever would kill us by default now stops us as SIGTERM does, with the session deleted and the
 * terminal restored. */
static void catch_more_signals(void)
{
    static const uint8_t numbers[] = { SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU };
    struct sigaction action;

    sigaction(SIGTERM, NULL, &action);
    for (size_t i = 0; i < CLI_COUNT(numbers); i++) {
        sigaction(numbers[i], &action, NULL);
    }
}

static void prepare(void)
{
    if (cli_has(OPT_JSON)) {
        cli_die(CLI_USAGE, "--json does not apply to a live shell");
    }
    if (cli_wants_session_artifacts()) {
        cli_prepare_output_directory();
    }
    catch_more_signals();
}

static int finish(int status)
{
    int ending = cli_end_session(&session, true);

    return status ? status : ending;
}

static int leave_running(int status)
{
    cli_owe_session(NULL);
    cli_warn("The session lives on; join it with 'un session --attach %s'.", session.id);
    return status;
}

/* Without -c there is a terminal, which the options of commands do not fit, and the reverse. */
static void check_options(void)
{
    static const uint8_t of_terminal[] = { OPT_SHELL, OPT_TMUX, OPT_SCREEN, OPT_AUDIT };
    static const uint8_t of_commands[] = { OPT_TIMEOUT, CLI_ENV_OPTIONS };

    cli_exclusive(OPT_TMUX, OPT_SCREEN);
    for (size_t i = 0; i < CLI_COUNT(of_terminal); i++) {
        cli_exclusive(OPT_COMMAND, of_terminal[i]);
    }
    for (size_t i = 0; i < CLI_COUNT(of_commands); i++) {
        if (cli_has(of_commands[i]) && !cli_has(OPT_COMMAND)) {
            cli_die(CLI_USAGE, "--%s needs -c", cli_options[of_commands[i]].name);
        }
    }
}

static void read_script(cli_script *script)
{
    static const char *commands[COMMANDS_MAX + 1];
    un_shell_task *task = &script->task;
    size_t cursor = 0;

    script->commands = commands;
    while ((commands[script->count] = cli_next_value(OPT_COMMAND, &cursor)) != NULL) {
        script->count++;
    }
    task->out = cli_sink(CLI_STDOUT);
    task->err = cli_sink(CLI_STDERR);
    task->env = cli_variables(&task->env_count);
    task->timeout_ms = cli_timeout_ms(0);
    if (!isatty(STDIN_FILENO)) {
        task->input = cli_live_input(STDIN_FILENO);
    }
}

int cli_open_session(const cli_action *action)
{
    cli_script script = { 0 };
    uint32_t ttl_s = cli_number(OPT_SESSION_TTL, 0, INT32_MAX, UN_SESSION_TTL_S);
    un_session_spec spec = {
        .shell = cli_value(OPT_SHELL),
        .multiplexer = cli_has(OPT_TMUX)     ? UN_MULTIPLEXER_TMUX
                       : cli_has(OPT_SCREEN) ? UN_MULTIPLEXER_SCREEN
                                             : UN_MULTIPLEXER_NONE,
        .network = cli_network(),
        .os = cli_os(),
        .ttl_s = ttl_s ? ttl_s : UN_UNLIMITED,
        .vcpu = cli_vcpu(),
        .audit = cli_has(OPT_AUDIT),
    };
    bool exited = false;

    (void)action;
    check_options();
    read_script(&script);
    spec.files = cli_files(&spec.file_count);
    prepare();
    cli_call(un_session_create(cli_client(), &spec, &session));
    cli_owe_session(&session);
    if (script.count) {
        return finish(cli_run_script(session.id, &script));
    }
    cli_note("Session %s", session.id);

    int status = cli_interact(session.id, spec.multiplexer, &exited);

    return spec.multiplexer && !exited ? leave_running(status) : finish(status);
}

int cli_attach_session(const cli_action *action)
{
    bool exited = false;

    (void)action;
    prepare();
    cli_find_session(cli_operand(0), cli_wants_session_artifacts(), &session);

    /* A service gives a new shell to each link. */
    bool persistent = strncmp(session.id, "unsb-service-", 13) != 0;
    int status = cli_interact(session.id, persistent, &exited);

    if (exited && cli_wants_session_artifacts()) {
        return finish(status);
    }
    return persistent && !exited && !cli_client()->error.status ? leave_running(status) : status;
}
