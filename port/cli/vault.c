#include "cli/vault.h"

#include <string.h>

#include "cli/client.h"
#include "cli/dotenv.h"
#include "cli/exit.h"
#include "cli/text_out.h"

char *cli_read_vault(const char *id, bool optional)
{
    static char storage[2 * UN_VAULT_SIZE_MAX];
    un_buffer vault;
    un_client *client = cli_client();
    un_err outcome =
        cli_await(un_vault_export(client, id, un_buffer_sink(&vault, storage, sizeof storage)));

    cli_call(optional && client->error.status == 404 ? UN_OK : outcome);
    if (vault.total != strlen(storage)) {
        cli_die(CLI_API, "the vault is too large, or is not text; --json prints it as it is");
    }
    return storage;
}

static void put(un_sink out, const char *text, size_t size)
{
    out.write(out.context, text, size);
}

void cli_print_vault(char *lines)
{
    un_sink out = cli_text_sink();

    while (lines && *lines) {
        const char *line = strsep(&lines, "\n");
        size_t name_size = cli_variable_name_size(line);

        if (name_size && line[name_size] == '=' && cli_dotenv_needs_quotes(line + name_size + 1)) {
            put(out, line, name_size + 1);
            put(out, "\"", 1);
            for (const char *at = line + name_size + 1; *at; at++) {
                put(out, "\\", strchr("\"\\$", *at) != NULL);
                put(out, at, 1);
            }
            line = "\"";
        }
        put(out, line, strlen(line));
        put(out, "\n", 1);
    }
}
