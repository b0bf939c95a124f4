/* How the program ends: its statuses, its clean-ups, and the signals that ask it to stop. */
#ifndef CLI_EXIT_H
#define CLI_EXIT_H

#include <stdbool.h>

#define CLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CLI_NORETURN __attribute__((noreturn))
#define CLI_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

enum {
    CLI_OK,
    CLI_FAILED,
    CLI_USAGE,
    CLI_AUTH,
    CLI_API,
    CLI_TIMEOUT,
    CLI_COMMAND_STOPPED = 124, /* by --timeout, as timeout(1) has it */
    CLI_SIGNALLED = 128
};

/* From now on the first SIGINT, SIGTERM or SIGHUP is only noted, and interrupts what blocks. A
 * second runs the clean-ups and exits at once. */
void cli_catch_signals(void);

/* The signal that was noted, or 0. */
int cli_signal(void);

/* True if a system call failed only by an interruption that does not ask us to stop. */
bool cli_should_retry(void);

/* Have `clean_up` run on every way out. It may be run from a signal handler. */
void cli_on_exit(void (*clean_up)(void));

/* Flush the console and exit, with `status` unless the output could not be written. */
CLI_NORETURN void cli_exit(int status);

/* Print "Error: ..." and exit with `status`, or as the noted signal says. */
CLI_NORETURN CLI_PRINTF(2) void cli_die(int status, const char *format, ...);

#endif
