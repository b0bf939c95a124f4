/* un service */
#include <string.h>
#include <time.h>

#include "cli/arguments.h"
#include "cli/client.h"
#include "cli/code.h"
#include "cli/console.h"
#include "cli/payload.h"
#include "cli/resource.h"
#include "cli/text_out.h"
#include "cli/vault.h"

enum {
    DOMAINS_MAX = 256,
    FIRST_LOG_S = 2
};

const cli_field cli_service_fields[] = {
    CLI_COLUMN("id", cli_as_text, un_service, id, "ID", "ID", 40),
    CLI_COLUMN("name", cli_as_text, un_service, name, "Name", "NAME", 20),
    CLI_COLUMN("state", cli_as_text, un_service, state, "Status", "STATUS", 11),
    CLI_COLUMN("created_at", cli_as_time, un_service, created_at, "Created", "CREATED", 19),
    CLI_COLUMN("disk_used", cli_as_size, un_service, disk_used, "Disk", "DISK", 8),
    CLI_FIELD("network_mode", cli_as_text, un_service, network_mode, "Network Mode"),
    CLI_FIELD("locked", cli_as_bool, un_service, locked, "Locked"),
    CLI_FIELD("unfreeze_on_demand", cli_as_bool, un_service, unfreeze_on_demand, "Auto-Unfreeze"),
    CLI_COLUMN("ports", cli_as_ports, un_service, ports, "Ports", "PORTS", 15),
    CLI_FIELD("vcpu", cli_as_count, un_service, vcpu, "vCPU"),
    CLI_FIELD("container_name", cli_as_text, un_service, container_name, "Container"),
    CLI_FIELD("url", cli_as_text, un_service, url, "URL"),
    CLI_FIELD("custom_domains", cli_as_text, un_service, domains, "Domains"),
    { 0 },
};

static int list_services(const cli_action *action)
{
    un_service item;
    cli_list list = { cli_service_fields, &item, "No services found", 0 };

    (void)action;
    return cli_await_list(un_service_list(cli_client(), &item, cli_list_item, &list), &list);
}

static int show_service(const cli_action *action)
{
    un_service service;

    (void)action;
    return cli_await_record(un_service_get(cli_client(), cli_operand(0), &service),
                            cli_service_fields, &service);
}

static const char *const *take_domains(size_t *count)
{
    static const char *domains[DOMAINS_MAX];
    char *rest = cli_value(OPT_DOMAINS);

    *count = 0;
    for (char *domain = cli_next_item(&rest); domain; domain = cli_next_item(&rest)) {
        if (*count == DOMAINS_MAX) {
            cli_die(CLI_USAGE, "too many domains; the limit is %d", DOMAINS_MAX);
        }
        domains[(*count)++] = domain;
    }
    return domains;
}

static un_bootstrap take_bootstrap(void)
{
    static cli_input script;
    un_bootstrap bootstrap = { .command = cli_value(OPT_BOOTSTRAP) };

    cli_exclusive(OPT_BOOTSTRAP, OPT_BOOTSTRAP_FILE);
    if (cli_has(OPT_BOOTSTRAP_FILE)) {
        cli_code_open(&script, cli_value(OPT_BOOTSTRAP_FILE), "bash");
        bootstrap.script = cli_input_source(&script);
    }
    bootstrap.files = cli_files(&bootstrap.file_count);
    return bootstrap;
}

/* A courtesy: the service is there, whether or not its log can be had. */
static void show_first_log(const char *id)
{
    const struct timespec pause = { FIRST_LOG_S, 0 };

    if (!cli_signal() && nanosleep(&pause, NULL) == 0) {
        cli_await(un_service_logs(cli_client(), id, false, cli_text_sink()));
    }
}

static int create(const cli_action *action)
{
    size_t variable_count = 0;
    const un_variable *variables = cli_vault_variables(false, &variable_count);
    un_service service;
    un_service_spec spec = {
        .name = cli_value(OPT_NAME),
        .ports = cli_ports(),
        .network = cli_network(),
        .os = cli_os(),
        .vcpu = cli_vcpu(),
        .type = cli_value(OPT_SERVICE_TYPE),
        .golden_image = cli_value(OPT_GOLDEN_IMAGE),
        .unfreeze_on_demand = cli_has(OPT_ON_DEMAND),
    };

    (void)action;
    spec.domains = take_domains(&spec.domain_count);
    spec.bootstrap = take_bootstrap();
    cli_call(un_service_create(cli_client(), &spec, &service));
    cli_print_made("Service created", "Service", service.id);
    if (service.url[0] && !cli_has(OPT_JSON)) {
        cli_print_line("URL: %s", service.url);
    }
    if (variables) {
        cli_fill_new_vault(service.id, variables, variable_count);
    }
    if ((cli_has(OPT_BOOTSTRAP) || cli_has(OPT_BOOTSTRAP_FILE)) && !cli_has(OPT_JSON) &&
        !cli_has(OPT_QUIET)) {
        show_first_log(service.id);
    }
    return CLI_OK;
}

