/* Which keys to use. Both always come from the same place. */
#ifndef CLI_CREDENTIALS_H
#define CLI_CREDENTIALS_H

#include <stdbool.h>

typedef struct {
    const char *public_key; /* NULL if none was found */
    const char *secret_key;
    const char *origin; /* for messages: the flags, the variables, or the file's path */
    bool from_accounts; /* origin is an accounts file */
} cli_credentials;

/* Look once. Exits on half a pair or a damaged file, and on finding none if they are `required`. */
const cli_credentials *cli_find_credentials(bool required);

#endif
