#ifndef CLI_ROTATION_H
#define CLI_ROTATION_H

#include "cli/command.h"

/* un key --rotate. The new secret exists nowhere else, so it is always stored or shown. */
int cli_rotate_key(const cli_action *action);

#endif
