#include "cli/accounts.h"

#include <ctype.h>
#include <string.h>

/* Keys are known by their prefixes, so their order and the separator do not matter. The rest is
 * what may surround a field: quotes, straight or curly, and spaces, breaking or not. */
static const char separators[] = ",;|\t \"'\xc2\xa0\xe2\x80\x8b\x98\x99\x9c\x9d";

static bool is_key(const char *field, const char *prefix)
{
    size_t size = strlen(prefix);

    if (strncmp(field, prefix, size) != 0 || !field[size]) {
        return false;
    }
    while (isgraph((unsigned char)*field)) {
        field++;
    }
    return !*field;
}

static const char *read_keys(char *line, cli_account *account)
{
    char *rest = NULL;

    for (char *field = strtok_r(line, separators, &rest); field;
         field = strtok_r(NULL, separators, &rest)) {
        char **key = is_key(field, "unsb-pk-")   ? &account->public_key
                     : is_key(field, "unsb-sk-") ? &account->secret_key
                                                 : NULL;

        if (key && *key) {
            return "there are two accounts on one line";
        }
        if (key) {
            *key = field;
        }
    }
    if (!account->public_key) {
        return "there is no public key (unsb-pk-...) beside the secret key";
    }
    return account->secret_key ? NULL
                               : "there is no secret key (unsb-sk-...) beside the public key";
}

cli_problem cli_find_account(char *text, unsigned row, cli_account *account)
{
    unsigned line_number = 0;

    account->count = 0;
    for (char *line = strsep(&text, "\n"); line; line = strsep(&text, "\n")) {
        line_number++;
        line += strspn(line, " \t\"");
        if (*line == '#' || !(strcasestr(line, "unsb-pk") || strcasestr(line, "unsb-sk"))) {
            continue;
        }
        account->public_key = account->secret_key = NULL;

        const char *words = read_keys(line, account);

        if (words || account->count++ == row) {
            return (cli_problem){ words, line_number };
        }
    }
    account->public_key = account->secret_key = NULL;
    return (cli_problem){ NULL, 0 };
}
