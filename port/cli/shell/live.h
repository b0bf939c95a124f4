/* Waiting for the link and for local input at once. */
#ifndef CLI_SHELL_LIVE_H
#define CLI_SHELL_LIVE_H

#include <un/shell.h>

/* What `fd` has now: the count, 0 at its end, UN_SHELL_LATER, or -1. */
ptrdiff_t cli_read_live(int fd, void *buffer, size_t size);

/* A task's input that reads so. Waiting for it never holds up the link. */
un_source cli_live_input(int fd);

/* Flush the console and sleep, at most `limit_ms`, until the client wants a step, a descriptor
 * that had nothing at the last step has more, or a signal that was not `heeded` yet is noted. */
void cli_sleep_live(uint32_t limit_ms, bool (*heeded)(void));

/* As cli_await, for a call that has live input. */
un_err cli_await_live(un_err started);

#endif
