/* The .env grammar, which docs/cli.md describes. Nothing in a value is expanded. */
#ifndef CLI_DOTENV_H
#define CLI_DOTENV_H

#include <un/job.h>

#include "cli/text_file.h"

/* Begin with normalized text, which is overwritten, and a line of 0. */
typedef struct {
    char *at;
    unsigned line;
    cli_problem problem;
} cli_dotenv;

/* The next variable, pointing into the text. False at the end, or with reader->problem set. */
bool cli_dotenv_next(cli_dotenv *reader, un_variable *variable);

/* The size of the variable name that starts `text`; 0 if none does. */
size_t cli_variable_name_size(const char *text);

/* True if the value, written bare, would not read back as it is. */
bool cli_dotenv_needs_quotes(const char *value);

#endif
