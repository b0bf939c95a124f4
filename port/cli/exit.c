#include "cli/exit.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/message.h"

static volatile sig_atomic_t noted_signal;
static void (*volatile clean_ups[4])(void);

static void run_clean_ups(void)
{
    for (size_t i = 0; i < CLI_COUNT(clean_ups) && clean_ups[i]; i++) {
        clean_ups[i]();
    }
}

static void on_signal(int number)
{
    if (noted_signal && number != SIGHUP) {
        run_clean_ups();
        _exit(CLI_SIGNALLED + number);
    }
    noted_signal = noted_signal ? noted_signal : number;
}

void cli_catch_signals(void)
{
    struct sigaction action = { .sa_handler = on_signal };
    struct sigaction ignore = { .sa_handler = SIG_IGN };
    struct sigaction hang_up;

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup, it stays ignored. */
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
    /* These come back as errors from write, so that we clean up. */
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

int cli_signal(void)
{
    return noted_signal;
}

bool cli_should_retry(void)
{
    return errno == EINTR && !noted_signal;
}

void cli_on_exit(void (*clean_up)(void))
{
    size_t slot = 0;

    while (clean_ups[slot] && clean_ups[slot] != clean_up) {
        if (++slot == CLI_COUNT(clean_ups)) {
            abort();
        }
    }
    clean_ups[slot] = clean_up;
}

void cli_exit(int status)
{
    cli_flush();
    run_clean_ups();

    int failure = cli_output_failure();

    if (failure == EPIPE) {
        status = CLI_SIGNALLED + SIGPIPE; /* the reader has all it wants, as with `| head` */
    } else if (failure && noted_signal) {
        status = CLI_SIGNALLED + noted_signal;
    } else if (failure) {
        cli_error("cannot write the output: %s", strerror(failure));
        status = CLI_FAILED;
    }
    exit(status);
}

void cli_die(int status, const char *format, ...)
{
    va_list arguments;

    if (noted_signal) {
        cli_error("interrupted by signal %d", (int)noted_signal);
        cli_exit(CLI_SIGNALLED + noted_signal);
    }
    va_start(arguments, format);
    cli_error_from(format, arguments);
    va_end(arguments);
    cli_exit(status);
}
