/* Registered commands, and the one call of them that may be under way. */
#ifndef UN_SHELL_CALLS_H
#define UN_SHELL_CALLS_H

#include "shell/frames.h"

/* Announce new handlers. False if some do not fit yet. */
bool un_calls_announce(un_shell *shell, un_frame_writer *writer);

/* Take a piece of a UN_FRAME_CALL. False if there can be no such frame. */
bool un_calls_take(un_shell *shell, const un_frame_piece *piece, const char *data);

/* Run the handler, if it is its turn, and add the call's frames. */
void un_calls_put(un_shell *shell, un_frame_writer *writer);

/* Stop the call's tasks, and have its handler run one last time. */
void un_calls_abandon(un_shell *shell);

/* The same at once, since the link is gone. */
void un_calls_fail(un_shell *shell, un_cause cause);

bool un_calls_are_idle(const un_shell *shell);

#endif