static int redeploy(const cli_action *action)
{
    un_bootstrap bootstrap = take_bootstrap();

    return cli_await_done(un_service_redeploy(cli_client(), cli_operand(0), &bootstrap), action);
}

static int resize(const cli_action *action)
{
    uint32_t vcpu = cli_vcpu();

    return cli_await_done(un_service_resize(cli_client(), cli_operand(0), vcpu), action);
}

static bool is_negated(const cli_action *action)
{
    return strncmp(action->selector, "--no-", 5) == 0;
}

static int set_auto_unfreeze(const cli_action *action)
{
    return cli_await_done(
        un_service_set_unfreeze_on_demand(cli_client(), cli_operand(0), !is_negated(action)),
        action);
}

static int set_freeze_page(const cli_action *action)
{
    return cli_await_done(
        un_service_set_freeze_page(cli_client(), cli_operand(0), !is_negated(action)), action);
}

static int change_domains(const cli_action *action)
{
    un_domain_change change = { *(const un_domain_action *)action->data };
    un_name item;
    cli_list list = { NULL, &item, "No custom domains", 0 };

    change.domains = take_domains(&change.domain_count);
    if (change.domain_count == 0 && change.action != UN_DOMAINS_REPLACE) {
        cli_die(CLI_USAGE, "--domains names no domain");
    }
    cli_await_list(un_service_change_domains(cli_client(), cli_operand(0), &change, &item,
                                             cli_list_item, &list),
                   &list);
    if (!cli_has(OPT_JSON)) {
        cli_print_done("Domains updated", cli_operand(0));
    }
    return CLI_OK;
}

static int show_logs(const cli_action *action)
{
    un_client *client = cli_client();
    bool all = strcmp(action->selector, "--tail") != 0;
    un_sink sink = cli_result_text_begin(cli_operand(1), 0666);

    return cli_await_text(un_service_logs(client, cli_operand(0), all, sink), "log");
}

static int dump_bootstrap(const cli_action *action)
{
    un_client *client = cli_client();
    un_result result;
    const un_command command = {
        .text = UN_LITERAL("cat /tmp/bootstrap.sh"),
        .output = { .out = cli_result_text_begin(cli_operand(1), 0777) },
    };

    (void)action;
    cli_call_for_text(un_service_execute(client, cli_operand(0), &command, &result));
    if (!un_succeeded(&result)) {
        cli_die(CLI_FAILED, "%s has no /tmp/bootstrap.sh; was it given a bootstrap?",
                cli_operand(0));
    }
    cli_result_text_end("bootstrap");
    return CLI_OK;
}

static int execute(const cli_action *action)
{
    (void)action;
    return cli_execute_in(un_service_execute, UN_COMMAND_TIMEOUT_MS / 1000);
}

static int take_snapshot(const cli_action *action)
{
    (void)action;
    return cli_take_snapshot(UN_KIND_SERVICE);
}

static int show_vault(const cli_action *action)
{
    static const cli_field vault_fields[] = {
        CLI_FIELD("has_vault", cli_as_bool, un_vault, exists, "Vault exists"),
        CLI_FIELD("count", cli_as_number, un_vault, count, "Variable count"),
        CLI_FIELD("updated_at", cli_as_time, un_vault, updated_at, "Last updated"),
        { 0 },
    };
    un_vault vault;

    (void)action;
    return cli_await_record(un_vault_status(cli_client(), cli_operand(0), &vault), vault_fields,
                            &vault);
}

static int set_vault(const cli_action *action)
{
    size_t count = 0;
    const un_variable *variables = cli_vault_variables(true, &count);

    return cli_await_done(un_vault_replace(cli_client(), cli_operand(0), variables, count), action);
}

static int export_vault(const cli_action *action)
{
    (void)action;
    if (!cli_has(OPT_JSON)) {
        cli_print_vault(cli_read_vault(cli_operand(0), false));
        return CLI_OK;
    }
    return cli_await_text(
        un_vault_export(cli_client(), cli_operand(0), cli_result_text_begin(NULL, 0)), "env");
}

