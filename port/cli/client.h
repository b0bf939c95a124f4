/* The program's client, and running a call on it. */
#ifndef CLI_CLIENT_H
#define CLI_CLIENT_H

#include <un/posix.h>
#include <un/un.h>

/* Set up a client from the command line and the environment, or exit with what is wrong. With a
 * NULL `work`, it uses the buffer inside `posix`. */
void cli_set_up(un_posix *posix, void *work, size_t work_size, bool needs_keys);

/* The one client that a command needs, set up at first use. All its calls share a connection. */
un_posix *cli_posix(bool needs_keys);
un_client *cli_client(void);

/* Run the call that was `started` on that client, with progress on a terminal. A signal cancels
 * it. */
un_err cli_await(un_err started);

/* The same for a call that a signal must not cut short, such as one that cleans up. */
un_err cli_await_whole(un_err started);

/* As cli_await, but a failure is explained and ends the program. */
void cli_call(un_err started);

uint32_t cli_now_ms(void);

#endif
