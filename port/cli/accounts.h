/* accounts.csv: a public key, a secret key and maybe a label on each line. */
#ifndef CLI_ACCOUNTS_H
#define CLI_ACCOUNTS_H

#include "cli/text_file.h"

#define CLI_ACCOUNTS_SIZE_MAX 262144

typedef struct {
    char *public_key; /* NULL if there is no such account */
    char *secret_key;
    unsigned count; /* of the accounts up to it */
} cli_account;

/* Find account number `row`, counting from 0, in normalized text, which is overwritten. Lines that
 * hold no key, such as a header, do not count. A damaged account on the way is a problem, because
 * clients disagree on whether it counts. */
cli_problem cli_find_account(char *text, unsigned row, cli_account *account);

#endif
