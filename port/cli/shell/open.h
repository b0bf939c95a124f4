/* The actions of `un session` that open a shell. */
#ifndef CLI_SHELL_OPEN_H
#define CLI_SHELL_OPEN_H

#include "cli/command.h"

int cli_open_session(const cli_action *action);
int cli_attach_session(const cli_action *action);

#endif
