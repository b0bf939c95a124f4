/* A file of source code, as editors save it. */
#ifndef CLI_CODE_H
#define CLI_CODE_H

#include "cli/input.h"

/* Open it without its byte order mark, and give its language: `language`, or if that is NULL the
 * one detected. Exits if it is not UTF-8, or its language cannot be told. */
const char *cli_code_open(cli_input *input, const char *path, const char *language);

/* True if running code in this language gives a native program as an artifact. */
bool cli_is_compiled(const char *language);

#endif
