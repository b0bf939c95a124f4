/* un snapshot */
#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/exit.h"
#include "cli/payload.h"
#include "cli/resource.h"

static const cli_field fields[] = {
    CLI_COLUMN("id", cli_as_text, un_snapshot, id, "Snapshot ID", "ID", 40),
    CLI_COLUMN("name", cli_as_text, un_snapshot, name, "Name", "NAME", 20),
    CLI_COLUMN("status", cli_as_text, un_snapshot, status, "Status", "STATUS", 10),
    CLI_COLUMN("created_at", cli_as_time, un_snapshot, created_at, "Created", "CREATED", 19),
    CLI_COLUMN("size_bytes", cli_as_size, un_snapshot, size, "Size", "SIZE", 8),
    CLI_FIELD("source_type", cli_as_text, un_snapshot, source_type, "Source Type"),
    CLI_COLUMN("source_id", cli_as_text, un_snapshot, source_id, "Source ID", "SOURCE", 40),
    CLI_FIELD("container_name", cli_as_text, un_snapshot, container_name, "Container"),
    CLI_FIELD("locked", cli_as_bool, un_snapshot, locked, "Locked"),
    CLI_FIELD("hot", cli_as_bool, un_snapshot, hot, "Hot"),
    { 0 },
};

static int list_snapshots(const cli_action *action)
{
    un_snapshot item;
    cli_list list = { fields, &item, "No snapshots found", 0 };

    (void)action;
    return cli_await_list(un_snapshot_list(cli_client(), &item, cli_list_item, &list), &list);
}

static int show_snapshot(const cli_action *action)
{
    un_snapshot snapshot;

    (void)action;
    return cli_await_record(un_snapshot_get(cli_client(), cli_operand(0), &snapshot), fields,
                            &snapshot);
}

static int clone_snapshot(const cli_action *action)
{
    un_clone_spec spec = { (un_kind)cli_choice(OPT_CLONE_TYPE, "session|service"),
                           cli_value(OPT_NAME), cli_value(OPT_SHELL), cli_ports() };
    un_clone clone;

    (void)action;
    if (!spec.kind) {
        spec.kind =
            (spec.name && !spec.shell) || spec.ports.count ? UN_KIND_SERVICE : UN_KIND_SESSION;
    }

    bool service = spec.kind == UN_KIND_SERVICE;

    if (cli_has(service ? OPT_SHELL : OPT_PORTS)) {
        cli_die(CLI_USAGE, "--shell is for a clone of --type session, and --ports for a service");
    }
    if (service && !spec.name) {
        cli_die(CLI_USAGE, "a clone of --type service needs --name NAME");
    }
    cli_call(un_snapshot_clone(cli_client(), cli_operand(0), &spec, &clone));
    cli_print_made("Snapshot cloned", service ? "Service" : "Session", clone.id);
    return CLI_OK;
}

static const cli_action actions[] = {
    { "--list", "", "List the snapshots", list_snapshots, .letter = 'l' },
    { "--info", "ID", "Show a snapshot", show_snapshot },
    { "--clone", "ID", "Start a session or, given --name, a service from it", clone_snapshot,
      CLI_TAKES(OPT_CLONE_TYPE, OPT_NAME, OPT_SHELL, OPT_PORTS) },
    { "--restore", "ID", "Roll its source back to it",
      CLI_DOES(un_snapshot_restore, "Snapshot restored") },
    { "--delete", "ID", "Delete it", CLI_DESTROYS(un_snapshot_delete, "Snapshot deleted") },
    { "--lock", "ID", "Prevent its deletion", CLI_DOES(un_snapshot_lock, "Snapshot locked") },
    { "--unlock", "ID", "Allow its deletion",
      CLI_DOES_GUARDED(un_snapshot_unlock, "Snapshot unlocked") },
    { 0 },
};

const cli_command cli_snapshot_command = {
    "snapshot",
    "Manage snapshots of sessions and services",
    actions,
    "un snapshot --list\n"
    "un snapshot --clone ID --type service --name copy --ports 80\n",
};
