/* Reading a service's vault. */
#ifndef CLI_VAULT_H
#define CLI_VAULT_H

#include <stdbool.h>

/* The vault's lines, which may be overwritten; or exit. With `optional`, no vault is an empty one.
 */
char *cli_read_vault(const char *id, bool optional);

/* Print those lines as a .env file that reads back to the same values. */
void cli_print_vault(char *lines);

#endif