static const uint8_t domain_options[] = { OPT_DOMAINS, OPT_NONE };

#define BOOTSTRAP_OPTIONS OPT_BOOTSTRAP, OPT_BOOTSTRAP_FILE, CLI_INPUT_OPTIONS
#define CHANGES_DOMAINS(how)                                          \
    change_domains, &(const un_domain_action){ how }, domain_options, \
    {                                                                 \
        OPT_DOMAINS                                                   \
    }

static const cli_action actions[] = {
    { "", "", "Create a service, given --name", create,
      CLI_TAKES(OPT_NAME, OPT_PORTS, OPT_DOMAINS, OPT_SERVICE_TYPE, BOOTSTRAP_OPTIONS,
                CLI_ENV_OPTIONS, CLI_MACHINE_OPTIONS, OPT_ON_DEMAND, OPT_GOLDEN_IMAGE),
      .required = { OPT_NAME } },
    { "--list", "", "List the services", list_services, .letter = 'l' },
    { "--info", "ID", "Show a service", show_service },
    { "--logs", "ID", "Print the bootstrap's log", show_logs },
    { "--tail", "ID", "Print its last 9000 lines", show_logs },
    { "--download-logs", "ID FILE", "Save the log", show_logs },
    { "--execute", "ID CMD", "Run a command there (30 s by default)", execute,
      CLI_TAKES(OPT_TIMEOUT, CLI_INPUT_OPTIONS) },
    { "--redeploy", "ID", "Run the bootstrap again, or a new one", redeploy, "Service redeployed",
      CLI_TAKES(BOOTSTRAP_OPTIONS) },
    { "--dump-bootstrap", "ID [FILE]", "Print or save the bootstrap", dump_bootstrap },
    { "--freeze", "ID", "Pause it", CLI_DOES(un_service_freeze, "Service frozen") },
    { "--unfreeze", "ID", "Resume it", CLI_DOES(un_service_unfreeze, "Service unfrozen") },
    { "--destroy", "ID", "Delete it", CLI_DESTROYS(un_service_destroy, "Service destroyed") },
    { "--lock", "ID", "Prevent its deletion", CLI_DOES(un_service_lock, "Service locked") },
    { "--unlock", "ID", "Allow its deletion",
      CLI_DOES_GUARDED(un_service_unlock, "Service unlocked") },
    { "--resize", "ID", "Change its vCPUs, given --vcpu", resize, "Service resized",
      CLI_TAKES(OPT_VCPU), .required = { OPT_VCPU } },
    { "--auto-unfreeze", "ID", "Let a request wake it", set_auto_unfreeze,
      "Auto-unfreeze enabled" },
    { "--no-auto-unfreeze", "ID", "Keep it frozen", set_auto_unfreeze, "Auto-unfreeze disabled" },
    { "--show-freeze-page", "ID", "While frozen, answer with a page", set_freeze_page,
      "Freeze page enabled" },
    { "--no-show-freeze-page", "ID", "Answer with a JSON error", set_freeze_page,
      "Freeze page disabled" },
    { "--add-domain", "ID", "Add the --domains", CHANGES_DOMAINS(UN_DOMAINS_ADD) },
    { "--remove-domain", "ID", "Remove them", CHANGES_DOMAINS(UN_DOMAINS_REMOVE) },
    { "--set-domains", "ID", "Keep only them", CHANGES_DOMAINS(UN_DOMAINS_REPLACE) },
    { "--snapshot", "ID", "Take a snapshot", take_snapshot, CLI_TAKES(CLI_SNAPSHOT_OPTIONS) },
    { "--restore", "SNAPSHOT", "Roll a service back",
      CLI_DOES(un_snapshot_restore, "Snapshot restored") },
    { "--adopt", "ID", "Reclaim a container whose record was lost",
      CLI_DOES(un_service_adopt, "Service adopted") },
    { "env status", "ID", "Show its vault of variables", show_vault },
    { "env set", "ID", "Replace them, from --env-file, -e or stdin", set_vault, "Vault updated",
      CLI_TAKES(CLI_ENV_OPTIONS) },
    { "env export", "ID", "Print them", export_vault },
    { "env delete", "ID", "Delete them", CLI_DESTROYS(un_vault_delete, "Vault deleted") },
    { 0 },
};

const cli_command cli_service_command = {
    "service",
    "Create and manage lasting services",
    actions,
    "un service --name web --ports 80 --bootstrap 'python3 -m http.server 80'\n"
    "un service --execute web 'df -h'\n"
    "un service env set web --env-file .env\n",
};
