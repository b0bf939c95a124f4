/* The actions of `un sandbox` that have files of their own. */
#ifndef CLI_SANDBOX_ACTIONS_H
#define CLI_SANDBOX_ACTIONS_H

#include "cli/command.h"

int box_chat(const cli_action *action);
int box_copy(const cli_action *action);

#endif
