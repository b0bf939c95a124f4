#include "cli/credentials.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/accounts.h"
#include "cli/arguments.h"
#include "cli/exit.h"
#include "cli/home.h"
#include "cli/message.h"

enum {
    KEY_SIZE = 256,
    ACCOUNT_MAX = 99999
};

static cli_credentials found;

static const char *variable(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

/* Without the white space that copying, `echo` and CRLF files leave around it. */
static const char *clean_key(char key[KEY_SIZE], const char *text, const char *origin)
{
    text += strspn(text, " \t\r\n");

    size_t size = 0;

    while (isgraph((unsigned char)text[size])) {
        size++;
    }
    if (size == 0 || size >= KEY_SIZE || text[size + strspn(text + size, " \t\r\n")]) {
        cli_die(CLI_USAGE, "%s does not hold a key: it must be one word of ASCII", origin);
    }
    memmove(key, text, size);
    key[size] = '\0';
    return key;
}

static const char *key_from_environment(char key[KEY_SIZE], const char *name, const char *file_name)
{
    const char *path = variable(file_name);

    if (path && variable(name)) {
        cli_die(CLI_USAGE, "both %s and %s are set; unset one", name, file_name);
    }
    if (path) {
        cli_read_text(path, key, KEY_SIZE, false, CLI_AUTH);
        return clean_key(key, key, path);
    }
    return variable(name) ? clean_key(key, variable(name), name) : NULL;
}

static bool take_pair(const char *public_key, const char *secret_key, const char *public_name,
                      const char *secret_name)
{
    if (!public_key != !secret_key) {
        cli_die(CLI_USAGE, "%s is given without %s; give both keys or neither",
                public_key ? public_name : secret_name, public_key ? secret_name : public_name);
    }
    found.public_key = public_key;
    found.secret_key = secret_key;
    return public_key;
}

static bool take_account(const char *path, unsigned row, unsigned *most)
{
    static char text[CLI_ACCOUNTS_SIZE_MAX + 1];
    static char origin[PATH_MAX];
    cli_account account;

    if (!path || !cli_read_text(path, text, sizeof text, true, CLI_AUTH)) {
        return false;
    }
    snprintf(origin, sizeof origin, "%s", path);
    cli_check_file(path, cli_find_account(text, row, &account), CLI_AUTH);
    if (!found.from_accounts || account.public_key || account.count > *most) {
        *most = account.count;
    }
    found = (cli_credentials){ account.public_key, account.secret_key, origin, true };
    return account.public_key;
}

static void look_in_accounts(bool required)
{
    const char *chosen = variable("UNSANDBOX_ACCOUNT");
    unsigned row = chosen && !cli_has(OPT_ACCOUNT)
                       ? cli_parse_number("UNSANDBOX_ACCOUNT", chosen, 0, ACCOUNT_MAX)
                       : cli_number(OPT_ACCOUNT, 0, ACCOUNT_MAX, 0);
    unsigned most = 0;

    if (take_account(cli_home_path("accounts.csv"), row, &most) ||
        take_account("./accounts.csv", row, &most)) {
        return;
    }
    if (chosen || cli_has(OPT_ACCOUNT)) {
        cli_die(CLI_AUTH,
                "account %u is in neither ~/.unsandbox/accounts.csv nor ./accounts.csv (found %u, "
                "counted from 0)",
                row, most);
    }
    if (required && found.from_accounts) {
        cli_die(CLI_AUTH, "%s holds no API keys; add a line of the form unsb-pk-...,unsb-sk-...",
                found.origin);
    }
    if (required) {
        cli_die(CLI_AUTH, "no API keys; set UNSANDBOX_PUBLIC_KEY and UNSANDBOX_SECRET_KEY, pass -p "
                          "and -k, or put a line PUBLIC,SECRET in ~/.unsandbox/accounts.csv");
    }
}

static bool look_in_flags_and_variables(void)
{
    static char keys[2][KEY_SIZE];
    const char *public_flag = cli_value(OPT_PUBLIC_KEY);
    const char *secret_flag = cli_value(OPT_SECRET_KEY);

    found.origin = "-p and -k";
    if (take_pair(public_flag ? clean_key(keys[0], public_flag, "--public-key") : NULL,
                  secret_flag ? clean_key(keys[1], secret_flag, "--secret-key") : NULL,
                  "--public-key (-p)", "--secret-key (-k)")) {
        return true;
    }
    found.origin = "the environment";
    return !cli_has(OPT_ACCOUNT) &&
           take_pair(
               key_from_environment(keys[0], "UNSANDBOX_PUBLIC_KEY", "UNSANDBOX_PUBLIC_KEY_FILE"),
               key_from_environment(keys[1], "UNSANDBOX_SECRET_KEY", "UNSANDBOX_SECRET_KEY_FILE"),
               "UNSANDBOX_PUBLIC_KEY", "UNSANDBOX_SECRET_KEY");
}

const cli_credentials *cli_find_credentials(bool required)
{
    if (!found.public_key && !look_in_flags_and_variables()) {
        look_in_accounts(required);
    }
    if (found.secret_key) {
        cli_hide_secret(found.secret_key);
    }
    return &found;
}
