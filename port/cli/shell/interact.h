/* Joins stdin and stdout to a remote terminal. */
#ifndef CLI_SHELL_INTERACT_H
#define CLI_SHELL_INTERACT_H

#include <un/terminal.h>

/* A `persistent` terminal is under a multiplexer: a user's lost link is made again, and the end of
 * piped input leaves it running. Gives the status to exit with, having explained any failure, and
 * sets *exited if the remote shell is known to have ended. */
int cli_interact(const char *id, bool persistent, bool *exited);

#endif
