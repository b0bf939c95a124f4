#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

void cli_print_help(const cli_command *command);

#endif
