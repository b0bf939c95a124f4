/* ~/.unsandbox, whose files the vendor's clients read and write too. */
#ifndef CLI_HOME_H
#define CLI_HOME_H

#include <stdbool.h>
#include <stddef.h>

/* ~/.unsandbox/NAME, until the next call. NULL without a HOME. */
const char *cli_home_path(const char *name);

/* Make ~/.unsandbox if it is missing. */
void cli_make_home(void);

/* Small notes of one line, kept there between runs. A missing one reads as empty. */
void cli_read_note(const char *name, char *text, size_t capacity);
bool cli_write_note(const char *name, const char *text);

#endif
