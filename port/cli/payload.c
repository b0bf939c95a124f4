#include "cli/payload.h"

#include <string.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/dotenv.h"
#include "cli/file.h"
#include "cli/input.h"
#include "cli/message.h"

enum {
    FILES_MAX = 1000,
    VARIABLES_MAX = 256,
    ENV_TEXT_MAX = 262144,
    GIB_SHIFT = 30,
    TOTAL_GIB_MAX = 4
};

static struct {
    size_t count;
    uint64_t total_size;
    un_file items[FILES_MAX];
    cli_input inputs[FILES_MAX];
} files;

static struct {
    size_t count;
    un_variable items[VARIABLES_MAX];
} variables;

static void add_file(const char *path, const char *name)
{
    for (size_t i = 0; i < files.count; i++) {
        if (strcmp(files.items[i].name, name) != 0) {
            continue;
        }
        if (strcmp(files.inputs[i].path, path) == 0) {
            return;
        }
        cli_die(CLI_USAGE,
                "%s and %s would both arrive as %s; send them with -F to keep their paths",
                files.inputs[i].path, path, name);
    }
    if (files.count == FILES_MAX) {
        cli_die(CLI_USAGE, "too many input files; the limit is %d", FILES_MAX);
    }
    if (name[cli_utf8_size(name, strlen(name))]) {
        cli_die(CLI_USAGE, "the name of %s is not UTF-8; rename the file", path);
    }

    cli_input *input = &files.inputs[files.count];

    cli_input_open(input, path);
    files.items[files.count++] = (un_file){ name, cli_input_source(input) };
    files.total_size += input->size;
    if (files.total_size > (uint64_t)TOTAL_GIB_MAX << GIB_SHIFT) {
        cli_die(CLI_USAGE, "the input files exceed %d GiB in all, the limit", TOTAL_GIB_MAX);
    }
}

const un_file *cli_files(size_t *count)
{
    const char *path = NULL;

    for (size_t at = 0; (path = cli_next_value(OPT_FILE, &at)) != NULL;) {
        add_file(path, strcmp(path, "-") == 0 ? "stdin" : cli_base_name(path));
    }
    for (size_t at = 0; (path = cli_next_value(OPT_FILE_PATH, &at)) != NULL;) {
        add_file(path, path);
    }
    if (files.total_size > (uint64_t)1 << GIB_SHIFT) {
        cli_confirm("Upload %u MiB?", (unsigned)(files.total_size >> 20));
    }
    *count = files.count;
    return files.items;
}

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

    if (value[cli_utf8_size(value, strlen(value))]) {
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

    const un_variable *items = cli_variables(count);

    for (size_t i = 0; i < *count; i++) {
        if (strpbrk(items[i].value, "\r\n")) {
            cli_die(CLI_USAGE,
                    "the value of %s has a line break, which a vault cannot hold; encode it, "
                    "as with base64",
                    items[i].name);
        }
    }
    if (!un_vault_can_hold(items, *count)) {
        cli_die(CLI_USAGE, *count ? "the variables exceed 65536 bytes, the limit for a vault"
                                  : "there are no variables, and a vault cannot be empty");
    }
    return items;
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
