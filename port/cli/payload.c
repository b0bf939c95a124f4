#include "cli/payload.h"

#include <string.h>
#include <un/text.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/dotenv.h"
#include "cli/message.h"

enum {
    VARIABLES_MAX = 256,
    ENV_TEXT_MAX = 262144
};

static struct {
    size_t count;
    un_variable items[VARIABLES_MAX];
} variables;

static void set_variable(un_variable variable)
{
    size_t slot = 0;

    while (slot < variables.count && strcmp(variables.items[slot].name, variable.name) != 0) {
        slot++;
    }
    if (slot == VARIABLES_MAX) {
        cli_die(CLI_USAGE, "too many environment variables; the limit is %d", VARIABLES_MAX);
    }
    variables.items[slot] = variable;
    variables.count += slot == variables.count;
}

static void add_env_file(const char *path)
{
    static char texts[ENV_TEXT_MAX + 1];
    static size_t used;
    cli_dotenv reader = { .at = texts + used };
    un_variable variable;

    cli_read_text(path, reader.at, sizeof texts - used, false, CLI_USAGE);
    used += strlen(reader.at);
    used += used < ENV_TEXT_MAX;
    while (cli_dotenv_next(&reader, &variable)) {
        set_variable(variable);
    }
    cli_check_file(path, reader.problem, CLI_USAGE);
}

/* The value may be a secret, and so may a mistyped pair: neither is shown. */
static void add_pair(char *pair)
{
    size_t name_size = cli_variable_name_size(pair);

    if (!strchr(pair, '=')) {
        cli_die(CLI_USAGE, "-e needs KEY=VALUE, and one that was given has no '='");
    }
    if (name_size == 0 || pair[name_size] != '=') {
        cli_die(CLI_USAGE, "-e needs KEY=VALUE, with a KEY of letters, digits and _");
    }
    pair[name_size] = '\0';

    const char *value = pair + name_size + 1;

    if (value[un_utf8_size(value, strlen(value))]) {
        cli_die(CLI_USAGE, "the value of %s is not UTF-8; send it as a file with -f", pair);
    }
    set_variable((un_variable){ pair, value });
}

const un_variable *cli_variables(size_t *count)
{
    char *value = NULL;

    for (size_t at = 0; (value = cli_next_value(OPT_ENV_FILE, &at)) != NULL;) {
        add_env_file(value);
    }
    for (size_t at = 0; (value = cli_next_value(OPT_ENV, &at)) != NULL;) {
        add_pair(value);
    }
    *count = variables.count;
    return variables.items;
}

static const un_variable *checked_for_vault(size_t *count)
{
    *count = variables.count;
    for (size_t i = 0; i < *count; i++) {
        if (strpbrk(variables.items[i].value, "\r\n")) {
            cli_die(CLI_USAGE,
                    "the value of %s has a line break, which a vault cannot hold; encode it, "
                    "as with base64",
                    variables.items[i].name);
        }
    }
    if (!un_vault_can_hold(variables.items, *count)) {
        cli_die(CLI_USAGE, *count ? "the variables exceed 65536 bytes, the limit for a vault"
                                  : "there are no variables, and a vault cannot be empty");
    }
    return variables.items;
}

const un_variable *cli_vault_variables_with(un_variable extra, size_t *count)
{
    cli_variables(count);
    if (extra.value) {
        set_variable(extra);
    }
    return variables.count ? checked_for_vault(count) : NULL;
}

const un_variable *cli_vault_variables(bool or_stdin, size_t *count)
{
    cli_exclusive(OPT_ENV_FILE, OPT_ENV);
    if (!cli_has(OPT_ENV_FILE) && !cli_has(OPT_ENV)) {
        if (!or_stdin) {
            return NULL;
        }
        if (cli_is_interactive()) {
            cli_note("Type NAME=VALUE lines, then Ctrl-D.");
            cli_flush();
        }
        add_env_file("-");
    }
    cli_variables(count);
    return checked_for_vault(count);
}

un_ports cli_ports(void)
{
    un_ports ports = { 0 };
    char *rest = cli_value(OPT_PORTS);

    for (char *port = cli_next_item(&rest); port; port = cli_next_item(&rest)) {
        if (ports.count == UN_PORTS_MAX) {
            cli_die(CLI_USAGE, "too many ports; the limit is %d", UN_PORTS_MAX);
        }
        ports.items[ports.count++] =
            (uint16_t)cli_parse_number("each of --ports", port, 1, UINT16_MAX);
    }
    return ports;
}

un_network cli_network(void)
{
    return (un_network)cli_choice(OPT_NETWORK, "zerotrust|semitrusted");
}

un_os cli_os(void)
{
    return (un_os)cli_choice(OPT_OS, "linux|freebsd");
}

uint32_t cli_vcpu(void)
{
    return cli_number(OPT_VCPU, 1, UN_VCPU_MAX, 0);
}

un_job cli_job(void)
{
    un_job job = {
        .network = cli_network(),
        .os = cli_os(),
        .vcpu = cli_vcpu(),
        .ttl_s = cli_number(OPT_TTL, 1, UN_TTL_MAX_S, 0),
        .return_artifacts = cli_has(OPT_ARTIFACTS) || cli_has(OPT_OUTPUT),
    };

    job.env = cli_variables(&job.env_count);
    job.files = cli_files(&job.file_count);
    return job;
}
