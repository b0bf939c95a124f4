/* un session */
#include "cli/arguments.h"
#include "cli/artifacts.h"
#include "cli/client.h"
#include "cli/resource.h"
#include "cli/sessions.h"
#include "cli/shell/open.h"

enum {
    BOOST_VCPU = 2,
    EXECUTE_WAIT_S = 300
};

static const cli_field fields[] = {
    CLI_COLUMN("id", cli_as_text, un_session, id, "ID", "ID", 40),
    CLI_COLUMN("container_name", cli_as_text, un_session, container_name, "Container", "NAME", 20),
    CLI_COLUMN("status", cli_as_text, un_session, status, "Status", "STATUS", 10),
    CLI_COLUMN("created_at", cli_as_time, un_session, created_at, "Created", "CREATED", 19),
    CLI_COLUMN("shell", cli_as_text, un_session, shell, "Shell", "SHELL", 10),
    CLI_COLUMN("remaining_ttl", cli_as_duration, un_session, remaining_ttl_s, "TTL", "TTL", 8),
    CLI_FIELD("network_mode", cli_as_text, un_session, network_mode, "Network Mode"),
    CLI_FIELD("vcpu", cli_as_count, un_session, vcpu, "vCPU"),
    CLI_FIELD("service_id", cli_as_text, un_session, service_id, "Service ID"),
    { 0 },
};

static int list_sessions(const cli_action *action)
{
    un_session item;
    cli_list list = { fields, &item, "No active sessions", 0 };

    (void)action;
    return cli_await_list(un_session_list(cli_client(), &item, cli_list_item, &list), &list);
}

static int show_session(const cli_action *action)
{
    un_session session;

    (void)action;
    cli_find_session(cli_operand(0), true, &session);
    cli_print_record(fields, &session);
    return CLI_OK;
}

static int kill_session(const cli_action *action)
{
    bool wants_artifacts = cli_wants_session_artifacts();
    un_session session;

    (void)action;
    if (wants_artifacts) {
        cli_prepare_output_directory();
    }
    cli_find_session(cli_operand(0), wants_artifacts, &session);

    int status = cli_end_session(&session, false);

    if (cli_client()->error.kind == UN_OK) {
        cli_print_done("Session terminated", session.id);
    }
    return status;
}

static int boost(const cli_action *action)
{
    cli_exclusive(OPT_BOOST_VCPU, OPT_VCPU);

    uint32_t vcpu =
        cli_number(cli_has(OPT_VCPU) ? OPT_VCPU : OPT_BOOST_VCPU, 1, UN_VCPU_MAX, BOOST_VCPU);

    return cli_await_done(un_session_boost(cli_client(), cli_operand(0), vcpu), action);
}

static int take_snapshot(const cli_action *action)
{
    (void)action;
    return cli_take_snapshot(UN_KIND_SESSION);
}

static int execute(const cli_action *action)
{
    (void)action;
    return cli_execute_in(un_session_execute, EXECUTE_WAIT_S);
}

static const cli_action actions[] = {
    { "", "", "Open a new session; with -c, run commands in it", cli_open_session,
      CLI_TAKES(OPT_COMMAND, OPT_TIMEOUT, CLI_ENV_OPTIONS, OPT_SHELL, OPT_TMUX, OPT_SCREEN,
                OPT_AUDIT, OPT_SESSION_TTL, CLI_INPUT_OPTIONS, CLI_ARTIFACT_OPTIONS,
                CLI_MACHINE_OPTIONS) },
    { "--attach", "ID", "Join a session, by id or container name", cli_attach_session,
      CLI_TAKES(CLI_ARTIFACT_OPTIONS, OPT_AUDIT) },
    { "--list", "", "List the active sessions", list_sessions, .letter = 'l' },
    { "--info", "ID", "Show a session", show_session },
    { "--kill", "ID", "End a session, by id or container name", kill_session,
      CLI_TAKES(CLI_ARTIFACT_OPTIONS, OPT_AUDIT, OPT_OTP) },
    { "--execute", "ID CMD", "Run a command there, in a new shell", execute,
      CLI_TAKES(OPT_TIMEOUT) },
    { "--freeze", "ID", "Pause a tmux or screen session",
      CLI_DOES(un_session_freeze, "Session frozen") },
    { "--unfreeze", "ID", "Resume it", CLI_DOES(un_session_unfreeze, "Session unfrozen") },
    { "--boost", "ID", "Give it more vCPUs and memory", boost, "Session boosted",
      CLI_TAKES(OPT_BOOST_VCPU, OPT_VCPU) },
    { "--unboost", "ID", "Take them back", CLI_DOES(un_session_unboost, "Session unboosted") },
    { "--snapshot", "ID", "Take a snapshot", take_snapshot, CLI_TAKES(CLI_SNAPSHOT_OPTIONS) },
    { "--restore", "SNAPSHOT", "Roll a session back",
      CLI_DOES(un_snapshot_restore, "Snapshot restored") },
    { 0 },
};

const cli_command cli_session_command = {
    "session",
    "Open and manage shell sessions",
    actions,
    "un session --tmux\n"
    "un session -c 'cd /tmp/input' -c make -F Makefile\n"
    "un session --snapshot ID --snapshot-name before-upgrade\n",
};
