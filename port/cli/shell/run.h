/* Runs commands in one shell of a session or a service, with live output and input. */
#ifndef CLI_SHELL_RUN_H
#define CLI_SHELL_RUN_H

#include "cli/shell/live.h"

typedef struct {
    const char *const *commands;
    size_t count;
    /* For each command: `out`, `err`, `cwd`, `env` and `timeout_ms`, where 0 and UN_UNLIMITED are
     * none. Only the first gets `input`, which is memory or what cli_live_input gives. */
    un_shell_task task;
} cli_script;

/* Run the commands until one fails, and close the shell. Gives the status to exit with: the last
 * command's exit code, 124 after its timeout, 128 + N after signal N has stopped it, or that of
 * another failure. All but an exit code is explained on stderr. */
int cli_run_script(const char *id, const cli_script *script);

#endif
